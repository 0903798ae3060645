package dev.sidekey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the command does before it needs a cluster. */
class MainTest {
  private static final String SPEC =
      """
      table: shop:orders
      fields:
        status: d:status
        merchant: d:merchant
      indexes:
        by_merchant: {key: [merchant desc], include: [status], buckets: 4}
      """;

  @TempDir private Path directory;

  private record Ran(int status, String out, String err) {}

  private static Ran run(String... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status =
        Main.run(args, InputStream.nullInputStream(), new PrintStream(out), new PrintStream(err));
    return new Ran(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  private String file(String text) throws IOException {
    return Files.writeString(directory.resolve("orders.yaml"), text).toString();
  }

  @Test
  void checkDescribesAGoodSpecHoweverItWasSaved() throws IOException {
    Ran ran = run("check", file(SPEC));

    assertThat(ran.status()).isZero();
    assertThat(ran.err()).isEmpty();
    assertThat(ran.out())
        .contains("table shop:orders, 2 fields, 1 index")
        .contains("by_merchant: global (merchant desc), include [status], 4 buckets");
    assertThat(run("check", file("\uFEFF" + SPEC.replace("\n", "\r\n")))).isEqualTo(ran);
  }

  @Test
  void checkReportsEveryProblem() throws IOException {
    String file = file(SPEC.replace("include", "inclde").replace("[merchant", "[marchant"));

    Ran ran = run("check", file);

    assertThat(ran.status()).isEqualTo(2);
    assertThat(ran.out()).isEmpty();
    assertThat(ran.err().lines()).hasSize(2).allMatch(line -> line.startsWith(file + ":6:"));
  }

  @Test
  void checkRefusesAHugeOrMissingFile() throws IOException {
    Ran huge = run("check", file("#".repeat(3 << 20)));
    Ran missing = run("check", directory.resolve("none.yaml").toString());

    assertThat(huge.status()).isEqualTo(2);
    assertThat(huge.err()).contains("over 1 MB");
    assertThat(missing.status()).isEqualTo(2);
    assertThat(missing.err()).contains("Cannot read", "none.yaml");
  }

  @ParameterizedTest
  @CsvSource({
    "stats t, Did you mean",
    "status, TABLE",
    "status a/b, no table named",
    "status t, no hbase-site.xml",
    "query t a=1 --format xml, --format",
    "query t a=1 --limit x, --limit",
    "disable t, INDEX"
  })
  void badUsageIsStatusTwo(String line, String message) {
    Ran ran = run(("--conf=" + directory + " " + line).split(" "));

    assertThat(ran.status()).isEqualTo(2);
    assertThat(ran.out()).isEmpty();
    assertThat(ran.err()).contains(message);
  }

  @Test
  void helpIsAResultOnlyWhenAskedFor() {
    assertThat(run("apply", "--help").out()).contains("--build-rate", "--conf");
    assertThat(run().status()).isEqualTo(2);
    assertThat(run().err()).contains("uninstall");
  }
}
