package dev.sidekey.spec;

import dev.sidekey.field.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.Node;

/** Gathers what is wrong with a file, so that it is all reported at once. */
final class Problems {
  private static final int MAX_REPORTED = 100;

  private final String fileName;

  /** A set, because aliases lead to one place many times. */
  private final Set<Problem> found =
      new TreeSet<>(
          Comparator.<Problem>comparingInt(problem -> problem.line)
              .thenComparingInt(problem -> problem.column)
              .thenComparing(problem -> problem.text));

  private int count;

  Problems(String fileName) {
    this.fileName = fileName;
  }

  void add(Node at, String text) throws SpecException {
    add(at.getStartMark(), 0, text);
  }

  void add(Optional<Mark> at, int columnsOn, String text) throws SpecException {
    add(at.map(Mark::getLine).orElse(0), at.map(Mark::getColumn).orElse(0) + columnsOn, text);
  }

  /**
   * Lines and columns count from 0 here.
   *
   * @throws SpecException once there are too many to be worth reading on
   */
  void add(int line, int column, String text) throws SpecException {
    count++;
    found.add(new Problem(line, column, text));
    if (count == MAX_REPORTED) {
      List<String> lines = lines();
      lines.add(new Problem(line, column, "too many problems; fix these first").in(fileName));
      throw new SpecException(lines);
    }
  }

  /** Rises with every problem, so that a reader can tell whether its part had any. */
  int count() {
    return count;
  }

  SpecException toException() {
    return new SpecException(lines());
  }

  private List<String> lines() {
    List<String> lines = new ArrayList<>();
    found.forEach(problem -> lines.add(problem.in(fileName)));
    return lines;
  }

  private static final class Problem {
    final int line;
    final int column;
    final String text;

    Problem(int line, int column, String text) {
      this.line = line;
      this.column = column;
      this.text = text;
    }

    String in(String fileName) {
      return Words.printable(fileName + ":" + (line + 1) + ":" + (column + 1) + ": " + text);
    }
  }
}
