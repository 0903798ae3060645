/**
 * The observers that HBase loads. They only contain failures and pass each hook on. Start at {@link
 * dev.sidekey.coprocessor.IndexObserver}, and then {@link
 * dev.sidekey.coprocessor.region.IndexedRegion}, which puts a region's parts together.
 *
 * <p>Only the observers' names are stable, since descriptors hold them. All else in this jar is
 * internal, and public only so that its packages can use each other.
 *
 * <ul>
 *   <li>A write goes from {@code preBatchMutate} to {@code write}, which reads the old cells
 *       through {@code rows}, sends new entries through {@code global}, and commits the rest to the
 *       {@code hidden} family. Later {@code outbox} delivers the removals.
 *   <li>A client's request goes from {@code postGetOp} to {@code serve}, and a stock scan from
 *       {@code preScannerOpen} to {@code scan}.
 *   <li>A region that opens reads the {@code ledger}, lets {@code trust} decide what it takes over,
 *       and has {@code build} cover the rest. The table's first region also runs the {@code
 *       steward}.
 * </ul>
 */
@NullMarked
package dev.sidekey.coprocessor;

import org.jspecify.annotations.NullMarked;
