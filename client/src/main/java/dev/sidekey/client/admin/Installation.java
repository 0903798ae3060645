package dev.sidekey.client.admin;

import static java.util.stream.Collectors.joining;

import dev.sidekey.format.Format;
import dev.sidekey.format.IndexTableLayout;
import dev.sidekey.format.LedgerLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.Coprocessor;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Sidekey's coprocessor attribute in a table's descriptor. Immutable. */
final class Installation {
  static final Installation NEW = new Installation("", Coprocessor.PRIORITY_USER, new TreeMap<>());

  private static final Pattern KEY = Pattern.compile("(?i)coprocessor\\$[0-9]+");

  final String jar;
  private final int priority;
  private final Map<String, String> arguments;

  private Installation(String jar, int priority, Map<String, String> arguments) {
    this.jar = jar;
    this.priority = priority;
    this.arguments = arguments;
  }

  /** What the servers load, or null if they load nothing of Sidekey. */
  static @Nullable Installation of(TableDescriptor table) {
    for (CoprocessorDescriptor coprocessor : table.getCoprocessorDescriptors()) {
      if (coprocessor.getClassName().equals(Format.OBSERVER_CLASS)) {
        return new Installation(
            coprocessor.getJarPath().orElse("").replaceAll("\\\\(.)", "$1"),
            coprocessor.getPriority(),
            new TreeMap<>(coprocessor.getProperties()));
      }
    }
    return null;
  }

  /** The attributes that mention the observer, with those that HBase accepts and cannot parse. */
  static List<String> keys(TableDescriptor table) {
    List<String> keys = new ArrayList<>();
    table
        .getValues()
        .forEach(
            (key, value) -> {
              String name = key.toString();
              if (KEY.matcher(name).matches() && value.toString().contains(Format.OBSERVER_CLASS)) {
                keys.add(name);
              }
            });
    keys.sort(null);
    return keys;
  }

  /** Why the servers cannot index this table, as far as its descriptor shows; null if they can. */
  static @Nullable String problem(TableDescriptor table) {
    Installation installed = of(table);
    if (installed != null && installed.spec() != null) {
      return null;
    }
    List<String> keys = keys(table);
    if (keys.isEmpty()) {
      return "Sidekey is not installed on " + table.getTableName();
    }
    return String.format(
        "The attribute %s of %s %s: it is '%s' and should be 'JAR|%s|PRIORITY|spec=FILE',"
            + " where PRIORITY is a number or empty",
        keys.get(0),
        table.getTableName(),
        installed == null ? "is malformed, so HBase loads nothing" : "names no spec",
        table.getValue(keys.get(0)),
        Format.OBSERVER_CLASS);
  }

  /** Whether it is an index table or the ledger. */
  static boolean isOwnTable(TableDescriptor table) {
    return table.getValue(IndexTableLayout.DATA_TABLE) != null
        || table.getTableName().equals(LedgerLayout.TABLE);
  }

  static TableDescriptorBuilder without(TableDescriptor table) {
    TableDescriptorBuilder builder = TableDescriptorBuilder.newBuilder(table);
    keys(table).forEach(key -> builder.removeValue(Bytes.toBytes(key)));
    return builder;
  }

  /** Whether the table has this attribute, and no other of Sidekey's. */
  static boolean isExactly(TableDescriptor table, Installation wanted) {
    Installation installed = of(table);
    return installed != null
        && keys(table).size() == 1
        && installed.attribute().equals(wanted.attribute());
  }

  /** The descriptor with this attribute in place of any earlier one. */
  TableDescriptor addTo(TableDescriptor table) {
    List<String> keys = keys(table);
    int free = 1;
    while (table.getValue("coprocessor$" + free) != null) {
      free++;
    }
    return without(table)
        .setValue(keys.isEmpty() ? "coprocessor$" + free : keys.get(0), attribute())
        .build();
  }

  @Nullable String spec() {
    return arguments.get(Format.SPEC_ARGUMENT);
  }

  Installation withJar(String path) {
    return new Installation(path, priority, arguments);
  }

  Installation with(String name, String value) {
    Map<String, String> changed = new TreeMap<>(arguments);
    changed.put(name, value);
    return new Installation(jar, priority, changed);
  }

  /** The attribute's value, as HBase parses it. */
  String attribute() {
    return String.join(
        "|",
        // HBase takes the jar's path for a glob.
        jar.replaceAll("[\\\\*?\\[\\]{}]", "\\\\$0"),
        Format.OBSERVER_CLASS,
        Integer.toString(priority),
        arguments.entrySet().stream()
            .map(argument -> argument.getKey() + "=" + argument.getValue())
            .collect(joining(",")));
  }
}
