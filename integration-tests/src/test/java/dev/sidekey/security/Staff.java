package dev.sidekey.security;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import dev.sidekey.harness.Cluster;
import dev.sidekey.harness.Tables;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.security.access.AccessControlConstants;

/** A table of three regions with each kind of index that hidden cells bear on, in both scopes. */
final class Staff {
  static final String[] FAMILIES = {"pub", "priv", "tag", "hist"};
  static final List<String> SCOPES = List.of("global", "local");
  static final int ROWS = 150;

  /** Starts each value of {@code priv:pay}. */
  static final String SECRET = "confidential-";

  /** Starts each value of {@code pub:age} that does not decode. */
  static final String NO_AGE = "ageless-";

  private static final String FIELDS =
      """
      fields:
        city: pub:city
        age: {column: "pub:age", type: int, stored: text}
        pay: priv:pay
        left: priv:left
        grade: hist:grade
        tag: {family: tag}
        digit: {row_key: {offset: -1}}
      indexes:
      """;
  private static final String INDEXES =
      """
        city_SCOPE: {key: [city], include: [pay], scope: SCOPE}
        pay_SCOPE: {key: [pay], scope: SCOPE}
        pair_SCOPE: {key: [city, pay], scope: SCOPE}
        current_SCOPE: {key: [age], where: '"left" IS NULL', scope: SCOPE}
        grade_SCOPE: {key: [grade], scope: SCOPE}
        tag_SCOPE: {key: [tag], scope: SCOPE}
        digit_SCOPE: {key: [digit], scope: SCOPE}
      """;

  final TableName name = Tables.uniqueName("staff");
  private final Random random = new Random(5);
  private final Tables tables;

  /**
   * Creates and fills the table, and builds its indexes.
   *
   * @param cipher of the family {@code priv}, or null
   */
  Staff(Cluster cluster, String cipher, Consumer<Put> protect) throws IOException {
    tables = new Tables(cluster);
    tables.create(
        name,
        List.of(
            ColumnFamilyDescriptorBuilder.of("pub"),
            ColumnFamilyDescriptorBuilder.of("tag"),
            ColumnFamilyDescriptorBuilder.newBuilder(toBytes("hist")).setMaxVersions(3).build(),
            ColumnFamilyDescriptorBuilder.newBuilder(toBytes("priv"))
                .setEncryptionType(cipher)
                .build()),
        row(ROWS / 3),
        row(2 * ROWS / 3));
    write(cluster.connection(), protect);
    StringBuilder spec = new StringBuilder("table: " + name + "\n" + FIELDS);
    SCOPES.forEach(scope -> spec.append(INDEXES.replace("SCOPE", scope)));
    tables.install(name, spec.toString());
    tables.awaitReady(name);
  }

  static byte[] row(int number) {
    return toBytes("r%03d".formatted(number));
  }

  /** Sets most columns of each row anew, each by a Put of its own that can be protected. */
  void write(Connection writer, Consumer<Put> protect) throws IOException {
    List<Put> puts = new ArrayList<>();
    for (int row = 0; row < ROWS; row++) {
      add(puts, row, "pub", "city", "city" + random.nextInt(3));
      String age = row % 10 == 7 ? NO_AGE + random.nextInt() : "" + (20 + random.nextInt(10));
      add(puts, row, "pub", "age", age);
      add(puts, row, "priv", "pay", SECRET + random.nextInt(4));
      add(puts, row, "hist", "grade", "g" + random.nextInt(3));
      add(puts, row, "tag", "t" + random.nextInt(3), "");
      if (row % 3 == 0) {
        add(puts, row, "priv", "left", "2020");
      }
    }
    puts.forEach(protect);
    try (Table table = writer.getTable(name)) {
      table.put(puts);
    }
  }

  /** Reopens the regions. Cell grants count only if AccessController does not refuse early. */
  void configure(int priority, boolean cellGrants) throws IOException {
    TableDescriptor table = tables.admin().getDescriptor(name);
    CoprocessorDescriptor observer = table.getCoprocessorDescriptors().iterator().next();
    tables
        .admin()
        .modifyTable(
            TableDescriptorBuilder.newBuilder(table)
                .removeCoprocessor(Tables.OBSERVER)
                .setCoprocessor(
                    CoprocessorDescriptorBuilder.newBuilder(Tables.OBSERVER)
                        .setJarPath(observer.getJarPath().orElseThrow())
                        .setProperties(observer.getProperties())
                        .setPriority(priority)
                        .build())
                .setValue(AccessControlConstants.CF_ATTRIBUTE_EARLY_OUT, "" + !cellGrants)
                .build());
    tables.awaitReady(name);
  }

  private void add(List<Put> puts, int row, String family, String qualifier, String value) {
    if (random.nextInt(5) > 0) {
      puts.add(new Put(row(row)).addColumn(toBytes(family), toBytes(qualifier), toBytes(value)));
    }
  }
}
