/**
 * Internal: what each index costs and is doing, published through HBase's metric registry and so in
 * JMX. Start at {@link dev.sidekey.coprocessor.metrics.IndexMetrics}.
 */
@NullMarked
package dev.sidekey.coprocessor.metrics;

import org.jspecify.annotations.NullMarked;
