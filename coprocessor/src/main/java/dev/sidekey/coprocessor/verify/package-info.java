/**
 * Internal: compares an index with its table, beside live writes. A quick pass that takes no care
 * of writes finds suspects ({@code RowPass}, {@code EntryPass}); {@code Recheck} alone decides what
 * is wrong. Start at {@link dev.sidekey.coprocessor.verify.Verifier}.
 */
@NullMarked
package dev.sidekey.coprocessor.verify;

import org.jspecify.annotations.NullMarked;
