package dev.sidekey.cli;

import dev.sidekey.client.admin.Failures;
import dev.sidekey.spec.SpecException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code sidekey} command: its common options, and how failures become an exit status. */
@Command(
    name = "sidekey",
    description = "Secondary indexes for plain HBase tables.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {
      CheckCommand.class,
      AdviseCommand.class,
      PlanCommand.class,
      ApplyCommand.class,
      StatusCommand.class,
      QueryCommand.class,
      VerifyCommand.class,
      RebuildCommand.class,
      DisableCommand.class,
      EnableCommand.class,
      UninstallCommand.class
    },
    footer = {
      "In a source checkout:",
      "  demo       Shows indexes beside scans, on an embedded cluster.",
      "  sandbox    Opens the HBase shell on an embedded cluster.",
      "",
      "Exit status: 0 done, 1 failed or found damage, 2 bad usage, spec or condition."
    })
public final class Main {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;

  final Terminal terminal;

  @Option(
      names = "--conf",
      paramLabel = "DIR",
      scope = ScopeType.INHERIT,
      description = "The cluster's site files. Default: HBASE_CONF_DIR, or the installed hbase's.")
  private @Nullable Path confDir;

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Show HBase's logging, and stack traces.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Main(Terminal terminal) {
    this.terminal = terminal;
  }

  @SuppressWarnings("SystemConsoleNull") // It decides only how progress is drawn.
  public static void main(String[] args) {
    PrintStream err = System.err;
    Logging.configure(Arrays.asList(args).contains("--verbose"));
    int status;
    try {
      status =
          new Main(new Terminal(System.in, System.out, err, System.console() != null)).run(args);
    } finally {
      System.setErr(err);
    }
    System.exit(status);
  }

  /** Runs a command in this JVM, whose logging it leaves alone, and returns its exit status. */
  public static int run(String[] args, InputStream in, PrintStream out, PrintStream err) {
    return new Main(new Terminal(in, out, err, false)).run(args);
  }

  private int run(String[] args) {
    CommandLine line =
        new CommandLine(this)
            .registerConverter(TableName.class, Main::tableName)
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOut(terminal.out)
            .setErr(terminal.err)
            .setParameterExceptionHandler((failure, unused) -> misuse(failure))
            .setExecutionExceptionHandler((failure, command, parsed) -> fail(failure));
    line.getCommandSpec().version("sidekey " + Main.class.getPackage().getImplementationVersion());
    if (args.length == 0) {
      line.usage(terminal.err);
      return BAD_INPUT;
    }
    if (args[0].equals("help")) {
      return run(args.length == 1 ? new String[] {"--help"} : new String[] {args[1], "--help"});
    }
    int status = line.execute(args);
    try {
      terminal.flush();
    } catch (IOException e) {
      return status == DONE ? fail(e) : status;
    }
    return status;
  }

  Connection connect() throws IOException {
    String variable = System.getenv("HBASE_CONF_DIR");
    return Connections.open(
        confDir != null || variable == null || variable.isEmpty() ? confDir : Paths.get(variable));
  }

  private static TableName tableName(String name) {
    try {
      return TableName.valueOf(name);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException("HBase allows no table named '" + name + "'");
    }
  }

  private int misuse(ParameterException failure) {
    terminal.note("sidekey: " + failure.getMessage());
    UnmatchedArgumentException.printSuggestions(failure, terminal.err);
    terminal.note("See: " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help");
    return BAD_INPUT;
  }

  private int fail(Exception failure) {
    terminal.note(
        (failure instanceof SpecException ? "" : "sidekey: ") + Failures.describe(failure));
    if (verbose) {
      failure.printStackTrace(terminal.err);
    }
    return failure instanceof SpecException || failure instanceof IllegalArgumentException
        ? BAD_INPUT
        : FAILED;
  }
}
