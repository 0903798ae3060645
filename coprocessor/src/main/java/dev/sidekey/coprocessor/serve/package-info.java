/**
 * Internal: answers to clients' requests. Start at {@link dev.sidekey.coprocessor.serve.Requests}.
 */
@NullMarked
package dev.sidekey.coprocessor.serve;

import org.jspecify.annotations.NullMarked;
