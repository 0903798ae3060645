package dev.sidekey.mapreduce;

import dev.sidekey.entry.Entries;
import dev.sidekey.entry.Entry;
import dev.sidekey.entry.Retention;
import dev.sidekey.entry.RowEntries;
import dev.sidekey.entry.RowHistory;
import dev.sidekey.entry.Version;
import dev.sidekey.format.IndexMutations;
import dev.sidekey.format.Stamps;
import dev.sidekey.spec.Index;
import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.exceptions.DeserializationException;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.TableMapper;
import org.apache.hadoop.hbase.util.Bytes;

/** Turns the raw rows of one region into the cells of an index table. */
@SuppressWarnings("NullAway.Init") // Hadoop calls setup first.
final class EntryMapper extends TableMapper<ImmutableBytesWritable, Put> {
  private static final String SPEC = "sidekey.spec";
  private static final String INDEX = "sidekey.index";
  private static final String TABLE = "sidekey.table";

  private final Map<byte[], Retention> retentions = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final Findings findings = new Findings();
  private Entries entries;
  private boolean manual;

  /** In Base64, because Hadoop expands variables in settings and writes them as XML. */
  static void configure(Configuration conf, String spec, String index, TableDescriptor table) {
    Base64.Encoder base64 = Base64.getEncoder();
    conf.set(SPEC, base64.encodeToString(Bytes.toBytes(spec)));
    conf.set(INDEX, base64.encodeToString(Bytes.toBytes(index)));
    conf.set(TABLE, base64.encodeToString(TableDescriptorBuilder.toByteArray(table)));
  }

  @Override
  protected void setup(Context context) throws IOException {
    try {
      Map<String, Index> indexes = SpecReader.read(SPEC, setting(context, SPEC)).indexes();
      Index index = Objects.requireNonNull(indexes.get(Bytes.toString(setting(context, INDEX))));
      entries = new Entries(index);
      manual = index.writes() == Index.Writes.MANUAL;
      for (ColumnFamilyDescriptor family :
          TableDescriptorBuilder.parseFrom(setting(context, TABLE)).getColumnFamilies()) {
        retentions.put(family.getName(), Retention.of(family));
      }
    } catch (SpecException | DeserializationException e) {
      throw new IOException(e);
    }
  }

  @Override
  protected void map(ImmutableBytesWritable key, Result row, Context context)
      throws IOException, InterruptedException {
    List<Version> versions = new ArrayList<>(row.size());
    for (Cell cell : row.rawCells()) {
      versions.add(Version.stored(cell));
    }
    RowEntries ofRow =
        entries.of(
            new RowHistory(
                row.getRow(),
                versions,
                family -> retentions.getOrDefault(family, Retention.FOREVER),
                System.currentTimeMillis()));
    findings.add(ofRow);
    // A put with a cell TTL may hide one of the same timestamp, which shows again when it expires.
    // Only a region can look under it.
    if (!manual && versions.stream().anyMatch(Version::hasTtl)) {
      findings.leaveToServers(row.getRow());
    }
    for (Entry entry : ofRow.all()) {
      write(
          IndexMutations.add(entry.key(), entry.value(), entry.expiry(), Stamps.OFFLINE), context);
      // In a maintained index the entry may since have been removed, and its tombstone purged.
      if (manual && entry.covers()) {
        write(IndexMutations.confirm(entry.key(), entry.expiry(), Stamps.OFFLINE), context);
      }
    }
  }

  /** Not in cleanup, which also runs in a task that was killed. */
  @Override
  public void run(Context context) throws IOException, InterruptedException {
    super.run(context);
    findings.save(context);
  }

  private void write(Put put, Context context) throws IOException, InterruptedException {
    context.write(new ImmutableBytesWritable(put.getRow()), put);
  }

  private byte[] setting(Context context, String name) {
    return Base64.getDecoder().decode(context.getConfiguration().get(name));
  }
}
