title: Eigenvalues by hand
level: easy
statement: |
  A matrix turns most vectors. An *eigenvector* is a vector $v \ne 0$ that it only stretches: $A v = \lambda v$. The factor
  $\lambda$ is its *eigenvalue*.

  ### The method

  $A v = \lambda v$ says that $A - \lambda I$ sends a non-zero vector to zero, which happens exactly when its determinant
  is zero. For $A = \begin{pmatrix} a & b \\ c & d \end{pmatrix}$, with the *trace* $a + d$ and the *determinant*
  $ad - bc$, that determinant is the *characteristic polynomial*

  $$\det(A - \lambda I) = \lambda^2 - (a + d) \lambda + (ad - bc).$$

  Its roots are the eigenvalues. For each root, solve $(A - \lambda I) v = 0$. The two equations say the same thing, so
  one is enough, and any non-zero solution will do.

  ### A small example

  Take $A = \begin{pmatrix} 1 & 6 \\ 1 & 0 \end{pmatrix}$. Its trace is 1 and its determinant is $0 - 6 = -6$, so the
  polynomial is $\lambda^2 - \lambda - 6 = (\lambda - 3)(\lambda + 2)$.

  - For $\lambda = 3$, the first row of $A - 3I$ says $-2x + 6y = 0$, which $v = (3, 1)$ solves. Indeed $Av = (9, 3)$.
  - For $\lambda = -2$, the first row of $A + 2I$ says $3x + 6y = 0$, which $w = (2, -1)$ solves. Indeed $Aw = (-4, 2)$.

  ![Three vectors and their images under A. The vector v is stretched threefold along its own line, and w is doubled and
  reversed along its own. The vector x = (0, 1) is turned to (6, 0), so it is no eigenvector.](idea.svg)

  ### Part 1: on paper

  Work through two matrices, and type your answers into `eigen_by_hand.yaml`.

  - `given` is $\begin{pmatrix} 4 & 1 \\ 2 & 3 \end{pmatrix}$.
  - `personal` is a matrix of your own. It follows from your name, and the course's website shows it above your answers.
    In a workspace, write your full name after `student:`, don't change it afterwards, and
    `python eigengrade.py show eigen_by_hand` prints the matrix.

  | Answer | Type it like this |
  |---|---|
  | `trace`, `determinant`, `eigenvalue_1`, `eigenvalue_2` | `-3`, `3/4`, `0.75` or `sqrt(2)` |
  | `polynomial` | `x^2 + 3x - 4` or `(λ - 1)(λ + 4)`, in any one small letter |
  | `eigenvector_1`, `eigenvector_2` | `(3, -1)`, `[3, -1]` or `(3, -1)/sqrt(10)`: one vector, with a comma between its entries |

  The eigenvalues may come in either order, but `eigenvector_1` must belong to `eigenvalue_1`. If you round, keep at least
  two decimals. You may show working, as in `4 + 3 = 7`, but every `=` in it must be true.

  A slip costs marks once: later answers that follow from your own earlier ones still count, as long as at most one
  coefficient of your polynomial is wrong.

  ### Part 2: let NumPy check

  In `eigen_by_hand.py`, write `verify(A, values, vectors)`. It compares a claimed solution with `np.linalg.eig(A)`, and
  returns `True` if the claim is right and complete, else `False`.

  - `A` is an $n \times n$ array, $n \ge 2$, with $n$ real eigenvalues that lie between −100 and 100 and at least 0.2 apart.
    The claim has $n$ numbers in `values`, and in **row** `i` of `vectors` an eigenvector for `values[i]`. Mind that `eig`
    returns its eigenvectors as **columns**.
  - The pairs may come in any order, and any non-zero multiple of an eigenvector is right. A claimed vector that isn't zero
    may have any length from $10^{-4}$ to $10^4$.
  - Every eigenvalue must be there. The zero vector is no eigenvector, but an eigenvalue or a single entry may be 0.
  - Allow for rounding errors. Right claims are right to $10^{-12}$; in a wrong one, an eigenvalue is off by at least 0.1
    or a direction by at least 5°.
  - The arguments are NumPy arrays, perhaps of integers. Leave them unchanged.
hints:
  given:
    - >-
      Go in the order of the file, since each answer feeds the next: the trace and the determinant give the polynomial,
      and its roots are the eigenvalues.
    - >-
      The two eigenvalues add up to the trace and multiply to the determinant. Here they are whole numbers. Mind the
      minus sign in front of the trace in the polynomial.
    - >-
      Subtract $\lambda$ from the diagonal only. If the first row is then $(p, q)$, you need $px + qy = 0$, and
      $(q, -p)$ does it. Multiply $A$ by your vector to be sure.
  student:
    - Your personal matrix follows from your name, so it can't be drawn until `student:` has one.
    - >-
      Write your full name after the colon and a space, on the same line. Another name gives another matrix, so keep it
      as it is from then on.
  personal:
    - >-
      Are you working on your own matrix? `show` prints it, and the site shows it above your answers. The method is the
      same as for the given one.
    - >-
      Negative entries are where it goes wrong. Put brackets round each, as in $(-3)(2) - (-1)(4)$, and check that your
      eigenvalues add up to the trace. They are whole numbers.
    - >-
      For a negative eigenvalue, subtracting $\lambda$ makes the diagonal larger. If the first row of $A - \lambda I$ is
      $(p, q)$, take $(q, -p)$, and write it beside the eigenvalue that you used.
  verify:
    - >-
      A right claim can differ from NumPy's in three harmless ways: its order, each vector's sign, and each vector's
      length. Deal with one at a time.
    - >-
      Sort the claimed pairs and NumPy's pairs by eigenvalue, with `np.argsort`, and compare the values with
      `np.allclose`. The rows of `np.linalg.eig(A)[1].T` are NumPy's eigenvectors.
    - >-
      Refuse a vector of length 0 first. Then `v` is a multiple of the unit vector `u` exactly when
      `np.isclose(abs(v @ u), np.linalg.norm(v))`.
limits: {seconds: 1}
