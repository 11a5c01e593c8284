- mutant: "pagerank: S.sum -> S.mean (2)"
  reason: A column's mean is zero exactly when its sum is.
