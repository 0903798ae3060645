package dev.sidekey.condition;

import dev.sidekey.field.Words;
import java.math.BigDecimal;
import org.apache.hadoop.hbase.util.Bytes;

/** Steps through the tokens of a condition. Its fields describe the current one. */
final class Lexer {
  enum Kind {
    /** A keyword or a bare name; only its place tells which. */
    WORD,
    QUOTED_NAME,
    /** A string, a number or bytes. */
    LITERAL,
    SYMBOL,
    END
  }

  private static final int MAX_NUMBER_LENGTH = 4096;
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final String source;
  private int end;

  Kind kind = Kind.END;
  int start;

  /** The word, name or symbol. */
  String text = "";

  /** A literal's String, BigDecimal or byte[]. */
  Object value = "";

  Lexer(String source) {
    this.source = source;
    advance();
  }

  /** Whether the token is this symbol, or this keyword in any letter case. */
  boolean is(String expected) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(expected);
  }

  boolean accept(String expected) {
    boolean found = is(expected);
    if (found) {
      advance();
    }
    return found;
  }

  void expect(String expected) {
    if (!accept(expected)) {
      throw unexpected(Words.quote(expected), "");
    }
  }

  ConditionException unexpected(String expected, String fix) {
    String found = kind == Kind.END ? "the end" : Words.quote(source.substring(start, end));
    return error(
        "expected " + expected + " but found " + found + (fix.isEmpty() ? "" : "; " + fix));
  }

  ConditionException error(String reason) {
    return new ConditionException(start, reason);
  }

  void advance() {
    while (isSpace(charAt(end))) {
      end++;
    }
    start = end;
    char c = charAt(start);
    if (start == source.length()) {
      kind = Kind.END;
    } else if (c == '"') {
      kind = Kind.QUOTED_NAME;
      text = quoted('"');
    } else if (c == '\'') {
      kind = Kind.LITERAL;
      value = quoted('\'');
    } else if ((c == 'x' || c == 'X') && charAt(start + 1) == '\'') {
      end++;
      kind = Kind.LITERAL;
      value = hex(quoted('\''));
    } else if (startsNumber()) {
      kind = Kind.LITERAL;
      value = number();
    } else {
      skipName();
      kind = end > start ? Kind.WORD : Kind.SYMBOL;
      if (kind == Kind.SYMBOL) {
        skipSymbol(c);
      }
      text = source.substring(start, end);
    }
  }

  private static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK;
  }

  private char charAt(int at) {
    return at < source.length() ? source.charAt(at) : 0;
  }

  private boolean isDigitAt(int at) {
    return charAt(at) >= '0' && charAt(at) <= '9';
  }

  private void skipName() {
    while (end < source.length() && Words.isNamePart(source.codePointAt(end))) {
      end = source.offsetByCodePoints(end, 1);
    }
  }

  private void skipSymbol(char c) {
    end = source.offsetByCodePoints(start, 1);
    char next = charAt(end);
    if (("<>!".indexOf(c) >= 0 && next == '=') || (c == '<' && next == '>')) {
      end++;
    } else if (c == '=' && next == '=') {
      throw error("\"==\" is not an operator; use =");
    } else if ("=<>()[],?+-".indexOf(c) < 0) {
      throw error("unexpected " + Words.quote(source.substring(start, end)) + fixFor(c));
    }
  }

  private static String fixFor(char c) {
    switch (c) {
      case '&':
        return "; use AND";
      case '|':
        return "; use OR";
      case '!':
        return "; use NOT or !=";
      case '`':
        return "; put a name in double quotes";
      case ':':
        return "; use a field's name from the spec, and put text and times in single quotes";
      default:
        int type = Character.getType(c);
        return type == Character.INITIAL_QUOTE_PUNCTUATION
                || type == Character.FINAL_QUOTE_PUNCTUATION
            ? "; use the straight quote '"
            : "";
    }
  }

  private String quoted(char quote) {
    StringBuilder content = new StringBuilder();
    while (true) {
      int close = source.indexOf(quote, end + 1);
      if (close < 0) {
        throw error("the quote is never closed; write " + quote + quote + " for one inside quotes");
      }
      content.append(source, end + 1, close);
      end = close + 1;
      if (charAt(end) != quote) {
        return content.toString();
      }
      content.append(quote);
    }
  }

  private byte[] hex(String digits) {
    if (digits.length() % 2 != 0
        || !digits.chars().allMatch(c -> c < 0x80 && Character.digit(c, 16) >= 0)) {
      throw error("X'...' takes pairs of hexadecimal digits, as in X'5F00'");
    }
    return Bytes.fromHex(digits);
  }

  private boolean startsNumber() {
    int at = charAt(start) == '-' || charAt(start) == '+' ? start + 1 : start;
    return isDigitAt(charAt(at) == '.' ? at + 1 : at);
  }

  /** Takes all that touches the digits, so that 12abc or 2024-12-11 is refused as a whole. */
  private BigDecimal number() {
    do {
      end++;
      skipName();
    } while (".+-".indexOf(charAt(end)) >= 0);
    if (end - start > MAX_NUMBER_LENGTH) {
      throw error("a number may have at most " + MAX_NUMBER_LENGTH + " characters");
    }
    String written = source.substring(start, end);
    try {
      return new BigDecimal(written);
    } catch (NumberFormatException e) {
      throw error(Words.quote(written) + " is not a number; put text and times in single quotes");
    }
  }
}
