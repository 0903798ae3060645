package dev.sidekey.client.admin;

import dev.sidekey.format.Format;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.Spec;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** What it takes to put a spec and a jar in force. {@link Installer} makes and applies it. */
public final class Plan {
  /** What happens to an index of the spec. A changed one is built beside the old one. */
  public enum Change {
    ADD,
    CHANGE,
    KEEP
  }

  private final Spec spec;
  private final TableDescriptor descriptor;
  private final TableStatus before;
  private final Upload specFile;
  private final Upload jar;
  private final Path localJar;
  private final boolean upgrade;
  private final @Nullable Long buildRate;

  Plan(
      Spec spec,
      TableDescriptor descriptor,
      TableStatus before,
      Upload specFile,
      Upload jar,
      Path localJar,
      boolean upgrade,
      @Nullable Long buildRate) {
    this.spec = spec;
    this.descriptor = descriptor;
    this.before = before;
    this.specFile = specFile;
    this.jar = jar;
    this.localJar = localJar;
    this.upgrade = upgrade;
    this.buildRate = buildRate;
  }

  /** The one that is to be in force. */
  public Spec spec() {
    return spec;
  }

  /** For an index of {@link #spec}, compared with the one of that name in the spec in force. */
  public Change change(Index index) {
    Spec inForce = before.specPath() == null ? null : before.spec();
    Index old = inForce == null ? null : inForce.indexes().get(index.name());
    if (old == null) {
      return Change.ADD;
    }
    return old.definition().equals(index.definition()) ? Change.KEEP : Change.CHANGE;
  }

  /** The indexes whose data is deleted, because the spec lacks them. */
  public List<String> drops() {
    return before.indexes().stream()
        .map(IndexStatus::name)
        .filter(name -> !spec.indexes().containsKey(name))
        .collect(Collectors.toList());
  }

  /** Whether the table runs another jar now. */
  public boolean isUpgrade() {
    return upgrade;
  }

  /** Where the servers will find the spec, whether or not it is there already. */
  public Upload specFile() {
    return specFile;
  }

  /** Likewise for the coprocessor jar. */
  public Upload jar() {
    return jar;
  }

  /** The file that {@link #jar} was read from. */
  public Path localJar() {
    return localJar;
  }

  /** The files that are not there yet. The spec goes first, because it keeps the jar in use. */
  public List<Upload> uploads() {
    return Stream.of(specFile, jar).filter(file -> !file.present).collect(Collectors.toList());
  }

  /** Whether the table's descriptor changes, which reopens its regions. */
  public boolean alters() {
    return !Installation.isExactly(descriptor, installation(descriptor));
  }

  /** The coprocessor attribute that the table ends up with. */
  public String attribute() {
    return installation(descriptor).attribute();
  }

  /** Whether the table is up to date, with nothing to upload, alter or drop. */
  public boolean isEmpty() {
    return !alters() && uploads().isEmpty() && drops().isEmpty();
  }

  /** Keeps the priority and the other arguments that the descriptor has. */
  Installation installation(TableDescriptor table) {
    Installation installed = Installation.of(table);
    Installation next =
        (installed == null ? Installation.NEW : installed)
            .withJar(jar.path())
            .with(Format.SPEC_ARGUMENT, specFile.path());
    return buildRate == null ? next : next.with("build_rate", buildRate.toString());
  }
}
