/**
 * Internal: reading the raw cells that a row's entries depend on, and no others. Start at {@link
 * dev.sidekey.coprocessor.rows.RowReader}.
 */
@NullMarked
package dev.sidekey.coprocessor.rows;

import org.jspecify.annotations.NullMarked;
