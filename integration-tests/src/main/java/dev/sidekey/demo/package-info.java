/**
 * The {@code demo} and {@code sandbox} commands. Both begin with {@link dev.sidekey.demo.Showroom}.
 */
@NullMarked
package dev.sidekey.demo;

import org.jspecify.annotations.NullMarked;
