package dev.sidekey.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.sidekey.cli.RowPrinter.Format;
import dev.sidekey.field.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RowPrinterTest {
  private static final List<String> COLUMNS = List.of("ROW_KEY", "a", "b", "c");
  private static final List<Map<String, Object>> ROWS =
      List.of(
          Map.of("a", "é\t\"\u009B", "b", new BigDecimal("1.50"), "c", List.of("x", "y,z")),
          Map.of("a", Instant.EPOCH, "b", Double.NaN),
          Map.of("a", "", "b", true, "c", Map.of("k", new byte[] {0})));

  private static String print(Format format, List<Map<String, Object>> rows) throws IOException {
    StringWriter text = new StringWriter();
    RowPrinter printer = new RowPrinter(format, COLUMNS, new PrintWriter(text));
    for (Map<String, Object> row : rows) {
      printer.print(new byte[] {'r', '\n'}, row::get);
    }
    printer.finish();
    return text.toString();
  }

  @Test
  void tsvTellsMissingFromEmpty() throws IOException {
    assertThat(print(Format.TSV, ROWS).lines())
        .containsExactly(
            "ROW_KEY\ta\tb\tc",
            "r\\x0A\té\\x09\"\\xC2\\x9B\t1.50\tx,y\\x2Cz",
            "r\\x0A\t1970-01-01T00:00:00Z\tNaN\t\\N",
            "r\\x0A\t\ttrue\tk=\\x00");
  }

  @Test
  void jsonKeepsTypes() throws IOException {
    String json = print(Format.JSON, ROWS);

    assertThat(json.replace('"', '\'').lines())
        .containsExactly(
            "[",
            "{'ROW_KEY':'r\\\\x0A','a':'é\\t\\'\\u009b','b':1.50,'c':['x','y,z']},",
            "{'ROW_KEY':'r\\\\x0A','a':'1970-01-01T00:00:00Z','b':'NaN','c':null},",
            "{'ROW_KEY':'r\\\\x0A','a':'','b':true,'c':{'k':'\\\\x00'}}",
            "]");
    assertThat(JsonParser.parseString(json).getAsJsonArray()).hasSize(3);
  }

  @Test
  void noRows() throws IOException {
    assertThat(print(Format.JSON, List.of()).strip()).isEqualTo("[]");
    assertThat(print(Format.TABLE, List.of()).strip()).isEqualTo("ROW_KEY  a  b  c");
    assertThat(print(Format.KEYS, List.of())).isEmpty();
  }

  @Test
  void aSelectionSplitsOutsideLiterals() {
    assertThat(Words.splitList("a, tag['it''s, b'],c"))
        .containsExactly("a", "tag['it''s, b']", "c");
  }
}
