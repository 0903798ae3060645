/**
 * Internal: the {@code sidekey} command. {@link dev.sidekey.cli.Main} lists the subcommands; each
 * one parses its options, calls the client library and prints.
 */
@NullMarked
package dev.sidekey.cli;

import org.jspecify.annotations.NullMarked;
