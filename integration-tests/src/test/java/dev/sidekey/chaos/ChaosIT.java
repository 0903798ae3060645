package dev.sidekey.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.harness.SharedCluster;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("processes")
class ChaosIT {
  @RegisterExtension static final BeforeAllCallback ALONE = SharedCluster::stop;

  @Test
  void twoMinutesOfFaultsBreakNoPromise() throws Exception {
    ChaosRun.Outcome outcome = ChaosRun.run(Duration.ofMinutes(2), 11, System.out);

    assertThat(outcome.violations()).as("see %s", outcome.logs()).isEmpty();
    assertThat(outcome.faults()).containsKey("KILL");
    assertThat(outcome.rows().get("required")).isGreaterThan(1_000);
  }
}
