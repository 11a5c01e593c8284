title: Powers of a matrix
level: medium
statement: |
  Along an eigenvector, a matrix acts like a number: if $A v = \lambda v$, then $A^k v = \lambda^k v$. So the eigenvalues
  tell you what repeated multiplication does, and much else. You prove that first, and then use it.

  ### The idea

  An $n \times n$ matrix has $n$ eigenvalues $\lambda_1, \dots, \lambda_n$, its *spectrum*, if you count a repeated root of
  $\det(A - \lambda I)$ as often as it repeats. Even for a real matrix they may be complex, in conjugate pairs. Always,

  $$\operatorname{tr} A = \lambda_1 + \dots + \lambda_n, \qquad \det A = \lambda_1 \cdots \lambda_n.$$

  $A$ is *diagonalisable* if it has $n$ independent eigenvectors. Make them the columns of $V$, and put their eigenvalues on
  the diagonal of $\Lambda$. Then $A V = V \Lambda$, so $A = V \Lambda V^{-1}$, and in a power the inner factors cancel:

  $$A^k = V \Lambda^k V^{-1}.$$

  ### A small example

  $A = \begin{pmatrix} 2 & -1 \\ 0 & 1 \end{pmatrix}$ doubles $v_1 = (1, 0)$ and leaves $v_2 = (1, 1)$ as it is, so its
  eigenvalues are 2 and 1. Their sum is its trace, 3, and their product its determinant, 2.

  To apply $A^3$ to $x = (3, 2)$, split it as $x = v_1 + 2 v_2$. Then $A^3 x = 8 v_1 + 2 v_2 = (10, 2)$, with no product
  of matrices at all. Step by step you get the same: $(4, 2)$, $(6, 2)$, $(10, 2)$.

  ![The vectors x, Ax, A²x and A³x all end at height 2, ever farther to the right. Their part along v₁ doubles at each
  step while their part along v₂ stays, so they lean towards v₁.](idea.svg)

  ### Part 1: proofs

  Prove the theorems below in `matrix_powers.proof`. That file shows how to write a proof.

  ### Part 2: code

  In `matrix_powers.py`:

  1. `matrix_power(A, k)` returns $A^k$, for a diagonalisable `A` and an integer $k \ge 0$. `A` need not be symmetric or
     invertible, and $A^0 = I$. Ready-made powers, such as `np.linalg.matrix_power`, are forbidden here.
  2. `spectrum_of_power(A, k)` returns all $n$ eigenvalues of $A^k$ for $k \ge 1$, in any order, with repeats. Here `A` may
     also be a triangular matrix that is not diagonalisable.
  3. `trace_and_determinant(values)` returns `(trace, determinant)` of a real matrix with this spectrum. Both are
     below $10^{18}$ in size.
  4. `is_invertible(values)` returns whether a matrix with this spectrum is invertible. A computed zero is rarely exactly
     0, so count an eigenvalue as zero if its modulus is at most $10^{-10}$ times the largest modulus.

  ### Rules

  - `A` is a real NumPy array, and `values` a real or complex one. Either may hold integers. Leave them unchanged.
  - Results must be right to $10^{-6}$ of their largest entry, however small that is. A real result may keep an
    imaginary part that is only rounding error.
  - Powers grow fast. NumPy's integers wrap around beyond $9 \cdot 10^{18}$ without a warning; floats don't.
