package dev.sidekey.coprocessor.verify;

import dev.sidekey.coprocessor.adapter.CurrentCall;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.work.ClusterAccess;
import dev.sidekey.coprocessor.work.Futures;
import dev.sidekey.coprocessor.work.Job;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Calls;
import dev.sidekey.format.Stamps;
import dev.sidekey.format.proto.VerifyReply;
import dev.sidekey.format.proto.VerifyReply.Outcome;
import dev.sidekey.format.proto.VerifyRequest;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a region's steps of verification, one at a time and off the handlers. The client keeps the
 * position, so a step that is lost with its region is simply asked of the next one.
 */
public final class Verifier {
  /** A step that nobody has asked after for this long is given up, and its result dropped. */
  private static final long ABANDONED_MILLIS = 30_000;

  private static final int MAX_TASKS = 64;

  /** Room for the largest request, and for many of the size that a client really sends. */
  private static final long MAX_WAITING_BYTES = 32 << 20;

  /** A few results are kept after they were fetched, in case the reply is lost. */
  private static final int MAX_FETCHED = 4;

  private static final class Task {
    /** Emptied once there is a result, so that only steps that wait hold memory. */
    volatile VerifyRequest request;

    volatile long askedAt = System.nanoTime();
    @Nullable VerifyReply result;

    Task(VerifyRequest request) {
      this.request = request;
    }

    boolean isWanted() {
      return Futures.millisSince(askedAt) < ABANDONED_MILLIS;
    }
  }

  private final LiveIndexes live;
  private final ClusterAccess cluster;
  private final Job job;
  private final Map<Long, Task> tasks = new LinkedHashMap<>();
  private final Set<Long> fetched = new LinkedHashSet<>();

  public Verifier(
      LiveIndexes live, ClusterAccess cluster, ScheduledExecutorService threads, Trouble trouble) {
    this.live = live;
    this.cluster = cluster;
    job = live.job(threads, this::run, trouble, "verifying");
  }

  /**
   * Waits for nothing.
   *
   * @throws IllegalArgumentException if the request is not well formed
   */
  public VerifyReply answer(VerifyRequest request) throws IOException {
    // Replies quote row keys, and a repair can delete from an index table and compact it.
    if (live.guarded && !CurrentCall.isSuperusers()) {
      throw new AccessDeniedException("Only a superuser may verify Sidekey's indexes");
    }
    if (request.getSuspectsCount() > Calls.MAX_VERIFY_KEYS) {
      throw new IllegalArgumentException("more than " + Calls.MAX_VERIFY_KEYS + " keys");
    }
    LiveIndex index = live.find(request.getInstance());
    if (index == null) {
      return failed("a region does not maintain this build of the index; was it just replaced?");
    }
    if (!index.followsWrites()) {
      throw new IllegalArgumentException("a manual index cannot be verified");
    }
    switch (request.getStep()) {
      case SETTLE:
        return settle(index);
      case SCREEN:
        Subject subject = new Subject(live, index, cluster, () -> true);
        Suspects lacking = subject.lacking(subject.suspectsOf(request));
        return reply(Outcome.DONE).addAllSuspects(lacking.toMessages()).build();
      default:
        return poll(request);
    }
  }

  public void stop() {
    job.stop();
  }

  /** After a split, the other daughter delivers what was still due for this region's rows. */
  private VerifyReply settle(LiveIndex index) {
    long epoch = epoch();
    if (index.isLocal() || index.outbox().hasPassed(Stamps.first(epoch) - 1)) {
      return reply(Outcome.DONE).setEpoch(epoch).build();
    }
    return reply(Outcome.PENDING).setError(index.shared.trouble.last()).build();
  }

  private synchronized VerifyReply poll(VerifyRequest request) {
    Task task = tasks.get(request.getId());
    if (task == null) {
      long bytes = tasks.values().stream().mapToLong(it -> it.request.getSerializedSize()).sum();
      if (tasks.size() >= MAX_TASKS || bytes + request.getSerializedSize() > MAX_WAITING_BYTES) {
        return failed("a region has " + tasks.size() + " steps of verification waiting already");
      }
      task = new Task(request);
      tasks.put(request.getId(), task);
      job.wake();
    }
    task.askedAt = System.nanoTime();
    if (task.result == null) {
      return reply(Outcome.PENDING).build();
    }
    if (fetched.add(request.getId()) && fetched.size() > MAX_FETCHED) {
      Long oldest = fetched.iterator().next();
      fetched.remove(oldest);
      tasks.remove(oldest);
    }
    return task.result;
  }

  private long run() {
    Task task;
    synchronized (this) {
      tasks.values().removeIf(it -> !it.isWanted());
      fetched.retainAll(tasks.keySet());
      task = tasks.values().stream().filter(it -> it.result == null).findFirst().orElse(null);
      if (task == null) {
        return tasks.isEmpty() ? Job.IDLE : ABANDONED_MILLIS;
      }
    }
    VerifyReply result;
    try {
      result = perform(task);
    } catch (IOException | RuntimeException e) {
      result = failed(Trouble.describe(e));
    }
    synchronized (this) {
      task.result = result;
      task.request = VerifyRequest.getDefaultInstance();
    }
    return 0;
  }

  private VerifyReply perform(Task task) throws IOException {
    VerifyRequest request = task.request;
    LiveIndex index = live.find(request.getInstance());
    if (index == null || (request.getEpoch() != 0 && request.getEpoch() != epoch())) {
      return reply(Outcome.REOPENED).build();
    }
    Subject subject = new Subject(live, index, cluster, task::isWanted);
    VerifyReply.Builder reply = reply(Outcome.DONE);
    ByteRange rows =
        new ByteRange(request.getRowStart().toByteArray(), request.getRowEnd().toByteArray())
            .intersect(live.rows);
    Suspects suspects;
    switch (request.getStep()) {
      case ROWS:
        suspects = new RowPass(subject, reply).run(rows);
        break;
      case ENTRIES:
        ByteRange keys =
            new ByteRange(request.getKeyStart().toByteArray(), request.getKeyEnd().toByteArray());
        suspects = new EntryPass(subject, reply, request.getRepair()).run(keys, rows);
        break;
      case SUSPECTS:
        suspects = subject.suspectsOf(request);
        break;
      default:
        throw new IllegalArgumentException("a step that this release does not know");
    }
    boolean wanted = request.getStep() == VerifyRequest.Step.ROWS;
    new Recheck(subject, reply, wanted).run(suspects, request.getRepair());
    // A scan of a closing region may have ended early.
    subject.requireAlive();
    return reply.build();
  }

  private long epoch() {
    return Stamps.epochOf(live.clock.watermark());
  }

  private static VerifyReply failed(String error) {
    return reply(Outcome.FAILED).setError(error).build();
  }

  private static VerifyReply.Builder reply(Outcome outcome) {
    return VerifyReply.newBuilder().setOutcome(outcome);
  }
}
