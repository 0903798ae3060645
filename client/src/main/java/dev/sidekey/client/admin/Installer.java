package dev.sidekey.client.admin;

import dev.sidekey.client.region.Pause;
import dev.sidekey.entry.Entries;
import dev.sidekey.field.Field;
import dev.sidekey.format.AnchorLayout;
import dev.sidekey.format.Format;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.zip.ZipFile;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Installs, changes and upgrades: uploads a spec and a jar, and names them in the table's
 * descriptor. It borrows the connection, and needs access to the cluster's file system.
 *
 * <pre>{@code
 * Installer installer = new Installer(connection);
 * installer.apply(installer.plan(SpecReader.read("orders.yaml", bytes), jar, null, null));
 * new IndexAdmin(connection).awaitReady(table, Duration.ofMinutes(10));
 * }</pre>
 */
public final class Installer {
  /** An install that has not added its family by now is stuck, and a new alter may be the cure. */
  private static final long FAMILY_WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final Connection connection;
  private final Uploads uploads;

  /** Makes no call yet. */
  public Installer(Connection connection) {
    this.connection = connection;
    uploads = new Uploads(connection.getConfiguration());
  }

  /** Returns the table's descriptor, or fails with every reason why it cannot take the spec. */
  public TableDescriptor check(Spec spec) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      TableDescriptor table = admin.getDescriptor(spec.table());
      Set<String> reasons = obstacles(spec, table);
      if (!reasons.isEmpty()) {
        throw new DoNotRetryIOException(String.join("\n", reasons));
      }
      return table;
    }
  }

  private static Set<String> obstacles(Spec spec, TableDescriptor table) {
    Set<String> reasons = new LinkedHashSet<>();
    TableName name = table.getTableName();
    if (table.isReadOnly()) {
      reasons.add(name + " is read-only, and Sidekey writes to a hidden family; unset READONLY");
    }
    if (Installation.isOwnTable(table)) {
      reasons.add(name + " is one of Sidekey's own tables, which cannot be indexed");
    }
    for (Field field : spec.fields().values()) {
      if (field.source() != Field.Source.ROW_KEY && !table.hasColumnFamily(field.family())) {
        reasons.add(
            String.format(
                "%s has no family %s, which the field %s reads; it has %s",
                name,
                Bytes.toStringBinary(field.family()),
                field,
                table.getColumnFamilyNames().stream()
                    .map(Bytes::toStringBinary)
                    .filter(family -> !family.equals(AnchorLayout.FAMILY_NAME))
                    .collect(Collectors.joining(", "))));
      }
    }
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      for (Index index : spec.indexes().values()) {
        if (family.isNewVersionBehavior()
            && new Entries(index)
                .families(table.getColumnFamilyNames())
                .contains(family.getName())) {
          reasons.add(
              String.format(
                  "The family %s, which %s reads, has NEW_VERSION_BEHAVIOR. Its visible cells"
                      + " depend on the order of writes, which an index cannot follow",
                  Bytes.toStringBinary(family.getName()), index));
        }
      }
    }
    return reasons;
  }

  /**
   * Works out what would change, and changes nothing.
   *
   * @param jar the coprocessor jar, a local file
   * @param directory where files go; null for /sidekey, and to leave files that are right in place
   * @param buildRate rows a second for each server, 0 for no limit; null to leave it as it is
   * @throws IllegalArgumentException if the jar, the directory or the rate cannot be used
   * @throws IOException also if the table fails the {@link #check}
   */
  public Plan plan(Spec spec, Path jar, @Nullable String directory, @Nullable Long buildRate)
      throws IOException {
    if (buildRate != null && (buildRate < 0 || buildRate > Integer.MAX_VALUE)) {
      throw new IllegalArgumentException(
          "The build rate is 0 for no limit, or up to 2,147,483,647 rows a second, not "
              + buildRate);
    }
    byte[] jarContent = readJar(jar);
    org.apache.hadoop.fs.Path destination = uploads.destination(directory);
    TableDescriptor table = check(spec);
    TableStatus before = new StatusReader(connection, spec.table()).read();
    String oldJar = before.jarPath();
    // The file at an accepted path may have been overwritten since, and is never read again.
    boolean accepted = before.isSpecInForce() && before.catalog().getSpec().equals(spec.text());
    Upload specFile =
        uploads.spec(
            destination,
            spec.table(),
            Bytes.toBytes(spec.text()),
            directory == null && accepted ? before.specPath() : null);
    Upload jarFile = uploads.jar(destination, jarContent, directory == null ? oldJar : null);
    boolean upgrade =
        oldJar != null && !oldJar.equals(jarFile.path()) && !uploads.holds(oldJar, jarContent);
    return new Plan(spec, table, before, specFile, jarFile, jar, upgrade, buildRate);
  }

  private static byte[] readJar(Path jar) {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      if (zip.getEntry(Format.OBSERVER_CLASS.replace('.', '/') + ".class") == null) {
        throw new IllegalArgumentException(jar + " is not Sidekey's coprocessor jar");
      }
      return Files.readAllBytes(jar);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Cannot read " + jar + (Files.exists(jar) ? " as a jar" : "; there is no such file"), e);
    }
  }

  /**
   * Carries a plan out, and leaves the building to the servers. It deletes the data of the plan's
   * {@linkplain Plan#drops drops} without asking. If it is interrupted, a new plan holds what is
   * left.
   */
  public void apply(Plan plan) throws IOException {
    TableName table = plan.spec().table();
    for (Upload upload : plan.uploads()) {
      uploads.write(upload);
    }
    LedgerRow ledger = new LedgerRow(connection, table);
    for (String name : ledger.read().getWishesMap().keySet()) {
      Index index = plan.spec().indexes().get(name);
      if (index != null) {
        // A new index owes nothing to an earlier one of its name.
        boolean added = plan.change(index) == Plan.Change.ADD;
        new IndexAdmin(connection)
            .wish(table, name, wish -> (added ? wish.clear() : wish).clearDrop());
      }
    }
    alter(plan);
    for (String name : plan.drops()) {
      ledger.wish(name, wish -> wish.setDrop(true));
    }
  }

  /** HBase replaces the whole descriptor, with no check, so it is read at the last moment. */
  private void alter(Plan plan) throws IOException {
    TableName name = plan.spec().table();
    long start = System.nanoTime();
    try (Admin admin = connection.getAdmin()) {
      while (plan.alters()
          && isAboutToAddFamily(admin.getDescriptor(name))
          && System.nanoTime() - start < FAMILY_WAIT_NANOS) {
        Pause.sleep(100, "the hidden family");
      }
      TableDescriptor table = admin.getDescriptor(name);
      Installation next = plan.installation(table);
      if (!Installation.isExactly(table, next)) {
        admin.modifyTable(next.addTo(table));
      }
    }
  }

  /** A descriptor from just before the steward adds its family would delete the family again. */
  private boolean isAboutToAddFamily(TableDescriptor table) throws IOException {
    if (table.hasColumnFamily(AnchorLayout.FAMILY)) {
      return false;
    }
    TableStatus status = new StatusReader(connection, table.getTableName()).read();
    return !status.isStopped() && status.specError() == null && !status.isReady();
  }
}
