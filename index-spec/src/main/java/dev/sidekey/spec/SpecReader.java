package dev.sidekey.spec;

import dev.sidekey.field.Field;
import dev.sidekey.field.Words;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;

/** Reads and checks a spec, within the limits given here. It needs no cluster. */
public final class SpecReader {
  public static final int MAX_BYTES = 1 << 20;
  public static final int MAX_FIELDS = 1_000;
  public static final int MAX_INDEXES = 64;
  public static final int MAX_KEY_FIELDS = 16;
  public static final int MAX_BUCKETS = 256;
  public static final int MAX_NAME_LENGTH = 128;

  private static final List<String> KEYS = Arrays.asList("table", "fields", "indexes");

  private final Problems problems;

  private SpecReader(String fileName) {
    this.problems = new Problems(fileName);
  }

  /**
   * Reads a file's bytes. A caller need fetch no more than {@link #MAX_BYTES} and one.
   *
   * @param fileName only for messages
   * @throws SpecException with every problem found; no input causes any other exception
   */
  public static Spec read(String fileName, byte[] utf8) throws SpecException {
    return new SpecReader(fileName).spec(utf8);
  }

  private Spec spec(byte[] utf8) throws SpecException {
    if (utf8.length > MAX_BYTES) {
      problems.add(0, 0, "the spec is over 1 MB; check that this is the right file");
      throw problems.toException();
    }
    String text = YamlDocument.decode(utf8, problems);
    Node root = YamlDocument.compose(text, problems);
    Section spec = Section.of(root, KEYS, "a spec has table, fields and indexes", problems);
    if (spec == null) {
      throw problems.toException();
    }
    TableName table = table(spec);
    spec.require("fields", "{name: d:name}");
    spec.require("indexes", "{by_name: {key: [name]}}");

    Map<String, NodeTuple> declared = named(spec, "fields", MAX_FIELDS, "-. ");
    Map<String, Field> fields = fields(declared);
    IndexReader reader = new IndexReader(fields, declared.keySet(), problems);
    Map<String, Index> indexes = new LinkedHashMap<>();
    // With no field to go by, every index would only repeat that.
    if (spec.has("fields")) {
      for (Map.Entry<String, NodeTuple> entry :
          named(spec, "indexes", MAX_INDEXES, "-.").entrySet()) {
        Index index = reader.read(entry.getKey(), entry.getValue().getValueNode());
        if (index != null) {
          indexes.put(entry.getKey(), index);
        }
      }
    }
    if (table == null || problems.count() > 0) {
      throw problems.toException();
    }
    return new Spec(table, fields, indexes, text);
  }

  private @Nullable TableName table(Section spec) throws SpecException {
    spec.require("table", "shop:orders");
    String name = spec.text("table");
    if (name == null) {
      return null;
    }
    try {
      TableName table = TableName.valueOf(name);
      if (table.isSystemTable()) {
        spec.report("table", "HBase's own tables cannot be indexed; name an application's table");
      }
      return table;
    } catch (IllegalArgumentException e) {
      spec.report(
          "table",
          "HBase allows no table named "
              + Words.quote(name)
              + "; write table or namespace:table, in letters, digits, _, - and .");
      return null;
    }
  }

  private Map<String, Field> fields(Map<String, NodeTuple> declared) throws SpecException {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Map.Entry<String, NodeTuple> entry : declared.entrySet()) {
      String name = entry.getKey();
      if (name.equalsIgnoreCase(Field.ROW_KEY.name())) {
        problems.add(
            entry.getValue().getKeyNode(), "ROW_KEY already names the row key; use another name");
      }
      Field field = FieldReader.read(name, entry.getValue().getValueNode(), problems);
      if (field != null) {
        fields.put(name, field);
      }
    }
    return fields;
  }

  /** The entries of a mapping whose keys are the user's own names. */
  private Map<String, NodeTuple> named(Section spec, String key, int max, String punctuation)
      throws SpecException {
    Map<String, NodeTuple> entries = new LinkedHashMap<>();
    Node node = spec.node(key);
    if (node == null || Section.isBlank(node)) {
      return entries;
    }
    if (!(node instanceof MappingNode)) {
      spec.report(key, "expected " + key + " by name; write each as \"name: ...\" with no dash");
      throw problems.toException();
    }
    List<NodeTuple> tuples = ((MappingNode) node).getValue();
    if (tuples.size() > max) {
      spec.report(key, "there are " + tuples.size() + " " + key + "; use at most " + max);
      throw problems.toException();
    }
    for (NodeTuple tuple : tuples) {
      String name = Section.keyOf(tuple, problems);
      if (name == null) {
        continue;
      }
      if (!isName(name, punctuation)) {
        problems.add(
            tuple.getKeyNode(),
            String.format(
                "%s cannot be a name; use up to %s letters, digits and _, with - or . between them",
                Words.quote(name), MAX_NAME_LENGTH));
      }
      if (name.length() <= MAX_NAME_LENGTH) {
        Section.putOnce(entries, name, tuple, problems);
      }
    }
    return entries;
  }

  private static boolean isName(String name, String punctuation) {
    return !name.isEmpty()
        && name.length() <= MAX_NAME_LENGTH
        && Words.isNamePart(name.codePointAt(0))
        && Words.isNamePart(name.codePointBefore(name.length()))
        && name.codePoints().allMatch(c -> Words.isNamePart(c) || punctuation.indexOf(c) >= 0);
  }
}
