package dev.sidekey.coprocessor.ledger;

import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Definitions;
import dev.sidekey.format.Format;
import dev.sidekey.format.LedgerLayout;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Tenure;
import dev.sidekey.format.proto.Wish;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** One reading of a table's ledger row. Immutable. */
public final class LedgerView {
  /** What is read while there is no ledger table. Then no index exists either. */
  static final LedgerView NO_LEDGER = new LedgerView();

  private final Map<String, Tenure> tenures = new HashMap<>();
  private final Map<String, Wish> wishes = new HashMap<>();

  /** From each row where the holder changes, the tenure in force. */
  private final NavigableMap<byte[], Tenure> holders = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  private final Definitions definitions;
  final byte @Nullable [] catalogBytes;
  final byte @Nullable [] revision;

  private LedgerView() {
    definitions = Definitions.NONE;
    catalogBytes = null;
    revision = null;
    findHolders();
  }

  LedgerView(Result row, Definitions earlier) throws IOException {
    revision = row.getValue(LedgerLayout.FAMILY, LedgerLayout.REVISION);
    catalogBytes = row.getValue(LedgerLayout.FAMILY, LedgerLayout.CATALOG);
    definitions =
        catalogBytes == null ? Definitions.NONE : earlier.update(Catalog.parseFrom(catalogBytes));
    for (Cell cell : row.isEmpty() ? new Cell[0] : row.rawCells()) {
      byte[] qualifier = CellUtil.cloneQualifier(cell);
      if (qualifier[0] == LedgerLayout.TENURE) {
        Tenure tenure = Tenure.parseFrom(CellUtil.cloneValue(cell));
        Format.check(tenure.getFormat(), "A region's tenure");
        tenures.put(tenure.getRegion(), tenure);
      } else if (qualifier[0] == LedgerLayout.WISH) {
        wishes.put(LedgerLayout.name(qualifier), Wish.parseFrom(CellUtil.cloneValue(cell)));
      }
    }
    findHolders();
  }

  public boolean ledgerExists() {
    return !equals(NO_LEDGER);
  }

  public Definitions definitions() {
    return definitions;
  }

  public Catalog catalog() {
    return definitions.catalog();
  }

  public Map<String, Wish> wishes() {
    return wishes;
  }

  /** All that are recorded, in force or not. */
  public Collection<Tenure> tenures() {
    return tenures.values();
  }

  public @Nullable Tenure tenure(String region) {
    return tenures.get(region);
  }

  /** Who holds each part of a range, in row order and with no gaps. */
  public List<Holding> holdings(ByteRange range) {
    List<Holding> holdings = new ArrayList<>();
    byte[] start = range.start();
    while (!range.endsBy(start)) {
      byte[] end = holders.higherKey(start);
      ByteRange rows = new ByteRange(start, end == null ? new byte[0] : end);
      holdings.add(new Holding(rows.intersect(range), holderOf(start)));
      if (end == null) {
        break;
      }
      start = end;
    }
    return holdings;
  }

  /** An instance's coverage of the whole key space. */
  public List<Span> coverage(int instance) {
    List<Span> spans = new ArrayList<>();
    for (Holding holding : holdings(ByteRange.ALL)) {
      Claim claim = Holding.claimOf(holding.tenure, instance);
      if (claim == null || holding.tenure.getLoading()) {
        Spans.append(spans, Spans.of(holding.rows, false, 0));
      } else {
        Spans.within(claim.getSpansList(), holding.rows).forEach(span -> Spans.append(spans, span));
      }
    }
    return spans;
  }

  /** The same coverage or less, with no bounds but those of regions, which anyone may know. */
  public List<Span> byWholeRegions(List<Span> coverage) {
    List<Span> spans = new ArrayList<>();
    for (Holding holding : holdings(ByteRange.ALL)) {
      List<Span> parts = Spans.within(coverage, holding.rows);
      long floor = parts.stream().mapToLong(Span::getFloor).max().orElse(0);
      Spans.append(spans, Spans.of(holding.rows, Spans.firstUncovered(parts) == null, floor));
    }
    return spans;
  }

  private void findHolders() {
    holders.put(new byte[0], Tenure.getDefaultInstance());
    List<Tenure> oldestFirst = new ArrayList<>(tenures.values());
    oldestFirst.sort(Comparator.comparingLong(Tenure::getEpoch).thenComparing(Tenure::getRegion));
    for (Tenure tenure : oldestFirst) {
      ByteRange rows = Holding.rowsOf(tenure);
      if (rows.end().length == 0) {
        holders.tailMap(rows.start(), true).clear();
      } else {
        holders.put(rows.end(), holderOf(rows.end()));
        holders.subMap(rows.start(), true, rows.end(), false).clear();
      }
      holders.put(rows.start(), tenure);
    }
  }

  private Tenure holderOf(byte[] row) {
    return Objects.requireNonNull(holders.floorEntry(row)).getValue();
  }
}
