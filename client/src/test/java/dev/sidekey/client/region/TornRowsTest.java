package dev.sidekey.client.region;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.junit.jupiter.api.Test;

class TornRowsTest {
  @Test
  void aScanIsTornIfARowComesInTwoPartsOrTwoComeAsOne() {
    assertThat(TornRows.inScan(List.of(result("a", "a"), result("b")), result("c"))).isFalse();
    assertThat(TornRows.inScan(List.of(result("b"), result("b")), null)).isTrue();
    assertThat(TornRows.inScan(List.of(result("a"), result("b")), result("b"))).isTrue();
    assertThat(TornRows.inScan(List.of(result("b", "a")), null)).isTrue();
  }

  @Test
  void aGetIsTornIfItHasCellsOfAnotherRow() {
    List<byte[]> rows = List.of(toBytes("a"), toBytes("b"));

    assertThat(TornRows.inGets(rows, new Result[] {new Result(), result("b")})).isFalse();
    assertThat(TornRows.inGets(rows, new Result[] {result("b"), result("b")})).isTrue();
  }

  @Test
  void aTornReadIsRepeatedButNotForEver() throws IOException {
    TableName table = TableName.valueOf("t");
    AtomicInteger reads = new AtomicInteger();

    String last =
        TornRows.readWhole(
            table, () -> reads.incrementAndGet() < TornRows.MAX_READS ? null : "whole");
    assertThat(last).isEqualTo("whole");
    assertThat(reads).hasValue(TornRows.MAX_READS);
    assertThatThrownBy(() -> TornRows.readWhole(table, () -> null))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("10 reads of t");
  }

  private static Result result(String... rows) {
    return Result.create(
        Arrays.stream(rows)
            .map(row -> new KeyValue(toBytes(row), toBytes("f"), toBytes("q"), toBytes("v")))
            .toArray(Cell[]::new));
  }
}
