package dev.sidekey.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ServerClasspathIT {

  @Test
  void serversHaveNothingOfSidekey() {
    assertThat(Build.serverClasspath())
        .isNotEmpty()
        .allSatisfy(
            jar ->
                assertThat(jar.getFileName().toString())
                    .endsWith(".jar")
                    .doesNotContain("sidekey", "javalite", "snakeyaml-engine", "jsqlparser"));
  }
}
