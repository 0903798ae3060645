/**
 * A table's fields and indexes, as its YAML file declares them. {@link dev.sidekey.spec.SpecReader}
 * makes a {@link dev.sidekey.spec.Spec}, which is valid and immutable.
 */
@NullMarked
package dev.sidekey.spec;

import org.jspecify.annotations.NullMarked;