hints:
  power:
    - The claim is about every $k$, and each power is made from the one before. Which kind of proof fits that?
    - >-
      Use induction on $k$. The base, $k = 1$, is the given equation. In the step, write `A^(k+1) v` as `A (A^k v)`, so
      that the induction hypothesis can be used.
    - >-
      After the hypothesis you have `A (λ^k v)`. A number can move in front of a matrix, which leaves `A v`, and you
      know what that is.
  combination:
    - This needs no second induction. You may use the theorem `power`, even if you haven't proved it.
    - >-
      Multiply out first: a matrix acts on each term of a sum, and numbers move to the front.
    - Start with `A^k (c1 v1 + c2 v2) = c1 A^k v1 + c2 A^k v2`, and then cite `power` once for each vector.
  invertibility:
    - Look at the facts that you may use. Which quantity is linked both to being invertible and to the eigenvalues?
    - Go through the determinant, one `<=>` at a time, so that you prove both directions at once.
    - >-
      Begin with `invertible(A) <=> det A ≠ 0`. Then either write the determinant as the product of the eigenvalues, or
      read `det A` as `det(A − 0 I)`.
  matrix_power:
    - The statement has the formula. Which of its three factors is easy to raise to a power?
    - >-
      `values, V = np.linalg.eig(A)` gives $\Lambda$ and $V$. Keep them complex until the end. `V.T` is the inverse only
      if the eigenvectors are orthonormal, so use `np.linalg.inv(V)`.
    - Multiply `V`, `np.diag(values**k)` and the inverse of `V` with `@`, and take `.real` of the finished product.
  spectrum_of_power:
    - What does your first theorem say about the eigenvalues of $A^k$?
    - >-
      You need no eigenvectors, so don't call `matrix_power`: it fails for a matrix that is not diagonalisable.
    - Raise `np.linalg.eigvals(A)` to the power `k`. Keep the repeats and the imaginary parts.
  trace_and_determinant:
    - You get the eigenvalues, and not the matrix. One result is their sum, and the other their product.
    - >-
      Complex eigenvalues come in conjugate pairs, so both results are real. But $(1 + 2i)(1 - 2i)$ is 5, not 1: take
      the real part last.
    - >-
      Convert with `values.astype(complex)`, so that integers can't wrap round. Then take `.real` of `np.sum` and of
      `np.prod`.
  is_invertible:
    - One zero eigenvalue is enough to spoil it. When does the statement count an eigenvalue as zero?
    - >-
      Don't test the determinant: many small eigenvalues make it tiny though none is zero. Compare moduli, from
      `np.abs(values)`, with each other.
    - The matrix is invertible if the smallest modulus is strictly greater than `1e-10` times the largest.
limits: {seconds: 1}
forbidden:
  matrix_power: [numpy.linalg.matrix_power, scipy.linalg.fractional_matrix_power, scipy.sparse.linalg.matrix_power]
facts:
  determinant:
    let: {A: matrix}
    show: invertible(A) <=> det A ≠ 0
  characteristic:
    let: {A: matrix, t: complex}
    show: eigenvalue(A, t) <=> det(A − t I) = 0
  product:
    let: {A: matrix, i: index(n), λ_i: spectrum(A)}
    show: det A = prod(i, λ_i)
  factors:
    let: {i: index(n), c_i: complex}
    show: prod(i, c_i) ≠ 0 <=> all(i, c_i ≠ 0)
  spectrum:
    let: {A: matrix, t: complex, i: index(n), λ_i: spectrum(A)}
    show: not eigenvalue(A, t) <=> all(i, λ_i ≠ t)
theorems:
  power:
    title: An eigenvector of A is an eigenvector of every power of A
    let: {A: matrix, v: vector, λ: scalar, k: positive}
    given: {eigen: A v = λ v}
    show: A^k v = λ^k v
    uses: []
    points: 2
  combination:
    title: A power of A acts on each eigenvector separately
    let: {A: matrix, v1: vector, v2: vector, λ1: scalar, λ2: scalar, c1: scalar, c2: scalar, k: positive}
    given: {first: A v1 = λ1 v1, second: A v2 = λ2 v2}
    show: A^k (c1 v1 + c2 v2) = c1 λ1^k v1 + c2 λ2^k v2
    uses: [power]
    points: 2
  invertibility:
    title: A matrix is invertible exactly when no eigenvalue is zero
    let: {A: matrix, i: index(n), λ_i: spectrum(A)}
    show: invertible(A) <=> not eigenvalue(A, 0)
    uses: [determinant, characteristic, product, factors, spectrum]
    points: 2
