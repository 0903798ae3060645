package dev.sidekey.coprocessor.serve;

import dev.sidekey.coprocessor.access.Caller;
import dev.sidekey.coprocessor.build.Mender;
import dev.sidekey.coprocessor.hidden.HiddenFamily;
import dev.sidekey.coprocessor.ledger.Spans;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.coprocessor.live.LiveIndexes;
import dev.sidekey.coprocessor.verify.Verifier;
import dev.sidekey.coprocessor.work.Trouble;
import dev.sidekey.format.ByteRange;
import dev.sidekey.format.Calls;
import dev.sidekey.format.Format;
import dev.sidekey.format.RequestReader;
import dev.sidekey.format.Stamps;
import dev.sidekey.format.Wire;
import dev.sidekey.format.proto.DrainReply;
import dev.sidekey.format.proto.DrainRequest;
import dev.sidekey.format.proto.EntriesReply;
import dev.sidekey.format.proto.EntriesRequest;
import dev.sidekey.format.proto.RefreshRequest;
import dev.sidekey.format.proto.Reply;
import dev.sidekey.format.proto.Request;
import dev.sidekey.format.proto.StatusReply;
import dev.sidekey.format.proto.Undecodable;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Set;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.regionserver.Store;

/** Answers the requests that clients send a region. None waits, except for an index table. */
public final class Requests {
  /** These are safe for anyone, or fit their reply to the caller. Others can quote any cell. */
  private static final Set<Request.CallCase> FOR_ANY_READER =
      EnumSet.of(
          Request.CallCase.LEASE,
          Request.CallCase.ENTRIES,
          Request.CallCase.DRAIN,
          Request.CallCase.REFRESH,
          Request.CallCase.STATUS);

  private final LiveIndexes live;
  private final Leases leases;
  private final GlobalEntries global;
  private final Mender mender;
  private final Verifier verifier;
  private final Trouble trouble;

  public Requests(
      LiveIndexes live,
      Leases leases,
      GlobalEntries global,
      Mender mender,
      Verifier verifier,
      Trouble trouble) {
    this.live = live;
    this.leases = leases;
    this.global = global;
    this.mender = mender;
    this.verifier = verifier;
    this.trouble = trouble;
  }

  public Reply answer(byte[] serialized) throws IOException {
    Reply.Builder reply =
        Reply.newBuilder()
            .setFormat(Format.VERSION)
            .setStart(Wire.of(live.rows.start()))
            .setEnd(Wire.of(live.rows.end()));
    try {
      Request request = RequestReader.read(serialized);
      Format.check(request.getFormat(), "The client's request");
      Caller caller = new Caller(live);
      if (!FOR_ANY_READER.contains(request.getCallCase())) {
        caller.requireWholeTable();
      }
      switch (request.getCallCase()) {
        case LEASE:
          return reply.setLease(leases.grant(caller.isGuarded())).build();
        case ENTRIES:
          return reply.setEntries(entries(request.getEntries(), caller, reply)).build();
        case DRAIN:
          return reply.setDrain(drain(request.getDrain(), caller)).build();
        case REFRESH:
          refresh(request.getRefresh());
          return reply.build();
        case STATUS:
          return reply.setStatus(status(caller)).build();
        case VERIFY:
          return reply.setVerify(verifier.answer(request.getVerify())).build();
        default:
          throw new IllegalArgumentException("a call that this release does not know");
      }
    } catch (IllegalArgumentException e) {
      throw new DoNotRetryIOException("Bad Sidekey request: " + e.getMessage());
    }
  }

  private EntriesReply entries(EntriesRequest request, Caller caller, Reply.Builder reply)
      throws IOException {
    EntryPage page = new EntryPage(request);
    ByteRange asked =
        new ByteRange(request.getRowStart().toByteArray(), request.getRowEnd().toByteArray());
    LiveIndex index = live.find(request.getInstance());
    if (index != null && caller.isGuarded()) {
      ByteRange answered = new GuardedEntries(live, index, caller, page).fill(asked, global);
      reply.setStart(Wire.of(answered.start())).setEnd(Wire.of(answered.end()));
      return page.reply.build();
    }
    ByteRange rows = asked.intersect(live.rows);
    if (rows.isEmpty()) {
      return page.reply.build();
    }
    if (index == null) {
      return page.reply.addUncovered(Spans.of(rows, false, 0)).build();
    }
    if (!index.isLocal()) {
      throw new IllegalArgumentException("index " + index.index.name() + " is not local");
    }
    LocalEntries entries = new LocalEntries(live, index, rows);
    entries.read(page.ranges, page);
    return page.reply.addAllUncovered(entries.uncovered()).build();
  }

  private DrainReply drain(DrainRequest request, Caller caller) throws IOException {
    long now = live.clock.stamp();
    long asked = request.getStamp();
    long stamp = asked > 0 && Stamps.epochOf(asked) == Stamps.epochOf(now) ? asked : now;
    DrainReply.Builder reply = DrainReply.newBuilder().setStamp(stamp);
    LiveIndex index = live.find(request.getInstance());
    if (index == null) {
      // Either it has yet to claim the instance, and the lease says that its rows are uncovered,
      // or the instance was retired while the query waited.
      return leases.isRetired(request.getInstance())
          ? reply.setError("the index was retired").build()
          : reply.setPassed(true).build();
    }
    if (index.isLocal() || index.outbox().hasPassed(stamp)) {
      return reply.setPassed(true).build();
    }
    index.shared.courier().deliverNow();
    return reply.setError(caller.tell(index.shared.trouble)).build();
  }

  private void refresh(RefreshRequest request) {
    if (request.getKeysCount() > Calls.MAX_REFRESH_KEYS) {
      throw new IllegalArgumentException("more than " + Calls.MAX_REFRESH_KEYS + " keys");
    }
    LiveIndex index = live.find(request.getInstance());
    for (int i = 0; index != null && i < request.getKeysCount(); i++) {
      mender.report(index, request.getKeys(i).toByteArray());
    }
  }

  private StatusReply status(Caller caller) throws IOException {
    caller.requireTableGrant();
    StatusReply.Builder status = StatusReply.newBuilder().setLastError(caller.tell(trouble));
    for (LiveIndex index : live.all()) {
      status.addInstances(
          StatusReply.InstanceStatus.newBuilder()
              .setInstance(index.id)
              .setCovered(!live.isLoading() && Spans.firstUncovered(live.spans(index.id)) == null)
              .setRowsBuilt(index.rowsBuilt.get())
              .setOutboxDepth(index.isLocal() ? 0 : index.outbox().depth())
              .setOutboxAgeMillis(index.isLocal() ? 0 : index.outbox().ageMillis())
              .setUndecodable(
                  caller.seesWholeTable() ? index.undecodable() : Undecodable.getDefaultInstance())
              .setLastError(caller.tell(index.shared.trouble)));
    }
    for (Store store : live.region.getStores()) {
      long bytes = store.getStorefilesSize() + store.getMemStoreSize().getDataSize();
      if (HiddenFamily.is(store)) {
        status.setHiddenBytes(bytes);
      } else {
        status.setDataBytes(status.getDataBytes() + bytes);
      }
    }
    return status.build();
  }
}
