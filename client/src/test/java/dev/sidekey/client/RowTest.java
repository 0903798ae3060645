package dev.sidekey.client;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.client.plan.Selection;
import dev.sidekey.field.RowValues;
import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.junit.jupiter.api.Test;

class RowTest {
  private static final String SPEC =
      """
      table: t
      fields:
        amount: {column: d:amount, type: decimal, stored: text}
        broken: {column: d:broken, type: double, stored: text}
        created: {column: d:created, type: timestamp, stored: text}
        name: {column: d:name, ignore_case: true}
        paid: {column: d:paid, type: boolean, stored: text}
        size: {column: d:size, type: short, stored: text}
        absent: {family: none}
        tag: {family: tag}
      indexes: {}
      """;

  private final Row row;

  RowTest() throws SpecException {
    Cell[] cells = {
      cell("d", "amount", "12.50"),
      cell("d", "broken", "n/a"),
      cell("d", "created", "2024-12-11T15:30:45.123Z"),
      cell("d", "name", "Ada"),
      cell("d", "paid", "true"),
      cell("d", "size", "7"),
      cell("tag", "city", "hz")
    };
    row =
        new Row(
            RowValues.of(toBytes("r"), cells),
            new Selection(null, SpecReader.read("spec", toBytes(SPEC))));
  }

  @Test
  void gettersGiveValuesAsTheyWereWritten() {
    assertThat(row.getDecimal("amount")).isEqualTo(new BigDecimal("12.50"));
    assertThat(row.getInstant("created")).isEqualTo(Instant.parse("2024-12-11T15:30:45.123Z"));
    assertThat(row.getString("name")).isEqualTo("Ada");
    assertThat(row.getBoolean("paid")).isTrue();
    assertThat(row.getMap("tag")).isEqualTo(Map.of("city", "hz"));
  }

  @Test
  void numbersWiden() {
    assertThat(row.getInt("size")).isEqualTo(7);
    assertThat(row.getLong("size")).isEqualTo(7L);
    assertThat(row.getDouble("size")).isEqualTo(7.0);
    assertThat(row.getDouble("amount")).isEqualTo(12.5);
  }

  @Test
  void whatIsMissingOrDoesNotDecodeIsNull() {
    assertThat(row.getDouble("broken")).isNull();
    assertThat(row.getMap("absent")).isNull();
    assertThat(row.getList("absent", String.class)).isEmpty();
  }

  @Test
  void theWrongGetterIsRefused() {
    assertThatThrownBy(() -> row.getLong("amount"))
        .isInstanceOf(QueryException.class)
        .hasMessage("\"amount\" holds BigDecimal, not Long");
  }

  private static Cell cell(String family, String qualifier, String value) {
    return new KeyValue(toBytes("r"), toBytes(family), toBytes(qualifier), toBytes(value));
  }
}
