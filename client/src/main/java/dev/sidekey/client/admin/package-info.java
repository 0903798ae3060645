/**
 * Installs, watches and removes a table's indexes. Start at {@link
 * dev.sidekey.client.admin.IndexAdmin}. With {@link dev.sidekey.client.admin.Installer}, {@link
 * dev.sidekey.client.admin.Uninstaller}, {@link dev.sidekey.client.admin.Verifier} and what they
 * return, it is the API. Classes marked internal are public only for the {@code sidekey} command,
 * and may change in any release.
 *
 * <p>The table's steward, on the servers, does the work. This package only alters the table's
 * descriptor, records wishes in the ledger and reads back what came of them.
 */
@NullMarked
package dev.sidekey.client.admin;

import org.jspecify.annotations.NullMarked;
