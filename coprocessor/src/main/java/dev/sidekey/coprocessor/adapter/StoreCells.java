package dev.sidekey.coprocessor.adapter;

import java.io.Closeable;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.PrivateCellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.hfile.HFileInfo;
import org.apache.hadoop.hbase.mob.MobCell;
import org.apache.hadoop.hbase.mob.MobUtils;
import org.apache.hadoop.hbase.regionserver.HMobStore;
import org.apache.hadoop.hbase.regionserver.HStore;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.KeyValueHeap;
import org.apache.hadoop.hbase.regionserver.KeyValueScanner;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.querymatcher.ScanQueryMatcher;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * One row as a store's memory and files hold it. Even a raw scan leaves out a cell whose own TTL
 * has ended, and a put that was overwritten at its own timestamp.
 */
public final class StoreCells implements Closeable {
  private static final MethodHandle GET_SCANNERS = findGetScanners();

  private final HStore store;
  private final byte[] row;
  private final List<KeyValueScanner> scanners = new ArrayList<>();
  private @Nullable KeyValueHeap heap;
  private byte[] qualifier = new byte[0];

  /** The caller must keep the region from closing. */
  public StoreCells(Store store, byte[] row, long readPoint) throws IOException {
    this.store = (HStore) store;
    this.row = row;
    List<?> opened;
    try {
      opened =
          (List<?>)
              GET_SCANNERS.invoke(
                  this.store, true, true, false, null, row, true, row, true, readPoint);
    } catch (IOException | RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IOException(e);
    }
    opened.forEach(scanner -> scanners.add((KeyValueScanner) scanner));
  }

  /** Whether any cell of a file has a tag, such as a TTL. */
  public static boolean hasTags(StoreFile file) {
    byte[] longest = ((HStoreFile) file).getMetadataValue(HFileInfo.MAX_TAGS_LEN);
    return longest != null && Bytes.toInt(longest) > 0;
  }

  /** Goes to a column. They must be taken in order. */
  public void seek(byte[] column) throws IOException {
    qualifier = column;
    Cell start =
        PrivateCellUtil.createFirstOnRow(row, store.getColumnFamilyDescriptor().getName(), column);
    if (heap != null) {
      heap.reseek(start);
      return;
    }
    Scan get = new Scan().withStartRow(row).withStopRow(row, true);
    List<KeyValueScanner> useful = new ArrayList<>();
    for (KeyValueScanner scanner : scanners) {
      if (scanner.shouldUseScanner(get, store, Long.MIN_VALUE) && scanner.seek(start)) {
        useful.add(scanner);
      }
    }
    heap = new KeyValueHeap(useful, store.getComparator());
  }

  /** The column's next cell in HBase's order, or null. It is valid until this is closed. */
  @SuppressWarnings("deprecation") // Sequence ids have no other public accessor in HBase 2.
  public @Nullable Cell next() throws IOException {
    Cell cell = heap == null ? null : heap.peek();
    if (heap == null
        || cell == null
        || !CellUtil.matchingRows(cell, row)
        || !CellUtil.matchingQualifier(cell, qualifier)) {
      return null;
    }
    heap.next();
    if (store instanceof HMobStore && MobUtils.isMobReferenceCell(cell)) {
      try (MobCell resolved = ((HMobStore) store).resolve(cell, false)) {
        Cell copy = KeyValueUtil.copyToNewKeyValue(resolved.getCell());
        PrivateCellUtil.setSequenceId(copy, cell.getSequenceId());
        return copy;
      }
    }
    return cell;
  }

  @Override
  public void close() {
    scanners.forEach(KeyValueScanner::close);
  }

  private static MethodHandle findGetScanners() {
    Class<?> flag = boolean.class;
    Class<?> key = byte[].class;
    MethodType type =
        MethodType.methodType(
            List.class, flag, flag, flag, ScanQueryMatcher.class, key, flag, key, flag, long.class);
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      try {
        return lookup.findVirtual(HStore.class, "getScanners", type);
      } catch (NoSuchMethodException since261) {
        // It has gained a last parameter, onlyLatestVersion.
        MethodHandle longer =
            lookup.findVirtual(HStore.class, "getScanners", type.appendParameterTypes(flag));
        return MethodHandles.insertArguments(longer, type.parameterCount() + 1, false);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Sidekey cannot read the stores of this HBase version", e);
    }
  }
}
