- mutant: "principal_scores: full_matrices=False -> full_matrices=True"
  reason: The full SVD only adds rows of Vt after the first k.
