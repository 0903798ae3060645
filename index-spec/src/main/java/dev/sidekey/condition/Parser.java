package dev.sidekey.condition;

import dev.sidekey.condition.Lexer.Kind;
import dev.sidekey.field.Field;
import dev.sidekey.field.ValueType;
import dev.sidekey.field.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Recursive descent over this grammar. Each rule is told whether it stands under an odd number of
 * NOTs, and then builds its opposite, so no negation is left above a leaf.
 *
 * <pre>
 * or        = and {OR and}
 * and       = factor {AND factor}
 * factor    = NOT factor | "(" or ")" | value operator operand | operand [test]
 * test      = operator (value | operand) | IS [NOT] NULL
 *           | [NOT] (BETWEEN value AND value | IN "(" [value {"," value}] ")" | LIKE value)
 * operand   = name ["[" value "]"]
 * </pre>
 */
final class Parser {
  private static final List<String> TESTS = Arrays.asList("BETWEEN", "IN", "LIKE", "IS");
  private static final List<String> JOINS = Arrays.asList("AND", "OR");

  private final Lexer token;
  private final Map<String, Field> fields;
  private final List<?> parameters;
  private int bound;
  private int terms;

  Parser(String text, Map<String, Field> fields, List<?> parameters) {
    this.token = new Lexer(text);
    this.fields = fields;
    this.parameters = parameters;
  }

  Condition parse() {
    Condition condition = or(false, 0);
    if (token.kind != Kind.END) {
      throw token.unexpected("AND, OR or the end", slipFor(JOINS));
    }
    if (bound < parameters.size()) {
      throw token.error(parameters.size() + " parameters were given for " + bound + " ? marks");
    }
    return condition;
  }

  Condition parseSelection() {
    Operand operand = operand("");
    if (token.kind != Kind.END) {
      throw token.unexpected("the end", "");
    }
    return operand.within(ValueRange.all());
  }

  private Condition or(boolean negated, int depth) {
    List<Condition> parts = new ArrayList<>();
    do {
      parts.add(and(negated, depth));
    } while (token.accept("OR"));
    return negated ? And.of(parts) : Or.of(parts);
  }

  private Condition and(boolean negated, int depth) {
    List<Condition> parts = new ArrayList<>();
    do {
      parts.add(factor(negated, depth));
    } while (token.accept("AND"));
    return negated ? Or.of(parts) : And.of(parts);
  }

  private Condition factor(boolean negated, int depth) {
    if (depth > Conditions.MAX_DEPTH) {
      throw token.error("nested more than " + Conditions.MAX_DEPTH + " deep; flatten it");
    }
    if (token.accept("NOT")) {
      return factor(!negated, depth + 1);
    }
    if (token.accept("(")) {
      Condition inner = or(negated, depth + 1);
      if (!token.accept(")")) {
        throw token.unexpected("AND, OR or \")\"", slipFor(JOINS));
      }
      return inner;
    }
    if (++terms > Conditions.MAX_TERMS) {
      throw token.error("more than " + Conditions.MAX_TERMS + " comparisons; use IN for a list");
    }
    if (!startsValue()) {
      return test(operand(""), negated);
    }
    Literal literal = value();
    Operator operator = operator();
    if (operator == null) {
      throw token.unexpected("a comparison", "put a field's name bare or in double quotes");
    }
    return compare(operand(""), operator.mirrored(), literal, negated);
  }

  private Condition test(Operand operand, boolean negated) {
    Operator operator = operator();
    if (operator != null) {
      if (startsValue() || (token.kind != Kind.WORD && token.kind != Kind.QUOTED_NAME)) {
        return compare(operand, operator, value(), negated);
      }
      Operand other = operand("put a string in single quotes");
      return compareFields(operand, negated ? operator.negated() : operator, other);
    }
    if (token.accept("IS")) {
      boolean present = token.accept("NOT") != negated;
      token.expect("NULL");
      Condition any = operand.within(ValueRange.all());
      return present ? any : new Not(any);
    }
    boolean ends = token.kind == Kind.END || token.is(")") || token.is("AND") || token.is("OR");
    if (ends && operand.codec().type() == ValueType.BOOLEAN) {
      return compare(operand, Operator.EQUAL, new Literal(operand.offset, true), negated);
    }
    boolean outside = token.accept("NOT") != negated;
    List<ValueRange> ranges = ranges(operand);
    return outside ? operand.outside(ranges) : operand.within(ranges);
  }

  private List<ValueRange> ranges(Operand operand) {
    if (token.accept("BETWEEN")) {
      List<ValueRange> from = value().ranges(operand, Operator.GREATER_OR_EQUAL);
      token.expect("AND");
      return ValueRange.intersect(from, value().ranges(operand, Operator.LESS_OR_EQUAL));
    }
    if (token.accept("LIKE")) {
      return value().like(operand);
    }
    if (token.accept("IN")) {
      return list(operand);
    }
    throw token.unexpected("a comparison, BETWEEN, IN, LIKE or IS", slipFor(TESTS));
  }

