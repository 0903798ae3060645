package dev.sidekey.stock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sidekey.harness.Build;
import dev.sidekey.harness.Scratch;
import dev.sidekey.harness.SharedCluster;
import dev.sidekey.stock.IndexEveryTable.Audit;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseTestingUtility;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;
import org.apache.hadoop.hdfs.server.namenode.EditLogFileOutputStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs HBase's own client tests, from its tests jar, on tables that {@link IndexEveryTable} has
 * indexed. {@code sidekey.stock} is {@code all}, or a list such as {@code
 * TestCheckAndMutate,TestFromClientSide4#testNull+testVersions}. With {@code sidekey.stock.plain}
 * they run without Sidekey, which tells whose fault a failure is.
 */
@Tag("processes") // Each class starts a cluster, and classes with this tag run one at a time.
@EnabledIfSystemProperty(named = "sidekey.stock", matches = ".+")
class ClientTestsIT {
  @RegisterExtension static final BeforeAllCallback ALONE = SharedCluster::stop;

  private static final Logger LOG = LoggerFactory.getLogger(ClientTestsIT.class);
  private static final boolean PLAIN = Boolean.getBoolean("sidekey.stock.plain");

  private static final List<String> CLASSES =
      List.of(
          "TestAppendFromClientSide",
          "TestCheckAndMutate",
          "TestFromClientSide",
          "TestFromClientSide3",
          "TestFromClientSide4",
          "TestFromClientSide5",
          "TestIncrementsFromClientSide",
          "TestMultipleTimestamps",
          "TestScannersFromClientSide",
          "TestTimestampsFilter");

  /** The tests that cannot pass here, each with its reason. */
  private static final Map<String, String> LEFT_OUT =
      Map.of(
          "TestFromClientSide#testFilterAcrossMultipleRegions",
          "its clock gains 1 ms a reading, so an index call of 17,576 rows always times out",
          "TestFromClientSide4#testUnmanagedHConnectionReconnect",
          "passes, but stops the master whose connection would verify its table, which is empty",
          "TestFromClientSide5#testCacheOnWriteEvictOnClose",
          "counts the blocks that a flush caches, and the hidden family's file adds one",
          "TestFromClientSide5#testDeleteCFWithMemstoreData",
          "counts family directories, and the hidden family has one",
          "TestFromClientSide5#testModifyTableWithMemstoreData",
          "counts family directories too",
          "TestFromClientSide5#testNonCachedGetRegionLocation",
          "races with the master, which gives no region to a new server before its first report");

  @TestFactory
  Stream<DynamicTest> passOnIndexedTables() {
    Configuration.addDefaultResource("stock-tests-site.xml");
    System.setProperty("zookeeper.forceSync", "no");
    EditLogFileOutputStream.setShouldSkipFsyncForTesting(true);
    String wanted = System.getProperty("sidekey.stock");
    return (wanted.equals("all") ? CLASSES.stream() : Stream.of(wanted.split(",")))
        .map(choice -> dynamicTest(choice, () -> run(List.of(choice.split("[#+]")))));
  }

  private static void run(List<String> classAndMethods) throws Exception {
    String name = classAndMethods.get(0);
    Filter filter = new Choice(name, classAndMethods.subList(1, classAndMethods.size()));
    try (Scratch scratch = new Scratch()) {
      System.setProperty(
          HBaseTestingUtility.BASE_TEST_DIRECTORY_KEY, scratch.directory("data").toString());
      Path jar = Files.copy(Build.coprocessorJar(), scratch.directory("jar").resolve("a.jar"));
      Audit audit = new Audit(jar, scratch.directory("specs"));
      IndexEveryTable.audit = PLAIN ? null : audit;
      JUnitCore junit = new JUnitCore();
      junit.addListener(new Progress(audit));
      Class<?> tests = Class.forName("org.apache.hadoop.hbase.client." + name);
      Result result = junit.run(Request.aClass(tests).filterWith(filter));
      LOG.info(
          "{}: {} run, {} failed; {} tables verified, with {} global and {} local entries",
          name,
          result.getRunCount(),
          result.getFailureCount(),
          audit.tables,
          audit.globalEntries,
          audit.localEntries);

      List<String> faults = new ArrayList<>(audit.faults);
      result.getFailures().forEach(it -> faults.add(it + "\n" + it.getTrimmedTrace()));
      assertThat(faults).isEmpty();
      if (!PLAIN) {
        assertThat(audit.globalEntries).as("global entries").isPositive();
        assertThat(audit.localEntries).as("local entries").isPositive();
      }
    } finally {
      IndexEveryTable.audit = null;
      EnvironmentEdgeManager.reset(); // Several classes leave a clock of their own behind.
      forgetCluster();
    }
  }

  /** Three classes share this field, and would take a stopped cluster in it for their own. */
  private static void forgetCluster() throws ReflectiveOperationException {
    Field utility =
        Class.forName("org.apache.hadoop.hbase.client.FromClientSideBase")
            .getDeclaredField("TEST_UTIL");
    utility.setAccessible(true);
    utility.set(null, null);
  }

  /** The named methods, or else all that are not left out. */
  private static final class Choice extends Filter {
    private final String className;
    private final List<String> methods;

    Choice(String className, List<String> methods) {
      this.className = className;
      this.methods = methods;
    }

    @Override
    public boolean shouldRun(Description test) {
      if (!test.isTest()) {
        return test.getChildren().stream().anyMatch(this::shouldRun);
      }
      // The parameter is how a client finds the cluster. The third is ZooKeeper, the default.
      String[] methodAndParameter = test.getMethodName().split("\\[", 2);
      String method = methodAndParameter[0];
      return (methodAndParameter.length == 1 || methodAndParameter[1].startsWith("2"))
          && (methods.isEmpty()
              ? !LEFT_OUT.containsKey(className + "#" + method)
              : methods.contains(method));
    }

    @Override
    public String describe() {
      return className + methods;
    }
  }

  /** Verifies each test's tables while its cluster is still up. */
  private static final class Progress extends RunListener {
    private final Audit audit;
    private long startedAt;

    Progress(Audit audit) {
      this.audit = audit;
    }

    @Override
    public void testStarted(Description test) {
      startedAt = System.nanoTime();
    }

    @Override
    public void testFailure(Failure failure) {
      LOG.error("Failed: {}", failure.getTestHeader(), failure.getException());
    }

    @Override
    public void testFinished(Description test) {
      audit.verify();
      LOG.info(
          "Ran {} in {} ms; faults in indexes so far: {}",
          test.getMethodName(),
          (System.nanoTime() - startedAt) / 1_000_000,
          audit.faults);
    }
  }
}
