package dev.sidekey.entry;

import dev.sidekey.field.Column;
import dev.sidekey.field.Field;
import dev.sidekey.format.Format;
import dev.sidekey.spec.KeyPart;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns one row into keys. Each source of key values (the row key, a column, the family) offers
 * choices, and every combination of choices whose times overlap is a key.
 */
final class Combinations {
  private static final byte[] NO_QUALIFIER = new byte[0];

  /** Values for some of the key's parts, and the times between which they may hold. */
  private static final class Choice {
    final byte[] @Nullable [] values;
    final long from;
    final long until;

    /** Until when they surely hold; {@link State#NOW} if they may not hold even now. */
    final long sureUntil;

    final byte[] qualifier;

    Choice(byte[] @Nullable [] values, long from, long until, long sureUntil, byte[] qualifier) {
      this.values = values;
      this.from = from;
      this.until = until;
      this.sureUntil = sureUntil;
      this.qualifier = qualifier;
    }

    Choice with(int part, byte[] value) {
      byte[] @Nullable [] more = values.clone();
      more[part] = value;
      return new Choice(more, from, until, sureUntil, qualifier);
    }

    Choice and(Choice other) {
      byte[] @Nullable [] both = values.clone();
      for (int part = 0; part < both.length; part++) {
        if (other.values[part] != null) {
          both[part] = other.values[part];
        }
      }
      return new Choice(
          both,
          Math.max(from, other.from),
          Math.min(until, other.until),
          Math.min(sureUntil, other.sureUntil),
          qualifier.length > 0 ? qualifier : other.qualifier);
    }
  }

  private final Entries index;
  private final List<KeyPart> parts;
  private final RowHistory row;
  private final RowEntries out;
  private final List<List<Choice>> sources = new ArrayList<>(3);
  private final byte[] @Nullable [] covered;
  private final long[] timestamps;
  private final Choice start;
  private int stepsLeft = 4 * Entries.MAX_PER_ROW;
  private long bytes;

  Combinations(Entries index, RowHistory row, Membership membership, RowEntries out) {
    this.index = index;
    this.parts = index.index().key();
    this.row = row;
    this.out = out;
    List<Column> columns = index.values().columns();
    covered = new byte[columns.size()][];
    timestamps = new long[columns.size()];
    long sureUntil = index.index().isCovering() ? membership.sureUntil : State.NOW;
    for (int i = 0; i < covered.length; i++) {
      State present = row.column(columns.get(i)).present();
      sureUntil = Math.min(sureUntil, present == null ? State.NOW : present.until);
      if (present != null && present.shown != null) {
        covered[i] = present.shown.value;
        timestamps[i] = present.shown.timestamp;
      }
    }
    start = new Choice(noValues(), membership.from, Format.NEVER, sureUntil, NO_QUALIFIER);
  }

  /** Adds the row key's parts, which hold while the row exists if that is not otherwise implied. */
  void addRowKey(@Nullable ColumnStates existence) {
    List<Choice> choices = new ArrayList<>(1);
    if (existence == null) {
      choices.add(start);
    } else {
      for (State state : existence.states) {
        if (state.shown != null) {
          choices.add(start.and(blank(existence, state)));
        }
      }
    }
    for (int part = 0; part < parts.size(); part++) {
      if (parts.get(part).field().source() == Field.Source.ROW_KEY) {
        choices = times(choices, part, row.row(), true);
      }
    }
    sources.add(choices);
  }

  void addColumn(Column column, ColumnStates states) {
    List<Choice> all = new ArrayList<>(1);
    for (State state : states.states) {
      List<Choice> choices = new ArrayList<>(1);
      choices.add(blank(states, state));
      for (int part = 0; part < parts.size(); part++) {
        Field field = parts.get(part).field();
        if (field.source() == Field.Source.COLUMN && field.column().equals(column)) {
          byte[] raw = state.shown == null ? null : state.shown.value;
          choices = times(choices, part, raw, state.from == State.NOW);
        }
      }
      all.addAll(choices);
    }
    sources.add(all);
  }

  /**
   * Adds a choice for each cell. A family that does not lead the key also offers missing values
   * whatever its cells, so that no entry depends on more than one of them. Those are never sure.
   */
  void addFamily(List<ColumnStates> columns) {
    List<Choice> all = new ArrayList<>();
    if (parts.get(0).field().source() != Field.Source.FAMILY) {
      all.add(new Choice(noValues(), State.NOW, Format.NEVER, State.NOW, NO_QUALIFIER));
    }
    for (ColumnStates column : columns) {
      for (State state : column.states) {
        if (state.shown != null && stepsLeft >= 0) {
          addCell(blank(column, state), state.shown, all);
        }
      }
    }
    sources.add(all);
  }

