package dev.sidekey.cli;

import dev.sidekey.client.admin.Installer;
import dev.sidekey.client.admin.Plan;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code plan} and {@code apply} share: their options, and the plan in words. */
final class PlanOptions {
  @Option(
      names = "--jar",
      paramLabel = "FILE",
      description = "The coprocessor jar. Default: the one that came with this command.")
  private @Nullable Path jar;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where on the cluster's file system the spec and jar go. Default: /sidekey.")
  private @Nullable String directory;

  @Option(
      names = "--build-rate",
      paramLabel = "ROWS_PER_SECOND",
      description = "How fast each server may build; 0 is unlimited. Default: as it is set now.")
  private @Nullable Long buildRate;

  Plan plan(Connection connection, Spec spec) throws IOException {
    String bundled = System.getProperty("sidekey.coprocessor.jar");
    Path chosen = jar != null || bundled == null ? jar : Paths.get(bundled);
    if (chosen == null) {
      throw new IllegalArgumentException("Name the coprocessor jar with --jar");
    }
    return new Installer(connection).plan(spec, chosen, directory, buildRate);
  }

  static void print(Plan plan, PrintWriter out) {
    if (plan.isEmpty()) {
      out.println(plan.spec().table() + " is up to date; nothing to change.");
      return;
    }
    out.println("Plan for " + plan.spec().table() + ":");
    for (Index index : plan.spec().indexes().values()) {
      String verb = plan.change(index).name().toLowerCase(Locale.ROOT);
      step(out, verb, CheckCommand.describe(index));
    }
    plan.drops().forEach(index -> step(out, "drop", index + ", and delete its data"));
    if (plan.isUpgrade()) {
      step(out, "upgrade", "to the jar " + plan.jar().path());
    }
    plan.uploads().forEach(file -> step(out, "upload", file.path()));
    if (plan.alters()) {
      step(out, "alter", "reopens each region, to set " + plan.attribute());
    }
  }

  private static void step(PrintWriter out, String verb, String what) {
    out.printf("  %-8s%s%n", verb, Text.lines(what));
  }
}
