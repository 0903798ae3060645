package dev.sidekey.coprocessor.ledger;

import dev.sidekey.format.ByteRange;
import dev.sidekey.format.proto.Claim;
import dev.sidekey.format.proto.Tenure;
import org.jspecify.annotations.Nullable;

/** A row range and the tenure in force for it. Rows that nobody holds have an empty tenure. */
public final class Holding {
  public final ByteRange rows;
  public final Tenure tenure;

  Holding(ByteRange rows, Tenure tenure) {
    this.rows = rows;
    this.tenure = tenure;
  }

  public static ByteRange rowsOf(Tenure tenure) {
    return new ByteRange(tenure.getStart().toByteArray(), tenure.getEnd().toByteArray());
  }

  public static @Nullable Claim claimOf(Tenure tenure, int instance) {
    for (Claim claim : tenure.getClaimsList()) {
      if (claim.getInstance() == instance) {
        return claim;
      }
    }
    return null;
  }
}
