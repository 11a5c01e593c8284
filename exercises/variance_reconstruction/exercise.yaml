title: Most variance is least error
level: hard
statement: |
  Which line sums up a cloud of points best? One answer is the line along which the points spread most. Another is the line
  that lies closest to them. You prove that these are the same line, and then compute it.

  ### The idea

  Subtract the mean from the $n$ samples, and call the centred points $x_1, \dots, x_n$. Take a direction $u$ of length 1.
  The point $x_i$ has the coordinate $u \cdot x_i$ along the line, so its *reconstruction* from that one number is
  $(u \cdot x_i) \, u$. Define

  $$\text{variance}(u) = \frac{1}{n - 1} \sum_i (u \cdot x_i)^2,$$

  $$\text{error}(u) = \frac{1}{n - 1} \sum_i \| x_i - (u \cdot x_i) \, u \|^2.$$

  A point, its reconstruction and the mean form a right triangle, whose hypotenuse $\|x_i\|$ doesn't depend on $u$. So
  variance and error have a constant sum, and what one gains the other loses.

  With the covariance matrix $C = \frac{1}{n - 1} \sum_i x_i x_i^T$, the variance is $u^T C u$. That is largest for the
  eigenvector of $C$ with the largest eigenvalue: the *first principal component*.

  ### A small example

  Take the five centred points $(3, 1)$, $(1, 3)$, $(0, 0)$, $(-1, -3)$ and $(-3, -1)$. Their squared lengths add up to
  40, and $n - 1 = 4$.

  - Along $u = (1, 0)$, the coordinates are $3, 1, 0, -1, -3$. The variance is $20 / 4 = 5$, and the error is 5 too.
  - Along $u = (1, 1) / \sqrt{2}$, the point $(1, 3)$ is reconstructed as $(2, 2)$, of squared length 8, and is missed
    by a squared distance of 2. All but the origin fare alike, so the variance is 8 and the error 2.

  Both times the sum is 10.

  ![On the left, a point, its reconstruction on a line and the mean form a right triangle, with one side kept and one
  lost. On the right, variance and error against the angle of u: their sum is always 10, and at 45° the variance peaks
  at 8 while the error dips to 2.](idea.svg)

  ### Part 1: proofs

  Prove the theorems below in `variance_reconstruction.proof`. That file shows how to write a proof. In the theorems
  too, the $x_i$ are the centred points.

  ### Part 2: code

  In `variance_reconstruction.py`:

  1. `projected_variance(X, direction)` returns $\text{variance}(u)$.
  2. `reconstruction_error(X, direction)` returns $\text{error}(u)$.
  3. `best_line(X)` returns `(mean, u)`: the mean of the samples, and a direction of length 1, with either sign, for which
     the line through the mean has the least error.

  ### Rules

  - `X` has shape `(n, d)`, with the samples as rows, for any $d \ge 2$. It is **not** centred yet. Don't rescale its features.
  - `direction` has `d` entries and **any** length but 0; $u$ is the unit vector along it.
  - Both quantities divide by $n - 1$, and must be right to a relative $10^{-6}$, however small the data's units.
  - For `best_line`, the largest eigenvalue of $C$ is at least 1, and the next at most 0.75 times as large. The direction may
    be off by an angle of sine $10^{-3}$. If you search for it with an optimiser, constrain $u$ to length 1: as $u$ grows
    the slope fades, and the search can stop far from the best direction.
  - The arguments are NumPy arrays, perhaps of integers. Leave them unchanged.
hints:
  pythagoras:
    - A squared norm is an inner product, and multiplies out like $(a - b)^2$.
    - >-
      `u·x` is only a number, so it moves out of any inner product. You get three terms.
    - They are `‖x‖² − 2 (u·x)² + (u·x)² (u·u)`. Now use `unit`.
  total:
    - You have just dealt with one point, and may use that theorem here.
    - Apply `pythagoras` inside the sum, to each `x_i`.
    - From `sum(i, ‖x_i‖² − (u·x_i)²)`, one more step splits the sum in two.
  projections:
    - >-
      $C$ is made of the matrices $x_i x_i^T$. Can you find one hidden in $(u \cdot x_i)^2$?
    - Write `(u·x_i)²` as `u^T x_i x_i^T u`. As $u$ doesn't depend on $i$, it comes out of the sum on both sides.
    - You have `u^T sum(i, x_i x_i^T) u`. By `covariance`, that sum is `(n − 1) C`.
  equivalence:
    - >-
      The two theorems before this one translate between variances and errors. Start from the variances, and join your
      lines with `<=>`.
    - Multiply both sides by `n − 1`, which is positive by `several`, and turn them into sums by `projections`.
    - Subtract each side from `sum(i, ‖x_i‖²)`, which reverses the inequality. By `total`, these are the two errors.
  projected_variance:
    - The formula is for centred points and a unit vector. Neither argument arrives that way.
    - >-
      Use `X - X.mean(axis=0)` and `direction / np.linalg.norm(direction)`. Both make new arrays, which `-=` and `/=`
      don't.
    - The coordinates are `centred @ u`. Add up their squares, and divide by `len(X) - 1`.
  reconstruction_error:
    - Centre and normalise as for the variance. What shape must the reconstructions have?
    - >-
      `np.outer(centred @ u, u)` has each point's reconstruction as a row.
    - >-
      Subtract that from `centred`, add up the squares of all the entries, and divide by $n - 1$. `np.mean` would divide
      by $nd$.
  best_line:
    - You proved that least error is most variance. Which direction has the most?
    - >-
      `np.cov(X, rowvar=False)` is $C$. Without `rowvar=False`, it takes the rows for features.
    - >-
      `np.linalg.eigh` lists the eigenvalues in ascending order and the eigenvectors as columns, so you want
      `vectors[:, -1]`. Return the mean first.
limits: {seconds: 1}
theorems:
  pythagoras:
    title: Pythagoras for one point and its projection
    let: {x: vector(d), u: vector(d)}
    given: {unit: u·u = 1}
    show: ‖x − (u·x) u‖² = ‖x‖² − (u·x)²
    points: 2
  total:
    title: Over centred points, the error is the total spread minus the squared projections
    let: {i: index(n), x_i: vector(d), u: vector(d)}
    given: {unit: u·u = 1}
    show: sum(i, ‖x_i − (u·x_i) u‖²) = sum(i, ‖x_i‖²) − sum(i, (u·x_i)²)
    points: 1
  projections:
    title: The squared projections add up to n − 1 times the variance along u
    let: {i: index(n), x_i: vector(d), u: vector(d), C: "matrix(d, d)"}
    given:
      several: n ≥ 2
      covariance: C = sum(i, x_i x_i^T) / (n − 1)
    show: sum(i, (u·x_i)²) = (n − 1) u^T C u
    uses: []
    points: 1
  equivalence:
    title: More variance is the same as less reconstruction error
    let: {i: index(n), x_i: vector(d), u: vector(d), w: vector(d), C: "matrix(d, d)"}
    given:
      several: n ≥ 2
      covariance: C = sum(i, x_i x_i^T) / (n − 1)
      unit_u: u·u = 1
      unit_w: w·w = 1
    show: u^T C u ≥ w^T C w <=> sum(i, ‖x_i − (u·x_i) u‖²) ≤ sum(i, ‖x_i − (w·x_i) w‖²)
    points: 2
