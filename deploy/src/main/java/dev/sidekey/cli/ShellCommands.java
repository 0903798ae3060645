package dev.sidekey.cli;

import dev.sidekey.client.admin.Failures;
import dev.sidekey.client.admin.IndexAdmin;
import dev.sidekey.field.Words;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;

/** What sidekey.rb calls. It needs only Sidekey's own jars beside those of the shell. */
public final class ShellCommands {
  private static final List<String> OPTIONS =
      Arrays.asList(
          "SELECT ORDER_BY LIMIT AFTER COUNT INDEX EXPLAIN ALLOW_SCAN ALLOW_LAG".split(" "));

  private final Connection connection;
  private final IndexAdmin admin;
  private final Terminal terminal;

  public ShellCommands(Connection connection, PrintStream out) {
    this.connection = connection;
    admin = new IndexAdmin(connection);
    terminal = new Terminal(new ByteArrayInputStream(new byte[0]), out, out, false);
  }

  public static String describe(Throwable failure) {
    return Text.lines(Failures.describe(failure));
  }

  /** Without a table, every one that has Sidekey. */
  public void list(@Nullable String table) throws IOException {
    List<TableName> tables =
        table == null ? admin.tables() : Collections.singletonList(TableName.valueOf(table));
    for (TableName each : tables) {
      StatusReport.print(admin.status(each), terminal.out);
      terminal.note("");
    }
    if (tables.isEmpty()) {
      terminal.note("No table has Sidekey");
    }
  }

  public void query(String table, String condition, Map<String, String> options)
      throws IOException {
    for (String name : options.keySet()) {
      if (!OPTIONS.contains(name)) {
        throw new IllegalArgumentException(
            "Unknown option " + Words.quote(name) + "; " + Words.suggest(name, OPTIONS));
      }
    }
    QueryOptions query = new QueryOptions();
    String select = options.get("SELECT");
    String limit = options.get("LIMIT");
    query.select = select == null ? query.select : Collections.singletonList(select);
    query.limit = limit == null ? null : Long.valueOf(limit);
    query.orderBy = options.get("ORDER_BY");
    query.after = options.get("AFTER");
    query.index = options.get("INDEX");
    query.count = Boolean.parseBoolean(options.get("COUNT"));
    query.explain = Boolean.parseBoolean(options.get("EXPLAIN"));
    query.allowScan = Boolean.parseBoolean(options.get("ALLOW_SCAN"));
    query.allowLag = Boolean.parseBoolean(options.get("ALLOW_LAG"));
    query.nextPage = "'AFTER' => '%s'";
    query.run(connection, TableName.valueOf(table), condition, terminal);
    terminal.flush();
  }

  public void enable(String table, String index) throws IOException {
    admin.enable(TableName.valueOf(table), index);
  }

  public void disable(String table, String index) throws IOException {
    admin.disable(TableName.valueOf(table), index);
  }
}
