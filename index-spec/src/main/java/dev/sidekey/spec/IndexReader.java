package dev.sidekey.spec;

import dev.sidekey.condition.Condition;
import dev.sidekey.condition.ConditionException;
import dev.sidekey.condition.Conditions;
import dev.sidekey.field.Field;
import dev.sidekey.field.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Reads the entries of {@code indexes}. */
final class IndexReader {
  private static final List<String> KEYS =
      Arrays.asList("key", "include", "where", "scope", "writes", "buckets", "bucket_by");
  private static final Pattern DIRECTION =
      Pattern.compile("(.*\\S)\\s+(asc|desc)", Pattern.CASE_INSENSITIVE);
  private static final int MAX_WHERE_LENGTH = 65_536;

  /** An alias repeats a condition for a few bytes, and every server holds each one parsed. */
  private static final int MAX_ALL_WHERES_LENGTH = 4 * MAX_WHERE_LENGTH;

  private final Map<String, Field> fields;
  private final Set<String> declared;
  private final Problems problems;
  private int wheresLength;

  /** A name that is declared but not in {@code fields} has had its problem reported. */
  IndexReader(Map<String, Field> fields, Set<String> declared, Problems problems) {
    this.fields = fields;
    this.declared = declared;
    this.problems = problems;
  }

  /** The result is of no use if any problem was reported. */
  @Nullable Index read(String name, Node node) throws SpecException {
    Section index = Section.of(node, KEYS, "an index needs at least key: [field]", problems);
    if (index == null) {
      return null;
    }
    Index.Scope scope = index.choice("scope", Index.Scope.GLOBAL);
    Index.Writes writes = index.choice("writes", Index.Writes.SYNC);
    int buckets = index.integer("buckets", 1, SpecReader.MAX_BUCKETS, 1);
    boolean byValue = "value".equals(index.choice("bucket_by", Arrays.asList("row", "value")));
    if (index.lacks("buckets")) {
      index.forbid("bucket_by", "needs buckets; add buckets: 8 or remove it");
    }
    if (scope == Index.Scope.LOCAL) {
      index.forbid("buckets", "does not apply to a local index, which regions spread; remove it");
      if (writes != Index.Writes.SYNC) {
        index.forbid("writes", "is always sync for a local index; remove it or use scope: global");
      }
    }
    return new Index(
        name, key(index), include(index), where(index), scope, writes, buckets, byValue);
  }

  private List<KeyPart> key(Section index) throws SpecException {
    index.require("key", "[field]");
    int before = problems.count();
    List<ScalarNode> items = index.list("key", SpecReader.MAX_KEY_FIELDS);
    if (items.isEmpty() && index.has("key") && problems.count() == before) {
      index.report("key", "the key is empty; name at least one field");
    }
    List<KeyPart> parts = new ArrayList<>();
    for (ScalarNode item : items) {
      Matcher words = DIRECTION.matcher(item.getValue());
      boolean directed = !declared.contains(item.getValue()) && words.matches();
      Field field = field(item, directed ? words.group(1) : item.getValue());
      if (field != null && fitsKey(field, parts, item)) {
        boolean descending = directed && words.group(2).equalsIgnoreCase("desc");
        parts.add(new KeyPart(field, descending, false));
        if (field.hasValues()) {
          parts.add(new KeyPart(field, descending, true));
        }
      }
    }
    return parts;
  }

  private boolean fitsKey(Field field, List<KeyPart> earlier, Node at) throws SpecException {
    for (KeyPart part : earlier) {
      Field other = part.field();
      if (other.equals(field)) {
        problems.add(at, Words.quote(field.name()) + " is in the key twice; remove one");
        return false;
      }
      if (field.source() == Field.Source.FAMILY && other.source() == Field.Source.FAMILY) {
        String both = Words.quote(other.name()) + " and " + Words.quote(field.name());
        if (!Arrays.equals(field.family(), other.family())) {
          problems.add(at, both + " are from different families; give each its own index");
          return false;
        }
        if (!field.takes(other.qualifierPrefix()) && !other.takes(field.qualifierPrefix())) {
          problems.add(at, both + " have prefixes that no cell shares; give each its own index");
          return false;
        }
      }
    }
    return true;
  }

  private List<Field> include(Section index) throws SpecException {
    Set<Field> included = new LinkedHashSet<>();
    for (ScalarNode item : index.list("include", SpecReader.MAX_FIELDS)) {
      Field field = field(item, item.getValue());
      if (field == null) {
        continue;
      }
      String name = Words.quote(field.name());
      if (field.source() == Field.Source.FAMILY) {
        problems.add(
            item, name + " is a family field and cannot be included; include single columns");
      } else if (!included.add(field)) {
        problems.add(item, name + " is included twice; remove one");
      }
    }
    return new ArrayList<>(included);
  }

  private @Nullable Field field(Node at, String name) throws SpecException {
    if (name.equalsIgnoreCase(Field.ROW_KEY.name())) {
      return Field.ROW_KEY;
    }
    if (!declared.contains(name)) {
      problems.add(at, "unknown field " + Words.quote(name) + "; " + fixFor(name));
    }
    return fields.get(name);
  }

  private String fixFor(String name) {
    if (name.contains(",")) {
      return "put a list in brackets, as in [a, b]";
    }
    if (name.contains(":")) {
      return "declare the column under fields, and use its name here";
    }
    int space = name.indexOf(' ');
    return space > 0 && declared.contains(name.substring(0, space))
        ? "put commas between fields, and in a key only asc or desc after one"
        : Words.suggest(name, declared);
  }

  private @Nullable Condition where(Section index) throws SpecException {
    ScalarNode node = index.scalar("where");
    if (node == null) {
      return null;
    }
    String text = node.getValue();
    if (text.length() > MAX_WHERE_LENGTH) {
      problems.add(node, "\"where\" is over " + MAX_WHERE_LENGTH + " characters; shorten it");
      return null;
    }
    wheresLength += text.length();
    if (wheresLength > MAX_ALL_WHERES_LENGTH) {
      problems.add(
          node,
          "all \"where\" together are over " + MAX_ALL_WHERES_LENGTH + " characters; shorten them");
      return null;
    }
    try {
      return Conditions.parse(text, fields, Collections.emptyList());
    } catch (ConditionException e) {
      if (e.unknownField() != null && declared.contains(e.unknownField())) {
        return null;
      }
      // Only in a bare value on one line is a place in the text also a place in the file.
      if (node.isPlain()
          && node.getStartMark().map(Mark::getLine).equals(node.getEndMark().map(Mark::getLine))) {
        problems.add(node.getStartMark(), text.codePointCount(0, e.position() - 1), e.reason());
      } else {
        problems.add(node, "at position " + e.position() + ": " + e.reason());
      }
      return null;
    }
  }
}
