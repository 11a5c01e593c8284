- id: ignores_seed
  message: Your clouds differ from call to call with the same seed. Make a generator with `np.random.default_rng(seed)`, and draw every number from it.
  edits:
    - {replace: "default_rng(seed)", with: "default_rng()"}
- id: fixed_seed
  message: Your clouds are the same for every seed. Pass the `seed` argument to the generator.
  edits:
    - {replace: "default_rng(seed)", with: "default_rng(0)"}
- id: uniform_for_normal
  message: Your points are uniform in a cube. Draw them with `normal`; `random`, `rand` and `uniform` spread numbers evenly over an interval.
  edits:
    - {replace: ".normal(size=", with: ".random(size="}
    - {replace: ".normal(size=", with: ".uniform(-1, 1, size="}
- id: direction_not_normalised
  message: You use `direction` as if it had length 1, so its length changes the cloud. Divide it by its norm first.
  edits:
    - {replace: "direction / np.linalg.norm(direction)", with: "direction"}
    - {replace: "u = unit(direction)", with: "u = direction"}
    - {replace: "2 * unit(direction)", with: "2 * direction"}
    - {replace: "(stretch - 1)", with: "((1 + (stretch**2 - 1) * (direction @ direction)) ** 0.5 - 1)"}
- id: stretches_an_axis
  message: Your cloud is stretched along the first axis, whatever `direction` is. Stretch each point's part along u.
  edits:
    - {replace: "u = unit(direction)", with: "u = np.eye(len(direction))[0]"}
- id: stretch_one_too_large
  message: Your cloud's standard deviation along the direction is stretch + 1. The points have their part along u once already, so add stretch − 1 times it.
  edits:
    - {replace: "(stretch - 1)", with: "stretch"}
- id: stretch_as_variance
  message: Your cloud's variance along the direction is `stretch`. That is the standard deviation; the variance is its square.
  edits:
    - {replace: "(stretch - 1)", with: "(stretch**0.5 - 1)"}
- id: distance_not_halved
  message: Your clusters are twice as far apart as they should be. Each centre lies half of `distance` from the origin.
  edits:
    - {replace: "distance / 2 *", with: "distance *"}
- id: mutates_input
  message: You change an argument in place, as `-=` and `/=` do, even after `np.asarray`. That alters the caller's array. Write `a = a / b`, or work on a copy.
  edits:
    - {replace: "return direction / np.linalg.norm(direction)", with: "direction /= np.linalg.norm(direction); return direction"}
    - {replace: "centred = X - X.mean(axis=0)", with: "X -= X.mean(axis=0); centred = X"}
    - {replace: "return direction / np.linalg.norm(direction)", with: "u = np.asarray(direction, float); u /= np.linalg.norm(u); return u"}
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = np.asarray(X, float); centred -= X.mean(axis=0)"}
- id: not_centred
  message: "`variance_ratios` works on uncentred data, so its first ratio mostly measures the mean. Subtract the mean of each column first."
  edits:
    - {replace: "X - X.mean(axis=0)", with: "X * 1.0"}
    - {replace: "X - X.mean(axis=0)", with: "X - X.mean()"}
- id: standardises_unasked
  message: "`variance_ratios` standardises the columns, which undoes any stretch along an axis. Only centre them."
  edits:
    - {replace: "X - X.mean(axis=0)", with: "(X - X.mean(axis=0)) / X.std(axis=0)"}
    - {replace: "X - X.mean(axis=0)", with: "(X - X.mean(axis=0)) / np.where(X.std(axis=0), X.std(axis=0), 1)"}
- id: ascending_order
  message: Your ratios start with the smallest, as `eigh` lists them. Reverse them.
  edits:
    - {replace: "[::-1]", with: ""}
- id: singular_values_not_squared
  message: Your ratios are shares of the singular values. Variances are proportional to σ², so square them first.
  edits:
    - {replace: "np.linalg.eigvalsh(centred.T @ centred)[::-1]", with: "np.linalg.svd(centred, compute_uv=False)"}
- id: variances_of_features
  message: Your ratios are those of the original columns. The components' variances are the eigenvalues of the covariance matrix, not its diagonal.
  edits:
    - {replace: "np.linalg.eigvalsh(centred.T @ centred)", with: "np.sort(centred.var(axis=0))"}
    - {replace: "np.linalg.eigvalsh(centred.T @ centred)[::-1]", with: "centred.var(axis=0)"}
- id: squares_the_sum
  message: Your effective dimension is always 1, because you square the sum of the ratios. Square each ratio, then add.
  edits:
    - {replace: "np.sum(ratios**2)", with: "np.sum(ratios) ** 2"}
- id: predicts_from_deviations
  message: Your ratios for the elongated cloud are shares of the standard deviations. Square those first, to get variances.
  edits:
    - {replace: "(9/11, 1/11, 1/11)", with: "(3/5, 1/5, 1/5)"}
    - - {replace: "(9/11, 1/11, 1/11)", with: "(3/5, 1/5, 1/5)"}
      - {replace: "121/83", with: "25/11"}
- id: forgets_spread_within_clusters
  message: Along the line between the clusters you count only the spread of the centres. The variance within each cluster adds to it.
  edits:
    - {replace: "(10/12, 1/12, 1/12)", with: "(9/11, 1/11, 1/11)"}
    - - {replace: "(10/12, 1/12, 1/12)", with: "(9/11, 1/11, 1/11)"}
      - {replace: "144/102", with: "121/83"}
- id: clusters_read_as_a_line
  message: A large first ratio doesn't tell you that the points fill a line. Plot a histogram of the clusters' first scores.
  edits:
    - {replace: "meaning: C", with: "meaning: E"}
- id: twin_clusters
  message: Your two clusters are the same points, shifted, as one seed always gives the same numbers. Draw both from one generator.
  edits:
    - {replace: "spherical_cloud(n, len(centre), seed)", with: "np.tile(spherical_cloud(n // 2, len(centre), seed), (2, 1))"}
