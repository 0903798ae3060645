package dev.sidekey.coprocessor.adapter;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileScanner;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The distinct row keys of some store files, in order. The files outlast any compaction till
 * closed.
 */
public final class FileRows implements Closeable {
  private final List<StoreFileScanner> scanners = new ArrayList<>();
  private boolean started;

  public void add(StoreFile file) {
    scanners.add(((HStoreFile) file).getPreadScanner(false, Long.MAX_VALUE, 0, false));
  }

  /** Null at the end. */
  public byte @Nullable [] next() throws IOException {
    byte[] least = null;
    for (StoreFileScanner scanner : scanners) {
      if (!started) {
        scanner.seek(PrivateCellUtil.createFirstOnRow(new byte[0]));
      }
      Cell cell = scanner.peek();
      byte[] row = cell == null ? null : CellUtil.cloneRow(cell);
      if (row != null && (least == null || Bytes.compareTo(row, least) < 0)) {
        least = row;
      }
    }
    started = true;
    for (StoreFileScanner scanner : scanners) {
      while (scanner.peek() != null && CellUtil.matchingRows(scanner.peek(), least)) {
        scanner.next();
      }
      scanner.shipped();
    }
    return least;
  }

  @Override
  public void close() {
    scanners.forEach(StoreFileScanner::close);
    scanners.clear();
  }
}
