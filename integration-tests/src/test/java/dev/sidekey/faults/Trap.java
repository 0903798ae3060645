package dev.sidekey.faults;

import dev.sidekey.format.AnchorLayout;
import dev.sidekey.harness.Await;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.util.Bytes;

/** Interferes with chosen work in some open regions, until it is closed or they reopen. */
final class Trap implements AutoCloseable {
  static final String REFUSAL = "refused on purpose";

  /** Where work can be caught. Sidekey's own hook of the same place has run already. */
  enum Point {
    /** A Put or Delete has arrived, and holds no lock. */
    RECEIVED,
    /** A store is about to be read. */
    READING,
    /** A batch has been indexed, and is not in the WAL. */
    PREPARED,
    /** A batch is in the WAL, and is not readable. */
    LOGGED,
    /** A flush or compaction of a store has noted the time, and has written nothing. */
    REWRITING
  }

  /** Work at a point. What does not apply there is null. */
  record Event(
      ObserverContext<RegionCoprocessorEnvironment> context,
      byte[] row,
      byte[] family,
      Mutation mutation,
      MiniBatchOperationInProgress<Mutation> batch) {

    HRegion region() {
      return (HRegion) context.getEnvironment().getRegion();
    }

    /** Whether the row, which in an index table is an entry's key, has this text in it. */
    boolean names(String text) {
      return Bytes.indexOf(row, Bytes.toBytes(text)) >= 0;
    }

    boolean adds(String text) {
      return mutation instanceof Put && names(text);
    }

    boolean removes() {
      return mutation instanceof Delete;
    }

    boolean isInHiddenFamily() {
      return Bytes.equals(family, AnchorLayout.FAMILY);
    }

    boolean writesHidden(byte kind) {
      List<Cell> cells = mutation.getFamilyCellMap().get(AnchorLayout.FAMILY);
      return cells != null && AnchorLayout.kind(CellUtil.cloneQualifier(cells.get(0))) == kind;
    }
  }

  /** Runs on the thread that was caught. */
  interface Reaction {
    void to(Event event) throws IOException;
  }

  private final Point point;
  private final Predicate<Event> when;
  private final Reaction reaction;
  private final AtomicInteger hits = new AtomicInteger();
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile boolean abandoned;

  private Trap(Point point, Predicate<Event> when, Reaction reaction) {
    this.point = point;
    this.when = when;
    this.reaction = reaction == null ? event -> waitUntilClosed() : reaction;
  }

  static Trap set(List<HRegion> regions, Point point, Predicate<Event> when, Reaction reaction)
      throws IOException {
    Trap trap = new Trap(point, when, reaction);
    for (HRegion region : regions) {
      Tripwire.of(region).add(trap);
    }
    return trap;
  }

  /** The work goes on when the trap is closed. */
  static Trap hold(List<HRegion> regions, Point point, Predicate<Event> when) throws IOException {
    return set(regions, point, when, null);
  }

  /** Fails the work, and with it the rest of its batch. */
  static Trap refuse(List<HRegion> regions, Point point, Predicate<Event> when) throws IOException {
    return set(
        regions,
        point,
        when,
        event -> {
          throw new DoNotRetryIOException(REFUSAL);
        });
  }

  /** Reports a Put or Delete as done, without doing it. */
  static Trap swallow(List<HRegion> regions, Predicate<Event> when) throws IOException {
    return set(regions, Point.RECEIVED, when, event -> event.context().bypass());
  }

  static Trap watch(List<HRegion> regions, Point point, Predicate<Event> when) throws IOException {
    return set(regions, point, when, event -> {});
  }

  int hits() {
    return hits.get();
  }

  void awaitHits(int count) {
    Await.until(count + " to be caught at " + point, () -> hits() >= count);
  }

  /** Closes the trap, and fails the work that it holds. */
  void abandon() {
    abandoned = true;
    close();
  }

  @Override
  public void close() {
    closed.countDown();
  }

  void spring(Point reached, Event event) throws IOException {
    if (reached == point && closed.getCount() > 0 && when.test(event)) {
      hits.incrementAndGet();
      reaction.to(event);
    }
  }

  private void waitUntilClosed() throws IOException {
    try {
      closed.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    if (abandoned) {
      throw new DoNotRetryIOException(REFUSAL);
    }
  }
}
