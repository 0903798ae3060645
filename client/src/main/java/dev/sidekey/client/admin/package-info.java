/**
 * Installs, watches and removes a table's indexes. Start at {@link
 * dev.sidekey.client.admin.IndexAdmin}.
 *
 * <p>The table's steward, on the servers, does the work. This package only alters the table's
 * descriptor, records wishes in the ledger and reads back what came of them.
 */
@NullMarked
package dev.sidekey.client.admin;

import org.jspecify.annotations.NullMarked;
