package dev.sidekey.coprocessor.verify;

import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Suspect;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import org.apache.hadoop.hbase.util.Bytes;

/** Entry keys, by data row. */
final class Suspects {
  final NavigableMap<byte[], NavigableSet<byte[]>> byRow = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  void add(byte[] row, byte[] key) {
    byRow.computeIfAbsent(row, it -> new TreeSet<>(Bytes.BYTES_COMPARATOR)).add(key);
  }

  boolean isEmpty() {
    return byRow.isEmpty();
  }

  /** A new set, which several threads may use. */
  NavigableSet<byte[]> keys() {
    NavigableSet<byte[]> keys = new ConcurrentSkipListSet<>(Bytes.BYTES_COMPARATOR);
    byRow.values().forEach(keys::addAll);
    return keys;
  }

  List<Suspect> toMessages() {
    List<Suspect> messages = new ArrayList<>();
    byRow.forEach((row, keys) -> messages.addAll(messages(row, keys)));
    return messages;
  }

  static List<Suspect> messages(byte[] row, Set<byte[]> keys) {
    List<Suspect> messages = new ArrayList<>(keys.size());
    for (byte[] key : keys) {
      messages.add(Suspect.newBuilder().setRow(Wire.of(row)).setKey(Wire.of(key)).build());
    }
    return messages;
  }
}
