package dev.sidekey.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.ParentCommand;

/** What every subcommand has. Its result is the exit status. */
@SuppressWarnings("NullAway.Init") // picocli sets it.
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand Main main;
}
