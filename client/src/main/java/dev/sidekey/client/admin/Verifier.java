package dev.sidekey.client.admin;

import dev.sidekey.client.IndexNotReadyException;
import dev.sidekey.client.region.RegionCalls;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.VerifyRequest;
import dev.sidekey.spec.Index;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.jspecify.annotations.Nullable;

/**
 * Has the region servers compare an index with its table, both ways, beside live writes. It borrows
 * the connection, and is safe for several threads.
 */
public final class Verifier {
  private final Connection connection;
  private final TableName table;

  /** For the indexes of one data table. It makes no call yet. */
  public Verifier(Connection connection, TableName table) {
    this.connection = connection;
    this.table = table;
  }

  /** Why an index cannot be verified now, or null if it can. */
  public static @Nullable String obstacle(IndexStatus index) {
    Index definition = index.definition();
    if (definition != null && definition.writes() == Index.Writes.MANUAL) {
      return "it has \"writes: manual\", so it differs from its table by design until it is rebuilt";
    }
    switch (index.state()) {
      case READY:
      case HEALING:
      case REBUILDING:
        return null;
      default:
        return "it is " + index.state();
    }
  }

  /** A {@link #run} that changes nothing. Damage is a result, not an exception. */
  public Verification verify(String index) throws IOException {
    return run(index, false, progress -> {});
  }

  /**
   * A {@link #run} that also mends what it finds. What is {@linkplain Verification#isDamaged left}
   * needs a rebuild.
   */
  public Verification repair(String index) throws IOException {
    return run(index, true, progress -> {});
  }

  /**
   * Verifies the build of an index that answers queries, and returns when all of it was compared.
   *
   * @param listener is shown the result as it grows, on this thread
   * @throws IndexNotReadyException if there is an {@link #obstacle}, or a region gives no status
   * @throws IllegalArgumentException if the table has no such index
   * @throws IOException if a region keeps failing, or an outbox is not being delivered
   */
  public Verification run(String index, boolean repair, Consumer<Verification> listener)
      throws IOException {
    TableStatus status = new StatusReader(connection, table).read();
    if (status.problem() != null) {
      throw new IndexNotReadyException(status.problem());
    }
    String obstacle = obstacle(status.index(index));
    if (obstacle != null) {
      throw new IndexNotReadyException("Cannot verify " + index + ": " + obstacle);
    }
    Verification result = new Verification(index);
    VerifySteps steps =
        new VerifySteps(new RegionCalls(connection, table), servers(), result, listener);
    VerifyRequest common =
        VerifyRequest.newBuilder()
            .setInstance(status.index(index).instance())
            .setRepair(repair)
            .build();
    steps.settle(common);
    steps.addForRows(common.toBuilder().setStep(VerifyRequest.Step.ROWS).build());
    steps.run();
    VerifyRequest entries = common.toBuilder().setStep(VerifyRequest.Step.ENTRIES).build();
    TableName indexTable = status.index(index).indexTable();
    if (indexTable == null) {
      steps.addForRows(entries);
    } else {
      for (ByteRange keys : new RegionCalls(connection, indexTable).regions(ByteRange.ALL)) {
        steps.addForAnyRegion(
            entries.toBuilder()
                .setKeyStart(Wire.of(keys.start()))
                .setKeyEnd(Wire.of(keys.end()))
                .build());
      }
    }
    steps.run();
    return result;
  }

  private int servers() throws IOException {
    try (RegionLocator locator = connection.getRegionLocator(table)) {
      return (int)
          locator.getAllRegionLocations().stream()
              .map(HRegionLocation::getServerName)
              .distinct()
              .count();
    }
  }
}
