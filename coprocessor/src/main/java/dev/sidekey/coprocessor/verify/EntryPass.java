package dev.sidekey.coprocessor.verify;

import dev.sidekey.coprocessor.adapter.ServerClock;
import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Calls;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.Difference;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.Span;
import dev.sidekey.format.proto.VerifyReply;
import dev.sidekey.format.proto.VerifyRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;

/**
 * From a page of entries to their rows: suspects those that their rows seem to lack. The entries of
 * an index table belong to rows all over the data table, so those rows' regions are asked.
 */
final class EntryPass implements EntryStore.Visitor {
  private final Subject subject;
  private final VerifyReply.Builder reply;
  private final boolean repair;
  private final long now = ServerClock.now();
  private final Suspects page = new Suspects();
  private final List<Cell> garbled = new ArrayList<>();
  private ByteRange rows = ByteRange.ALL;
  private int visits;
  private long bytes;

  EntryPass(Subject subject, VerifyReply.Builder reply, boolean repair) {
    this.subject = subject;
    this.reply = reply;
    this.repair = repair;
  }

  /** Returns a local index's suspects. Those of a global one go into the reply. */
  Suspects run(ByteRange keys, ByteRange localRows) throws IOException {
    boolean local = subject.index.isLocal();
    rows = local ? localRows : ByteRange.ALL;
    subject.store.scan(keys, this);
    if (!garbled.isEmpty()) {
      boolean erased = repair && subject.store.erase(garbled);
      garbled.forEach(cell -> reportGarbled(CellUtil.cloneRow(cell), erased));
    }
    if (local) {
      List<Span> spans = Spans.within(subject.live.spans(subject.index.id), rows);
      reply.setUncovered(Spans.firstUncovered(spans) != null);
      return subject.lacking(page);
    }
    askRegions();
    return new Suspects();
  }

  @Override
  public boolean proceed(byte[] key) {
    if (visits++ >= Calls.MAX_VERIFY_KEYS || bytes >= Subject.MAX_BYTES) {
      reply.setResume(Wire.of(key));
      return false;
    }
    return true;
  }

  @Override
  public void entry(StoredEntry entry) {
    byte[] row = subject.rowOf(entry.key);
    bytes += entry.key.length;
    if (row == null) {
      reportGarbled(entry.key, false);
    } else if (rows.contains(row)) {
      reply.setEntries(reply.getEntries() + 1);
      // An expired entry goes by itself, and an always-recheck entry is meant to stay.
      if (entry.expiry() > now
          && !subject.index.entries.keys().recheckRange().contains(entry.key)) {
        page.add(row, entry.key);
      }
    }
  }

  @Override
  public void garbled(Cell cell) {
    bytes += cell.getSerializedSize();
    garbled.add(cell);
  }

  private void reportGarbled(byte[] key, boolean erased) {
    reply.addDifferences(
        Difference.newBuilder()
            .setKind(Difference.Kind.GARBLED)
            .setRow(Wire.of(key))
            .setEntries(1)
            .setMended(erased ? 1 : 0));
  }

  /** One request for each row, so that HBase batches and routes them, whatever splits or moves. */
  private void askRegions() throws IOException {
    List<Get> gets = new ArrayList<>(page.byRow.size());
    for (Map.Entry<byte[], NavigableSet<byte[]>> row : page.byRow.entrySet()) {
      VerifyRequest.Builder screen =
          VerifyRequest.newBuilder()
              .setInstance(subject.index.id)
              .setStep(VerifyRequest.Step.SCREEN)
              .addAllSuspects(Suspects.messages(row.getKey(), row.getValue()));
      gets.add(Calls.get(row.getKey(), Request.newBuilder().setVerify(screen).build()));
    }
    TableName data = subject.live.region.getRegionInfo().getTable();
    AsyncTable<?> table = subject.cluster.table(data, GlobalStore.DEADLINE_MILLIS);
    for (Result result : GlobalStore.getAll(table, gets)) {
      Reply answer = Calls.reply(result.rawCells());
      if (answer == null) {
        throw new IOException("a region of " + data + " does not run Sidekey");
      }
      if (answer.getVerify().getOutcome() != VerifyReply.Outcome.DONE) {
        throw new IOException(answer.getVerify().getError());
      }
      reply.addAllSuspects(answer.getVerify().getSuspectsList());
    }
  }
}
