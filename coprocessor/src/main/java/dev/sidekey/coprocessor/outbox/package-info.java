/**
 * Internal: index changes that were committed with their data and are yet to reach an index table.
 * Start at {@link dev.sidekey.coprocessor.outbox.Courier}.
 */
@NullMarked
package dev.sidekey.coprocessor.outbox;

import org.jspecify.annotations.NullMarked;
