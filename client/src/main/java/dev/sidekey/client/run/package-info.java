/**
 * Internal: carries out a plan: checks candidates, scans what no index covers, sorts and pages.
 * Start at {@link dev.sidekey.client.run.Execution}.
 */
@NullMarked
package dev.sidekey.client.run;

import org.jspecify.annotations.NullMarked;
