package dev.sidekey.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test class on the shared {@link EmbeddedCluster}. Its constructor and methods may take a
 * {@link Cluster}, an {@link EmbeddedCluster} or {@link Tables} as parameters.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(SharedCluster.class)
public @interface OnEmbeddedCluster {
  /** Site settings, each {@code key=value}. A change of settings costs a new cluster. */
  String[] settings() default {};
}
