package dev.sidekey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class TextTest {
  @Test
  void controlsAreEscapedAndLettersAreNot() {
    assertThat(Text.value("Zürich\t\033[2J\\x41\u202E"))
        .isEqualTo("Zürich\\x09\\x1B[2J\\x5Cx41\\xE2\\x80\\xAE");
    assertThat(Text.value(List.of("a,b", "c"))).isEqualTo("a\\x2Cb,c");
    assertThat(Text.value(Map.of("a=b", "c".getBytes(UTF_8)))).isEqualTo("a\\x3Db=c");
  }

  @Test
  void anyBytesReadBackAsInTheShell() {
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      byte[] bytes = new byte[random.nextInt(20)];
      random.nextBytes(bytes);
      assertThat(Text.value(bytes)).matches("[ -~]*");
      assertThat(Bytes.toBytesBinary(Text.value(bytes))).isEqualTo(bytes);
    }
  }

  @Test
  void quantities() {
    assertThat(Text.percent(0.99999)).isEqualTo("99.9%");
    assertThat(Text.percent(1)).isEqualTo("100%");
    assertThat(Text.size(0)).isEqualTo("0 B");
    assertThat(Text.size(3L << 29)).isEqualTo("1.5 GB");
  }

  @Test
  void aRubyLiteralInterpolatesNothing() {
    assertThat(ShellScript.literal("it's \"#{exit}\" \\ é\n"))
        .isEqualTo("\"it's \\\"\\#{exit}\\\" \\\\ \\u{E9}\\n\"");
  }

  @Test
  void columnsAlignAndStream() {
    StringWriter text = new StringWriter();
    Columns columns = new Columns(new PrintWriter(text), List.of("A", "B"));
    columns.add(List.of("long", "x"));
    columns.add(List.of("é", ""));
    for (int i = 0; i < 2000; i++) {
      columns.add(List.of("", "y"));
    }

    assertThat(text.toString().lines()).startsWith("A     B", "long  x", "é", "      y");
  }
}
