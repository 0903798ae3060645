package dev.sidekey.mapreduce;

import dev.sidekey.client.admin.OfflineInstance;
import dev.sidekey.entry.Entries;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.io.ImmutableBytesWritable;
import org.apache.hadoop.hbase.mapreduce.HFileOutputFormat2;
import org.apache.hadoop.hbase.mapreduce.TableMapReduceUtil;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/**
 * The job from a snapshot to HFiles: a map task for each data region, and a reduce task for each
 * region of the index table. Closing it kills it, if it still runs.
 */
final class EntryJob implements Closeable {
  /** Room for a map task's sort buffer, its block cache and a wide row. */
  private static final long HEAP_PER_LOCAL_TASK = 512 << 20;

  private static final String LOCAL_JOB_CLASS = "org.apache.hadoop.mapred.LocalJobRunner$Job";
  private static final int KILL_WAITS = 150;
  private static final long KILL_WAIT_MILLIS = 100;

  private final Job job;
  private final boolean local;
  private boolean submitted;

  @SuppressWarnings("deprecation") // The successor of addDependencyJars is private to HBase.
  EntryJob(
      Connection connection,
      Configuration base,
      TableDescriptor data,
      OfflineInstance.Target target,
      Workspace workspace)
      throws IOException {
    job = Job.getInstance(base, "sidekey rebuild " + target.table);
    Configuration conf = job.getConfiguration();
    local = conf.get("mapreduce.framework.name", "local").equals("local");
    if (local) {
      FileSystem.setDefaultUri(conf, workspace.fileSystem.getUri());
    }
    // HBase puts the partitions' file there, on the default file system.
    conf.set(HConstants.TEMPORARY_FS_DIRECTORY_KEY, workspace.scratch().toUri().getPath());
    EntryMapper.configure(conf, target.spec, target.index.name(), data);
    TableMapReduceUtil.initTableSnapshotMapperJob(
        workspace.name,
        SnapshotRows.scan(new Entries(target.index), data),
        EntryMapper.class,
        ImmutableBytesWritable.class,
        Put.class,
        job,
        !local,
        workspace.scratch());
    // HBase's combiner joins the Puts of a row, which may have different TTLs.
    conf.unset(Job.COMBINE_CLASS_ATTR);
    try (Admin admin = connection.getAdmin();
        RegionLocator regions = connection.getRegionLocator(target.table)) {
      HFileOutputFormat2.configureIncrementalLoad(job, admin.getDescriptor(target.table), regions);
    }
    FileOutputFormat.setOutputPath(job, workspace.output());

    if (local) {
      // The tasks run in this JVM, so copying its jars for them would only take time.
      conf.unset("tmpjars");
      Runtime jvm = Runtime.getRuntime();
      long tasks = Math.min(jvm.availableProcessors(), jvm.maxMemory() / HEAP_PER_LOCAL_TASK);
      conf.setIfUnset("mapreduce.local.map.tasks.maximum", Long.toString(Math.max(1, tasks)));
    } else {
      TableMapReduceUtil.addDependencyJars(conf, EntryMapper.class, Entries.class);
    }
  }

  /** Returns the job's name, and where it runs. */
  String submit() throws IOException {
    try {
      job.submit();
    } catch (InterruptedException e) {
      throw OfflineBuild.interrupted();
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
    submitted = true;
    return job.getJobID() + (local ? " in this process" : "; see " + job.getTrackingURL());
  }

  boolean isComplete() throws IOException {
    return job.isComplete();
  }

  void report(OfflineBuild.Listener listener, long estimatedRows) throws IOException {
    Counters counters = job.getCounters();
    long rows =
        counters == null ? 0 : counters.findCounter(TaskCounter.MAP_INPUT_RECORDS).getValue();
    if (job.mapProgress() < 1) {
      listener.progress("Reading", rows, Math.max(estimatedRows, rows + rows / 100 + 1));
    } else {
      listener.progress("Sorting", (long) (rows * (double) job.reduceProgress()), rows);
    }
  }

  void requireSuccess() throws IOException {
    try {
      if (!job.isSuccessful()) {
        throw new IOException(
            job.getJobID()
                + " did not succeed: "
                + (local ? "--verbose shows its log" : job.getStatus().getFailureInfo()));
      }
    } catch (InterruptedException e) {
      throw OfflineBuild.interrupted();
    }
  }

  @Override
  public void close() throws IOException {
    OfflineBuild.uninterrupted(
        () -> {
          if (submitted && !job.isComplete()) {
            job.killJob();
            for (int wait = 0; wait < KILL_WAITS && isRunning(); wait++) {
              OfflineBuild.pause(KILL_WAIT_MILLIS);
            }
          }
        });
  }

  /**
   * A task that still runs would make the job's directories again. The local runner calls a killed
   * job complete without waiting for its tasks.
   */
  private boolean isRunning() throws IOException {
    return !local
        ? !job.isComplete()
        : Thread.getAllStackTraces().values().stream()
            .flatMap(Arrays::stream)
            .anyMatch(call -> call.getClassName().startsWith(LOCAL_JOB_CLASS));
  }
}