  /** Puts the entries in the result. False if there are too many. */
  boolean enumerate() {
    for (List<Choice> source : sources) {
      if (source.isEmpty() && stepsLeft >= 0) {
        return true;
      }
    }
    for (Choice choice : sources.get(0)) {
      combine(choice, 1);
    }
    return stepsLeft >= 0;
  }

  private void addCell(Choice blank, Version cell, List<Choice> all) {
    List<Choice> choices = new ArrayList<>(1);
    choices.add(blank);
    for (int part = 0; part < parts.size(); part++) {
      KeyPart keyPart = parts.get(part);
      if (keyPart.field().source() == Field.Source.FAMILY) {
        byte[] raw = keyPart.isCellValue() ? cell.value : cell.qualifier;
        boolean taken = keyPart.field().takes(cell.qualifier);
        choices = times(choices, part, taken ? raw : null, blank.from == State.NOW);
      }
    }
    for (Choice choice : choices) {
      if (Arrays.stream(choice.values).anyMatch(value -> value != null)) {
        byte[] qualifier = namesItsCell(choice) ? NO_QUALIFIER : cell.qualifier;
        all.add(new Choice(choice.values, choice.from, choice.until, choice.sureUntil, qualifier));
      }
    }
  }

  /** Whether no other qualifier gives these values, so that the key need not repeat it. */
  private boolean namesItsCell(Choice choice) {
    for (int part = 0; part < parts.size(); part++) {
      if (Entries.qualifierNamedBy(parts.get(part), choice.values[part]) != null) {
        return true;
      }
    }
    return false;
  }

  /** Each choice with each value of one part. With no value, only a first part leaves no choice. */
  private List<Choice> times(
      List<Choice> choices, int part, byte @Nullable [] raw, boolean report) {
    List<byte[]> values = new ArrayList<>(1);
    if (raw != null && !choices.isEmpty() && !decode(parts.get(part), raw, values) && report) {
      out.addUndecodable(row.row(), parts.get(part).field(), raw);
    }
    if (values.isEmpty() && part > 0) {
      return choices;
    }
    List<Choice> product = new ArrayList<>(values.size());
    for (Choice choice : choices) {
      for (int i = 0; i < values.size() && --stepsLeft >= 0; i++) {
        product.add(choice.with(part, values.get(i)));
      }
    }
    return product;
  }

  private static boolean decode(KeyPart part, byte[] raw, List<byte[]> values) {
    if (!part.isCellValue()) {
      return part.field().decode(raw, values);
    }
    byte[] value = part.field().decodeValue(raw);
    return value != null && values.add(value);
  }

  private void combine(Choice chosen, int source) {
    if (chosen.from >= chosen.until) {
      return;
    }
    if (source == sources.size()) {
      emit(chosen);
      return;
    }
    List<Choice> choices = sources.get(source);
    for (int i = 0; i < choices.size() && --stepsLeft >= 0; i++) {
      combine(chosen.and(choices.get(i)), source + 1);
    }
  }

  private void emit(Choice choice) {
    byte[] qualifier = index.keyFamily() == null ? null : choice.qualifier;
    byte[] key = index.keys().key(choice.values, row.row(), qualifier);
    Entry twin = out.get(key);
    long expiry = twin == null ? choice.until : Math.max(choice.until, twin.expiry());
    Entry entry;
    if (choice.sureUntil > State.NOW) {
      byte[] value =
          index.values().covering(expiry, choice.sureUntil, choice.values, covered, timestamps);
      entry = new Entry(key, value, expiry);
    } else if (twin == null || expiry > twin.expiry()) {
      entry = Entry.plain(key, expiry);
    } else {
      return;
    }
    out.put(entry);
    bytes += key.length + entry.value().length;
    if (out.all().size() > Entries.MAX_PER_ROW || bytes > Entries.MAX_BYTES_PER_ROW) {
      stepsLeft = -1;
    }
  }

  private Choice blank(ColumnStates column, State state) {
    long sureUntil = state.equals(column.present()) ? state.until : State.NOW;
    return new Choice(noValues(), state.from, state.until, sureUntil, NO_QUALIFIER);
  }

  private byte[] @Nullable [] noValues() {
    return new byte[parts.size()][];
  }
}
