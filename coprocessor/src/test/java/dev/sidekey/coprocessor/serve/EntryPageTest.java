package dev.sidekey.coprocessor.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sidekey.format.proto.EntriesRequest;
import org.junit.jupiter.api.Test;

class EntryPageTest {
  @Test
  void endsAtTheAskedSizeButNeverPastItsOwn() {
    assertThat(kilobytesIn(1)).isEqualTo(1);
    assertThat(kilobytesIn(32 << 10)).isEqualTo(32);
    assertThat(kilobytesIn(0)).isEqualTo(1_024);
    assertThat(kilobytesIn(8 << 20)).isEqualTo(1_024);
    assertThat(kilobytesIn(-1)).isEqualTo(1_024);
  }

  private static int kilobytesIn(int maxBytes) {
    EntryPage page =
        new EntryPage(EntriesRequest.newBuilder().setLimit(5_000).setMaxBytes(maxBytes).build());
    while (!page.isFull()) {
      page.add(new byte[24], new byte[1_000], 0);
    }
    return page.reply.getEntriesCount();
  }
}
