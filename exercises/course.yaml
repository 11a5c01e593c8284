title: Eigenvalues, the SVD and PCA
# This seed and these solutions are public. `eigengrade init DIR` makes a private copy with a new seed and key.
seed: "6204817395027461"
key: eigengrade
order:
  - eigen_by_hand
  - matrix_powers
  - markov_chains
  - spectral_theorem
  - svd_from_eigen
  - image_compression
  - variance_reconstruction
  - pca_from_scratch
  - correlation_pca
  - lagrange_components
  - three_clouds
  - power_pca
  - digits_pipeline
  - choosing_components
  - kl_transform
  - pca_pitfalls
  - own_dataset
  - pca_report
  - matvec_challenge
  - denoise_challenge
  - ratings_challenge
assignments:
  core:
    title: The five core exercises
    opens: 2026-01-01 00:00Z
    exercises: [eigen_by_hand, matrix_powers, variance_reconstruction, power_pca, digits_pipeline]
  eigenvalues:
    title: Eigenvalues at work
    opens: 2026-01-01 00:00Z
    exercises: [markov_chains, spectral_theorem]
  svd:
    title: The singular value decomposition
    opens: 2026-01-01 00:00Z
    exercises: [svd_from_eigen, image_compression]
  pca:
    title: Principal components
    opens: 2026-01-01 00:00Z
    exercises: [pca_from_scratch, correlation_pca, lagrange_components, three_clouds]
  practice:
    title: PCA in practice
    opens: 2026-01-01 00:00Z
    exercises: [choosing_components, kl_transform, pca_pitfalls, own_dataset]
  report:
    title: A written report
    opens: 2026-01-01 00:00Z
    exercises: [pca_report]
  challenge:
    title: The challenges
    opens: 2026-01-01 00:00Z
    exercises: [matvec_challenge, denoise_challenge, ratings_challenge]
