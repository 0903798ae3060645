package dev.sidekey.client.lease;

import dev.sidekey.client.region.Deadline;
import dev.sidekey.client.region.Pause;
import dev.sidekey.client.region.RegionCalls;
import dev.sidekey.client.region.Store;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.DrainReply;
import dev.sidekey.format.proto.DrainRequest;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Waits until a deferred index holds every write that was acknowledged before the wait began. */
public final class Drain {
  private static final long DEFAULT_MILLIS = 60_000;
  private static final long LONGEST_PAUSE_MILLIS = 200;

  /** Rows whose region has not passed yet, and the moment that it is to pass. */
  private static final class Wait {
    final ByteRange rows;
    final long stamp;

    Wait(ByteRange rows, long stamp) {
      this.rows = rows;
      this.stamp = stamp;
    }
  }

  private Drain() {}

  /** Every region is asked, because after a split one may hold another's queued changes. */
  public static void await(Store store, ReadyIndex index, Deadline given) throws IOException {
    Deadline deadline = given.isSet() ? given : Deadline.after(DEFAULT_MILLIS);
    List<Wait> waits = new ArrayList<>();
    addWaits(store, ByteRange.ALL, waits);
    String error = "";
    for (long pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
      List<Reply> replies = ask(store, index, waits);
      List<Wait> left = new ArrayList<>();
      for (int i = 0; i < waits.size(); i++) {
        Wait wait = waits.get(i);
        DrainReply drain = replies.get(i).getDrain();
        ByteRange region = RegionCalls.range(replies.get(i));
        if (!drain.getPassed()) {
          left.add(new Wait(wait.rows.intersect(region), drain.getStamp()));
          error = drain.getError().isEmpty() ? error : drain.getError();
        }
        if (region.end().length > 0 && !wait.rows.endsBy(region.end())) {
          addWaits(store, new ByteRange(region.end(), wait.rows.end()), left);
        }
      }
      if (left.isEmpty()) {
        return;
      }
      // Leaves the last round time to finish, so that the caller hears the cause.
      if (deadline.remainingMillis() <= 2 * pause) {
        throw timeout(index, deadline, left.size(), error);
      }
      waits = left;
      Pause.sleep(pause, "a deferred index");
    }
  }

  private static void addWaits(Store store, ByteRange rows, List<Wait> waits) throws IOException {
    store.regions(rows).forEach(region -> waits.add(new Wait(region, 0)));
  }

  private static List<Reply> ask(Store store, ReadyIndex index, List<Wait> waits)
      throws IOException {
    List<byte[]> rows = new ArrayList<>();
    List<Request> requests = new ArrayList<>();
    for (Wait wait : waits) {
      rows.add(wait.rows.start());
      DrainRequest drain =
          DrainRequest.newBuilder().setInstance(index.id()).setStamp(wait.stamp).build();
      requests.add(Request.newBuilder().setDrain(drain).build());
    }
    return store.call(rows, requests);
  }

  private static IOException timeout(ReadyIndex index, Deadline deadline, int left, String error) {
    return new IOException(
        String.format(
            Locale.ROOT,
            "Timed out after %d ms: the deferred index %s has not caught up in %d region(s)%s."
                + " Wait longer, or allow lag",
            deadline.millis(),
            index.index().name(),
            left,
            error.isEmpty() ? "" : " (" + error + ")"));
  }
}
