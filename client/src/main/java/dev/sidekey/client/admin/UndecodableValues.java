package dev.sidekey.client.admin;

import java.util.Collections;
import java.util.List;

/** The values that an index took for missing, because they are not of their field's type. */
public final class UndecodableValues {
  private final long count;
  private final List<String> samples;

  UndecodableValues(long count, List<String> samples) {
    this.count = count;
    this.samples = Collections.unmodifiableList(samples);
  }

  /** How many were met since the build began. One that has since been mended still counts. */
  public long getCount() {
    return count;
  }

  /** Up to five, each naming its row, field and bytes in words that are safe to print. */
  public List<String> getSamplesList() {
    return samples;
  }
}
