package dev.sidekey.client.admin;

import dev.sidekey.format.proto.Difference;
import dev.sidekey.format.proto.VerifyReply;
import dev.sidekey.format.proto.VerifyRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.apache.hadoop.hbase.util.Bytes;

/** What {@link Verifier} found in one index. */
public final class Verification {
  /** The ways in which an entry can differ from its row. */
  public enum Kind {
    /** The row should have it, so queries overlook the row. */
    MISSING,

    /** The row has its key, but queries would believe covered cells that the row does not have. */
    STALE,

    /** The row lacks its key, and either queries would believe it or no region can have made it. */
    SURPLUS,

    /** A cell that is no entry of this index, on which queries can fail. */
    GARBLED,

    /**
     * The row lacks its key, and queries check it against the row. A failed write leaves these, and
     * so does a version that might have shown again and was then dropped.
     */
    LEFTOVER;

    /** Whether a healthy index never has it. */
    public boolean isDamage() {
      return this != LEFTOVER;
    }
  }

  /** The entries of one kind. */
  public static final class Finding {
    private static final int MAX_SAMPLES = 5;

    private final NavigableSet<byte[]> samples = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    private long entries;
    private long mended;

    public long entries() {
      return entries;
    }

    /** How many of them were repaired, and then found right. */
    public long mended() {
      return mended;
    }

    /** The first few data rows in key order; for {@link Kind#GARBLED}, keys of the index. */
    public List<byte[]> samples() {
      return new ArrayList<>(samples);
    }

    private void add(Difference difference) {
      entries += difference.getEntries();
      mended += difference.getMended();
      samples.add(difference.getRow().toByteArray());
      if (samples.size() > MAX_SAMPLES) {
        samples.pollLast();
      }
    }
  }

  private final String index;
  private final Map<Kind, Finding> findings = new EnumMap<>(Kind.class);
  private long rowsRead;
  private long rows;
  private long wantedEntries;
  private long entries;
  private long oversizedRows;
  private boolean uncovered;

  Verification(String index) {
    this.index = index;
  }

  public String index() {
    return index;
  }

  /** A measure of progress: it includes deleted rows, and others that have no entries. */
  public long rowsRead() {
    return rowsRead;
  }

  /** The rows that should have entries. */
  public long rows() {
    return rows;
  }

  /** The entries that those rows should have. */
  public long wantedEntries() {
    return wantedEntries;
  }

  /** The entries read from the index. That begins once all rows are read. */
  public long entries() {
    return entries;
  }

  /** Only the kinds that were found. */
  public Map<Kind, Finding> findings() {
    return Collections.unmodifiableMap(findings);
  }

  /** Whether there was damage, mended or not. */
  public boolean foundDamage() {
    return findings.keySet().stream().anyMatch(Kind::isDamage);
  }

  /** Whether damage is still there. */
  public boolean isDamaged() {
    return findings.entrySet().stream()
        .anyMatch(it -> it.getKey().isDamage() && it.getValue().mended < it.getValue().entries);
  }

  /** Whether rows were left out because the index did not cover them. Queries scan such rows. */
  public boolean skippedUncovered() {
    return uncovered;
  }

  /** The rows left out because they have more entries than can be listed. */
  public long oversizedRows() {
    return oversizedRows;
  }

  void add(VerifyRequest.Step step, VerifyReply reply) {
    rowsRead += reply.getRowsRead();
    rows += reply.getRows();
    if (step == VerifyRequest.Step.ROWS) {
      wantedEntries += reply.getEntries();
    } else {
      entries += reply.getEntries();
    }
    oversizedRows += reply.getOversizedRows();
    uncovered |= reply.getUncovered();
    for (Difference difference : reply.getDifferencesList()) {
      findings
          .computeIfAbsent(Kind.valueOf(difference.getKind().name()), kind -> new Finding())
          .add(difference);
    }
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(index + ": " + rows + " rows, " + entries + " entries");
    findings.forEach(
        (kind, finding) ->
            text.append(
                String.format(
                    "; %d %s (%d mended), such as %s",
                    finding.entries,
                    kind,
                    finding.mended,
                    Bytes.toStringBinary(finding.samples.first()))));
    return text.toString();
  }
}
