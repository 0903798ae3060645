/** Puts the parts together for one region, and shares what a server's regions have in common. */
@NullMarked
package dev.sidekey.coprocessor.region;

import org.jspecify.annotations.NullMarked;
