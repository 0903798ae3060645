package dev.sidekey.bench.sweep;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a user can ask through each of the interfaces. */
interface Client {
  Page query(Twins table, Question question) throws IOException;

  /** Reads the table's status. */
  boolean isReady(Twins table) throws IOException;

  /** The lines of an answer, and the token of the next page if there is one. */
  record Page(List<String> lines, @Nullable String token) {
    private static final Pattern NEXT = Pattern.compile("Next page: .*[ ']([^ ']+)'?");

    /** From what the command or the shell printed. */
    static Page parse(List<String> printed) {
      Matcher next = NEXT.matcher(printed.isEmpty() ? "" : printed.get(printed.size() - 1));
      boolean more = next.matches();
      return new Page(
          printed.subList(0, printed.size() - (more ? 1 : 0)).stream()
              .filter(line -> !line.startsWith("ROW_KEY "))
              .map(line -> line.replaceFirst(" +", " "))
              .toList(),
          more ? next.group(1) : null);
    }
  }
}
