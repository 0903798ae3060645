package dev.sidekey.coprocessor.adapter;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.apache.hadoop.hbase.regionserver.Shipper;

/** Leaves cells out of a flush or compaction, and still lets it release the blocks it has read. */
public final class DroppingScanner implements InternalScanner, Shipper {
  private final InternalScanner scanner;
  private final Predicate<Cell> drop;

  public DroppingScanner(InternalScanner scanner, Predicate<Cell> drop) {
    this.scanner = scanner;
    this.drop = drop;
  }

  @Override
  public boolean next(List<Cell> cells, ScannerContext context) throws IOException {
    boolean more = scanner.next(cells, context);
    cells.removeIf(drop);
    return more;
  }

  @Override
  public void shipped() throws IOException {
    Blocks.release(scanner);
  }

  @Override
  public void close() throws IOException {
    scanner.close();
  }
}
