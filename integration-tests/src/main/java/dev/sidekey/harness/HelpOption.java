package dev.sidekey.harness;

import picocli.CommandLine.Option;

/** The {@code --help} option, as a picocli mixin. */
public final class HelpOption {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  @SuppressWarnings("UnusedVariable") // Read by picocli.
  private boolean help;
}
