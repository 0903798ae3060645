package dev.sidekey.condition;

import org.jspecify.annotations.Nullable;

/** A condition that cannot be used. The message gives the place, the cause and the likely fix. */
public final class ConditionException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final int position;
  private final String reason;
  private final @Nullable String unknownField;

  ConditionException(int offset, String reason) {
    this(offset, reason, null);
  }

  ConditionException(int offset, String reason, @Nullable String unknownField) {
    super("condition, at position " + (offset + 1) + ": " + reason);
    this.position = offset + 1;
    this.reason = reason;
    this.unknownField = unknownField;
  }

  /** Where in the text the fault is, counting from 1. */
  public int position() {
    return position;
  }

  /** The message without the place. */
  public String reason() {
    return reason;
  }

  /** The name that no field has, if that is the fault. */
  public @Nullable String unknownField() {
    return unknownField;
  }
}
