package dev.sidekey.coprocessor.access;

/** How much of some columns a caller can read, in any row. */
enum Sight {
  /** Every cell. */
  ALL,

  /** The grants cover them, but labels may hide cells. */
  BY_LABEL,

  /** The grants do not cover them all. Some columns, or single cells, may still be readable. */
  SOME,

  /** HBase refuses the read. */
  NONE;

  boolean isGranted() {
    return this == ALL || this == BY_LABEL;
  }
}
