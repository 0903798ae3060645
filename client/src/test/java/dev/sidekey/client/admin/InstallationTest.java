package dev.sidekey.client.admin;

import static dev.sidekey.format.Format.OBSERVER_CLASS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Test;

class InstallationTest {
  private static final TableDescriptor PLAIN =
      TableDescriptorBuilder.newBuilder(TableName.valueOf("t"))
          .setValue("coprocessor$1", "|org.example.Other|5|")
          .build();

  private static TableDescriptor with(String attribute) {
    return TableDescriptorBuilder.newBuilder(PLAIN).setValue("coprocessor$7", attribute).build();
  }

  @Test
  void aChangeKeepsThePriorityAndOtherArguments() {
    TableDescriptor old = with("/a.jar|" + OBSERVER_CLASS + "|1001|spec=/a.yaml,build_rate=5");
    Installation next = Installation.of(old).withJar("/b.jar").with("spec", "/b.yaml");

    TableDescriptor changed = next.addTo(old);

    assertThat(changed.getCoprocessorDescriptors()).hasSize(2);
    CoprocessorDescriptor ours =
        changed.getCoprocessorDescriptors().stream()
            .filter(each -> each.getClassName().equals(OBSERVER_CLASS))
            .findFirst()
            .orElseThrow();
    assertThat(ours.getJarPath()).hasValue("/b.jar");
    assertThat(ours.getPriority()).isEqualTo(1001);
    assertThat(ours.getProperties()).isEqualTo(Map.of("spec", "/b.yaml", "build_rate", "5"));
    assertThat(Installation.isExactly(old, next)).isFalse();
    assertThat(Installation.isExactly(changed, next)).isTrue();
  }

  @Test
  void removingGivesTheOriginal() {
    TableDescriptor installed = Installation.NEW.withJar("/a.jar").with("spec", "/a").addTo(PLAIN);

    assertThat(Installation.problem(installed)).isNull();
    assertThat(Installation.without(installed).build()).isEqualTo(PLAIN);
  }

  @Test
  void aJarPathIsNotLeftToBeReadAsAGlob() {
    Installation odd = Installation.NEW.withJar("/a{b}[c]*?\\/x.jar").with("spec", "/a");

    assertThat(odd.attribute()).startsWith("/a\\{b\\}\\[c\\]\\*\\?\\\\/x.jar|");
    assertThat(Installation.of(odd.addTo(PLAIN)).jar).isEqualTo(odd.jar);
  }

  @Test
  void aMalformedAttributeIsNamedAndReplaced() {
    TableDescriptor broken = with("/a.jar|" + OBSERVER_CLASS + "|abc|spec=/a.yaml");

    assertThat(Installation.problem(PLAIN)).contains("not installed");
    assertThat(Installation.problem(broken)).contains("coprocessor$7", "malformed", "|abc|");
    assertThat(Installation.problem(with("/a.jar|" + OBSERVER_CLASS + "||")))
        .contains("names no spec");
    assertThat(Installation.keys(Installation.NEW.with("spec", "/a").addTo(broken))).hasSize(1);
    assertThat(Installation.without(broken).build()).isEqualTo(PLAIN);
  }
}
