package dev.sidekey.coprocessor.access;

import dev.sidekey.coprocessor.adapter.CurrentCall;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.field.Field;
import dev.sidekey.format.AnchorLayout;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/**
 * What the user of the call that this thread is handling can read in a region. Nothing is kept from
 * one call to the next, so a revocation holds as soon as HBase's own does.
 */
public final class Caller {
  private static final String LABEL_FILTER =
      "org.apache.hadoop.hbase.security.visibility.VisibilityLabelFilter";

  final LiveIndexes live;
  private final boolean guarded;

  public Caller(LiveIndexes live) {
    this.live = live;
    guarded = live.guarded;
  }

  /** Whether the cluster enforces grants or labels, on this caller or on others. */
  public boolean isGuarded() {
    return guarded;
  }

  public boolean seesWholeTable() throws IOException {
    return sight(Collections.emptyList(), true) == Sight.ALL;
  }

  /** The last failure, if the caller may know it. HBase's messages quote keys. */
  public String tell(Trouble trouble) throws IOException {
    String last = trouble.last();
    return last.isEmpty() || seesWholeTable()
        ? last
        : "a failure, shown only to users who can read every cell of the table";
  }

  /** For a request whose reply can quote any cell. */
  public void requireWholeTable() throws IOException {
    if (!seesWholeTable()) {
      throw refusal("a user who can read every cell of ");
    }
  }

  /** For a request whose reply counts rows, whatever their labels. */
  public void requireTableGrant() throws IOException {
    if (!sight(Collections.emptyList(), true).isGranted()) {
      throw refusal("READ on every family of ");
    }
  }

  /**
   * Makes a read that can match no cell, and looks at what the region's coprocessors did to it. The
   * answer thus depends on no cell, and can be told to anyone.
   */
  Sight sight(Collection<Field> fields, boolean wholeRow) throws IOException {
    if (!guarded || CurrentCall.isSuperusers()) {
      return Sight.ALL;
    }
    Get probe = get(AnchorLayout.anchor(live.rows.start()), fields, wholeRow).setTimeRange(0, 0);
    try {
      live.region.get(probe);
    } catch (AccessDeniedException e) {
      return Sight.NONE;
    }
    Filter added = probe.getFilter();
    if (added == null) {
      return Sight.ALL;
    }
    return added.getClass().getName().equals(LABEL_FILTER) ? Sight.BY_LABEL : Sight.SOME;
  }

  /** The cells that the caller's own Get would return. */
  Cell @Nullable [] read(byte[] row, Collection<Field> fields, boolean wholeRow)
      throws IOException {
    return live.region.get(get(row, fields, wholeRow)).rawCells();
  }

  private Get get(byte[] row, Collection<Field> fields, boolean wholeRow) {
    Get get = new Get(row);
    for (Field field : fields) {
      if (field.source() == Field.Source.COLUMN) {
        get.addColumn(field.family(), field.column().qualifier());
      }
    }
    // After the columns, because naming a column narrows its family.
    for (Field field : fields) {
      if (field.source() == Field.Source.FAMILY) {
        get.addFamily(field.family());
      }
    }
    // HBase refuses the name of a family that was dropped.
    get.getFamilyMap().keySet().removeIf(family -> !live.families.names().contains(family));
    if (wholeRow) {
      live.families.names().forEach(get::addFamily);
    }
    return get;
  }

  private AccessDeniedException refusal(String needs) {
    return new AccessDeniedException(
        "This Sidekey request needs " + needs + live.region.getRegionInfo().getTable());
  }
}
