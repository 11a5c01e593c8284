title: Principal components by Lagrange multipliers
level: hard
statement: |
  Why are principal components eigenvectors? This exercise derives it from what PCA asks for: the direction of most
  variance, then the direction of most variance at right angles to that, and so on. There is no code to write.

  Take $n$ centred samples $x_i$, with the covariance matrix

  $$\Sigma = \frac{1}{n - 1} \sum_i x_i x_i^T,$$

  which is symmetric. A sample's *score* along a direction $w$ is $w \cdot x_i$. The scores have mean 0, so their variance
  is the sum of their squares over $n - 1$. Your first theorem says that this is $w^T \Sigma w$.

  **The first component** makes $w^T \Sigma w$ as large as possible, subject to $w^T w = 1$; without that constraint a
  longer $w$ would always win. Lagrange's method adds the constraint, times an unknown *multiplier* $\lambda$:

  $$L = w^T \Sigma w - \lambda (w^T w - 1).$$

  At the maximum $L$ is *stationary*: its gradient, $2 \Sigma w - 2 \lambda w$, is zero. You will show that $w$ is then
  an eigenvector and that $\lambda$ is the variance along it. So the best $w$ belongs to the largest eigenvalue.

  **The second component** $w_2$ must also be orthogonal to the first, $w_1^T w_2 = 0$, which takes a second multiplier,
  $\beta$:

  $$L = w_2^T \Sigma w_2 - \lambda_2 (w_2^T w_2 - 1) - \beta \, w_1^T w_2.$$

  Its gradient is $2 \Sigma w_2 - 2 \lambda_2 w_2 - \beta w_1$. You will show that $\beta = 0$, which leaves the same
  equation as before: $w_2$ is an eigenvector too. Keep the two constraints apart: $w_1^T w_2$ is 0, but $w_1^T w_1$ is 1.

  Last, the scores along $w_1$ and $w_2$ are **uncorrelated**: their covariance, $w_1^T \Sigma w_2$, is zero. A right angle
  alone would not give that. It also takes $w_1$ being an eigenvector.

  ## Task

  Prove the theorems below, in `lagrange_components.proof`. The stationarity equations are given, so you needn't
  differentiate anything. Each theorem is marked on its own.
hints:
  - >-
    The square (w·x)² is wᵀ (x xᵀ) w. Rewrite each term of the sum like that, and then take w out of the sum on both
    sides, in a step of its own.
  - >-
    Rearrange the first stationarity equation into Σ w = λ w. Then put that into wᵀ Σ w, and use the constraint on the
    length of w.
  - >-
    Σ is symmetric, so w₁·(Σ w₂) = (Σ w₁)·w₂, and you know what Σ does to w₁. That shows that the scores are
    uncorrelated, and it is also the hard part of β = 0.
  - >-
    For β, take the inner product of the second stationarity equation with w₁. Of its three terms, two vanish, and the
    third is β (w₁·w₁).
