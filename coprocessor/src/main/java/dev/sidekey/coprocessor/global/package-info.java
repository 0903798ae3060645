/**
 * Internal: writing to index tables: {@code UrgentWrites} for a waiting writer, {@code IndexTable}
 * from the background. Both run a {@code Delivery}, which sends each server a {@code Shipment} for
 * its {@code Dock} to store.
 */
@NullMarked
package dev.sidekey.coprocessor.global;

import org.jspecify.annotations.NullMarked;
