/**
 * Internal: the table-wide work, done by the table's first region. Start at {@link
 * dev.sidekey.coprocessor.steward.Steward}.
 */
@NullMarked
package dev.sidekey.coprocessor.steward;

import org.jspecify.annotations.NullMarked;
