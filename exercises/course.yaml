title: Eigenvalues, the SVD and PCA
# This seed and these solutions are public. `eigengrade init DIR` makes a private copy with a new seed and key.
seed: "6204817395027461"
key: eigengrade
