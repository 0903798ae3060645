package dev.sidekey.client.region;

import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;

/** Every read that a query makes. No scanner stays open between two calls. */
public interface Store {
  /** Rows in order, and whether they are all that was asked for. */
  final class Batch {
    public final List<Result> rows;
    public final boolean complete;

    public Batch(List<Result> rows, boolean complete) {
      this.rows = rows;
      this.complete = complete;
    }
  }

  /** The calls made so far: one for each server of each read. */
  long calls();

  /** The data table. */
  TableName name();

  /** Where the region of a row is believed to end. */
  byte[] regionEnd(TableName table, byte[] row) throws IOException;

  /** Rows of the data table, cut where regions are believed to end. */
  List<ByteRange> regions(ByteRange rows) throws IOException;

  /** The first rows in some ascending ranges; at least one, if there is any. */
  Batch scan(TableName table, List<ByteRange> ranges, Columns columns, int maxRows, long maxBytes)
      throws IOException;

  /** Rows of the data table. One that does not exist is empty. */
  Result[] get(List<byte[]> rows, Columns columns) throws IOException;

  /** Sends each request to the data table's region of its row. */
  List<Reply> call(List<byte[]> rows, List<Request> requests) throws IOException;

  /** Roughly what cells take on the heap. */
  static long weight(List<Cell> cells) {
    long bytes = 64;
    for (Cell cell : cells) {
      bytes += 80L + cell.getRowLength() + cell.getQualifierLength() + cell.getValueLength();
    }
    return bytes;
  }
}
