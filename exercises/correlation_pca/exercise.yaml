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

  ## A small example

  Three samples have the features $(1, 2, 3)$, $(100, 300, 200)$ and $(7, 7, 7)$. The means are 2, 200 and 7, and the
  deviations 1, 100 and 0, so

  $$Z = \begin{pmatrix} -1 & -1 & 0 \\ 0 & 1 & 0 \\ 1 & 0 & 0 \end{pmatrix}, \qquad R = \begin{pmatrix} 1 & 0.5 & 0 \\ 0.5 & 1 & 0 \\ 0 & 0 & 0 \end{pmatrix}.$$

  The eigenvalues are 1.5, 0.5 and 0. The first component, $(1, 1, 0) / \sqrt{2}$, weighs both varying features alike,
  though one had 10,000 times the variance of the other. Its scores are $(-2, 1, 1) / \sqrt{2}$.

  ![One cloud drawn twice. With one feature in units ten times smaller, the first component is (0.07, 1.00), nearly that
  feature alone. Standardised, it is (0.71, 0.71), and follows the correlation.](idea.svg)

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
  standardise:
    - >-
      `X.mean(axis=0)` and `X.std(axis=0, ddof=1)` give one number for each feature, and NumPy applies such a vector to
      every row.
    - What does your code do with a column of 7s? And with a column of 0.1s, whose computed deviation is not quite 0?
    - >-
      Find the constant features with `np.ptp(X, axis=0) == 0`, and use `np.where` to divide those by 1 instead.
      Centring has already made them zero.
  correlation_matrix:
    - It gets the raw `X`, so build on your `standardise`.
    - >-
      `np.corrcoef` gives NaN for a constant feature, so form the product yourself. It must be $d \times d$.
    - Return `Z.T @ Z / (n - 1)`. If the diagonal is near 1 but not 1, one of your two divisors is $n$.
  sorted_eigenpairs:
    - The matrix is symmetric. Which solver knows that, and in what order does it answer?
    - >-
      `np.linalg.eigh` returns ascending eigenvalues, with the eigenvectors in columns. You need descending ones, and
      rows.
    - With `order = np.argsort(values)[::-1]`, return `values[order]` and `vectors[:, order].T`.
  principal_scores:
    - Your other three functions do nearly all of it.
    - The components belong to the standardised data, so that is what you must project.
    - The scores are `standardise(X) @ vectors[:k].T`, where `vectors` comes from the correlation matrix of `X`.
limits: {seconds: 5}
