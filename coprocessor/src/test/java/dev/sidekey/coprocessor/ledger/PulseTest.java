package dev.sidekey.coprocessor.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PulseTest {
  private static final long HOUR = 3_600_000;

  @Test
  void onlyAFailureWithNoAnswerMeanwhileSpeaksForOtherTables() {
    Pulse pulse = new Pulse();
    pulse.failed(HOUR);
    assertThat(pulse.wasSilentWithin(HOUR)).isFalse();
    pulse.failed(0);
    assertThat(pulse.wasSilentWithin(HOUR)).isTrue();
    assertThat(pulse.wasSilentWithin(0)).isFalse();
    pulse.answered();
    assertThat(pulse.wasSilentWithin(HOUR)).isFalse();
  }
}
