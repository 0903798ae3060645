package dev.sidekey.condition;

import dev.sidekey.field.Field;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Parses conditions, within the limits given here. */
public final class Conditions {
  /** The most characters in a condition, and the most characters or bytes in one bound value. */
  public static final int MAX_LENGTH = 1_000_000;

  /** The deepest nesting of parentheses and NOT. */
  public static final int MAX_DEPTH = 64;

  /** The most comparisons. An IN list is one. */
  public static final int MAX_TERMS = 1_000;

  /** The most values in one IN list. */
  public static final int MAX_IN_VALUES = 10_000;

  private Conditions() {}

  /**
   * Parses and type-checks a condition.
   *
   * @param fields what it may name, besides {@code ROW_KEY}
   * @param parameters one for each {@code ?}: a String, byte[], Boolean, Number, Instant or Date,
   *     or in an IN list a Collection of those
   * @throws ConditionException for any fault in the text or the parameters
   */
  public static Condition parse(String text, Map<String, Field> fields, List<?> parameters) {
    if (text.length() > MAX_LENGTH) {
      throw new ConditionException(
          MAX_LENGTH, "longer than " + MAX_LENGTH + " characters; split it into several queries");
    }
    return new Parser(text, fields, parameters).parse();
  }

  /**
   * Parses what a query selects: {@code amount} gives a {@link Match} and {@code tag['city']} a
   * {@link CellMatch}, either over every value.
   *
   * @throws ConditionException if the text is anything else
   */
  public static Condition parseSelection(String text, Map<String, Field> fields) {
    return new Parser(text, fields, Collections.emptyList()).parseSelection();
  }
}
