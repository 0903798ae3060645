/**
 * Internal: what a region may believe about its range when it opens, and what it tells the ledger
 * afterwards. Start at {@link dev.sidekey.coprocessor.trust.RegionTenure}.
 */
@NullMarked
package dev.sidekey.coprocessor.trust;

import org.jspecify.annotations.NullMarked;
