package dev.sidekey.format;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;

/** Lets other modules fill in messages without naming protobuf, which is relocated. */
public final class Wire {
  private Wire() {}

  /** Wraps the array, which must not change afterwards. */
  public static ByteString of(byte[] bytes) {
    return UnsafeByteOperations.unsafeWrap(bytes);
  }
}
