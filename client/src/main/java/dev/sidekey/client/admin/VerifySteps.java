package dev.sidekey.client.admin;

import dev.sidekey.client.region.Pause;
import dev.sidekey.client.region.RegionCalls;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.Suspect;
import dev.sidekey.format.proto.VerifyReply;
import dev.sidekey.format.proto.VerifyReply.Outcome;
import dev.sidekey.format.proto.VerifyRequest;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Deals the steps of one verification out to the regions, and follows them as they change. */
final class VerifySteps {
  /** As many as a server has threads for them. */
  private static final int STEPS_PER_SERVER = 4;

  private static final int STEPS_PER_REGION = 2;

  /** Outlasts a region's move, and the recovery of its server. */
  private static final long FAILING_NANOS = TimeUnit.MINUTES.toNanos(2);

  private static final long OUTBOX_NANOS = TimeUnit.MINUTES.toNanos(10);
  private static final long MIN_PAUSE_MILLIS = 5;
  private static final long MAX_PAUSE_MILLIS = 200;

  private static final class Step {
    /** It goes to the region of this row. */
    final byte[] row;

    VerifyRequest request;
    @Nullable Long failingSince;

    Step(byte[] row, VerifyRequest.Builder request) {
      this.row = row;
      this.request = request.setId(ThreadLocalRandom.current().nextLong()).build();
    }
  }

  private final RegionCalls calls;
  private final int servers;
  private final Verification result;
  private final Consumer<Verification> listener;

  /** The regions by start key, as they were when all of them had settled. */
  private final NavigableMap<byte[], Reply> regions = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  /** What follows from a step goes first, so that suspects never pile up. */
  private final Deque<Step> waiting = new ArrayDeque<>();

  private byte[] lastHost = {};

  VerifySteps(
      RegionCalls calls, int servers, Verification result, Consumer<Verification> listener) {
    this.calls = calls;
    this.servers = servers;
    this.result = result;
    this.listener = listener;
  }

  /**
   * Waits until no region holds outbox items from before it opened. From then on a region's own
   * outbox has all that is due for its rows, for as long as it keeps its epoch.
   */
  void settle(VerifyRequest any) throws IOException {
    VerifyRequest settle = VerifyRequest.newBuilder().setInstance(any.getInstance()).build();
    long start = System.nanoTime();
    while (true) {
      List<Reply> replies = calls.callAll(Request.newBuilder().setVerify(settle).build());
      VerifyReply late =
          replies.stream()
              .map(Reply::getVerify)
              .filter(reply -> reply.getOutcome() != Outcome.DONE)
              .findFirst()
              .orElse(null);
      if (late == null) {
        regions.clear();
        replies.forEach(reply -> regions.put(reply.getStart().toByteArray(), reply));
        return;
      }
      boolean failed = late.getOutcome() == Outcome.FAILED;
      if (System.nanoTime() - start > (failed ? FAILING_NANOS : OUTBOX_NANOS)) {
        throw failure((failed ? "" : "an outbox is not being delivered. ") + late.getError());
      }
      Pause.sleep(MAX_PAUSE_MILLIS, "the servers");
    }
  }

  /** Adds a step for each region that has some of the request's rows or suspects. */
  void addForRows(VerifyRequest request) {
    if (request.getStep() == VerifyRequest.Step.SUSPECTS) {
      addSuspects(request);
      return;
    }
    ByteRange rows =
        new ByteRange(request.getRowStart().toByteArray(), request.getRowEnd().toByteArray());
    for (Reply region : regions.tailMap(startOfRegion(rows.start()), true).values()) {
      ByteRange piece = RegionCalls.range(region).intersect(rows);
      if (piece.isEmpty()) {
        break;
      }
      waiting.addFirst(
          new Step(
              piece.start(),
              request.toBuilder()
                  .setEpoch(region.getVerify().getEpoch())
                  .setRowStart(Wire.of(piece.start()))
                  .setRowEnd(Wire.of(piece.end()))));
    }
  }

  /** The regions take turns. */
  void addForAnyRegion(VerifyRequest request) {
    byte[] next = regions.higherKey(lastHost);
    lastHost = next != null ? next : regions.firstKey();
    waiting.addFirst(new Step(lastHost, request.toBuilder()));
  }

