package dev.sidekey.chaos;

import dev.sidekey.chaos.Journal.Tally;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.client.Table;
import org.jspecify.annotations.Nullable;

/** A stock HBase client that records each write. */
final class Writer {
  private final Table table;
  private final Operations operations;
  private final History history;
  private final Journal journal;
  private final Random random;

  Writer(Table table, Operations operations, History history, Journal journal, Random random) {
    this.table = table;
    this.operations = operations;
    this.history = history;
    this.journal = journal;
    this.random = random;
  }

  /** Sends one write or one batch, and returns the last operation. */
  Operation step() throws IOException {
    if (random.nextInt(12) == 0) {
      List<Operation> batch = new ArrayList<>();
      for (int left = 2 + random.nextInt(30); left > 0; left--) {
        batch.add(operations.next(random));
      }
      send(batch);
      return batch.get(batch.size() - 1);
    }
    Operation operation = operations.next(random);
    if (send(operation) && operation.action() instanceof RowMutations && random.nextBoolean()) {
      send(Operations.deleteVersion(operation));
    }
    return operation;
  }

  void send(List<Operation> batch) throws InterruptedIOException {
    List<Write> writes = batch.stream().map(this::begin).toList();
    Object[] results = new Object[batch.size()];
    try {
      table.batch(batch.stream().map(Operation::action).toList(), results);
    } catch (IOException e) {
      journal.note("a batch failed: " + e.getClass().getSimpleName());
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
    for (int i = 0; i < results.length; i++) {
      end(batch.get(i), writes.get(i), results[i]);
    }
  }

  private boolean send(Operation operation) {
    Write write = begin(operation);
    try {
      return end(operation, write, call(operation.action()));
    } catch (IOException e) {
      return end(operation, write, e);
    }
  }

  private Object call(Row action) throws IOException {
    if (action instanceof Put put) {
      table.put(put);
    } else if (action instanceof Delete delete) {
      table.delete(delete);
    } else if (action instanceof RowMutations mutations) {
      table.mutateRow(mutations);
    } else if (action instanceof Increment increment) {
      return table.increment(increment);
    } else if (action instanceof Append append) {
      return table.append(append);
    } else {
      return table.checkAndMutate((CheckAndMutate) action);
    }
    return Result.EMPTY_RESULT;
  }

  Write begin(Operation operation) {
    return history.begin(operation.row(), operation.rank(), operation.values());
  }

  /** A check that fails may have passed in an attempt whose reply was lost. */
  boolean end(Operation operation, Write write, @Nullable Object outcome) {
    boolean done =
        outcome instanceof Result
            || (outcome instanceof CheckAndMutateResult check && check.isSuccess());
    if (outcome instanceof Result result && write.isGrowth()) {
      Column column = write.values.keySet().iterator().next();
      history.acknowledge(write, column, column.in(result));
    } else if (done) {
      history.acknowledge(write);
    }
    journal.count(done ? Tally.ACKNOWLEDGED : Tally.UNKNOWN, operation.kind(), 1);
    journal.note("row " + write.row + " " + operation.kind() + " " + write);
    return done;
  }
}
