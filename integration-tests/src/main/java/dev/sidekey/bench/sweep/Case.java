package dev.sidekey.bench.sweep;

/**
 * One kind of input, at two sizes.
 *
 * @param unit what the sizes count
 * @param scalable false where the two sizes are themselves the point, and {@code --scale} changes
 *     only the number of rows
 */
record Case(String name, String unit, int small, int large, boolean scalable, Setup setup) {
  /** Makes the tables for one size, and lists the same steps whatever the size. */
  interface Setup {
    void run(Stage stage, int size) throws Exception;
  }

  static Case tenfold(String name, String unit, int small, Setup setup) {
    return new Case(name, unit, small, 10 * small, true, setup);
  }

  Case scaled(double scale) {
    return scalable ? tenfold(name, unit, scaled(small, scale), setup) : this;
  }

  static int scaled(int number, double scale) {
    return Math.max(1, (int) Math.round(number * scale));
  }
}
