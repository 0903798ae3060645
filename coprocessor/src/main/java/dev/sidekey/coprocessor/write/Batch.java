package dev.sidekey.coprocessor.write;

import dev.sidekey.coprocessor.adapter.CurrentCall;
import dev.sidekey.coprocessor.live.LiveIndex;
import dev.sidekey.format.AnchorLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants.OperationStatusCode;
import org.apache.hadoop.hbase.RegionTooBusyException;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.OperationStatus;
import org.apache.hadoop.hbase.util.Bytes;

/** HBase's batch, seen as the rows whose entries it can change. */
final class Batch {
  private static final String LABELS_ATTRIBUTE = "VISIBILITY";

  private final MiniBatchOperationInProgress<Mutation> operations;
  private final Map<byte[], RowWrite> rows = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  /** The positions of the operations that matter to an index. */
  private final List<Integer> indexed = new ArrayList<>();

  private int carrier = -1;

  /** An Increment or Append still holds its deltas, so its results are passed in. */
  Batch(
      MiniBatchOperationInProgress<Mutation> operations,
      Map<Mutation, List<Cell>> results,
      List<LiveIndex> indexes) {
    this.operations = operations;
    for (int position = 0; position < operations.size(); position++) {
      Mutation operation = operations.getOperation(position);
      if (!isPending(position) || !mayMatter(operation, results, indexes)) {
        continue;
      }
      RowWrite row = rows.get(operation.getRow());
      row = row != null ? row : new RowWrite(operation.getRow());
      boolean matters = operation instanceof Refresh && row.add((Refresh) operation, indexes);
      boolean guarded = isGuarded(operation);
      for (List<Cell> cells : cellsOf(operation, results)) {
        for (Cell cell : cells) {
          matters |= row.add(cell, guarded, indexes);
        }
      }
      if (matters) {
        rows.put(row.row, row);
        indexed.add(position);
      }
    }
  }

  /** In row order. */
  Collection<RowWrite> rows() {
    return rows.values();
  }

  /**
   * Hands the operations on a row and all later ones back to their client, which sends them again.
   *
   * @return false if the batch may have to commit as a whole
   */
  boolean putOffFrom(RowWrite first) {
    if (first.refresh == null && !CurrentCall.isClientBatch()) {
      return false;
    }
    for (int position = 0; position < operations.size(); position++) {
      byte[] row = operations.getOperation(position).getRow();
      if (isPending(position) && Bytes.compareTo(row, first.row) >= 0) {
        operations.setOperationStatus(
            position,
            new OperationStatus(
                OperationStatusCode.STORE_TOO_BUSY,
                "Sidekey took only part of a batch that changes very many index entries"));
      }
    }
    indexed.removeIf(position -> !isPending(position));
    return true;
  }

  /** A refresh has no cells of its own, and HBase syncs nothing for an empty edit. */
  boolean isSureToSync() {
    return rows.values().stream().allMatch(row -> row.refresh == null);
  }

  List<Mutation> indexedOperations() {
    List<Mutation> mutations = new ArrayList<>(indexed.size());
    indexed.forEach(position -> mutations.add(operations.getOperation(position)));
    return mutations;
  }

  /**
   * Makes hidden cells part of the batch's WAL edit. They ride on a Put of a data row, because one
   * of the anchor would take that row's lock out of order and could deadlock with a flush.
   */
  void attach(List<Cell> hidden, long stamp) {
    // Not always the same one, in case another coprocessor refuses it and the client retries.
    carrier = indexed.get((int) (stamp % indexed.size()));
    Mutation host = operations.getOperation(carrier);
    if (host.getTTL() != Long.MAX_VALUE) {
      // The user's cells have their TTL tags by now; ours would be given one, and expire at once.
      host.setTTL(Long.MAX_VALUE);
    }
    Put put = new Put(host.getRow(), true);
    put.getFamilyCellMap().put(AnchorLayout.FAMILY, hidden);
    Mutation[] others = operations.getOperationsFromCoprocessors(carrier);
    Mutation[] added = others == null ? new Mutation[1] : Arrays.copyOf(others, others.length + 1);
    added[added.length - 1] = put;
    operations.addOperationsFromCP(carrier, added);
  }

  /**
   * Fails the batch if a later coprocessor has struck out an operation that the hidden cells count
   * on. A guarded one only ever adds entries, so the others can go on without it.
   */
  void checkIntact() throws IOException {
    for (int position : carrier < 0 ? Collections.<Integer>emptyList() : indexed) {
      if (!isPending(position)
          && (position == carrier || !isGuarded(operations.getOperation(position)))) {
        throw new RegionTooBusyException(
            "Another coprocessor refused part of a batch that Sidekey had already indexed");
      }
    }
  }

  /** Comes first, so that a write of no indexed column costs next to nothing. */
  private static boolean mayMatter(
      Mutation operation, Map<Mutation, List<Cell>> results, List<LiveIndex> indexes) {
    return operation instanceof Refresh || touches(cellsOf(operation, results), indexes);
  }

  /** Whether writing some cells can change an entry. */
  static boolean touches(Collection<List<Cell>> families, List<LiveIndex> indexes) {
    for (List<Cell> cells : families) {
      for (Cell cell : cells) {
        for (LiveIndex index : indexes) {
          if (index.followsWrites() && index.isTouchedBy(cell)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private boolean isPending(int position) {
    return operations.getOperationStatus(position).getOperationStatusCode()
        == OperationStatusCode.NOT_RUN;
  }

  private static boolean isGuarded(Mutation operation) {
    return operation.getACL() != null || operation.getAttribute(LABELS_ATTRIBUTE) != null;
  }

  static Collection<List<Cell>> cellsOf(Mutation operation, Map<Mutation, List<Cell>> results) {
    return operation instanceof Increment || operation instanceof Append
        ? Collections.singleton(results.getOrDefault(operation, Collections.emptyList()))
        : operation.getFamilyCellMap().values();
  }
}
