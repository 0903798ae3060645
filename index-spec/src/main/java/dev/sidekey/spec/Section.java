package dev.sidekey.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.field.Words;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A YAML mapping with known keys. A getter reports a bad value and then answers as if the key were
 * absent, so that reading can go on.
 */
final class Section {
  private static final int MAX_TEXT = 4096;
  private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})?");
  private static final Pattern INTEGER = Pattern.compile("[+-]?\\d{1,9}");
  private static final Pattern INVISIBLE_END =
      Pattern.compile("^[\\p{Cf}\\p{Zs}&&[^ ]]|[\\p{Cf}\\p{Zs}&&[^ ]]\\z");
  private static final Pattern CURLY_QUOTED = Pattern.compile("\\p{Pi}.*\\p{Pf}");

  private final Node node;
  private final Problems problems;
  private final Map<String, NodeTuple> entries = new LinkedHashMap<>();
  private final Set<String> misspelt = new HashSet<>();

  /** Reports unknown and repeated keys. Keys match in any letter case. */
  Section(MappingNode node, List<String> keys, Problems problems) throws SpecException {
    this.node = node;
    this.problems = problems;
    for (NodeTuple entry : node.getValue()) {
      String written = keyOf(entry, problems);
      if (written == null) {
        continue;
      }
      String key = written.toLowerCase(Locale.ROOT);
      if (keys.contains(key)) {
        putOnce(entries, key, entry, problems);
        continue;
      }
      int colon = key.indexOf(':');
      String meant = Words.closest(colon < 0 ? key : key.substring(0, colon), keys);
      if (meant != null) {
        misspelt.add(meant);
      }
      String fix = colon < 0 ? Words.suggest(key, keys) : "put a space after the colon";
      if (key.indexOf(YamlDocument.NO_BREAK_SPACE) >= 0) {
        fix = "it has a no-break space; use plain spaces";
      }
      problems.add(entry.getKeyNode(), "unknown key " + Words.quote(written) + "; " + fix);
    }
  }

  /** Null, after reporting it, if the node is not a mapping. */
  static @Nullable Section of(Node node, List<String> keys, String what, Problems problems)
      throws SpecException {
    if (node instanceof MappingNode) {
      return new Section((MappingNode) node, keys, problems);
    }
    problems.add(node, "expected keys and values; " + what);
    return null;
  }

  static @Nullable String keyOf(NodeTuple entry, Problems problems) throws SpecException {
    if (entry.getKeyNode() instanceof ScalarNode) {
      return shortText((ScalarNode) entry.getKeyNode(), problems);
    }
    problems.add(entry.getKeyNode(), "a key must be plain text; remove the brackets");
    return null;
  }

  static void putOnce(Map<String, NodeTuple> map, String key, NodeTuple entry, Problems problems)
      throws SpecException {
    NodeTuple first = map.putIfAbsent(key, entry);
    if (first != null) {
      int line = first.getKeyNode().getStartMark().map(Mark::getLine).orElse(0) + 1;
      problems.add(
          entry.getKeyNode(),
          Words.quote(key) + " is repeated from line " + line + "; remove or rename one");
    }
  }

  /** Whether nothing at all was written, not even quotes. */
  static boolean isBlank(Node node) {
    return node instanceof ScalarNode
        && ((ScalarNode) node).getScalarStyle() == ScalarStyle.PLAIN
        && ((ScalarNode) node).getValue().isEmpty();
  }

  boolean has(String key) {
    return entries.containsKey(key);
  }

  /** Whether the key is absent, and no misspelling of it was reported already. */
  boolean lacks(String key) {
    return !has(key) && !misspelt.contains(key);
  }

  @Nullable Node node(String key) {
    NodeTuple entry = entries.get(key);
    return entry == null ? null : entry.getValueNode();
  }

  /** Reports at the key's value, or at the section if the key is absent. */
  void report(String key, String text) throws SpecException {
    Node value = node(key);
    problems.add(value == null ? node : value, text);
  }

  /** Reports the key if it is present. */
  void forbid(String key, String reason) throws SpecException {
    NodeTuple entry = entries.get(key);
    if (entry != null) {
      problems.add(entry.getKeyNode(), Words.quote(key) + " " + reason);
    }
  }

  void require(String key, String example) throws SpecException {
    if (lacks(key)) {
      report(key, Words.quote(key) + " is missing; add it, as in " + key + ": " + example);
    }
  }

  @Nullable ScalarNode scalar(String key) throws SpecException {
    Node value = node(key);
    if (value == null) {
      return null;
    }
    if (isBlank(value)) {
      report(key, Words.quote(key) + " has no value; give one, in quotes if it is punctuation");
    } else if (value instanceof ScalarNode) {
      return (ScalarNode) value;
    } else {
      report(key, Words.quote(key) + " takes a single value; quote it if it has brackets");
    }
    return null;
  }

  @Nullable String text(String key) throws SpecException {
    ScalarNode value = scalar(key);
    return value == null ? null : shortText(value, problems);
  }

  static @Nullable String shortText(ScalarNode node, Problems problems) throws SpecException {
    if (node.getValue().length() > MAX_TEXT) {
      problems.add(node, "the text is longer than " + MAX_TEXT + " characters; shorten it");
      return null;
    }
    return node.getValue();
  }

  /** A name or delimiter, in which \xNN is one byte and the rest is UTF-8. Never empty. */
  byte @Nullable [] bytes(String key) throws SpecException {
    ScalarNode value = scalar(key);
    byte[] bytes = value == null ? null : unescape(value, problems);
    if (bytes != null && bytes.length == 0) {
      report(key, Words.quote(key) + " is empty; give at least one character");
      return null;
    }
    return bytes;
  }

  static byte @Nullable [] unescape(ScalarNode node, Problems problems) throws SpecException {
    String text = shortText(node, problems);
    if (text == null) {
      return null;
    }
    if (node.getScalarStyle() == ScalarStyle.DOUBLE_QUOTED && hasYamlByteEscape(node)) {
      problems.add(
          node, "in double quotes YAML reads \\x80 to \\xFF as letters; use single quotes");
      return null;
    }
    String pasted = node.isPlain() ? pastingFault(text) : null;
    if (pasted != null) {
      problems.add(node, pasted + "; if that is meant, put the value in straight quotes");
      return null;
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Matcher escape = ESCAPE.matcher(text);
    int at = 0;
    while (true) {
      boolean found = escape.find();
      byte[] plain = text.substring(at, found ? escape.start() : text.length()).getBytes(UTF_8);
      out.write(plain, 0, plain.length);
      if (!found) {
        return out.toByteArray();
      }
      if (escape.group(1) == null) {
        problems.add(node, "\\x needs two hexadecimal digits; write a backslash as \\x5C");
        return null;
      }
      out.write(Integer.parseInt(escape.group(1), 16));
      at = escape.end();
    }
  }

  /** What a web page or word processor adds would silently name another column or delimiter. */
  private static @Nullable String pastingFault(String text) {
    Matcher invisible = INVISIBLE_END.matcher(text);
    if (invisible.find()) {
      return String.format(
          "the value has the invisible character U+%04X", text.codePointAt(invisible.start()));
    }
    return CURLY_QUOTED.matcher(text).matches() ? "the value is in curly quotes" : null;
  }

  /** "\xFF" is one byte in the HBase shell, but YAML has already made it a two-byte letter. */
  private static boolean hasYamlByteEscape(ScalarNode node) {
    Mark start = node.getStartMark().orElseThrow(IllegalStateException::new);
    Mark end = node.getEndMark().orElseThrow(IllegalStateException::new);
    String source =
        new String(start.getBuffer(), start.getPointer(), end.getIndex() - start.getIndex());
    Matcher escape = ESCAPE.matcher(source.replace("\\\\", ""));
    while (escape.find()) {
      if (escape.group(1) != null && Integer.parseInt(escape.group(1), 16) >= 0x80) {
        return true;
      }
    }
    return false;
  }

  /** The lower-case choice that the value names in any letter case. */
  @Nullable String choice(String key, List<String> choices) throws SpecException {
    String written = text(key);
    if (written == null) {
      return null;
    }
    String word = written.toLowerCase(Locale.ROOT);
    if (choices.contains(word)) {
      return word;
    }
    report(
        key, "unknown " + key + " " + Words.quote(written) + "; " + Words.suggest(word, choices));
    return null;
  }

  <E extends Enum<E>> E choice(String key, E fallback) throws SpecException {
    List<String> names = new ArrayList<>();
    E[] constants = fallback.getDeclaringClass().getEnumConstants();
    for (E constant : constants) {
      names.add(constant.name().toLowerCase(Locale.ROOT));
    }
    String name = choice(key, names);
    return name == null ? fallback : constants[names.indexOf(name)];
  }

  boolean flag(String key) throws SpecException {
    String written = text(key);
    if (written == null) {
      return false;
    }
    String word = written.toLowerCase(Locale.ROOT);
    boolean set = Arrays.asList("true", "yes", "on").contains(word);
    if (!set && !Arrays.asList("false", "no", "off").contains(word)) {
      report(key, Words.quote(key) + " cannot be " + Words.quote(written) + "; use true or false");
    }
    return set;
  }

  int integer(String key, int min, int max, int fallback) throws SpecException {
    String written = text(key);
    if (written == null) {
      return fallback;
    }
    if (INTEGER.matcher(written).matches()) {
      int value = Integer.parseInt(written);
      if (value >= min && value <= max) {
        return value;
      }
    }
    String fix = "; use a whole number from " + min + " to " + max;
    report(key, Words.quote(key) + " cannot be " + Words.quote(written) + fix);
    return fallback;
  }

  /** The items of a list of at most {@code max}. A single item needs no brackets. */
  List<ScalarNode> list(String key, int max) throws SpecException {
    Node value = node(key);
    List<ScalarNode> items = new ArrayList<>();
    if (value == null || isBlank(value)) {
      return items;
    }
    List<Node> nodes =
        value instanceof SequenceNode
            ? ((SequenceNode) value).getValue()
            : Collections.singletonList(value);
    if (nodes.size() > max) {
      report(key, Words.quote(key) + " has " + nodes.size() + " fields; use at most " + max);
      return items;
    }
    for (Node item : nodes) {
      if (!(item instanceof ScalarNode)) {
        problems.add(item, "expected a field's name; write a list such as [country, name]");
      } else if (shortText((ScalarNode) item, problems) != null) {
        items.add((ScalarNode) item);
      }
    }
    return items;
  }
}
