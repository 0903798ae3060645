package dev.sidekey.condition;

import dev.sidekey.field.Codec;
import dev.sidekey.field.Field;
import dev.sidekey.field.Words;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a comparison is about: a field, or with a key the value of one of its cells. */
final class Operand {
  final int offset;
  final Field field;
  final byte @Nullable [] key;

  Operand(int offset, Field field, byte @Nullable [] key) {
    this.offset = offset;
    this.field = field;
    this.key = key;
  }

  Codec codec() {
    return key == null ? field.codec() : field.valueCodec();
  }

  /** A whole qualifier names one cell, but many qualifiers can share a part. */
  boolean manyValued() {
    return key == null ? field.manyValued() : !field.isWholeQualifier();
  }

  Condition within(List<ValueRange> ranges) {
    return key == null ? new Match(field, ranges) : new CellMatch(field, key, ranges);
  }

  /** A missing single value is neither within nor outside; of many values, none may be within. */
  Condition outside(List<ValueRange> ranges) {
    return manyValued() ? new Not(within(ranges)) : within(ValueRange.complement(ranges));
  }

  /** For messages: {@code the int field "age"}. */
  @Override
  public String toString() {
    String noun = key == null ? " field " : " values of ";
    return "the " + codec().type().keyword() + noun + Words.quote(field.name());
  }
}
