package dev.sidekey.coprocessor.hidden;

import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Put;

/** A write of hidden cells only. Hooks know it by its class, which no client can send. */
public final class OwnPut extends Put {
  OwnPut(byte[] anchor) {
    super(anchor, true);
    setDurability(Durability.SYNC_WAL);
  }
}
