package dev.sidekey.entry;

import dev.sidekey.format.Format;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one column can come to show with no further write.
 *
 * <p>Time and HBase's housekeeping change what a column shows in three ways. A put expires, and the
 * one below it shows. A put written under a tombstone shows once the tombstone is purged. And a put
 * below more than the family's versions is dropped, even if those above it are deleted or will
 * expire, but only if they meet in a flush or compaction. The column's tombstones below that put
 * are dropped with it, so what they hid in other files may show again.
 */
final class ColumnStates {
  static final ColumnStates ABSENT =
      new ColumnStates(Collections.singletonList(new State(null, State.NOW, Format.NEVER)));

  private static final long NO_TOMBSTONE = -1;

  /** Never empty, and in the order of their starts. */
  final List<State> states;

  private ColumnStates(List<State> states) {
    this.states = states;
  }

  /** Reads a column's puts and the tombstones that apply to it, newest first. */
  static ColumnStates of(List<Version> versions, Retention retention, long now) {
    List<State> states = new ArrayList<>(2);
    // Until this time a put that is sure to be seen hides all older ones.
    long hiddenUntil = State.NOW;
    // The last written of the tombstones for everything older, and of those for this timestamp.
    long overOlder = NO_TOMBSTONE;
    long overThis = NO_TOMBSTONE;
    boolean doubtfulTombstone = false;
    boolean overwritten = false;
    int putsAbove = 0;
    long timestamp = -1;
    for (Version version : versions) {
      if (version.timestamp != timestamp) {
        timestamp = version.timestamp;
        overThis = NO_TOMBSTONE;
        overwritten = false;
      }
      if (!version.isPut()) {
        if (version.guarded || (putsAbove > retention.maxVersions && !version.isFamilyWide())) {
          doubtfulTombstone = true;
        } else if (version.isForOneVersion()) {
          overThis = Math.max(overThis, version.order);
        } else {
          overOlder = Math.max(overOlder, version.order);
        }
        continue;
      }
      long tombstone = Math.max(overOlder, overThis);
      long expiry = retention.expiry(version);
      // A put that came before its tombstone is in no later file, so they are purged together.
      boolean gone =
          (tombstone >= version.order && !version.guarded)
              || expiry < now - Format.CLOCK_SKEW_MILLIS;
      if (!gone && expiry > hiddenUntil) {
        states.add(new State(version, hiddenUntil, expiry));
        boolean mayBeDropped = overwritten || putsAbove >= retention.maxVersions;
        if (tombstone == NO_TOMBSTONE && !doubtfulTombstone && !version.guarded && !mayBeDropped) {
          hiddenUntil = expiry;
        }
      }
      if (hiddenUntil == Format.NEVER) {
        return new ColumnStates(states);
      }
      putsAbove++;
      overwritten = true;
    }
    states.add(new State(null, hiddenUntil, Format.NEVER));
    return new ColumnStates(states);
  }

  /** Whether any of the columns shows something, as a column of its own. */
  static ColumnStates anyOf(List<ColumnStates> columns) {
    Version witness = null;
    long surely = State.NOW;
    long maybe = State.NOW;
    for (ColumnStates column : columns) {
      surely = Math.max(surely, column.showsUntil());
      for (State state : column.states) {
        if (state.shown != null && state.until > maybe) {
          witness = state.shown;
          maybe = state.until;
        }
      }
    }
    List<State> states = new ArrayList<>(2);
    if (surely > State.NOW) {
      states.add(new State(witness, State.NOW, surely));
    }
    if (maybe > surely) {
      states.add(new State(witness, surely, maybe));
    }
    if (surely < Format.NEVER) {
      states.add(new State(null, surely, Format.NEVER));
    }
    return new ColumnStates(states);
  }

  /** What the column shows until that state ends, or null if that is in doubt. */
  @Nullable State present() {
    return states.size() == 1 || states.get(1).from > State.NOW ? states.get(0) : null;
  }

  /** Whether the column keeps its present state, and at most expires. */
  boolean isSteady() {
    return present() != null && (states.size() == 1 || states.get(1).shown == null);
  }

  private long showsUntil() {
    State last = states.get(states.size() - 1);
    return last.shown == null ? last.from : Format.NEVER;
  }
}
