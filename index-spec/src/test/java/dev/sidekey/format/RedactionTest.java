package dev.sidekey.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.OfflineLoad;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Undecodable;
import dev.sidekey.format.proto.Wish;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.Test;

class RedactionTest {
  @Test
  void anOfflineLoadKeepsItsTimeAndCountButNoRowOrValue() {
    OfflineLoad load =
        OfflineLoad.newBuilder()
            .setAsOfMillis(7)
            .addSpans(Span.newBuilder().setEnd(Wire.of(Bytes.toBytes("secret row"))))
            .setUndecodable(Undecodable.newBuilder().setCount(3).addSamples("secret value"))
            .build();
    OfflineLoad expected =
        OfflineLoad.newBuilder()
            .setAsOfMillis(7)
            .setUndecodable(Undecodable.newBuilder().setCount(3))
            .build();

    Catalog catalog =
        Catalog.newBuilder().addInstances(Instance.newBuilder().setLoad(load)).build();
    assertThat(Redaction.of(catalog).getInstances(0).getLoad()).isEqualTo(expected);
    assertThat(Redaction.of(Wish.newBuilder().setLoad(load).build()).getLoad()).isEqualTo(expected);
  }
}
