package dev.sidekey.coprocessor.global;

import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.Format;
import dev.sidekey.format.IndexTableLayout;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.DataOutputBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Changes for any of one server's index regions, of any tables, that share one call and one sync of
 * its WAL. HBase's own batch is for one table, and syncs for each region in turn.
 *
 * <p>It rides on an Append to one of those regions, because that is a write that has an answer. The
 * Append names no family of an index table, so it can store nothing by itself.
 */
final class Shipment {
  /** A call occupies a scarce handler and has a short deadline, so it is filled only this far. */
  static final long FULL_WEIGHT = 4 << 20;

  private static final String ATTRIBUTE = "sidekey.shipment";

  /** Three times what a server sends, which is at most twice the full weight. */
  private static final int MAX_CHANGES = 100_000;

  /** By encoded name. */
  final Map<String, List<Mutation>> byRegion = new LinkedHashMap<>();

  /** Whether it must be durable when it is answered. */
  final boolean synced;

  private Shipment(boolean synced) {
    this.synced = synced;
  }

  static Shipment of(List<Lot> lots, boolean synced) {
    Shipment shipment = new Shipment(synced);
    lots.forEach(lot -> shipment.add(lot.region(), lot.changes));
    return shipment;
  }

  private void add(String region, List<Mutation> changes) {
    byRegion.computeIfAbsent(region, name -> new ArrayList<>()).addAll(changes);
  }

  /** The call that takes it to the server of a row of an index table. */
  Append toCall(byte[] row) throws IOException {
    DataOutputBuffer out = new DataOutputBuffer(1024);
    out.writeInt(Format.VERSION);
    out.writeBoolean(synced);
    for (Map.Entry<String, List<Mutation>> region : byRegion.entrySet()) {
      write(out, Bytes.toBytes(region.getKey()));
      out.writeInt(region.getValue().size());
      for (Mutation change : region.getValue()) {
        write(out, change);
      }
    }
    return new Append(row)
        .addColumn(AnchorLayout.FAMILY, new byte[0], new byte[0])
        .setAttribute(ATTRIBUTE, Bytes.copy(out.getData(), 0, out.getLength()));
  }

  /** What a call carries, or null if it is an ordinary Append. */
  static @Nullable Shipment in(Append call) throws IOException {
    byte[] bytes = call.getAttribute(ATTRIBUTE);
    try {
      return bytes == null ? null : read(ByteBuffer.wrap(bytes));
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      throw new DoNotRetryIOException("The attribute " + ATTRIBUTE + " is malformed: " + e);
    }
  }

  private static Shipment read(ByteBuffer in) throws IOException {
    Format.check(in.getInt(), "A shipment of index changes");
    Shipment shipment = new Shipment(in.get() != 0);
    int room = MAX_CHANGES;
    while (in.hasRemaining()) {
      String region = Bytes.toString(readBytes(in));
      int count = in.getInt();
      if (count < 1 || count > room) {
        throw new IllegalArgumentException("no change, or more than " + MAX_CHANGES);
      }
      room -= count;
      List<Mutation> changes = new ArrayList<>();
      while (changes.size() < count) {
        changes.add(readChange(in));
      }
      shipment.add(region, changes);
    }
    return shipment;
  }

  private static void write(DataOutputStream out, Mutation change) throws IOException {
    List<Cell> cells = change.getFamilyCellMap().firstEntry().getValue();
    write(out, change.getRow());
    out.writeLong(change.getTTL());
    out.writeByte(cells.get(0).getType().getCode());
    out.writeByte(cells.size());
    for (Cell cell : cells) {
      out.writeLong(cell.getTimestamp());
      out.writeInt(cell.getQualifierLength());
      out.write(cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
      out.writeInt(cell.getValueLength());
      out.write(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
    }
  }

  private static Mutation readChange(ByteBuffer in) {
    byte[] row = readBytes(in);
    long ttl = in.getLong();
    byte type = in.get();
    int cells = in.get();
    Mutation change = type == Cell.Type.Put.getCode() ? new Put(row, true) : new Delete(row);
    if (cells < 1 || cells > 2) {
      throw new IllegalArgumentException("a change of " + cells + " cells");
    }
    for (; cells > 0; cells--) {
      addCell(change, type, in.getLong(), readBytes(in), readBytes(in));
    }
    return ttl == Long.MAX_VALUE || change instanceof Delete ? change : change.setTTL(ttl);
  }

  private static void addCell(
      Mutation change, byte type, long timestamp, byte[] qualifier, byte[] value) {
    if (change instanceof Put) {
      ((Put) change).addColumn(IndexTableLayout.FAMILY, qualifier, timestamp, value);
    } else if (type == Cell.Type.DeleteColumn.getCode()) {
      ((Delete) change).addColumns(IndexTableLayout.FAMILY, qualifier, timestamp);
    } else if (type == Cell.Type.Delete.getCode()) {
      ((Delete) change).addColumn(IndexTableLayout.FAMILY, qualifier, timestamp);
    } else {
      throw new IllegalArgumentException("a cell of type " + type);
    }
  }

  private static void write(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0 || length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
