package dev.sidekey.events;

import static net.bytebuddy.matcher.ElementMatchers.namedOneOf;

import dev.sidekey.harness.Build;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.pool.TypePool;

/** A copy of the real jar in which any hook can be made to throw, once, in place of its work. */
final class FaultyJar {
  private static final String PREFIX = "sidekey.test.fault.";

  private FaultyJar() {}

  /** The next call of the hook, in this JVM, meets a NullPointerException. */
  static void plant(String hook) {
    System.setProperty(PREFIX + hook, "planted");
  }

  static boolean hasFired(String hook) {
    return System.getProperty(PREFIX + hook) == null;
  }

  static Path writeTo(Path directory) throws IOException {
    File real = Build.coprocessorJar().toFile();
    File copy = directory.resolve("faulty.jar").toFile();
    try (ClassFileLocator classes =
        new ClassFileLocator.Compound(
            ClassFileLocator.ForJarFile.of(real),
            ClassFileLocator.ForClassLoader.of(FaultyJar.class.getClassLoader()))) {
      new ByteBuddy()
          .redefine(
              TypePool.Default.of(classes)
                  .describe("dev.sidekey.coprocessor.Containment")
                  .resolve(),
              classes)
          .visit(Advice.to(FaultyJar.class).on(namedOneOf("failing", "succeeds")))
          .make()
          .inject(real, copy);
    }
    return copy.toPath();
  }

  @Advice.OnMethodEnter
  static void loseTheWork(
      @Advice.Argument(0) String hook,
      @Advice.Argument(value = 1, readOnly = false, typing = Assigner.Typing.DYNAMIC) Object work) {
    // Index tables load the same jar, and have hooks of the same names.
    if (System.getProperty(PREFIX.concat(hook)) != null
        && !Arrays.toString(new Throwable().getStackTrace()).contains("IndexTableObserver")
        && System.clearProperty(PREFIX.concat(hook)) != null) {
      work = null;
    }
  }
}
