title: PCA by the power method
level: expert
statement: |
  Find principal components with nothing but matrix products, then measure how close you came.

  ### The idea

  A symmetric matrix $A$ has orthonormal eigenvectors $v_1, v_2, \dots$ with real eigenvalues; number them so that
  $|\lambda_1| > |\lambda_2| \ge \dots$ Write any start vector as $x = c_1 v_1 + c_2 v_2 + \dots$ Then

  $$A^t x = \lambda_1^t \left( c_1 v_1 + c_2 (\lambda_2 / \lambda_1)^t \, v_2 + \dots \right),$$

  so multiplying by $A$ again and again turns $x$ towards $v_1$, **provided that $c_1 \ne 0$**. That is *power
  iteration*. For a unit eigenvector $v$, the *Rayleigh quotient* $v^T A v$ is its eigenvalue.

  To reach the next pair, *deflate*: $A - \lambda_1 v_1 v_1^T$ has the same eigenvectors, with $\lambda_1$ replaced by 0.

  The principal components of data $X$, with $n$ samples as rows and $d$ features as columns, are the eigenvectors of
  the covariance matrix $C = X_c^T X_c / (n - 1)$, where $X_c$ is $X$ minus the mean of each column. The eigenvalues are
  the variances along them. Centre the features, but don't rescale them.

  ### A small example

  Take $A = \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}$, and start from $x = (1, 0)$. Here the vectors are left
  unscaled, so the Rayleigh quotient is $x^T A x / x^T x$.

  | Step | Vector | Rayleigh quotient |
  |---|---|---|
  | 0 | (1, 0) | 2 |
  | 1 | (2, 1) | 2.8 |
  | 2 | (5, 4) | 2.976 |
  | 3 | (14, 13) | 2.997 |

  They approach $v_1 = (1, 1) / \sqrt{2}$ and $\lambda_1 = 3$. Deflating subtracts 1.5 from every entry of $A$. What is
  left sends $(1, 1)$ to zero, and keeps $(1, -1)$ with its eigenvalue, 1.

  ![The vectors x, Ax, A²x and A³x, each scaled to length 1. They start along the first axis, and close in on the
  diagonal, which is the eigenvector v₁.](idea.svg)

  ### Your task

  1. `power_iteration(A)` returns `(value, vector)`: the eigenvalue of largest modulus, **with its sign**, and an
     eigenvector of length 1. `A` is any symmetric matrix, of any size.
  2. `power_pca(X, k)` returns `(components, variances)`: the first `k` components as the **rows** of an array of shape
     `(k, d)`, each of length 1, and their `k` variances, largest first.
  3. `compare_with_eigh(X, components, variances)` returns `(error, sine)`. It compares `k` claimed components (rows of
     length 1) and variances $s_i$ with the first `k` true ones, $v_i$ and $\lambda_i$, from `np.linalg.eigh`. `error` is
     the largest $|s_i - \lambda_i| / \lambda_i$, and `sine` is the largest sine of the angle between a claimed component
     and its $v_i$. A perfect claim gives `(0, 0)`, whatever its signs.

  ### Rules

  - Eigenvalue and SVD solvers (`eig`, `eigh`, `svd`, scikit-learn's `PCA` and their relatives) are forbidden while
    `power_iteration` or `power_pca` runs. `np.linalg.norm`, `np.linalg.qr` and `np.cov` are allowed.
  - The sign of a vector is free. Arguments are NumPy arrays, perhaps of integers; leave them unchanged.
  - Each eigenvalue's modulus is at most 0.6 times that of the one before, and those asked for lie between 1 and $10^4$.
    There are two features or more, and perhaps more than samples.
  - In tasks 1 and 2, a direction may be off by an angle of sine $10^{-2}$, and an eigenvalue by a relative $10^{-4}$.
    Fifty steps are enough. In task 3, both numbers must be right to $10^{-6}$.
  - A check has 2 seconds of CPU time, and may call you on a few dozen small matrices.
hints:
  power_iteration:
    - >-
      Each step multiplies the vector by `A` and divides the result by its length. Follow the small example with your
      code.
    - >-
      Any fixed start vector, such as all ones, has no part along the leading eigenvector of some matrix. A random start
      almost surely has.
    - >-
      With a negative eigenvalue the vector changes sign at every step. So "stop when it no longer changes" never stops,
      and the length of $Av$ has lost the sign.
    - Start from `np.random.default_rng().normal(size=len(A))`, take 50 steps, and return `v @ A @ v` and then `v`.
  power_pca:
    - >-
      Form the covariance matrix once: centre the columns, and divide by $n - 1$. Is it $d \times d$?
    - >-
      Your `power_iteration` always finds the largest pair. What must you do to $C$, so that the second becomes the
      largest?
    - >-
      Repeat `k` times: `value, vector = power_iteration(C)`, keep both, and go on with
      `C - value * np.outer(vector, vector)`. The vectors are the rows of the result.
  compare_with_eigh:
    - >-
      First bring the truth into the form of the claim: `eigh` returns ascending eigenvalues, with the eigenvectors as
      columns.
    - >-
      Work out an error and a sine for each of the `k` components, and return the largest of each. Divide by the true
      variance, and take absolute values.
    - >-
      For unit vectors `u` and `v`, the sine is the length of `u - (u @ v) * v`. That is safer than `sqrt(1 - cos**2)`,
      where rounding can make the cosine exceed 1.
limits: {seconds: 2}
forbidden:
  power_iteration: [eigensolvers, svd]
  power_pca: [eigensolvers, svd]
