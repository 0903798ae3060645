/** Writing to index tables: urgently for a waiting writer, patiently from the background. */
@NullMarked
package dev.sidekey.coprocessor.global;

import org.jspecify.annotations.NullMarked;
