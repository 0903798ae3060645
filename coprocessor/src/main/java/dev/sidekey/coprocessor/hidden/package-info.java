/** Internal: the hidden family, its settings, and reading and writing anchor rows. */
@NullMarked
package dev.sidekey.coprocessor.hidden;

import org.jspecify.annotations.NullMarked;
