/**
 * The observers that HBase loads. They only contain failures and pass each hook on; start at {@link
 * dev.sidekey.coprocessor.region.IndexedRegion}.
 */
@NullMarked
package dev.sidekey.coprocessor;

import org.jspecify.annotations.NullMarked;
