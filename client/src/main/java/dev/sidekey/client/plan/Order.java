package dev.sidekey.client.plan;

import dev.sidekey.client.QueryException;
import dev.sidekey.field.Field;
import dev.sidekey.field.RowValues;
import dev.sidekey.field.Words;
import dev.sidekey.format.KeyFormat;
import dev.sidekey.spec.Spec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * An order of rows. A row's <i>rank</i> holds its canonical value for each term, null if it is
 * missing, and then its key, which settles ties. Ranks do not depend on the plan.
 */
public final class Order implements Comparator<byte[][]> {
  public static final Order BY_ROW = new Order(Collections.emptyList());

  private static final Pattern DIRECTION =
      Pattern.compile("(?<=\\s)(asc|desc)$", Pattern.CASE_INSENSITIVE);

  /** One value to order by. */
  static final class Term {
    final Item item;
    final boolean descending;

    Term(Item item, boolean descending) {
      this.item = item;
      this.descending = descending;
    }

    boolean is(Field field, boolean isDescending) {
      return descending == isDescending && item.definition().equals(field.definition());
    }

    @Override
    public String toString() {
      return item.label + (descending ? " desc" : "");
    }
  }

  /** Without the row key that ends every order. */
  final List<Term> terms;

  private Order(List<Term> terms) {
    this.terms = terms;
  }

  /** Terms that cannot tell two matching rows apart are left out. */
  static Order parse(String text, Spec spec, Facts facts) {
    List<Term> terms = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    boolean settled = false;
    for (String words : Words.splitList(text)) {
      Term term = term(words, spec);
      settled |= term.is(Field.ROW_KEY, false);
      if (!settled && seen.add(term.item.definition()) && !facts.isConstant(term.item)) {
        terms.add(term);
      }
      settled |= term.is(Field.ROW_KEY, true);
    }
    return new Order(terms);
  }

  private static Term term(String words, Spec spec) {
    if (words.isEmpty()) {
      throw new QueryException("The order has an empty term; write it as: a desc, b");
    }
    Matcher direction = DIRECTION.matcher(words);
    boolean directed = !spec.fields().containsKey(words) && direction.find();
    String name = directed ? words.substring(0, direction.start()).trim() : words;
    Item item = Item.parse(name, spec, "order by");
    if (item.manyValued()) {
      throw new QueryException(
          "Cannot order by " + Words.quote(name) + ", which has many values in a row");
    }
    return new Term(item, directed && direction.group().equalsIgnoreCase("desc"));
  }

  /** The length of a rank. */
  public int length() {
    return terms.size() + 1;
  }

  public boolean isByRow() {
    return terms.isEmpty();
  }

  public byte[][] rank(RowValues row) {
    byte[] @Nullable [] rank = new byte[length()][];
    for (int i = 0; i < terms.size(); i++) {
      rank[i] = terms.get(i).item.canonical(row);
    }
    rank[terms.size()] = row.key();
    return rank;
  }

  @Override
  public int compare(byte[][] a, byte[][] b) {
    int order = 0;
    for (int i = 0; i < a.length && order == 0; i++) {
      order = compareAt(i, a[i], b[i]);
    }
    return order;
  }

  /**
   * Whether nothing that comes after {@code latest} in a stream can rank before {@code held}.
   *
   * @param served how many leading values of the ranks the stream is sorted by, as far as an index
   *     key holds them
   */
  public boolean isPassed(byte[][] held, byte[][] latest, int served) {
    for (int i = 0; i < served; i++) {
      if (i < terms.size() && areCutAlike(held[i], latest[i])) {
        return false;
      }
      int order = compareAt(i, held[i], latest[i]);
      if (order != 0) {
        return order < 0;
      }
    }
    return served == length();
  }

  private static boolean areCutAlike(byte @Nullable [] a, byte @Nullable [] b) {
    int kept = KeyFormat.MAX_VALUE_BYTES;
    return a != null
        && b != null
        && KeyFormat.isCut(a)
        && KeyFormat.isCut(b)
        && Bytes.equals(a, 0, kept, b, 0, kept);
  }

  private int compareAt(int term, byte @Nullable [] a, byte @Nullable [] b) {
    int order =
        a == null || b == null ? Boolean.compare(a != null, b != null) : Bytes.compareTo(a, b);
    return term < terms.size() && terms.get(term).descending ? -order : order;
  }

  String definition() {
    return terms.stream()
        .map(term -> term.item.definition() + " " + term.descending)
        .collect(Collectors.joining(";"));
  }

  @Override
  public String toString() {
    return isByRow()
        ? Field.ROW_KEY.name()
        : terms.stream().map(Term::toString).collect(Collectors.joining(", "));
  }
}
