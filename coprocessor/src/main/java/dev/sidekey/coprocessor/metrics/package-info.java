/** What each index costs and is doing, published through HBase's metric registry and so in JMX. */
@NullMarked
package dev.sidekey.coprocessor.metrics;

import org.jspecify.annotations.NullMarked;
