package dev.sidekey.client;

import java.io.IOException;

/**
 * The table does not run Sidekey, or the index that is needed is being built or disabled. The same
 * call can succeed once it is ready.
 */
public final class IndexNotReadyException extends IOException {
  private static final long serialVersionUID = 1;

  public IndexNotReadyException(String message) {
    super(message);
  }
}
