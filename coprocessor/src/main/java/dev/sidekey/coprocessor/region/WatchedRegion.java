package dev.sidekey.coprocessor.region;

import dev.sidekey.coprocessor.trust.StoreFiles;
import dev.sidekey.coprocessor.work.Trouble;
import java.io.IOException;

/** An open primary region, of a data table or an index table, that holds a tenure in the ledger. */
public interface WatchedRegion {
  StoreFiles files();

  Trouble trouble();

  /**
   * Until then the region's files are evidence of where it came from, and must not be compacted.
   */
  boolean isAdmitted();

  /** Ends all the region's work. After a clean close, records how its files were left. */
  void close(boolean clean) throws IOException;
}
