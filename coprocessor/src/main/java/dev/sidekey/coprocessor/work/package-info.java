/**
 * Internal: background jobs that retry, the server's threads, and the record of what failed. Start
 * at {@link dev.sidekey.coprocessor.work.Job}.
 */
@NullMarked
package dev.sidekey.coprocessor.work;

import org.jspecify.annotations.NullMarked;
