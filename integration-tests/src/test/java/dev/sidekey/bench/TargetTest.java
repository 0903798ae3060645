package dev.sidekey.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.bench.Results.Sample;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A figure on the wrong side of its target is reported as short. */
class TargetTest {
  @ParameterizedTest
  @CsvSource({
    "INSERT, 310, 9, 0",
    "INSERT, 290, 9, 1",
    "INSERT, 310, 11, 1",
    "LOOKUP, 24, 9, 0",
    "LOOKUP, 26, 11, 2"
  })
  void countsWhatIsShort(Measure measure, double value, double p99, int shortOnes) {
    Results results = new Results();
    results.add(measure, Entrant.COVERING, new Sample(value, p99, 1));
    results.add(measure, Entrant.PHOENIX_COVERING, new Sample(100, 10, 1));
    List<Target> judged =
        Target.all().stream().filter(target -> target.ratios(results).length > 0).toList();

    assertThat(judged).hasSize(2).filteredOn(it -> !it.isMet(results)).hasSize(shortOnes);
    assertThat(Report.of(results, judged).split("short of", -1)).hasSize(shortOnes + 1);
  }
}
