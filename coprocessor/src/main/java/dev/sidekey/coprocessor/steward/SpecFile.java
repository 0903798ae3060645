package dev.sidekey.coprocessor.steward;

import dev.sidekey.coprocessor.ledger.Ledger;
import dev.sidekey.coprocessor.live.Families;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.field.Field;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.Format;
import dev.sidekey.format.proto.Catalog;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Takes the spec file that a table's descriptor names into its catalog, or says why not. */
final class SpecFile {
  private static final int MAX_ERROR_CHARS = 4_000;

  private final String path;
  private final TableDescriptor table;
  private final Families families;
  private final Configuration conf;
  private final Ledger ledger;

  SpecFile(
      String path, TableDescriptor table, Families families, Configuration conf, Ledger ledger) {
    this.ledger = ledger;
    this.path = path;
    this.table = table;
    this.families = families;
    this.conf = conf;
  }

  /** The catalog with the file accepted, or with the last good spec and an error. */
  Catalog accept(Catalog catalog, @Nullable Spec inForce) {
    if (inForce != null && path.equals(catalog.getSpecPath())) {
      return withError(catalog, refusal(inForce));
    }
    if (path.isEmpty()) {
      return withError(
          catalog, "the coprocessor attribute has no argument " + Format.SPEC_ARGUMENT + "=PATH");
    }
    try {
      String known = catalog.getEarlierSpecsMap().get(path);
      Spec spec =
          SpecReader.read(
              path, known != null ? Bytes.toBytes(known) : readOrRecall(inForce == null));
      String misfit = misfit(spec);
      if (misfit != null) {
        return withError(catalog, path + ": " + misfit);
      }
      Catalog.Builder next = catalog.toBuilder().removeEarlierSpecs(path);
      if (inForce != null) {
        next.putEarlierSpecs(catalog.getSpecPath(), catalog.getSpec());
      }
      return withError(next.setSpecPath(path).setSpec(spec.text()).build(), null);
    } catch (SpecException e) {
      return withError(catalog, e.getMessage());
    } catch (IOException | IllegalArgumentException e) {
      return withError(catalog, "cannot read " + path + ": " + Trouble.describe(e));
    }
  }

  /** A clone has no catalog, and the file that its original accepted may be long gone. */
  private byte[] readOrRecall(boolean isNew) throws IOException {
    String accepted =
        isNew && table.hasColumnFamily(AnchorLayout.FAMILY) ? ledger.findSpec(path) : null;
    return accepted != null ? Bytes.toBytes(accepted) : read();
  }

  /** Reads one byte more than a spec may have, so that the reader can refuse it. */
  private byte[] read() throws IOException {
    Path file = new Path(path);
    long length = file.getFileSystem(conf).getFileStatus(file).getLen();
    byte[] bytes = new byte[(int) Math.min(length, SpecReader.MAX_BYTES + 1L)];
    try (InputStream in = file.getFileSystem(conf).open(file)) {
      IOUtils.readFully(in, bytes, 0, bytes.length);
    }
    return bytes;
  }

  private @Nullable String misfit(Spec spec) {
    // A clone comes with the hidden family, and with the spec of the table it was made from.
    if (!spec.table().equals(table.getTableName()) && !table.hasColumnFamily(AnchorLayout.FAMILY)) {
      return "it is for table " + spec.table() + ", not " + table.getTableName();
    }
    for (Field field : spec.fields().values()) {
      if (field.source() != Field.Source.ROW_KEY && !table.hasColumnFamily(field.family())) {
        return "field "
            + field.name()
            + " is in family "
            + Bytes.toStringBinary(field.family())
            + ", which the table does not have";
      }
    }
    return refusal(spec);
  }

  private @Nullable String refusal(Spec spec) {
    for (Index index : spec.indexes().values()) {
      String refusal = families.refusal(index);
      if (refusal != null) {
        return refusal;
      }
    }
    return null;
  }

  private Catalog withError(Catalog catalog, @Nullable String error) {
    return catalog.toBuilder()
        .setSpecError(
            error == null ? "" : error.substring(0, Math.min(error.length(), MAX_ERROR_CHARS)))
        .setSpecErrorPath(error == null ? "" : path)
        .build();
  }
}