  /** Returns when all steps are done, with all that follow from them. */
  void run() throws IOException {
    // Neighbouring regions are often on one server.
    List<Step> running = new ArrayList<>(waiting);
    Collections.shuffle(running);
    waiting.clear();
    waiting.addAll(running);
    running.clear();
    long pause = MIN_PAUSE_MILLIS;
    while (!waiting.isEmpty() || !running.isEmpty()) {
      int limit = Math.min(STEPS_PER_SERVER * servers, STEPS_PER_REGION * regions.size());
      while (running.size() < limit && !waiting.isEmpty()) {
        running.add(waiting.removeFirst());
      }
      List<Step> unfinished = poll(running);
      if (unfinished.size() < running.size()) {
        pause = MIN_PAUSE_MILLIS;
      } else {
        Pause.sleep(pause, "the servers");
        pause = Math.min(MAX_PAUSE_MILLIS, pause + pause / 4 + 1);
      }
      running = unfinished;
      listener.accept(result);
    }
  }

  /** Returns the steps that have to be asked after again. */
  private List<Step> poll(List<Step> steps) throws IOException {
    List<byte[]> rows = new ArrayList<>();
    List<Request> requests = new ArrayList<>();
    for (Step step : steps) {
      rows.add(step.row);
      requests.add(Request.newBuilder().setVerify(step.request).build());
    }
    List<Reply> replies = calls.call(rows, requests);
    List<Step> unfinished = new ArrayList<>();
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      VerifyReply reply = replies.get(i).getVerify();
      if (reply.getOutcome() == Outcome.DONE) {
        follow(step.request, reply);
      } else if (reply.getOutcome() == Outcome.REOPENED) {
        relocate(step);
      } else {
        if (reply.getOutcome() != Outcome.PENDING) {
          retry(step, reply.getError());
        }
        unfinished.add(step);
      }
    }
    return unfinished;
  }

  private void follow(VerifyRequest request, VerifyReply reply) {
    result.add(request.getStep(), reply);
    if (reply.hasResume()) {
      add(
          request.getStep() == VerifyRequest.Step.ROWS
              ? request.toBuilder().setRowStart(reply.getResume()).build()
              : request.toBuilder().setKeyStart(reply.getResume()).build());
    }
    addSuspects(
        request.toBuilder()
            .setStep(VerifyRequest.Step.SUSPECTS)
            .clearSuspects()
            .addAllSuspects(reply.getSuspectsList())
            .build());
  }

  private void relocate(Step step) throws IOException {
    if (epochOf(startOfRegion(step.row)) == step.request.getEpoch()) {
      settle(step.request);
    }
    add(step.request);
  }

  private void retry(Step step, String error) throws IOException {
    if (step.failingSince == null) {
      step.failingSince = System.nanoTime();
    } else if (System.nanoTime() - step.failingSince > FAILING_NANOS) {
      throw failure(error);
    }
    step.request = new Step(step.row, step.request.toBuilder()).request;
  }

  private void add(VerifyRequest request) {
    if (request.getEpoch() == 0) {
      addForAnyRegion(request);
    } else {
      addForRows(request);
    }
  }

  private void addSuspects(VerifyRequest request) {
    VerifyRequest common = request.toBuilder().clearSuspects().build();
    Map<byte[], VerifyRequest.Builder> byRegion = new TreeMap<>(Bytes.BYTES_COMPARATOR);
    for (Suspect suspect : request.getSuspectsList()) {
      byRegion
          .computeIfAbsent(
              startOfRegion(suspect.getRow().toByteArray()),
              start -> common.toBuilder().setEpoch(epochOf(start)))
          .addSuspects(suspect);
    }
    byRegion.forEach((start, some) -> waiting.addFirst(new Step(start, some)));
  }

  private byte[] startOfRegion(byte[] row) {
    byte[] start = regions.floorKey(row);
    return start != null ? start : regions.firstKey();
  }

  private long epochOf(byte[] regionStart) {
    return Objects.requireNonNull(regions.get(regionStart)).getVerify().getEpoch();
  }

  private IOException failure(String cause) {
    return new IOException("Could not verify " + result.index() + ": " + cause);
  }
}
