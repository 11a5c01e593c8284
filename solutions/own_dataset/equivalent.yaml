- mutant: "components_needed: np.cumsum(shares) >= 0.9 -> np.cumsum(shares) > 0.9"
  reason: They differ only at a tie with 90%, which rounding decides, so both counts are accepted.
