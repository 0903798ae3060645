package dev.sidekey.client.run;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A stream of matching rows. After an exception it must not be used again. */
interface Matches {
  /** Null at the end, and from then on. */
  @Nullable Found next() throws IOException;
}
