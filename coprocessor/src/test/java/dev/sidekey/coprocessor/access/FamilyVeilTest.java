package dev.sidekey.coprocessor.access;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sidekey.format.AnchorLayout;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.NoSuchColumnFamilyException;
import org.junit.jupiter.api.Test;

/** The hooks look at neither their context nor their edit. */
@SuppressWarnings("NullAway")
class FamilyVeilTest {
  private static final byte[] ROW = toBytes("r");
  private static final byte[] DATA = toBytes("d");

  private final FamilyVeil veil = new FamilyVeil();

  @Test
  void aDeleteLosesTheHiddenFamilyOrIsRefused() throws Exception {
    Delete whole = new Delete(ROW).addFamily(DATA).addFamily(AnchorLayout.FAMILY);
    veil.preDelete(null, whole, null);

    assertThat(whole.getFamilyCellMap().keySet()).containsExactly(DATA);
    assertThatThrownBy(
            () -> veil.preDelete(null, new Delete(ROW).addFamily(AnchorLayout.FAMILY), null))
        .isInstanceOf(NoSuchColumnFamilyException.class);
  }

  @Test
  void nothingUncheckedReachesHBase() {
    Delete whole = new Delete(ROW).addFamily(DATA).addFamily(AnchorLayout.FAMILY);
    Delete fixed =
        new Delete(ROW, 1, Collections.unmodifiableNavigableMap(whole.getFamilyCellMap()));
    Scan scan = new Scan().addFamily(DATA).addFamily(AnchorLayout.FAMILY);
    scan.setFamilyMap(Collections.unmodifiableMap(scan.getFamilyMap()));
    Get get =
        new Get(ROW) {
          @Override
          public Map<byte[], NavigableSet<byte[]>> getFamilyMap() {
            throw new NoClassDefFoundError();
          }
        };

    assertThatCode(() -> veil.preDelete(null, fixed, null)).doesNotThrowAnyException();
    assertThatCode(() -> veil.preScannerOpen(null, scan)).doesNotThrowAnyException();
    assertThatCode(() -> veil.preGetOp(null, get, List.of())).doesNotThrowAnyException();
  }
}
