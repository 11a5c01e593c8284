title: The SVD from eigenvectors
level: hard
statement: |
  Only a square matrix has eigenvalues, but every $m \times n$ matrix has a *singular value decomposition*:

  $$A = U \Sigma V^T = \sigma_1 u_1 v_1^T + \dots + \sigma_r u_r v_r^T.$$

  The $u_i$ are orthonormal, so are the $v_i$, and $\sigma_1 \ge \dots \ge \sigma_r > 0$. The number $r$ is the rank.

  You can build it from the spectral theorem. $A^T A$ is symmetric, so it has orthonormal eigenvectors $v_i$, with
  eigenvalues $\lambda_i$. You will prove that the vectors $A v_i$ are orthogonal, and that their squared lengths are the
  $\lambda_i$. So, wherever $\lambda_i$ is not zero,

  $$\sigma_i = \sqrt{\lambda_i}, \qquad u_i = \frac{A v_i}{\sigma_i}.$$

  The last theorem goes the other way: an SVD of $X$ gives the eigenvectors of $X^T X$. That is the direction used in
  practice. The *condition number* $\kappa$, the largest singular value over the smallest, says how much a matrix can
  magnify relative errors, and forming $A^T A$ **squares** it: 8.48 becomes 71.9. For the same reason, an eigenvalue that
  should be 0 comes out near $\pm 10^{-16} \lambda_1$, perhaps negative, and its root near $10^{-8} \sigma_1$. In this
  exercise a singular value therefore **counts as zero unless** $\sigma > 10^{-6} \sigma_1$.

  ## A small example

  $$A = \begin{pmatrix} 2 & 2 \\ -1 & 1 \end{pmatrix}, \qquad A^T A = \begin{pmatrix} 5 & 3 \\ 3 & 5 \end{pmatrix}.$$

  The eigenvalues of $A^T A$ are 8 and 2, for $v_1 = (1, 1) / \sqrt{2}$ and $v_2 = (-1, 1) / \sqrt{2}$. Their images,
  $A v_1 = (\sqrt{8}, 0)$ and $A v_2 = (0, \sqrt{2})$, are orthogonal. The lengths are the singular values, 2.83 and
  1.41, and the directions are $u_1 = (1, 0)$ and $u_2 = (0, 1)$. The rank is 2, and $\kappa = 2$.

  ![A maps the unit circle to an ellipse. The perpendicular vectors v₁ and v₂ go to the ellipse's two half-axes, which
  are perpendicular too and have the lengths σ₁ and σ₂.](idea.svg)

  ## Tasks

  **1. Prove** the theorems below, in `svd_from_eigen.proof`. The other tasks go in `svd_from_eigen.py`.

  **2. `thin_svd(A)`** returns `(U, s, Vt)` with `A = U @ np.diag(s) @ Vt`, for an `A` that is not all zeros.

  | Result | Shape | Holds |
  |---|---|---|
  | `U` | $m \times r$ | the $u_i$, in columns |
  | `s` | $r$ | the singular values, descending |
  | `Vt` | $r \times n$ | the $v_i$, in rows |

  The signs of $u_i$ and $v_i$ are free as long as they change together. If you prefer, go on to $\min(m, n)$ singular
  values, zeros included, as NumPy does; the extra vectors must be orthonormal too.

  **3. `rank(A)`** returns $r$, the number of singular values that don't count as zero. A matrix of zeros has rank 0.

  **4. `condition_number(A)`** returns $\sigma_1 / \sigma_r$ if $r = \min(m, n)$, and infinity, `np.inf`, if $r$ is less.

  ## Conventions

  - `A` may be tall, square or wide, of any rank and of any scale from $10^{-12}$ to $10^{12}$. Leave it unchanged. It
    may hold integers, whose products wrap round unless you convert them to floats.
    Its singular values may repeat. The $v_i$ must be orthonormal even then, which `np.linalg.eig` doesn't promise.
  - Use an eigenvalue solver such as `np.linalg.eigh`. SVD routines are forbidden, and so are `np.linalg.matrix_rank`
    and `np.linalg.cond`.
  - Four correct decimals are enough.
hints:
  length:
    - A squared length is an inner product of a vector with itself.
    - >-
      Move one $A$ across the inner product: `(A v)·(A v)` is `v·(A^T A v)`, and you know what $A^T A$ does to $v$.
    - You reach `λ (v·v)`. One given is still unused.
  images:
    - Start from the left side, as in `length`, but with two different vectors.
    - >-
      `(A v)·(A w)` is `v·(A^T A w)`. Now use that $w$ is an eigenvector.
    - You reach `μ (v·w)`, and `orthogonal` ends it. The eigenvalues needn't differ.
  gram:
    - Put in the SVD for both copies of $X$.
    - >-
      The transpose of a product reverses its order: `(U Σ V^T)^T` is `V Σ^T U^T`.
    - In `V Σ^T U^T U Σ V^T`, replace `U^T U` by `orthonormal`, and then `Σ^T` by `diagonal`.
  thin_svd:
    - >-
      Write one helper that returns the singular values that don't count as zero, descending, with their eigenvectors of
      `A.T @ A`. All three functions can use it. Convert `A` to floats first.
    - >-
      Don't solve a second eigenvalue problem for `U`. It would choose its signs without regard to `V`, and the product
      would not be `A`.
    - >-
      After `eigh`, reverse the order, take `s = np.sqrt(np.maximum(values, 0))`, and keep what satisfies
      `s > 1e-6 * s[0]`. With the kept eigenvectors as the columns of `V`, `U` is `A @ V / s`.
  rank:
    - Should the rank change when `A` is multiplied by $10^{-9}$? Does yours?
    - >-
      The threshold is relative to the largest singular value. It is for the singular values, and not for their squares,
      the eigenvalues.
    - Count the entries with `s > 1e-6 * s[0]`. The strict `>` gives 0 for a matrix of zeros.
  condition_number:
    - There are two cases, and the rank tells them apart.
    - >-
      A wide matrix has only $m$ singular values, though $A^T A$ has $n$ eigenvalues. The extra zeros don't make it
      deficient.
    - With the kept singular values in `s`, return `s[0] / s[-1]` if `len(s) == min(A.shape)`, and else `np.inf`.
limits: {seconds: 1}
forbidden:
  "*": [svd, numpy.linalg.matrix_rank, numpy.linalg.cond]
theorems:
  length:
    title: A stretches a unit eigenvector of AᵀA to squared length λ
    let: {A: "matrix(m, n)", v: vector, λ: scalar}
    given: {eigen: A^T A v = λ v, unit: v·v = 1}
    show: ‖A v‖² = λ
    points: 2
  images:
    title: A keeps orthogonal eigenvectors of AᵀA orthogonal
    let: {A: "matrix(m, n)", v: vector, w: vector, λ: scalar, μ: scalar}
    given: {first: A^T A v = λ v, second: A^T A w = μ w, orthogonal: v·w = 0}
    show: (A v)·(A w) = 0
    uses: []
    points: 2
  gram:
    title: The SVD of X diagonalises XᵀX
    let: {X: "matrix(m, n)", U: "matrix(m, r)", Σ: "matrix(r, r)", V: "matrix(n, r)"}
    given: {svd: X = U Σ V^T, orthonormal: U^T U = I, diagonal: Σ^T = Σ}
    show: X^T X = V Σ² V^T
    uses: []
    points: 2
