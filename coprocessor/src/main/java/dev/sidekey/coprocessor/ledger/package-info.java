/**
 * Internal: reading, changing and watching a table's row of the ledger. Start at {@link
 * dev.sidekey.coprocessor.ledger.LedgerView}.
 */
@NullMarked
package dev.sidekey.coprocessor.ledger;

import org.jspecify.annotations.NullMarked;
