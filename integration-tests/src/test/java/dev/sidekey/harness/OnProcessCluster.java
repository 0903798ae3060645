package dev.sidekey.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test class on the shared {@link ProcessCluster}, which has two region servers. Its
 * constructor and methods may take a {@link Cluster}, a {@link ProcessCluster} or {@link Tables} as
 * parameters. A test that kills a server starts it again.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@Tag("processes")
@ExtendWith(SharedCluster.class)
public @interface OnProcessCluster {
  /** Site settings, each {@code key=value}. A change of settings costs a new cluster. */
  String[] settings() default {};
}
