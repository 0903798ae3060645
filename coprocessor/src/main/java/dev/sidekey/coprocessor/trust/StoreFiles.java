package dev.sidekey.coprocessor.trust;

import dev.sidekey.format.proto.StoreSeal;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.util.Bytes;

/** Follows a region's files, because by the time it has closed its stores no longer list them. */
public final class StoreFiles {
  private final Region region;
  private final Set<Long> listed = new HashSet<>();

  /** Hooks announce a file before its store lists it. */
  private final Set<Long> announced = new HashSet<>();

  private final Map<String, Long> sequenceIds = new TreeMap<>();
  private boolean allBorrowed;

  public StoreFiles(Region region) {
    this.region = region;
  }

  /** Looks at the stores, which must be open. */
  public synchronized void list() {
    listed.clear();
    allBorrowed = true;
    for (Store store : region.getStores()) {
      sequenceIds.putIfAbsent(familyOf(store), 0L);
      // One that a scanner holds open outlasts the close, and a split or merge then refers to it.
      Collection<? extends StoreFile> compacted = store.getCompactedFiles();
      if (compacted != null) {
        compacted.forEach(file -> listed.add(note(store, file)));
      }
      for (StoreFile file : store.getStorefiles()) {
        listed.add(note(store, file));
        allBorrowed &= file.isReference() || file.getPath().getName().contains("=");
      }
    }
    announced.removeAll(listed);
  }

  /** A flush or compaction has written a file. */
  public synchronized void announce(Store store, StoreFile file) {
    list();
    announced.add(note(store, file));
  }

  /** Whether every file was a reference or a link, as in a region fresh from a split or merge. */
  synchronized boolean allBorrowed() {
    return allBorrowed;
  }

  /** May also name files that have just been compacted away. */
  synchronized StoreSeal seal() {
    Set<Long> files = new TreeSet<>(listed);
    files.addAll(announced);
    return StoreSeal.newBuilder().putAllSequenceIds(sequenceIds).addAllFiles(files).build();
  }

  private static String familyOf(Store store) {
    return Bytes.toStringBinary(store.getColumnFamilyDescriptor().getName());
  }

  private long note(Store store, StoreFile file) {
    sequenceIds.merge(familyOf(store), file.getMaxSequenceId(), Math::max);
    // A link is table=region-hfile, and a reference adds .region to the name it refers to.
    String name = file.getPath().getName();
    String hfile = name.substring(name.lastIndexOf('-') + 1).split("\\.", 2)[0];
    return UUID.nameUUIDFromBytes(Bytes.toBytes(hfile)).getLeastSignificantBits();
  }
}
