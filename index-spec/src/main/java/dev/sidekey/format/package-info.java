/**
 * Every byte that Sidekey stores or sends. Internal.
 *
 * <p>An entry is a key ({@link dev.sidekey.format.KeyFormat}) and a value ({@link
 * dev.sidekey.format.ValueFormat}). It lives in an index table ({@link
 * dev.sidekey.format.IndexTableLayout}) or in its region's anchor row ({@link
 * dev.sidekey.format.AnchorLayout}). What exists and what is covered is in the ledger ({@link
 * dev.sidekey.format.LedgerLayout}).
 */
@NullMarked
package dev.sidekey.format;

import org.jspecify.annotations.NullMarked;
