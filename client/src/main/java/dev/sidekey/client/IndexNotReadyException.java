package dev.sidekey.client;

import java.io.IOException;

/** The table does not run Sidekey, or the index that a query needs is being built or disabled. */
public final class IndexNotReadyException extends IOException {
  private static final long serialVersionUID = 1;

  public IndexNotReadyException(String message) {
    super(message);
  }
}
