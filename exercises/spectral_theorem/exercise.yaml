title: The spectral theorem
level: medium
statement: |
  A general matrix can have complex eigenvalues, and eigenvectors at any angle to each other. A real **symmetric**
  matrix, $A^T = A$, is far better behaved. The *spectral theorem* says that its eigenvalues are real and that it has an
  orthonormal basis of eigenvectors. Put those into the columns of $Q$, and the eigenvalues on the diagonal of $\Lambda$:

  $$A Q = Q \Lambda, \qquad Q^T Q = I, \qquad A = Q \Lambda Q^T.$$

  So $A$ does nothing but stretch space along $n$ perpendicular axes. PCA rests on this, because a covariance matrix is
  symmetric. It is also a multiple of some $X^T X$, and such a matrix has no negative eigenvalue, just as no variance is
  negative.

  Eigenvectors for *different* eigenvalues can't help being orthogonal. A *repeated* eigenvalue has a whole plane (or
  more) of eigenvectors, in which you must choose orthogonal ones. Any such choice is right.

  ## Tasks

  **1. Prove** the theorems below, in `spectral_theorem.proof`. The tool for both is that a matrix moves across an inner
  product by being transposed: $(M x) \cdot y = x \cdot (M^T y)$.

  **2. `spectral_decomposition(A)`**, in `spectral_theorem.py`, returns `(Q, Lambda)` for a symmetric $n \times n$ matrix.

  - `Lambda` is an $n \times n$ **diagonal matrix** with the eigenvalues in **descending** order, by value and not by
    modulus: 3, 0, −5.
  - **Column** $i$ of `Q` is an eigenvector of length 1 for `Lambda[i, i]`, with either sign. The columns are orthogonal,
    also when eigenvalues repeat.

  You may use any solver. `A` may hold integers, and its entries may be as small as $10^{-6}$ or as large as $10^4$. Leave
  it unchanged. Four correct decimals are enough.
hints:
  - >-
    For orthogonality, work out (A v)·w in two ways: once with A acting on v, and once after moving A across to w.
    For XᵀX, take the inner product of both sides of the eigenvalue equation with v.
  - >-
    The first proof reaches λ (v·w) = μ (v·w); bring both terms to one side, and cancel the factor that isn't zero.
    The second reaches λ (v·v) = ‖X v‖², and v·v is positive.
  - >-
    NumPy has two solvers, `eig` and `eigh`. Only one of them knows that A is symmetric, and promises orthonormal
    eigenvectors. In which order does it list the eigenvalues?
  - >-
    `np.linalg.eigh` gives ascending eigenvalues. Reverse them with `[::-1]`, reverse the columns of the eigenvectors
    with `[:, ::-1]`, and build Lambda with `np.diag`.
limits: {seconds: 1}
theorems:
  orthogonal:
    title: Eigenvectors of a symmetric matrix with different eigenvalues are orthogonal
    let: {A: matrix, v: vector, w: vector, λ: scalar, μ: scalar}
    given: {symmetric: A^T = A, first: A v = λ v, second: A w = μ w, distinct: λ ≠ μ}
    show: v·w = 0
    points: 3
  nonnegative:
    title: XᵀX has no negative eigenvalue
    let: {X: "matrix(m, n)", v: vector, λ: scalar}
    given: {eigen: X^T X v = λ v, nonzero: v ≠ 0}
    show: λ ≥ 0
    uses: []
    points: 3