  private List<ValueRange> list(Operand operand) {
    token.expect("(");
    if (token.accept(")")) {
      return Collections.emptyList();
    }
    List<ValueRange> points = new ArrayList<>();
    int count = 0;
    do {
      int offset = token.start;
      Object given = javaValue();
      for (Object item :
          given instanceof Collection ? (Collection<?>) given : Collections.singleton(given)) {
        if (++count > Conditions.MAX_IN_VALUES) {
          throw new ConditionException(
              offset,
              "more than " + Conditions.MAX_IN_VALUES + " values in IN; use several queries");
        }
        points.addAll(new Literal(offset, item).ranges(operand, Operator.EQUAL));
      }
    } while (token.accept(","));
    token.expect(")");
    return ValueRange.union(points, Collections.emptyList());
  }

  private static Condition compare(
      Operand operand, Operator operator, Literal literal, boolean negated) {
    if (operator == Operator.NOT_EQUAL && operand.manyValued()) {
      throw new ConditionException(
          operand.offset,
          "!= is ambiguous on "
              + Words.quote(operand.field.name())
              + ", which has many values; use NOT (... = ...) for rows where none is equal");
    }
    List<ValueRange> ranges = literal.ranges(operand, operator);
    return negated ? operand.outside(ranges) : operand.within(ranges);
  }

  private static Condition compareFields(Operand left, Operator operator, Operand right) {
    for (Operand side : Arrays.asList(left, right)) {
      if (side.field.manyValued()) {
        throw new ConditionException(
            side.offset,
            Words.quote(side.field.name()) + " has many values; compare it with a literal");
      }
    }
    if (!FieldComparison.comparable(left.field, right.field)) {
      throw new ConditionException(left.offset, left + " cannot be compared with " + right);
    }
    return new FieldComparison(left.field, operator, right.field);
  }

  private @Nullable Operator operator() {
    Operator operator = token.kind == Kind.SYMBOL ? Operator.ofSymbol(token.text) : null;
    if (operator != null) {
      token.advance();
    }
    return operator;
  }

  private Operand operand(String otherFix) {
    if (token.kind != Kind.WORD && token.kind != Kind.QUOTED_NAME) {
      throw token.unexpected("a field", "");
    }
    Operand whole = new Operand(token.start, field(otherFix), null);
    token.advance();
    if (!token.is("[")) {
      return whole;
    }
    if (whole.field.source() != Field.Source.FAMILY) {
      throw token.error("[...] picks a cell of a family field, which " + whole + " is not");
    }
    token.advance();
    byte[] key = value().key(whole);
    token.expect("]");
    return new Operand(whole.offset, whole.field, key);
  }

  private Field field(String otherFix) {
    String name = token.text;
    Field field = fields.get(name);
    if (field != null) {
      return field;
    }
    if (name.equalsIgnoreCase(Field.ROW_KEY.name())) {
      return Field.ROW_KEY;
    }
    List<String> names = new ArrayList<>(fields.keySet());
    names.add(Field.ROW_KEY.name());
    String fix =
        otherFix.isEmpty() || Words.closest(name, names) != null
            ? Words.suggest(name, names) + (otherFix.isEmpty() ? "" : " If not, " + otherFix)
            : otherFix;
    throw new ConditionException(
        token.start, "unknown field " + Words.quote(name) + "; " + fix, name);
  }

  private boolean startsValue() {
    if (token.kind == Kind.WORD) {
      return isValueKeyword(token.text);
    }
    return token.kind == Kind.LITERAL || token.is("?") || token.is("-") || token.is("+");
  }

  /** These and NOT are the only words that a field of the same name must be quoted to avoid. */
  static boolean isValueKeyword(String word) {
    return word.equalsIgnoreCase("TRUE")
        || word.equalsIgnoreCase("FALSE")
        || word.equalsIgnoreCase("NULL")
        || word.equalsIgnoreCase("NaN")
        || word.equalsIgnoreCase("Infinity");
  }

  private Literal value() {
    int offset = token.start;
    return new Literal(offset, javaValue());
  }

  private @Nullable Object javaValue() {
    if (token.kind == Kind.LITERAL) {
      Object value = token.value;
      token.advance();
      return value;
    }
    if (token.is("?")) {
      if (bound == parameters.size()) {
        throw token.error("no parameter for this ?; " + bound + " were given");
      }
      token.advance();
      return parameters.get(bound++);
    }
    if (token.is("TRUE") || token.is("FALSE")) {
      boolean value = token.is("TRUE");
      token.advance();
      return value;
    }
    if (token.accept("NULL")) {
      return null;
    }
    if (token.accept("NaN")) {
      return Double.NaN;
    }
    boolean negative = token.is("-");
    boolean signed = token.accept("-") || token.accept("+");
    if (token.accept("Infinity")) {
      return negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    throw token.unexpected(
        "a value", signed ? "put the sign next to the digits" : "put a string in single quotes");
  }

  private String slipFor(List<String> keywords) {
    String meant = token.kind == Kind.WORD ? Words.closest(token.text, keywords) : null;
    return meant == null ? "" : "did you mean " + meant + "?";
  }
}
