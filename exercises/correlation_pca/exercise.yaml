title: PCA on the correlation matrix
level: medium
statement: |
  PCA looks for variance, and variance depends on units: measure one feature in millimetres instead of metres, and it
  takes over the first component. When features aren't comparable, *standardise* them first. With $n$ samples in the rows
  of $X$, and $d$ features in its columns,

  $$Z_{ij} = \frac{X_{ij} - \bar{x}_j}{s_j}, \qquad s_j^2 = \frac{1}{n - 1} \sum_i (X_{ij} - \bar{x}_j)^2.$$

  The covariance matrix of $Z$ is the *correlation matrix* of $X$:

  $$R = \frac{Z^T Z}{n - 1}.$$

  Its diagonal holds ones, provided that both formulas divide by $n - 1$. Put the eigenvectors of its $k$ largest
  eigenvalues in the columns of $V_k$. Then $D = Z V_k$ describes each sample by $k$ numbers, its *scores*. For the iris
  flowers, the first component holds 92% of the variance before standardising, and 73% after.

  A **constant feature**, such as a corner pixel that is blank in every image, has $s_j = 0$. Its column of $Z$ is all
  zeros here, and so are its row and column of $R$, the diagonal entry included. Beware that the computed $s_j$ of a column
  of 0.1s can be $10^{-17}$ instead of 0. In the checks, a constant is a whole number or lies between 0 and 1, and
  every feature that does vary has $s_j > 0.001$, though its mean may be large.

  ## Tasks

  | Function | Returns | Shape |
  |---|---|---|
  | `standardise(X)` | $Z$ | $n \times d$ |
  | `correlation_matrix(X)` | $R$, from the raw `X` | $d \times d$ |
  | `sorted_eigenpairs(R)` | `(values, vectors)` of a symmetric matrix without negative eigenvalues | $d$, and $d \times d$ |
  | `principal_scores(X, k)` | $D$, from the raw `X` | $n \times k$ |

  ## Conventions

  - `values` descend. **Row** $i$ of `vectors` is an eigenvector of length 1 for `values[i]`, so $V_k$ is `vectors[:k].T`.
    Each eigenvector, and so each column of $D$, may have either sign. The eigenvalues whose vectors are compared are
    distinct.
  - Divide by $n - 1$ throughout. `np.std` and scikit-learn's `StandardScaler` divide by $n$ by default.
  - Arguments are NumPy arrays with two columns or more, and may hold integers. Leave them unchanged.
    Four correct decimals are enough.
  - One check has 784 features, as 28 × 28 images do, and far fewer samples. It allows 5 seconds, so prefer NumPy's
    operations on whole arrays to loops over entries.
hints:
  - >-
    `X.mean(axis=0)` and `X.std(axis=0, ddof=1)` give one number for each feature, and NumPy applies such a vector to
    every row. Build each function on the ones before it.
  - >-
    Find the constant features before you divide, with `std < 1e-9` or by comparing each column's largest and smallest
    entry. Divide those by 1 instead; centring has already made them zero.
  - >-
    `np.corrcoef` gives NaN for a constant feature, so form `Z.T @ Z / (n - 1)` yourself. `np.linalg.eigh` returns
    ascending eigenvalues, with the eigenvectors in columns: reverse both, and transpose.
  - The scores are `standardise(X) @ vectors[:k].T`, where `vectors` comes from the correlation matrix of X.
limits: {seconds: 5}
