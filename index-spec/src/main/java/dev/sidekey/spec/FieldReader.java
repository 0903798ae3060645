package dev.sidekey.spec;

import dev.sidekey.field.Codec;
import dev.sidekey.field.Column;
import dev.sidekey.field.Field;
import dev.sidekey.field.Slice;
import dev.sidekey.field.ValueType;
import dev.sidekey.field.Words;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Reads one entry of {@code fields}: where in a row the field's bytes are. */
final class FieldReader {
  private static final List<String> KEYS =
      Arrays.asList(
          ("column family row_key type stored ignore_case split transform zone format"
                  + " prefix qualifier values value_type value_stored")
              .split(" ", -1));
  private static final List<String> SOURCES = KEYS.subList(0, 3);
  private static final List<String> FAMILY_KEYS = KEYS.subList(KEYS.indexOf("prefix"), KEYS.size());
  private static final List<String> SLICE_KEYS = Arrays.asList("offset", "length", "split", "part");
  private static final Pattern PARTS =
      Pattern.compile("(-?\\d{1,5})(?: *(\\.\\.) *(-?\\d{1,5})?)?");
  private static final byte[] RESERVED_FAMILY = Bytes.toBytes("_sidekey");
  private static final int MAX_KEY_LENGTH = Short.MAX_VALUE;

  private final String name;
  private final Problems problems;

  private FieldReader(String name, Problems problems) {
    this.name = name;
    this.problems = problems;
  }

  /** Null if it has a problem, which is then reported. */
  static @Nullable Field read(String name, Node node, Problems problems) throws SpecException {
    int before = problems.count();
    Field field = new FieldReader(name, problems).field(node);
    return problems.count() == before ? field : null;
  }

  private @Nullable Field field(Node node) throws SpecException {
    if (node instanceof ScalarNode) {
      Column column = column((ScalarNode) node);
      return column == null ? null : Field.ofColumn(name, column, null, Codec.STRING);
    }
    Section field =
        Section.of(node, KEYS, "write a field as d:name or {column: d:name, ...}", problems);
    if (field == null) {
      return null;
    }
    CodecReader codecs = new CodecReader(field, problems);
    long sources = SOURCES.stream().filter(field::has).count();
    if (sources > 1 || SOURCES.stream().allMatch(field::lacks)) {
      problems.add(
          node,
          Words.quote(name)
              + (sources > 1 ? " has several sources" : " has no source")
              + "; give one of column, family and row_key");
    }
    if (sources != 1) {
      return null;
    }
    if (field.has("family")) {
      field.forbid("split", "lists a column's items; here use qualifier: {split: ..., part: ...}");
      return familyField(field, codecs);
    }
    for (String key : FAMILY_KEYS) {
      field.forbid(key, "applies only to a family field; remove it");
    }
    if (field.has("row_key")) {
      field.forbid("split", "lists a column's items; here use row_key: {split: ..., part: ...}");
      return Field.ofRowKey(name, slice(field, "row_key", codecs), codecs.codec());
    }
    if (codecs.isBinary()) {
      field.forbid("split", "could cut a binary value in two; use it with stored: text");
    }
    byte[] separator = field.bytes("split");
    ScalarNode written = field.scalar("column");
    Column column = written == null ? null : column(written);
    return column == null ? null : Field.ofColumn(name, column, separator, codecs.codec());
  }

  private @Nullable Field familyField(Section field, CodecReader codecs) throws SpecException {
    byte[] family = field.bytes("family");
    byte[] prefix = field.bytes("prefix");
    Slice slice = slice(field, "qualifier", codecs);
    boolean values = field.flag("values");
    if (family == null) {
      return null;
    }
    String fault = familyFault(family);
    if (fault != null) {
      field.report("family", fault);
    }
    Column start = new Column(family, prefix == null ? new byte[0] : prefix);
    return Field.ofFamily(name, start, slice, codecs.codec(), codecs.valueCodec(), values);
  }

  private @Nullable Column column(ScalarNode node) throws SpecException {
    byte[] bytes = Section.unescape(node, problems);
    if (bytes == null) {
      return null;
    }
    int colon = Bytes.indexOf(bytes, (byte) ':');
    if (colon < 0) {
      problems.add(
          node,
          Words.quote(node.getValue()) + " is not a column; write family:qualifier, as in d:name");
      return null;
    }
    byte[] family = Arrays.copyOf(bytes, colon);
    String fault = familyFault(family);
    if (fault != null) {
      problems.add(node, fault);
    }
    return new Column(family, Arrays.copyOfRange(bytes, colon + 1, bytes.length));
  }

  private static @Nullable String familyFault(byte[] family) {
    if (Arrays.equals(family, RESERVED_FAMILY)) {
      return "the family _sidekey is Sidekey's own; name one of the application's families";
    }
    boolean legal = family.length > 0 && family.length <= Byte.MAX_VALUE && family[0] != '.';
    for (byte b : family) {
      legal &= !Character.isISOControl(b) && b != ':' && b != '\\' && b != '/';
    }
    return legal
        ? null
        : "HBase allows no family named "
            + Words.quote(Bytes.toStringBinary(family))
            + "; use 1 to 127 bytes with no colon, slash, control character or leading dot";
  }

  private Slice slice(Section field, String key, CodecReader codecs) throws SpecException {
    Node node = field.node(key);
    if (node == null) {
      return Slice.WHOLE;
    }
    String shapes = "write {offset: 0, length: 8}, {split: \"_\", part: 1}, or {} for all of it";
    Section slice = Section.of(node, SLICE_KEYS, shapes, problems);
    if (slice == null) {
      return Slice.WHOLE;
    }
    if (slice.has("split") || slice.has("part")) {
      return parts(slice);
    }
    if (!slice.has("offset") && !slice.has("length")) {
      return Slice.WHOLE;
    }
    ValueType type = codecs.codec().type();
    int width = codecs.isBinary() && type.width() > 0 ? type.width() : Slice.REST;
    int offset = slice.integer("offset", -MAX_KEY_LENGTH, MAX_KEY_LENGTH, 0);
    int length = slice.integer("length", 1, MAX_KEY_LENGTH, width);
    if (width != Slice.REST && length != width) {
      String cause = "a binary " + type.keyword() + " has " + width + " bytes, not " + length;
      slice.report("length", cause + "; change the length or the type");
    } else if (offset < 0 && length > -offset) {
      String cause = length + " bytes from offset " + offset + " run past the end";
      slice.report("offset", cause + "; use offset " + -length + " for the last " + length);
    }
    return Slice.ofBytes(offset, length);
  }

  private static Slice parts(Section slice) throws SpecException {
    for (String key : Arrays.asList("offset", "length")) {
      slice.forbid(key, "does not go with split and part; use one pair or the other");
    }
    slice.require("split", "\"_\"");
    slice.require("part", "0");
    byte[] delimiter = slice.bytes("split");
    String written = slice.text("part");
    if (written == null) {
      return Slice.WHOLE;
    }
    Matcher range = PARTS.matcher(written);
    if (!range.matches()) {
      slice.report("part", Words.quote(written) + " is not a part; write 1, -1, 3..4 or 3..");
      return Slice.WHOLE;
    }
    int first = Integer.parseInt(range.group(1));
    int last = range.group(2) == null ? first : -1;
    if (range.group(3) != null) {
      last = Integer.parseInt(range.group(3));
    }
    if (first > last && (first < 0) == (last < 0)) {
      slice.report("part", "the parts run backwards; write " + last + ".." + first);
    }
    return delimiter == null ? Slice.WHOLE : Slice.ofParts(delimiter, first, last);
  }
}
