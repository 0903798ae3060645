package dev.sidekey.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.client.IndexedTable;
import dev.sidekey.client.admin.IndexStatus;
import dev.sidekey.client.admin.TableStatus;
import dev.sidekey.harness.EmbeddedCluster;
import dev.sidekey.harness.OnEmbeddedCluster;
import dev.sidekey.harness.Tables;
import dev.sidekey.harness.Turn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionConfiguration;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random writes and housekeeping on a table with every kind of index. After each step the indexes
 * must answer as a scan does.
 *
 * <p>{@code -Dmodel.steps} and {@code -Dmodel.seed} choose another run. A seed fixes the steps, but
 * not the step at which a cell expires.
 */
@OnEmbeddedCluster
@Order(Turn.FIRST)
@Execution(ExecutionMode.CONCURRENT)
final class ModelIT {
  private static final int STEPS = Integer.getInteger("model.steps", 60);
  private static final long SEED = Long.getLong("model.seed", 1);

  private final EmbeddedCluster cluster;
  private final Tables tables;
  private final List<String> log = new ArrayList<>();
  private final List<EntryCheck> entryChecks = new ArrayList<>();

  ModelIT(EmbeddedCluster cluster, Tables tables) {
    this.cluster = cluster;
    this.tables = tables;
  }

  @ParameterizedTest(name = "VERSIONS {0}")
  @ValueSource(ints = {1, 3})
  void indexesAnswerAsAScanDoes(int versions) throws Exception {
    TableName name = create(versions);
    try (Table table = cluster.connection().getTable(name)) {
      run(new ModelTable(cluster, table), new Random(SEED * 31 + versions));
    } catch (Exception | AssertionError e) {
      throw new AssertionError(
          "With -Dmodel.seed=%d: %s\nSteps:\n%s"
              .formatted(SEED, e.getMessage(), String.join("\n", log)),
          e);
    } finally {
      tables.drop(name);
    }
  }

  private void run(ModelTable table, Random random) throws Exception {
    TableName name = table.table().getName();
    ModelIndex.ALL.forEach(index -> entryChecks.add(new EntryCheck(table, index)));
    RandomWrites writes = new RandomWrites(random, table.table(), log::add);
    // So that the first entries come from a build.
    write(30, writes, table);
    tables.install(name, ModelIndex.spec(name, ModelIndex.ALL));
    TableStatus first = tables.awaitReady(name);
    List<TableName> indexTables =
        first.indexes().stream().map(IndexStatus::indexTable).filter(Objects::nonNull).toList();
    Housekeeping housekeeping = new Housekeeping(random, cluster, name, indexTables, log::add);

    long start = System.nanoTime();
    try (IndexedTable indexed = IndexedTable.open(cluster.connection(), name)) {
      AnswerCheck answers = new AnswerCheck(random, table, indexed);
      for (int step = 1; step <= STEPS; step++) {
        log.add("step " + step + " at " + System.currentTimeMillis());
        write(random.nextInt(1, 8), writes, table);
        // With no pause, so that it meets undelivered outbox items and unfinished builds.
        int kind = random.nextInt(8);
        if (kind == 0) {
          housekeeping.reshape();
          write(random.nextInt(3), writes, table);
        } else if (kind < 5) {
          housekeeping.rewriteFiles();
        }
        // Before the queries, which have the servers mend surplus entries.
        if (random.nextInt(3) == 0) {
          checkEntries(first);
        }
        answers.check();
      }
      tables.awaitReady(name);
      checkEntries(first);
      answers.check();

      int removals = entryChecks.stream().mapToInt(EntryCheck::removalsProved).sum();
      System.out.printf(
          "%d steps in %d s: %d rows of answers compared, %d removals of entries proved%n",
          STEPS, (System.nanoTime() - start) / 1_000_000_000, answers.rowsCompared(), removals);
      assertThat(answers.rowsCompared()).isGreaterThan(STEPS);
      assertThat(removals).isPositive();
    }
  }

  private void write(int times, RandomWrites writes, ModelTable table) throws Exception {
    for (int i = 0; i < times; i++) {
      writes.writeOnce();
      Set<String> unseenDoubt = writes.takeRowsInUnseenDoubt();
      Map<String, List<Cell>> rows = table.rawRows();
      for (String row : RandomWrites.ROWS) {
        entryChecks.forEach(
            it -> it.observe(row, rows.getOrDefault(row, List.of()), unseenDoubt.contains(row)));
      }
    }
  }

  private void checkEntries(TableStatus first) throws IOException {
    TableStatus drained = tables.awaitDrained(first.table());
    assertThat(instances(drained)).as("instances").isEqualTo(instances(first));
    for (EntryCheck entries : entryChecks) {
      entries.check(drained);
    }
  }

  private static Map<String, Integer> instances(TableStatus status) {
    return status.indexes().stream()
        .collect(Collectors.toMap(IndexStatus::name, IndexStatus::instance));
  }

  private TableName create(int versions) throws IOException {
    TableName name = Tables.uniqueName("model");
    // Files stay as the steps leave them.
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(name)
            .setValue(CompactionConfiguration.HBASE_HSTORE_COMPACTION_MIN_KEY, "100")
            .setValue(CompactionConfiguration.HBASE_HSTORE_COMPACTION_MAX_KEY, "100");
    for (String family : List.of("d", "e", "g", "t")) {
      ColumnFamilyDescriptorBuilder builder =
          ColumnFamilyDescriptorBuilder.newBuilder(ModelField.bytes(family))
              .setMaxVersions(versions);
      if (family.equals(ModelField.EXPIRING.family)) {
        builder.setTimeToLive(RandomWrites.FAMILY_TTL_SECONDS);
      }
      table.setColumnFamily(builder.build());
    }
    tables.admin().createTable(table.build());
    return name;
  }
}
