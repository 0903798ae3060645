/** Background work: jobs that retry, the server's threads, and the record of what failed. */
@NullMarked
package dev.sidekey.coprocessor.work;

import org.jspecify.annotations.NullMarked;
