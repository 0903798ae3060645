package dev.sidekey.field;

import static java.text.Normalizer.Form.NFC;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Users' text: putting it into messages and definitions, and splitting lists of names. */
public final class Words {
  private static final int MAX_QUOTED = 80;
  private static final int MAX_LISTED = 12;

  private Words() {}

  /** The text in double quotes, shortened, and safe to print. */
  public static String quote(String text) {
    String shown = text.length() > MAX_QUOTED ? text.substring(0, MAX_QUOTED) + "..." : text;
    return '"' + printable(shown) + '"';
  }

  /** The text with whatever a terminal would act on, or would not show, escaped. */
  public static String printable(String text) {
    StringBuilder out = new StringBuilder();
    text.codePoints()
        .forEach(
            c -> {
              if (isPrintable(c)) {
                out.appendCodePoint(c);
              } else {
                out.append(String.format(c < 0x80 ? "\\x%02X" : "\\u%04X", c));
              }
            });
    return out.toString();
  }

  public static boolean isPrintable(int codePoint) {
    int type = Character.getType(codePoint);
    return type != Character.CONTROL
        && type != Character.FORMAT
        && type != Character.SURROGATE
        && type != Character.LINE_SEPARATOR
        && type != Character.PARAGRAPH_SEPARATOR;
  }

  /** Whether a name may hold this character and still be written without quotes. */
  public static boolean isNamePart(int codePoint) {
    int type = Character.getType(codePoint);
    return codePoint == '_'
        || Character.isLetterOrDigit(codePoint)
        || type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK;
  }

  /**
   * Splits at the commas outside quotes, so not within {@code tag['a,b']}, and trims each piece.
   */
  public static List<String> splitList(String text) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    char quote = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '\'' || c == '"') {
        quote = c;
      } else if (c == ',') {
        pieces.add(text.substring(start, i).trim());
        start = i + 1;
      }
    }
    pieces.add(text.substring(start).trim());
    return pieces;
  }

  /** Bytes as quoted ASCII that no other bytes share. */
  static String exact(byte[] bytes) {
    return '"' + Bytes.toStringBinary(bytes).replace("\"", "\\x22") + '"';
  }

  /** The fix for an unknown word: the choice it resembles, or else what the choices are. */
  public static String suggest(String word, Collection<String> choices) {
    String composed = Normalizer.normalize(word, NFC);
    for (String choice : choices) {
      if (!choice.equals(word) && Normalizer.normalize(choice, NFC).equals(composed)) {
        return "it looks like "
            + quote(choice)
            + ", but encodes its accents otherwise; copy that name";
      }
    }
    String closest = closest(word, choices);
    if (closest != null) {
      return "did you mean " + quote(closest) + "?";
    }
    StringBuilder list = new StringBuilder();
    choices.stream().limit(MAX_LISTED).forEach(choice -> list.append(", ").append(choice));
    if (choices.size() > MAX_LISTED) {
      list.append(", ...");
    }
    return choices.isEmpty() ? "none is defined" : "use one of " + printable(list.substring(2));
  }

  /** The choice that the word is most likely a slip for, if any. */
  public static @Nullable String closest(String word, Collection<String> choices) {
    String typed = word.toLowerCase(Locale.ROOT);
    String best = null;
    int bound = Math.min(3, (typed.length() + 2) / 3) + 1;
    for (String choice : choices) {
      int distance = distance(typed, 0, choice.toLowerCase(Locale.ROOT), 0, bound);
      if (distance < bound) {
        best = choice;
        bound = distance;
      }
    }
    return best;
  }

  /** The edits from one suffix to the other, a swap being one, or {@code bound} if no fewer. */
  private static int distance(String a, int fromA, String b, int fromB, int bound) {
    int i = fromA;
    int j = fromB;
    if (Math.abs((a.length() - i) - (b.length() - j)) >= bound) {
      return bound;
    }
    while (i < a.length() && j < b.length() && a.charAt(i) == b.charAt(j)) {
      i++;
      j++;
    }
    if (i == a.length() || j == b.length()) {
      return a.length() - i + b.length() - j;
    }
    int rest = distance(a, i + 1, b, j + 1, bound - 1);
    rest = distance(a, i + 1, b, j, rest);
    rest = distance(a, i, b, j + 1, rest);
    if (a.regionMatches(i + 1, b, j, 1) && a.regionMatches(i, b, j + 1, 1)) {
      rest = distance(a, i + 2, b, j + 2, rest);
    }
    return rest + 1;
  }
}
