package dev.sidekey.format;

import dev.sidekey.format.proto.Catalog;
import dev.sidekey.format.proto.Instance;
import dev.sidekey.format.proto.OfflineLoad;
import dev.sidekey.format.proto.Wish;

/** The ledger's messages without the row keys and values in them, which not everyone may read. */
public final class Redaction {
  private Redaction() {}

  public static Catalog of(Catalog catalog) {
    Catalog.Builder redacted = catalog.toBuilder();
    for (int i = 0; i < catalog.getInstancesCount(); i++) {
      Instance instance = catalog.getInstances(i);
      if (instance.hasLoad()) {
        redacted.setInstances(i, instance.toBuilder().setLoad(of(instance.getLoad())).build());
      }
    }
    return redacted.build();
  }

  public static Wish of(Wish wish) {
    return wish.hasLoad() ? wish.toBuilder().setLoad(of(wish.getLoad())).build() : wish;
  }

  private static OfflineLoad of(OfflineLoad load) {
    return load.toBuilder()
        .clearSpans()
        .setUndecodable(load.getUndecodable().toBuilder().clearSamples().build())
        .build();
  }
}
