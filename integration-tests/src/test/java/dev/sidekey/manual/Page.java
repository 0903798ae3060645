package dev.sidekey.manual;

import dev.sidekey.harness.Build;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Markdown file of the checkout. */
public record Page(Path file, String text) {
  private static final Pattern FENCED = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");
  private static final Pattern SPAN = Pattern.compile("`([^`]+)`");
  private static final Pattern LINK = Pattern.compile("]\\(([^)]+)\\)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
  private static final Pattern COMMAND = Pattern.compile("(?:\\$ )?(?:\\S*bin/)?sidekey (.*)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|([#>|].*)|(\\S+)");

  /** A fenced block of code, and the file and line that it starts at. */
  public record Block(String place, String language, String code) {

    /** The arguments of each {@code sidekey} command in it, as a shell would split them. */
    public List<List<String>> commands() {
      return code.replace("\\\n", "")
          .lines()
          .map(line -> COMMAND.matcher(line.strip()))
          .filter(Matcher::matches)
          .map(command -> words(command.group(1)))
          .toList();
    }

    @Override
    public String toString() {
      return place;
    }
  }

  public static Page of(String relative) {
    return read(Build.file(relative));
  }

  static Page read(Path file) {
    try {
      return new Page(file, Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The README, the changelog, the manual and the examples. */
  static List<Page> all() throws IOException {
    List<Page> pages = new ArrayList<>(List.of(of("README.md"), of("CHANGELOG.md")));
    for (String directory : List.of("docs", "examples")) {
      try (Stream<Path> files = Files.walk(Build.file(directory))) {
        files
            .filter(it -> it.toString().endsWith(".md"))
            .sorted()
            .map(Page::read)
            .forEach(pages::add);
      }
    }
    return pages;
  }

  public List<Block> blocks() {
    return FENCED
        .matcher(text)
        .results()
        .map(
            block -> {
              long line = text.substring(0, block.start()).lines().count() + 1;
              return new Block(this + ":" + line, block.group(1), block.group(2));
            })
        .toList();
  }

  /** The code within sentences and tables. */
  Stream<Block> spans() {
    return SPAN.matcher(prose())
        .results()
        .map(span -> new Block(toString(), "", span.group(1).replace('\n', ' ')));
  }

  Stream<String> links() {
    return LINK.matcher(SPAN.matcher(prose()).replaceAll("")).results().map(link -> link.group(1));
  }

  /** What may follow # in a link to this page. */
  Stream<String> anchors() {
    return HEADING
        .matcher(prose())
        .results()
        .map(
            it ->
                it.group(1).toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
  }

  private String prose() {
    return FENCED.matcher(text).replaceAll("");
  }

  /** Up to a comment, a redirection or a pipe. */
  private static List<String> words(String line) {
    return WORD.matcher(line)
        .results()
        .filter(word -> word.group(3) == null)
        .map(word -> word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 4))
        .toList();
  }

  @Override
  public String toString() {
    return Build.file("").relativize(file).toString();
  }
}
