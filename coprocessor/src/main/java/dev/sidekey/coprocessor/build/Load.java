package dev.sidekey.coprocessor.build;

import dev.sidekey.coprocessor.adapter.FileRows;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.rows.Footprint;
import dev.sidekey.coprocessor.rows.RowReader;
import dev.sidekey.coprocessor.write.Refresh;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.RowHistory;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;

/** One bulk load: its rows, and the region as it was just before, which tells their old entries. */
final class Load implements Closeable {
  private static final int ROWS_PER_STEP = 2_000;
  private static final int SUSPECTS_PER_STEP = 50_000;

  private final List<LiveIndex> indexes;
  private final RowReader.Rows before;
  private final FileRows loaded = new FileRows();
  private final Set<String> fileNames = new HashSet<>();
  private boolean closed;

  /** Must be made before any of the files is committed: an open scanner does not see them. */
  Load(LiveIndexes live, List<LiveIndex> indexes) throws IOException {
    this.indexes = indexes;
    before = new RowReader(live).scan(live.rows, new Footprint(indexes));
  }

  void committing(String fileName) {
    fileNames.add(fileName);
  }

  /** Takes hold of the committed files. False if one of them is not among the region's. */
  boolean findFiles(List<? extends Store> stores) {
    for (Store store : stores) {
      List<StoreFile> files = new ArrayList<>(store.getStorefiles());
      files.addAll(store.getCompactedFiles());
      for (StoreFile file : files) {
        if (fileNames.remove(file.getPath().getName())) {
          loaded.add(file);
        }
      }
    }
    return fileNames.isEmpty();
  }

  /** Refreshes for the next loaded rows; none at the end. */
  synchronized List<Refresh> next() throws IOException {
    if (closed) {
      throw new IOException("the region has closed");
    }
    List<Refresh> refreshes = new ArrayList<>();
    int suspects = 0;
    while (refreshes.size() < ROWS_PER_STEP && suspects < SUSPECTS_PER_STEP) {
      byte[] row = loaded.next();
      if (row == null) {
        break;
      }
      Refresh refresh = new Refresh(row, true);
      RowHistory old = before.skipTo(row);
      for (LiveIndex index : indexes) {
        Set<byte[]> keys = refresh.in(index.id);
        if (old != null) {
          index.entries.of(old).all().stream().map(Entry::key).forEach(keys::add);
        }
        suspects += keys.size();
      }
      refreshes.add(refresh);
    }
    return refreshes;
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    loaded.close();
    before.close();
  }
}
