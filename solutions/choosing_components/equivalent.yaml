- mutant: "k_by_variance: np.cumsum(shares) >= threshold -> np.cumsum(shares) > threshold"
  reason: They differ only at an exact tie, which rounding decides and the statement rules out.
- mutant: "k_by_scree: eigenvalues > scree_line(eigenvalues, tail) -> eigenvalues >= scree_line(eigenvalues, tail)"
  reason: They differ only at an exact tie, which rounding decides and the statement rules out.
