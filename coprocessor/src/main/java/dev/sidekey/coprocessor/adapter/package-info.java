/** The only code that touches HBase's private classes. Check it against each new HBase line. */
@NullMarked
package dev.sidekey.coprocessor.adapter;

import org.jspecify.annotations.NullMarked;
