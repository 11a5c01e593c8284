- mutant: "first_component: full_matrices=False -> full_matrices=True"
  reason: U is not used, and the leading rows of Vt are the same.
- mutant: "split_scores: full_matrices=False -> full_matrices=True"
  reason: U is not used, and the leading rows of Vt are the same.
- mutant: "compress: full_matrices=False -> full_matrices=True"
  reason: U is not used, and the leading rows of Vt are the same.
- mutant: "same_components: strict=True -> strict=False"
  reason: A and B have the same shape.
- mutant: "hidden_classes: np.linspace(-5, 5, n) -> np.linspace(-5, 6, n)"
  reason: Longer stripes meet the conditions too.
- mutant: "hidden_classes: -5 -> -6"
  reason: Longer stripes meet the conditions too.
