/**
 * Internal: bringing an index in line with rows that no write is passing through: builds, bulk
 * loads and readers' reports. Start at {@link dev.sidekey.coprocessor.build.Builder}.
 */
@NullMarked
package dev.sidekey.coprocessor.build;

import org.jspecify.annotations.NullMarked;
