package dev.sidekey.cli;

import dev.sidekey.spec.Spec;
import dev.sidekey.spec.SpecException;
import dev.sidekey.spec.SpecReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import picocli.CommandLine.Parameters;

/** The SPEC argument. */
final class SpecFile {
  @Parameters(index = "0", paramLabel = "SPEC", description = "The spec, a local YAML file.")
  private String name = "";

  String name() {
    return name;
  }

  Spec read() throws SpecException {
    // One byte more than a spec may have, so that the reader can refuse what is longer.
    byte[] bytes = new byte[SpecReader.MAX_BYTES + 1];
    int length = 0;
    try (InputStream in = new FileInputStream(name)) {
      int read = 0;
      while (read >= 0 && length < bytes.length) {
        read = in.read(bytes, length, bytes.length - length);
        length += Math.max(0, read);
      }
    } catch (IOException e) {
      throw new IllegalArgumentException("Cannot read " + e.getMessage(), e);
    }
    return SpecReader.read(name, Arrays.copyOf(bytes, length));
  }
}
