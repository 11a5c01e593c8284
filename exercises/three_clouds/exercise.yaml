title: Three clouds
level: easy
statement: |
  What can the eigenvalues tell you about the shape of data, and what can't they? Make three clouds of points, measure
  them, and say what the measurements mean. Any library function is allowed.

  ### A small example

  A cloud in the plane has the standard deviation 4 along one direction, and 3 across it. The eigenvalues of its
  covariance matrix are the variances, 16 and 9, whichever way it points. So the two directions hold the shares 0.64 and
  0.36.

  How many dimensions is that, in effect? The measure in part 2 gives $1 / (0.4096 + 0.1296) = 1.85$: more than a
  line, but less than a full plane.

  ![Three clouds in the plane: a round one, one stretched along a direction u, and two round clusters that lie apart
  along u.](idea.svg)

  ### 1. Make the clouds

  Each function in `three_clouds.py` returns $n$ random points as the rows of an array. The same seed must give the same
  cloud, and another seed another; `np.random.default_rng(seed)` sees to that. `direction` is an
  array of $d \ge 2$ numbers, perhaps integers, that needn't have length 1. Write $u$ for the unit vector along it.

  - `spherical_cloud(n, d, seed)`: every coordinate is an independent standard normal number.
  - `elongated_cloud(n, direction, stretch, seed)`: a spherical cloud, stretched along $u$. The standard deviation is
    `stretch` along $u$, and stays 1 in every direction across it.
  - `two_clusters(n, direction, distance, seed)`: two independent spherical clouds with half of the points each, in any
    order. Their centres are $\pm \frac{\text{distance}}{2}\, u$, and $n$ is even. Tossing a fair coin for each point's
    cluster is fine too.

  The checks draw a few thousand points and allow for chance.

  ### 2. Measure them

  `variance_ratios(X)` returns $r_j = \lambda_j / (\lambda_1 + \dots + \lambda_d)$ for all $d$ eigenvalues of the
  covariance matrix of `X`, largest first. Centre the columns, but don't standardise them. `X` has more rows than
  columns, and may hold integers or be in very small units.

  `effective_dimension(ratios)` takes such an array of ratios and returns

  $$\frac{1}{r_1^2 + \dots + r_d^2}.$$

  If $m$ directions share the variance equally and the others have none, this is $m$. In general it is not a whole
  number. Don't round: both results must be right to a relative $10^{-6}$. No function may change its arguments.

  ### 3. Say what it means

  Fill in `three_clouds.yaml` for three clouds with $d = 3$ and very many points: an elongated one with a stretch of 3, a
  spherical one, and two clusters at a distance of 6. Work on paper, and use your functions to confirm.

  - `ratios`: the three variance ratios, largest first and with commas between them, as in `(1/2, 1/3, 1/6)` or
    `(0.5, 0.33, 0.17)`.
  - `dimension`: the effective dimension. Here and in the ratios, give fractions or at least two decimals. If you show
    working, every `=` in it must be true.
  - `meaning`: the letter of the sentence that is true of the cloud.

  | | |
  |---|---|
  | A | Every direction is as good as any other. The components that PCA finds are accidents of the sample, and dropping any of them loses a full share. |
  | B | Two directions share nearly all the variance, so the points lie close to a plane but not to a line. |
  | C | One direction dominates, and the scores along it mostly say which group a point is in. Each group on its own needs all three dimensions. |
  | D | The first ratio is large because the cloud lies far from the origin. Moving the cloud would change it. |
  | E | One direction dominates, and the scores along it fill one continuous range. A single number places each point fairly well. |
hints:
  spherical_cloud:
    - Make the generator inside the function, from the `seed` that you are given.
    - >-
      `random` and `uniform` fill a cube. You need `normal`, with a `size`.
    - Call `.normal(size=(n, d))` on `np.random.default_rng(seed)`.
  elongated_cloud:
    - Start from a spherical cloud `Z`, and divide `direction` by its norm. Only each point's part along $u$ may change.
    - >-
      `Z @ u` is each point's coordinate along $u$, and `np.outer(Z @ u, u)` is its part along $u$.
    - The points have that part once already, so add `stretch - 1` times it.
  two_clusters:
    - Moving a cloud is adding one vector to all its rows. How far from the origin is each centre?
    - Draw all `n` points at once. Two calls with one seed would give the same cluster twice.
    - With `centre = distance / 2 * u`, add `centre` to the first `n // 2` rows, and subtract it from the rest.
  variance_ratios:
    - You need the eigenvalues of the covariance matrix, and not its diagonal.
    - >-
      `np.linalg.eigvalsh(np.cov(X, rowvar=False))` gives them, smallest first.
    - Reverse them with `[::-1]`, and divide by their sum.
  effective_dimension:
    - Try yours on $(0.5, 0.5, 0)$, which should give 2.
    - Square each ratio first, and add afterwards. The other way round always gives 1.
    - Divide 1 by `np.sum(ratios**2)`.
  elongated:
    - Find the variance along $u$, and in each of the two directions across it.
    - The stretch is a standard deviation. A variance is its square.
    - >-
      Divide each of the three variances by their sum. For the meaning, picture a histogram of the scores along $u$: has
      it one hump, or two?
  spherical:
    - Does any direction differ from another?
    - All three variances are 1, and the ratios must add up to 1.
    - >-
      The statement says what the effective dimension is when $m$ directions share equally. For the meaning, ask whether
      another sample would give the same components.
  clusters:
    - Across $u$, the two clusters look like one. Only the variance along $u$ changes.
    - >-
      Along $u$ there are two sources of spread: within a cluster, and between the centres. They add up.
    - >-
      That variance is 1 plus the squared distance of a centre from the mean, and a centre lies half of the distance
      away. For the meaning, ask what a point's score along $u$ tells you.
limits: {seconds: 2}
