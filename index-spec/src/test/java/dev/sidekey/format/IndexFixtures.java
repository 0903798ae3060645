package dev.sidekey.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sidekey.spec.Index;
import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.util.Random;

/** Indexes from spec text, and bytes that are hard to keep in order. */
public final class IndexFixtures {
  private static final byte[] ODD_BYTES = {0, 1, 2, 'a', 0x7F, -128, -3, -2, -1};

  private IndexFixtures() {}

  /** Both arguments are the insides of YAML maps in braces. */
  public static Index index(String fields, String index) {
    String spec = "table: t\nfields: {%s}\nindexes: {i: {%s}}".formatted(fields, index);
    try {
      return SpecReader.read("t.yaml", spec.getBytes(UTF_8)).indexes().get("i");
    } catch (SpecException e) {
      throw new AssertionError(e);
    }
  }

  static byte[] oddBytes(Random random, int length) {
    byte[] bytes = new byte[length];
    for (int i = 0; i < length; i++) {
      bytes[i] = ODD_BYTES[random.nextInt(ODD_BYTES.length)];
    }
    return bytes;
  }
}
