- mutant: "low_rank: full_matrices=False -> full_matrices=True"
  reason: The full SVD only adds columns of U and rows of Vt after the first k.
