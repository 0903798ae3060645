package dev.sidekey.chaos;

import static dev.sidekey.chaos.Column.ABSENT;
import static dev.sidekey.chaos.Column.COUNT;
import static dev.sidekey.chaos.Column.KIND;
import static dev.sidekey.chaos.Column.NOTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.chaos.Answer.Found;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JudgeTest {
  private static final int ROW = 1;

  private final History history = new History();

  @Test
  void anAcknowledgedWriteMustBeFoundOnce() {
    history.acknowledge(write(1, 5));

    assertThat(judge(5, found(5, 1))).isEmpty();
    assertThat(judge(5)).singleElement().asString().contains("is missing");
    assertThat(judge(5, found(5, 1), found(5, 1))).singleElement().asString().contains("2 times");
  }

  @Test
  void anOverwrittenValueMustNotBeFound() {
    history.acknowledge(write(1, 5));
    history.acknowledge(write(2, 6));

    assertThat(judge(5)).isEmpty();
    assertThat(judge(5, found(5, 1))).singleElement().asString().contains("was never");
    assertThat(judge(5, found(6, 2))).singleElement().asString().contains("does not match");
  }

  @Test
  void aWriteOfUnknownOutcomeMayShowUntilAHigherOneIsAcknowledged() {
    history.acknowledge(write(1, 5));
    write(2, 6);

    assertThat(judge(5)).isEmpty();
    assertThat(judge(5, found(5, 1))).isEmpty();
    assertThat(judge(6, found(6, 2))).isEmpty();

    history.acknowledge(history.begin(ROW, 3, Map.of(KIND, ABSENT, NOTE, ABSENT)));
    assertThat(judge(6, found(6, 2))).isNotEmpty();
  }

  @Test
  void aWriteMustNotShowInPart() {
    history.acknowledge(write(1, 5));
    write(2, 6);

    assertThat(judge(5, found(5, 2))).isNotEmpty();
    assertThat(judge(6, found(6, 1))).isNotEmpty();
  }

  @Test
  void aRowWhoseKeyStaysMustBeFoundWhateverElseChanges() {
    history.acknowledge(write(1, 5));
    write(2, 5);

    assertThat(judge(5)).isNotEmpty();
  }

  @Test
  void onlyWritesThatOverlapTheQueryAreInDoubt() {
    history.acknowledge(write(1, 5));
    long begun = history.beginQuery();
    history.acknowledge(write(2, 6));
    history.acknowledge(write(3, 7));
    long ended = history.now();
    history.acknowledge(write(4, 8));

    for (long kind = 5; kind <= 8; kind++) {
      Answer answer = new Answer(kind(kind), begun, ended, List.of(found(kind, kind - 4)), true);
      assertThat(new Judge(history, answer).violations()).hasSize(kind == 8 ? 1 : 0);
    }
  }

  @Test
  void aCountIsKnownOnceItsIncrementsAreAcknowledged() {
    history.acknowledge(history.begin(ROW, 0, Map.of(COUNT, Write.GROWN)), COUNT, 4);
    assertThat(judge(count(4))).isNotEmpty();
    assertThat(judge(count(5), new Found(ROW, Map.of(COUNT, 5L)))).isNotEmpty();

    history.begin(ROW, 0, Map.of(COUNT, Write.GROWN));
    assertThat(judge(count(4))).isEmpty();
    assertThat(judge(count(5), new Found(ROW, Map.of(COUNT, 5L)))).isEmpty();
    assertThat(judge(count(3), new Found(ROW, Map.of(COUNT, 3L)))).isNotEmpty();
  }

  @Test
  void anIncrementThatReportsNoGrowthStaysInDoubt() {
    history.acknowledge(history.begin(ROW, 0, Map.of(COUNT, Write.GROWN)), COUNT, 4);
    history.acknowledge(history.begin(ROW, 0, Map.of(COUNT, Write.GROWN)), COUNT, ABSENT);

    assertThat(judge(count(4))).isEmpty();
    assertThat(judge(count(5), new Found(ROW, Map.of(COUNT, 5L)))).isEmpty();
  }

  private Write write(long rank, long kind) {
    return history.begin(ROW, rank, Map.of(KIND, kind, NOTE, rank));
  }

  private static Found found(long kind, long note) {
    return new Found(ROW, Map.of(KIND, kind, NOTE, note));
  }

  private static Question kind(long kind) {
    return Question.equal(null, KIND, column -> kind, List.of(KIND, NOTE));
  }

  private static Question count(long count) {
    return Question.equal(null, COUNT, column -> count, List.of(COUNT));
  }

  private List<String> judge(long kind, Found... rows) {
    return judge(kind(kind), rows);
  }

  private List<String> judge(Question question, Found... rows) {
    Answer answer = new Answer(question, history.now(), history.now(), List.of(rows), true);
    return new Judge(history, answer).violations();
  }
}
