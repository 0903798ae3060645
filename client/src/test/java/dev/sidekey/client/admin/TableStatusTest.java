package dev.sidekey.client.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.Instance.Phase;
import dev.sidekey.format.proto.Lease;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.Spans;
import dev.sidekey.format.proto.StatusReply;
import dev.sidekey.format.proto.StatusReply.InstanceStatus;
import dev.sidekey.format.proto.Undecodable;
import dev.sidekey.format.proto.Wish;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.junit.jupiter.api.Test;

/** Each test starts from a ready table and changes one thing. */
class TableStatusTest {
  private static final String SPEC = "{table: t, fields: {a: 'd:a'}, indexes: {by_a: {key: [a]}}}";

  private final Catalog.Builder catalog =
      Catalog.newBuilder()
          .setSpecPath("/1")
          .setSpec(SPEC)
          .addInstances(instance(7, "by_a", Phase.READY));
  private final Lease.Builder lease = Lease.newBuilder();
  private final List<StatusReply> regions = new ArrayList<>(List.of(covering(7), covering(7)));
  private String named = "/1";

  private static Instance.Builder instance(int id, String name, Phase phase) {
    return Instance.newBuilder().setId(id).setName(name).setPhase(phase).setSpecPath("/1");
  }

  private static StatusReply covering(int id) {
    return StatusReply.newBuilder()
        .addInstances(InstanceStatus.newBuilder().setInstance(id).setCovered(true))
        .build();
  }

  private TableStatus status() throws IOException {
    return new TableStatus(
        TableName.valueOf("t"),
        Installation.NEW.with("spec", named),
        null,
        false,
        lease.setCatalog(catalog).build(),
        regions,
        Map.of());
  }

  private void assertState(IndexState state, boolean ready) throws IOException {
    assertThat(status().index("by_a").state()).isEqualTo(state);
    assertThat(status().isReady()).isEqualTo(ready);
  }

  @Test
  void ready() throws IOException {
    assertState(IndexState.READY, true);
    assertThat(status().index("by_a").coverage()).isEqualTo(1);
    assertThatThrownBy(() -> status().index("by_b")).hasMessageContaining("it has by_a");
  }

  @Test
  void aStaleOrEmptyCatalogIsNotReady() throws IOException {
    named = "/2";
    assertState(IndexState.READY, false);
    catalog.clear();
    assertThat(status().isReady()).isFalse();
  }

  @Test
  void onlyAnErrorOfTheNamedSpecCounts() throws IOException {
    catalog.setSpecError("broken").setSpecErrorPath("/2");
    assertThat(status().specError()).isNull();
    named = "/2";
    assertThat(status().specError()).isEqualTo("broken");
  }

  @Test
  void aRegionThatDoesNotListTheInstanceDoesNotCoverIt() throws IOException {
    regions.set(1, covering(8));
    assertState(IndexState.HEALING, false);
    assertThat(status().index("by_a").coverage()).isEqualTo(0.5);
  }

  @Test
  void anUncoveredSpanCountsAndAFloorDoesNot() throws IOException {
    Span floor = Span.newBuilder().setCovered(true).setFloor(3).build();
    lease.putExceptions(7, Spans.newBuilder().addSpans(floor).build());
    assertState(IndexState.READY, true);
    lease.putExceptions(7, Spans.newBuilder().addSpans(Span.getDefaultInstance()).build());
    assertState(IndexState.HEALING, false);
  }

  @Test
  void aRebuildWishIsPendingUntilItsInstanceIsReplaced() throws IOException {
    lease.putWishes("by_a", Wish.newBuilder().setRebuild(7).build());
    assertState(IndexState.REBUILDING, false);
    lease.putWishes("by_a", Wish.newBuilder().setRebuild(6).build());
    assertState(IndexState.READY, true);
  }

  @Test
  void theOldInstanceAnswersWhileCoverageIsTheSuccessors() throws IOException {
    catalog.addInstances(instance(8, "by_a", Phase.BUILDING));
    assertState(IndexState.REBUILDING, false);
    assertThat(status().index("by_a").instance()).isEqualTo(7);
    assertThat(status().index("by_a").coverage()).isZero();
  }

  @Test
  void anInstanceOfAnEarlierDefinitionIsNotReady() throws IOException {
    named = "/2";
    catalog.putEarlierSpecs("/1", SPEC).setSpecPath("/2").setSpec(SPEC + "\n# the same");
    assertState(IndexState.READY, true);
    catalog.setSpec(SPEC.replace("[a]", "[a desc]"));
    assertState(IndexState.REBUILDING, false);
  }

  @Test
  void disabledAndRemovedIndexesHoldNothingUp() throws IOException {
    catalog.setInstances(0, instance(7, "by_a", Phase.RETIRED));
    assertState(IndexState.CREATING, false);
    lease.putWishes("by_a", Wish.newBuilder().setDisabled(true).build());
    catalog.addInstances(instance(5, "old", Phase.RETIRED));
    assertState(IndexState.DISABLED, true);
    assertThat(status().index("old").state()).isEqualTo(IndexState.REMOVED);
  }

  @Test
  void theLastErrorIsTheLatestOfAnyServer() throws IOException {
    String latest = "2025-03-01T10:00:00Z building: new";
    regions.clear();
    for (String error : List.of("2025-02-28T23:59:59Z verifying: old", latest, "")) {
      regions.add(
          StatusReply.newBuilder()
              .setLastError(error)
              .addInstances(InstanceStatus.newBuilder().setInstance(7).setLastError(error))
              .build());
    }
    assertThat(status().lastError()).isEqualTo(latest);
    assertThat(status().index("by_a").lastError()).isEqualTo(latest);
  }

  @Test
  void figuresAreSummedOverRegions() throws IOException {
    regions.clear();
    for (int i = 1; i <= 2; i++) {
      regions.add(
          StatusReply.newBuilder()
              .setHiddenBytes(100)
              .addInstances(
                  InstanceStatus.newBuilder()
                      .setInstance(7)
                      .setOutboxDepth(i)
                      .setOutboxAgeMillis(i * 1000)
                      .setLastError(i == 2 ? "late" : "")
                      .setUndecodable(Undecodable.newBuilder().setCount(10).addSamples("r" + i)))
              .build());
    }
    IndexStatus index = status().index("by_a");
    assertThat(index.outboxDepth()).isEqualTo(3);
    assertThat(index.outboxAge()).isEqualTo(Duration.ofSeconds(2));
    assertThat(index.lastError()).isEqualTo("late");
    assertThat(index.sizeBytes()).isEqualTo(200);
    assertThat(index.undecodable().getCount()).isEqualTo(20);
    assertThat(index.undecodable().getSamplesList()).containsExactly("r1", "r2");
  }
}
