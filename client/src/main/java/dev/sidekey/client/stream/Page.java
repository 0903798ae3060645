package dev.sidekey.client.stream;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** What a stream has read and not yet passed, and where and how much it is to read next. */
final class Page {
  /** A call costs about as much as this many entries. */
  private static final int WORTH_OF_A_CALL = 32;

  private final Deque<Candidate> unread = new ArrayDeque<>();
  private byte @Nullable [] resume;
  private int size;
  private int added;
  private long addedBytes;
  private int used;
  private @Nullable Candidate lastUsed;

  Page(byte[] resume) {
    this.resume = resume;
  }

  /** Drops what lies before the target, and returns what then comes first. */
  @Nullable Candidate skipTo(byte[] target) {
    while (!unread.isEmpty() && unread.element().isBefore(target)) {
      unread.remove();
    }
    Candidate head = unread.peek();
    if (head != null && head != lastUsed) {
      lastUsed = head;
      used++;
    }
    return head;
  }

  boolean hasMore() {
    return resume != null;
  }

  boolean isLow() {
    return unread.size() <= size / 4;
  }

  /** The key to read from, for a reader that needs nothing below {@code least}. */
  byte[] from(byte[] least) {
    byte[] next = Objects.requireNonNull(resume);
    return Bytes.compareTo(next, least) > 0 ? next : least;
  }

  /** The size of the next read: larger if the last was of use, smaller if it was skipped over. */
  int nextSize(PageSize sizes) {
    if (size == 0) {
      size = sizes.first();
    } else if (added > 0) {
      long next = (long) used * WORTH_OF_A_CALL >= added ? 2L * size : size / 2;
      long fits = sizes.bytes() * added / addedBytes;
      size = (int) Math.max(2, Math.min(Math.min(sizes.most(), fits), next));
    }
    added = 0;
    addedBytes = 0;
    used = 0;
    return size;
  }

  void add(Candidate candidate) {
    unread.add(candidate);
    added++;
    addedBytes += candidate.weight();
  }

  /** Where the next read starts; null if there is nothing more. */
  void resumeAt(byte @Nullable [] key) {
    resume = key;
  }
}
