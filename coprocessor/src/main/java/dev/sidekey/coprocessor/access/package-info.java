/**
 * Internal: keeps Sidekey from showing anyone what HBase would not. It decides nothing about grants
 * or labels itself: it reads as the caller and goes by the result. Start at {@link
 * dev.sidekey.coprocessor.access.Caller}.
 */
@NullMarked
package dev.sidekey.coprocessor.access;

import org.jspecify.annotations.NullMarked;
