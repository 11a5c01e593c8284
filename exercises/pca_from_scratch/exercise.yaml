title: PCA from scratch
level: medium
statement: |
  Principal component analysis finds the perpendicular directions along which data varies most. Let $X$ hold $n$ samples
  in its rows and $d$ features in its columns. First *centre* it: subtract from each column its mean, which gives $X_c$.
  From there, two roads lead to the same answer.

  **By the covariance matrix.** The *components* are the unit eigenvectors of

  $$C = \frac{X_c^T X_c}{n - 1},$$

  and each eigenvalue is the variance of the data along its component.

  **By the SVD.** If $X_c = U \Sigma V^T$, then $C = V \Sigma^2 V^T / (n - 1)$. So the components are the rows of $V^T$,
  and the variances are $\sigma_i^2 / (n - 1)$. This road is the more accurate, because it never forms $X_c^T X_c$, which
  would square the condition number.

  Put the $k$ components of largest variance in the rows of $W$. The *scores* $T = X_c W^T$ are the samples' coordinates
  along them: $k$ numbers in place of $d$. Going back, $T W$ plus the mean is the point nearest to each sample in the
  flat through the mean that the components span. With $k = d$ it is the sample itself.

  ## A small example

  The samples $(7, 3)$, $(5, 5)$, $(4, 2)$, $(3, -1)$ and $(1, 1)$ have the mean $(4, 2)$. Centred, they are $(3, 1)$,
  $(1, 3)$, $(0, 0)$, $(-1, -3)$ and $(-3, -1)$, so

  $$C = \frac{1}{4} \begin{pmatrix} 20 & 12 \\ 12 & 20 \end{pmatrix} = \begin{pmatrix} 5 & 3 \\ 3 & 5 \end{pmatrix}.$$

  The variances are 8 and 2, and the first component is $w_1 = (1, 1) / \sqrt{2}$. By the other road, $\sigma_1^2 = 32$,
  and $32 / 4$ is 8 again. The first sample has the score $(3 + 1) / \sqrt{2} = 2.83$. From that one number it is
  reconstructed as $(2, 2)$ plus the mean, which is $(6, 4)$.

  ![A slanting cloud of samples with its two components, and beside it the same cloud as scores: centred, and turned so
  that its long direction lies along the first axis.](idea.svg)

  ## Tasks

  | Function | Returns | Shape |
  |---|---|---|
  | `pca_by_covariance(X, k)` | `(components, variances)`, from $C$ | $k \times d$, and $k$ |
  | `pca_by_svd(X, k)` | the same, from the SVD of $X_c$ | $k \times d$, and $k$ |
  | `project(X, components)` | the scores; it centres the `X` it is given, on that `X`'s own means | $n \times k$ |
  | `reconstruct(scores, components, mean)` | the points in the original space; `mean` has $d$ entries | $n \times d$ |

  ## Conventions

  - Components are **rows** of length 1, in **descending** order of variance, with either sign. Where variances are equal,
    any orthonormal choice is right. In the checks that happens only for a diagonal $C$, so `eig` does as well as `eigh`.
  - Variances divide by $n - 1$. Centre the features, but don't scale them.
  - There are two features or more, perhaps more than samples, and perhaps in very small units.
    `k` is at least 1, and at most the rank of $X_c$.
  - Arguments are NumPy arrays, and may hold integers. Leave them unchanged.
  - Your results are compared with those of scikit-learn's `PCA`, so that class and its relatives are forbidden.
    Each function must take its own road. `pca_by_covariance` may not take the SVD of the data, itself or through
    `pca_by_svd`; it may give the symmetric $C$ to any solver. `pca_by_svd` may not call an eigenvalue solver, nor form
    $C$: it must find a variance of 1 beside one of $10^{16}$. Four correct decimals are enough.
hints:
  pca_by_covariance:
    - >-
      Start with `centred = X - X.mean(axis=0)`. That makes a new array; `X -= ...` would change the caller's. Is your
      $C$ of shape $d \times d$?
    - >-
      `np.linalg.eigh` lists the eigenvalues in ascending order, with the eigenvectors in columns. You need the opposite
      of both.
    - With `order = np.argsort(values)[::-1][:k]`, return `vectors[:, order].T` and `values[order]`.
  pca_by_svd:
    - Take the SVD of the centred data itself, and not of $C$.
    - >-
      `np.linalg.svd` lists the singular values in descending order, with the components in the rows of its third
      result. Pass `full_matrices=False`.
    - Return `Vt[:k]`, and the squares of `s[:k]` divided by $n - 1$.
  project:
    - A score is the inner product of a centred sample with a component.
    - >-
      Let the shapes guide you: $n \times d$ times $d \times k$. The components arrive as $k \times d$.
    - Centre `X` on its own column means, and multiply by `components.T`.
  reconstruct:
    - Undo the two steps of `project`, the last one first.
    - >-
      Each point is a sum of the components, weighted by its scores: $n \times k$ times $k \times d$.
    - >-
      `scores @ components` lies around the origin. Add `mean` to put it back.
limits: {seconds: 2}
forbidden:
  "*":
    - sklearn.decomposition.PCA
    - sklearn.decomposition.IncrementalPCA
    - sklearn.decomposition.KernelPCA
    - sklearn.decomposition.TruncatedSVD
  pca_by_svd: [eigensolvers]
  pca_by_covariance: [svd_unless_symmetric]
