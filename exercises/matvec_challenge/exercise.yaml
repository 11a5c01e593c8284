title: "Challenge: eigenpairs from the fewest products"
level: expert
statement: |
  The covariance matrix of a million features doesn't fit in memory, yet multiplying it by a vector is easy:
  for centred data, $Cv$ is a multiple of $X^\top(Xv)$. Large eigenproblems are solved from such products alone, and
  their number is the cost.

  Write `top_eigenpairs(matvec, n, k)`. It returns `(values, vectors)` for a symmetric $n \times n$ matrix $A$ that you
  never see:

  - `values` are the $k$ eigenvalues of largest modulus, with their signs, by descending modulus. They may be negative.
  - `vectors` has shape `(k, n)`. Row $i$ is a unit eigenvector for `values[i]`, with either sign.

  `matvec(x)` returns $Ax$. Give it a real, finite array of shape `(n,)`, or one of shape `(n, m)` to multiply $m$
  columns at once. The grader does the multiplying, and **each column counts as one product**.

  ### A small example

  Take $v = (1, 0, 0)$, and a matrix whose largest eigenvalue is 3.414:

  $$A = \begin{pmatrix} 2 & 1 & 0 \\ 1 & 2 & 1 \\ 0 & 1 & 2 \end{pmatrix}.$$

  The first product is $Av = (2, 1, 0)$. Power iteration spends the second on that vector, and estimates the eigenvalue
  as $14 / 5 = 2.8$.

  Instead, spend it on the new part of that vector, $(0, 1, 0)$. Now you know what $A$ does to the whole plane of the
  first two axes, where it acts as $T = \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}$. The best direction in that plane
  is $(1, 1, 0)$, and gives 3. The same two products have bought a better answer.

  ![The error of the leading eigenvector against the number of products, for a matrix of size 1,000 whose next modulus
  is 0.6 times the largest. The Lanczos method reaches a sine of 0.01 after 11 products, and power iteration after
  18.](idea.svg)

  ### The rules

  | | |
  |---|---|
  | Size | $n$ is between 1,000 and 2,000, and $k$ between 1 and 4. |
  | Spectrum | The wanted moduli lie between 1 and 100. After each of them, the next modulus is at most 0.6 times as large. |
  | Accuracy | Each value has a relative error of at most $10^{-4}$. Each vector is within an angle of sine $10^{-2}$, and its length within $10^{-4}$ of 1. |
  | Budget | $240k$ products for a matrix. Past that, `matvec` raises an error and the check fails. |
  | Libraries | The solvers of `scipy.sparse.linalg` (`eigsh`, `eigs`, `lobpcg`, `svds`) are forbidden. Dense ones such as `np.linalg.eigh` are allowed, for small matrices that you build. |

  Any method that is accurate within the budget earns full marks. The total number of products on three hidden matrices,
  with $k = 2, 3, 4$ and the same for everyone, sets your place on the leaderboard. Two pars are marked there.

  ### Par 1: power iteration with deflation

  Start from a random vector and repeat $v \leftarrow Av / \lVert Av \rVert$. Each step shrinks the other eigenvectors'
  share by a factor of 0.6 or better. Then $\lambda = v^\top A v$. For the next pair, do the same with
  $x \mapsto Ax - \lambda (v^\top x)\, v$, which has lost that eigenvalue. At 50 steps and one more product for
  $\lambda$, the nine pairs cost 459 products.

  ### Par 2: the Lanczos method

  Power iteration throws away all its vectors but the last. Keep them instead. Let the rows of $Q$ be an orthonormal
  basis of $v, Av, \dots, A^{m-1}v$, and take the eigenpairs $(\theta, s)$ of the small matrix $T = QAQ^\top$. Then
  $(\theta, Q^\top s)$ approximates an eigenpair of $A$, and the outermost converge first, all $k$ from the same
  products. Stop when each wanted pair has a small residual $\lVert Ay - \theta y \rVert$, where $y = Q^\top s$. This
  takes about 40 products in all. Can you do with fewer?
hints:
  top_eigenpairs:
    - >-
      Get full marks first with power iteration and deflation. Start from a random vector, as a fixed one such as all
      ones can be orthogonal to the eigenvector that you want.
    - >-
      You can't subtract from $A$, but you can subtract from its products. Or remove the known eigenvectors from $v$ at
      each step. Either way, one product for each step is enough.
    - >-
      For Lanczos, multiply the newest row of `Q` by $A$, subtract its projection on all the rows of `Q`, and normalise
      what is left to get the next row. Store each product too. Then $T$ and the residuals cost no further products.
    - >-
      With the products as rows of `W`, `theta, S = np.linalg.eigh(Q @ W.T)`. Keep the `k` columns of largest
      `abs(theta)`. The vectors are `S.T @ Q`, and their products `S.T @ W`. A residual below `1e-3 * abs(theta)` is
      accurate enough here.
limits: {seconds: 3}
forbidden:
  "*":
    - scipy.sparse.linalg.eigsh
    - scipy.sparse.linalg.eigs
    - scipy.sparse.linalg.lobpcg
    - scipy.sparse.linalg.svds
