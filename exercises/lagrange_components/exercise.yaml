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
  longer $w$ would always win. Lagrange's method adds the constraint, times an unknown *multiplier* $\alpha$:

  $$L = w^T \Sigma w - \alpha (w^T w - 1).$$

  At the maximum $L$ is *stationary*: its gradient, $2 \Sigma w - 2 \alpha w$, is zero. You will show that $w$ is then
  an eigenvector and that $\alpha$ is the variance along it. So the best direction, $w_1$, belongs to the largest
  eigenvalue, $\lambda_1$.

  **The second component** $w_2$ must also be orthogonal to the first, $w_1^T w_2 = 0$, which takes a second multiplier,
  $\beta$:

  $$L = w_2^T \Sigma w_2 - \alpha (w_2^T w_2 - 1) - \beta \, w_1^T w_2.$$

  Its gradient is $2 \Sigma w_2 - 2 \alpha w_2 - \beta w_1$. You will show that $\beta = 0$, which leaves the same
  equation as before: $w_2$ is an eigenvector too. Keep the two constraints apart: $w_1^T w_2$ is 0, but $w_1^T w_1$ is 1.

  Last, the scores along $w_1$ and $w_2$ are **uncorrelated**: their covariance, $w_1^T \Sigma w_2$, is zero. A right angle
  alone would not give that. It also takes $w_1$ being an eigenvector.

  ## A small example

  Let $\Sigma = \begin{pmatrix} 5 & 3 \\ 3 & 5 \end{pmatrix}$.

  - Along $w = (1, 0)$ the variance is 5. But $\Sigma w = (5, 3)$ is no multiple of $w$, so $w$ is not stationary:
    turning it to $(0.8, 0.6)$ raises the variance to 7.88.
  - For $w_1 = (1, 1) / \sqrt{2}$, $\Sigma w_1 = 8 w_1$. It is stationary with $\alpha = 8$, and the variance along it
    is 8.
  - At right angles lies $w_2 = (-1, 1) / \sqrt{2}$, with the variance 2, and $w_1^T \Sigma w_2 = 0$. The axes $(1, 0)$
    and $(0, 1)$ are at right angles too, yet their scores have the covariance 3.

  ![The unit circle, with three ellipses on which wᵀΣw is 8, 5 and 2. The middle one crosses the circle. The outer one
  only touches it, at w₁, and the inner one at w₂: where the curves touch, w is stationary.](idea.svg)

  ## Task

  Prove the theorems below, in `lagrange_components.proof`. The stationarity equations are given, so you needn't
  differentiate anything. Each theorem is marked on its own. The file shows how to write a proof.
hints:
  variance:
    - >-
      $\Sigma$ is made of the matrices $x_i x_i^T$. Can you find one hidden in $(w \cdot x_i)^2$?
    - The square `(w·x_i)²` is `w^T x_i x_i^T w`. Rewrite each term of the sum like that.
    - Take $w$ out of the sum on both sides. What stands between, with the divisor, is $\Sigma$ by `covariance`.
  first_component:
    - There are two things to show, and the first helps with the second.
    - Rearrange the stationarity equation into `Σ w = α w`.
    - Put that into `w^T Σ w`, which gives `α (w·w)`, and use `unit`.
  multiplier:
    - >-
      $\beta$ multiplies $w_1$ in an equation of vectors. Which operation picks out the part along $w_1$?
    - >-
      Take the inner product of `stationary` with `w1`. Of its three terms, two should vanish. The hard one is
      `w1·(Σ w2)`.
    - >-
      You know what $\Sigma$ does to $w_1$, so move it across by `symmetric`: `w1·(Σ w2) = (Σ w1)·w2 = λ1 (w1·w2) = 0`.
      What is left is `β (w1·w1) = 0`.
  uncorrelated:
    - Begin as in the proof of `variance`, but with two different directions.
    - >-
      The sum can be written with $\Sigma$ between the two vectors, in either order. Choose the one in which $\Sigma$
      acts on the vector that you know about.
    - Reach `w2^T Σ w1` by `covariance`. Then `first` makes it `λ1 (w2·w1)`, and `orthogonal` ends it.
theorems:
  variance:
    title: The variance of centred points along w is wᵀΣw
    let: {i: index(n), x_i: vector(d), w: vector(d), Σ: "matrix(d, d)"}
    given:
      several: n ≥ 2
      covariance: Σ = sum(i, x_i x_i^T) / (n − 1)
    show: sum(i, (w·x_i)²) / (n − 1) = w^T Σ w
    points: 2
  first_component:
    title: A stationary direction is an eigenvector, and its multiplier is the variance
    let: {Σ: "matrix(d, d)", w: vector(d), α: scalar}
    given: {stationary: 2 Σ w − 2 α w = 0, unit: w·w = 1}
    show: Σ w = α w and w^T Σ w = α
    uses: []
    points: 2
  multiplier:
    title: For the second component, the multiplier of the orthogonality constraint is zero
    let: {Σ: "matrix(d, d)", w1: vector(d), w2: vector(d), λ1: scalar, α: scalar, β: scalar}
    given:
      symmetric: Σ^T = Σ
      first: Σ w1 = λ1 w1
      unit: w1·w1 = 1
      orthogonal: w1·w2 = 0
      stationary: 2 Σ w2 − 2 α w2 − β w1 = 0
    show: β = 0
    uses: []
    points: 3
  uncorrelated:
    title: The scores on the first two components are uncorrelated
    let: {i: index(n), x_i: vector(d), Σ: "matrix(d, d)", w1: vector(d), w2: vector(d), λ1: scalar}
    given:
      several: n ≥ 2
      covariance: Σ = sum(i, x_i x_i^T) / (n − 1)
      first: Σ w1 = λ1 w1
      orthogonal: w1·w2 = 0
    show: sum(i, (w1·x_i) (w2·x_i)) / (n − 1) = 0
    uses: [variance]
    points: 3
