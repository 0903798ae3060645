package dev.sidekey.format;

import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A catalog with its specs parsed. Immutable. */
public final class Definitions {
  public static final Definitions NONE =
      new Definitions(Catalog.getDefaultInstance(), new HashMap<>());

  private final Catalog catalog;
  private final Map<String, Spec> specsByText;

  private Definitions(Catalog catalog, Map<String, Spec> specsByText) {
    this.catalog = catalog;
    this.specsByText = specsByText;
  }

  /** The definitions of a later catalog. Only specs that are new are parsed. */
  public Definitions update(Catalog later) throws IOException {
    Format.check(later.getFormat(), "The catalog");
    Map<String, String> texts = new HashMap<>(later.getEarlierSpecsMap());
    if (!later.getSpec().isEmpty()) {
      texts.put(later.getSpecPath(), later.getSpec());
    }
    Map<String, Spec> specs = new HashMap<>();
    for (Map.Entry<String, String> file : texts.entrySet()) {
      String text = file.getValue();
      Spec known = specsByText.get(text);
      try {
        specs.put(
            text, known != null ? known : SpecReader.read(file.getKey(), Bytes.toBytes(text)));
      } catch (SpecException e) {
        throw new DoNotRetryIOException(
            "The table's spec was accepted by another release of Sidekey: " + e.getMessage());
      }
    }
    return new Definitions(later, specs);
  }

  public Catalog catalog() {
    return catalog;
  }

  /** The spec in force, or null if none was ever accepted. */
  public @Nullable Spec spec() {
    return specsByText.get(catalog.getSpec());
  }

  /** What an instance holds. Its fields may be those of an earlier spec. */
  public Index index(Instance instance) {
    String path = instance.getSpecPath();
    Spec spec =
        path.equals(catalog.getSpecPath())
            ? spec()
            : specsByText.get(catalog.getEarlierSpecsMap().get(path));
    Index index = spec == null ? null : spec.indexes().get(instance.getName());
    if (index == null) {
      throw new IllegalStateException("The catalog does not define " + instance.getName());
    }
    return index;
  }
}
