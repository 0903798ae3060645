package dev.sidekey.bench.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.sidekey.bench.sweep.Client.Page;
import dev.sidekey.bench.sweep.Results.Times;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The sweep's judges can say no. */
class SweepTest {
  private static final Case FIRST = Case.tenfold("first", "rows", 100, (stage, size) -> {});
  private static final Case SECOND = Case.tenfold("second", "rows", 100, (stage, size) -> {});
  private static final List<String> ROWS = List.of("k1 x", "k2 y");

  private final Results results = new Results(List.of(FIRST, SECOND));

  @Test
  void failsOnlyGrowthBeyondTheAllowance() {
    results.add(FIRST, "linear", "Java", times(2.0, 900.0, 1.0), times(30.0, 30.0, 1.0));
    assertThat(results.passed()).isTrue();

    results.add(FIRST, "steep", "shell", times(2.0), times(31.0));
    assertThat(results.passed()).isFalse();
    assertThat(results.markdown())
        .contains("| first: linear | Java | 100 to 1,000 rows | 2.0 | 30.0 | 10.0 | 15.0 |")
        .contains("**15.5**", "first: steep (shell) grew faster");
  }

  @Test
  void keepsOtherResultsBesideAFailure() {
    results.add(SECOND, "read", "Java", times(1.0), times(1.0));
    results.fail(FIRST, "set up", "Java", new IOException("no\ntable"));

    assertThat(results.passed()).isFalse();
    assertThat(results.markdown())
        .containsSubsequence("first: set up", "**failed**", "second: read", "no table");
  }

  @Test
  void refusesEveryWrongAnswer() {
    Question question = Question.from("v", "x");
    question.check(ROWS, List.of("k2 y", "k1 x"));
    for (List<String> wrong :
        List.of(List.of("k1 x"), List.of("k1 x", "k2 z"), List.of("k1 x", "k2 y", "k2 y"))) {
      assertThatIllegalStateException().isThrownBy(() -> question.check(ROWS, wrong));
    }
    assertThatIllegalStateException()
        .isThrownBy(() -> question.inPagesOf(2).check(ROWS, List.of("k2 y", "k1 x")));
    assertThatIllegalStateException().isThrownBy(() -> question.check(List.of(), List.of()));
  }

  @Test
  void readsWhatTheCommandAndTheShellPrint() {
    assertThat(Page.parse(List.of("ROW_KEY  v", "k1   x", "k2   y", "Next page: --after a-_Z")))
        .isEqualTo(new Page(ROWS, "a-_Z"));
    assertThat(Page.parse(List.of("k1  x", "k2  y", "Next page: 'AFTER' => 'a-_Z'")))
        .isEqualTo(new Page(ROWS, "a-_Z"));
    assertThat(Page.parse(List.of("12"))).isEqualTo(new Page(List.of("12"), null));
  }

  private static Times times(Double... millis) {
    return new Times(List.of(millis), List.of());
  }
}
