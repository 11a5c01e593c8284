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

  ## A small example

  $A = \begin{pmatrix} 3 & 2 \\ 2 & 0 \end{pmatrix}$ has the polynomial $\lambda^2 - 3\lambda - 4$, so its eigenvalues
  are 4 and $-1$. Their eigenvectors, $(2, 1)$ and $(1, -2)$, have the inner product $2 - 2 = 0$. Both have the length
  $\sqrt{5}$, so

  $$Q = \frac{1}{\sqrt{5}} \begin{pmatrix} 2 & 1 \\ 1 & -2 \end{pmatrix}, \qquad \Lambda = \begin{pmatrix} 4 & 0 \\ 0 & -1 \end{pmatrix}.$$

  Check the top left entry of $Q \Lambda Q^T$: it is $(4 \cdot 2 \cdot 2 - 1 \cdot 1 \cdot 1) / 5 = 3$.

  ![A turns the unit circle into an ellipse whose axes lie along its two perpendicular eigenvectors. It stretches q₁
  fourfold, and reverses q₂.](idea.svg)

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
  orthogonal:
    - Work out $(Av) \cdot w$ in two ways.
    - Once, let $A$ act on $v$. Then move $A$ across to $w$ instead, where symmetry turns $A^T$ back into $A$.
    - >-
      You reach `λ (v·w) = μ (v·w)`. Bring both terms to one side, and cancel the factor that `distinct` says is not
      zero.
  nonnegative:
    - Which quantities can never be negative? Try to make $\lambda$ a ratio of two of them.
    - Take the inner product of both sides of the eigenvalue equation with $v$, and move $X^T$ across.
    - You reach `λ (v·v) = ‖X v‖² ≥ 0`. By `nonzero`, `v·v` is positive, so you may divide by it.
  spectral_decomposition:
    - >-
      NumPy has two solvers, `eig` and `eigh`. Only one of them knows that `A` is symmetric, and promises orthonormal
      eigenvectors.
    - >-
      `np.linalg.eigh` lists the eigenvalues in ascending order, with the eigenvectors in columns. Whatever you do to
      the order of one, do to the other.
    - >-
      Reverse the values with `[::-1]` and the columns with `[:, ::-1]`. Build `Lambda` with `np.diag`, and return `Q`
      first.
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
