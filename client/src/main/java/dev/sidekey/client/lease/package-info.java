/**
 * Internal: what a query may rely on, and the thread that keeps it fresh. Start at {@link
 * dev.sidekey.client.lease.Leases}.
 */
@NullMarked
package dev.sidekey.client.lease;

import org.jspecify.annotations.NullMarked;
