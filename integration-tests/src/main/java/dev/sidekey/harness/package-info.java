/**
 * Real HBase clusters on loopback, for tests, the demo and benchmarks.
 *
 * <p>Start at {@link dev.sidekey.harness.Cluster} and {@link dev.sidekey.harness.Tables}. A test
 * class asks for a cluster with {@code @OnEmbeddedCluster} or {@code @OnProcessCluster}. Logs are
 * in {@code target/logs}.
 */
@NullMarked
package dev.sidekey.harness;

import org.jspecify.annotations.NullMarked;
