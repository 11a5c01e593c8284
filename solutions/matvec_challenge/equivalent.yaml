- mutant: "top level: TOLERANCE = 0.001 -> TOLERANCE = 0.002"
  reason: With a gap of 0.4·|λ|, this residual still bounds the sine by 0.005 and the relative error by 1e-5.
- mutant: "top_eigenpairs: residuals < TOLERANCE * np.abs(values) -> residuals <= TOLERANCE * np.abs(values)"
  reason: A residual equal to the tolerance is accurate enough too.
- mutant: "top_eigenpairs: TOLERANCE * np.abs(values) -> TOLERANCE / np.abs(values)"
  reason: The moduli are at least 1, so this is a stricter stop. It costs a few more products, within the budget.
