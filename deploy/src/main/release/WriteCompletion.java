import dev.sidekey.cli.Main;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Run by the build, because picocli's own generator cannot construct {@link Main}. */
final class WriteCompletion {
  public static void main(String[] arguments) throws Exception {
    // The command is only described, so it needs no terminal.
    Constructor<?> constructor = Main.class.getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    Object command = constructor.newInstance(new Object[constructor.getParameterCount()]);
    Files.writeString(Path.of(arguments[0]), AutoComplete.bash("sidekey", new CommandLine(command)));
  }
}
