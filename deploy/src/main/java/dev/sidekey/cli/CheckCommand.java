package dev.sidekey.cli;

import static java.util.stream.Collectors.joining;

import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import dev.sidekey.spec.SpecException;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "check", description = "Checks a spec, with no cluster.")
final class CheckCommand extends Subcommand {
  @Mixin private SpecFile file = new SpecFile();

  @Override
  public Integer call() throws SpecException {
    Spec spec = file.read();
    main.terminal.out.printf(
        "%s is valid: table %s, %s, %s%n",
        Text.lines(file.name()),
        spec.table(),
        Text.count(spec.fields().size(), "field", "fields"),
        Text.count(spec.indexes().size(), "index", "indexes"));
    spec.indexes().values().forEach(index -> main.terminal.out.println("  " + describe(index)));
    return Main.DONE;
  }

  /** An index in one line. */
  static String describe(Index index) {
    return index.name()
        + ": "
        + index.scope().name().toLowerCase(Locale.ROOT)
        + index.key().stream().map(Object::toString).collect(joining(", ", " (", ")"))
        + (index.isCovering() ? ", include " + index.include() : "")
        + (index.where() == null ? "" : ", where " + index.where())
        + (index.buckets() > 1 ? ", " + index.buckets() + " buckets" : "")
        + (index.bucketByValue() ? " by value" : "")
        + (index.writes() == Index.Writes.SYNC
            ? ""
            : ", " + index.writes().name().toLowerCase(Locale.ROOT) + " writes");
  }
}
