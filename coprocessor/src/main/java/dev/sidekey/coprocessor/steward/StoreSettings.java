package dev.sidekey.coprocessor.steward;

import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.compress.Compression;
import org.apache.hadoop.hbase.io.encoding.DataBlockEncoding;
import org.apache.hadoop.hbase.regionserver.BloomType;

/** The settings of a family that holds entries, whether hidden or in an index table. */
final class StoreSettings {
  /** Entries are small and read by seeking, which walks a block from its start. */
  private static final int BLOCK_BYTES = 8 * 1024;

  private StoreSettings() {}

  /** Compressed and encrypted if any of the data families is, since entries copy their values. */
  static ColumnFamilyDescriptorBuilder family(
      byte[] name, TableDescriptor table, Iterable<byte[]> data) {
    ColumnFamilyDescriptorBuilder family =
        ColumnFamilyDescriptorBuilder.newBuilder(name)
            .setDataBlockEncoding(DataBlockEncoding.FAST_DIFF)
            .setBlocksize(BLOCK_BYTES)
            .setBloomFilterType(BloomType.NONE);
    for (byte[] dataName : data) {
      ColumnFamilyDescriptor source = table.getColumnFamily(dataName);
      if (source != null && source.getCompressionType() != Compression.Algorithm.NONE) {
        family.setCompressionType(source.getCompressionType());
      }
      if (source != null && source.getEncryptionType() != null) {
        family.setEncryptionType(source.getEncryptionType());
        if (source.getEncryptionKey() != null) {
          family.setEncryptionKey(source.getEncryptionKey());
        }
      }
    }
    return family;
  }
}
