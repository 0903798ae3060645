package dev.sidekey.coprocessor.trust;

import dev.sidekey.coprocessor.ledger.Holding;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.StoreSeal;
import dev.sidekey.format.proto.Tenure;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.client.RegionInfo;

/** A region as it opened, and whether that is how the earlier holders of its rows left them. */
final class Lineage {
  private final RegionInfo region;
  private final ByteRange rows;
  private final StoreSeal files;
  private final boolean allBorrowed;

  /** To be called before anything has changed the region's files. */
  Lineage(RegionInfo region, StoreFiles files) {
    this.region = region;
    this.rows = new ByteRange(region.getStartKey(), region.getEndKey());
    files.list();
    this.files = files.seal();
    this.allBorrowed = files.allBorrowed();
  }

  ByteRange rows() {
    return rows;
  }

  /** Whether nothing has touched the rows since their holders last recorded them. */
  boolean follows(List<Holding> holdings) {
    Tenure first = holdings.get(0).tenure;
    if (holdings.size() == 1 && first.getRegion().equals(region.getEncodedName())) {
      // With no seal it crashed, and its WAL has been replayed.
      return !first.hasSeal()
          || (endsWhere(first.getSeal())
              && first.getSeal().getFilesList().containsAll(files.getFilesList()));
    }
    Set<Long> parentsFiles = new HashSet<>();
    boolean allSealed = true;
    for (Holding holding : holdings) {
      if (holding.tenure.getRegionId() >= region.getRegionId()) {
        return false;
      }
      // Rows that nobody has held had no files.
      allSealed &= holding.tenure.hasSeal() || holding.tenure.getEpoch() == 0;
      parentsFiles.addAll(holding.tenure.getSeal().getFilesList());
    }
    if (files.getFilesCount() == 0) {
      // A daughter may get nothing. A truncate never makes a region smaller than its forerunner.
      ByteRange parent = Holding.rowsOf(first);
      boolean bottom = Arrays.equals(parent.start(), rows.start());
      boolean daughter = holdings.size() == 1 && bottom != Arrays.equals(parent.end(), rows.end());
      // But the one that keeps the anchor gets its marker, unlike a region of a table made anew.
      daughter &= !(bottom && isMarked() && !parentsFiles.isEmpty());
      return daughter || (allSealed && parentsFiles.isEmpty());
    }
    return allBorrowed && (!allSealed || parentsFiles.containsAll(files.getFilesList()));
  }

  /** Whether each family that the region had, and still has, has lost and gained no write. */
  private boolean endsWhere(StoreSeal seal) {
    return files.getSequenceIdsMap().entrySet().stream()
        .allMatch(it -> seal.getSequenceIdsOrDefault(it.getKey(), 0) == it.getValue());
  }

  private boolean isMarked() {
    return files.containsSequenceIds(AnchorLayout.FAMILY_NAME)
        && rows.contains(AnchorLayout.anchor(rows.start()));
  }
}
