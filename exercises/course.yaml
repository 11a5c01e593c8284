title: Eigenvalues, the SVD and PCA
# This seed and these solutions are public. `eigengrade init DIR` makes a private copy with a new seed and key.
seed: "6204817395027461"
key: eigengrade
assignments:
  core:
    title: The five core exercises
    exercises: [eigen_by_hand, matrix_powers, variance_reconstruction, power_pca, digits_pipeline]
