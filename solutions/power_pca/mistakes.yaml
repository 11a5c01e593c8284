- id: all_ones_start
  message: >-
    Your start vector is all ones. If that is orthogonal to the leading eigenvector, no number of steps finds it, and you
    get a smaller eigenvalue. Start from a random vector.
  edits:
    - {replace: "np.random.default_rng().normal(size=len(A))", with: "np.ones(len(A))"}

- id: axis_start
  message: >-
    Your start vector is a coordinate axis, or a column of A. If that is orthogonal to the leading eigenvector, no number
    of steps finds it. Start from a random vector.
  edits:
    - {replace: "np.random.default_rng().normal(size=len(A))", with: "np.eye(len(A))[0]"}
    - {replace: "np.random.default_rng().normal(size=len(A))", with: "np.eye(len(A))[-1]"}

- id: loses_sign
  message: >-
    Your eigenvalue has lost its sign. The length of A v, like its largest absolute entry, is only the modulus. The
    Rayleigh quotient v @ A @ v keeps the sign.
  edits:
    - {replace: "return vector @ A @ vector,", with: "return np.linalg.norm(A @ vector),"}

- id: never_stops_on_sign_flips
  message: >-
    Your loop never ends when the leading eigenvalue is negative: the vector then changes sign at every step, so it never
    settles. Watch the eigenvalue instead, or cap the number of steps.
  edits:
    - - replace: "    for _ in range(STEPS):\n"
        with: "    last = 0\n    while np.linalg.norm(vector - last) > 1e-8:\n        last = vector\n"

- id: stops_too_early
  message: >-
    Your iteration stops before it has converged. A step may shrink the error by a factor of only 0.6: take 50 steps, or
    go on until the eigenvalue changes by less than 1e-6.
  edits:
    - {replace: "STEPS = 50", with: "STEPS = 10"}

- id: overflows
  message: >-
    Your vector becomes NaN or infinite. Divide it by its length at every step, or it overflows; and start from a vector
    that is not zero.
  edits:
    - - {replace: "STEPS = 50", with: "STEPS = 1000"}
      - {replace: "        vector = vector / np.sqrt", with: "    vector = vector / np.sqrt"}

- id: not_unit_length
  message: Your eigenvector is scaled so that its largest entry is 1. Divide it by its length instead.
  edits:
    - {replace: "@ vector, vector", with: "@ vector, vector / np.abs(vector).max()"}
    - - {replace: "@ vector, vector", with: "@ vector, vector / np.abs(vector).max()"}
      - {replace: "components.append(vector)", with: "components.append(vector := vector / np.linalg.norm(vector))"}

- id: vector_first
  message: power_iteration returns the vector first. The order is (value, vector).
  edits:
    - - {replace: "return vector @ A @ vector, vector", with: "return vector, vector @ A @ vector"}
      - {replace: "value, vector = power_iteration(C)", with: "vector, value = power_iteration(C)"}

- id: fixed_size
  message: Your power iteration works only for 2 × 2 matrices. Take the length of the start vector from A.
  edits:
    - {replace: "size=len(A)", with: "size=2"}
    - [{replace: "size=len(A)", with: "size=2"}, {replace: "vector = A @ vector", with: "vector = A.dot(vector)"}]

- id: not_centred
  message: >-
    Your data is not centred, so the first component points at the mean instead of along the spread. Subtract the mean of
    each column, X.mean(axis=0), before you form the covariance matrix.
  edits:
    - {replace: "X - X.mean(axis=0)", with: "X"}
    - - {replace: "X - X.mean(axis=0)", with: "X"}
      - {replace: "(len(X) - 1)", with: "len(X)"}
    - {replace: "centred.T @ centred / (len(X) - 1)", with: "X.T @ X"}

- id: wrong_mean
  message: >-
    You subtract the mean of all entries, or of each row. Each feature has its own mean: subtract X.mean(axis=0).
  edits:
    - {replace: "X.mean(axis=0)", with: "X.mean()"}
    - {replace: "X.mean(axis=0)", with: "X.mean(axis=1, keepdims=True)"}

- id: divides_by_n
  message: Your variances are divided by n. Sample variance divides by n − 1.
  edits:
    - {replace: "(len(X) - 1)", with: "len(X)"}
    - {replace: "rowvar=False", with: "rowvar=False, bias=True"}

- id: no_divisor
  message: Your variances are sums of squares, n − 1 times too large. Divide the covariance matrix by n − 1.
  edits:
    - {replace: " / (len(X) - 1)", with: ""}

- id: standardises
  message: >-
    You divide each feature by its standard deviation, which gives the PCA of the correlation matrix. This exercise asks
    for the covariance matrix: centre, but don't rescale.
  edits:
    - {replace: "X - X.mean(axis=0)", with: "(X - X.mean(axis=0)) / X.std(axis=0)"}
    - {replace: "X - X.mean(axis=0)", with: "(X - X.mean(axis=0)) / X.std(axis=0, ddof=1)"}

- id: samples_as_features
  message: >-
    Your covariance matrix is n × n, so your components have one entry for each sample. It must be d × d: use
    centred.T @ centred, or np.cov(X, rowvar=False).
  edits:
    - {replace: "centred.T @ centred / (len(X) - 1)", with: "np.cov(centred)"}
    - {replace: "centred.T @ centred / (len(X) - 1)", with: "np.cov(X)"}

- id: mutates_input
  message: >-
    You change the caller's array. `X -= mean` works in place, and fails for integers; `X = X - mean` makes a new array.
  edits:
    - {replace: "centred = X - X.mean(axis=0)", with: "X -= X.mean(axis=0)\n    centred = X"}
    - {replace: "    k = len(variances)\n", with: "    k = len(variances)\n    X -= X.mean(axis=0)\n"}

- id: no_deflation
  message: >-
    You find the first component again and again. After each one, go on with C - value * np.outer(vector, vector).
  edits:
    - {replace: "        C = C - value * np.outer(vector, vector)\n", with: ""}

- id: deflation_omits_eigenvalue
  message: >-
    You deflate by v vᵀ alone, which lowers the eigenvalue by just 1, so the same component comes back. Subtract λ v vᵀ.
  edits:
    - {replace: "value * np.outer", with: "np.outer"}

- id: no_outer_product
  message: >-
    Your deflation doesn't subtract the matrix v vᵀ. For a flat array, v * v.T is a vector and v @ v.T is a number; use
    np.outer(v, v).
  edits:
    - {replace: "np.outer(vector, vector)", with: "vector * vector.T"}
    - {replace: "np.outer(vector, vector)", with: "(vector @ vector.T)"}

- id: rescales_matrix
  message: >-
    You rescale the matrix between deflations. That keeps its eigenvectors, but changes its eigenvalues, which are the
    variances.
  edits:
    - {replace: "np.outer(vector, vector)\n", with: "np.outer(vector, vector)\n        C = C / np.linalg.norm(C)\n"}

- id: ratios_for_variances
  message: You return shares of the variance. Return the variances themselves, which are the eigenvalues.
  edits:
    - {replace: "np.array(variances)", with: "np.array(variances) / sum(variances)"}
    - {replace: "np.array(variances)", with: "np.array(variances) / X.var(axis=0, ddof=1).sum()"}

- id: rows_for_columns
  message: >-
    Rows and columns are swapped. In this course components are the rows of a (k, d) array, while eigh returns
    eigenvectors as columns.
  edits:
    - {replace: "np.array(components),", with: "np.array(components).T,"}
    - {replace: "vectors.T[::-1][:k]", with: "vectors[:, ::-1][:k]"}
    - {replace: "vectors.T[::-1][:k]", with: "vectors[::-1][:k]"}

- id: ascending_order
  message: >-
    Your eigenvalues are in ascending order, as eigh and np.sort leave them. The largest must come first, and the vectors
    must follow the same order.
  edits:
    - {replace: "np.array(components), np.array(variances)", with: "np.array(components[::-1]), np.array(variances[::-1])"}
    - {replace: "values[::-1][:k], vectors.T[::-1][:k]", with: "values[:k], vectors.T[:k]"}
    - {replace: "values[::-1][:k], vectors.T[::-1][:k]", with: "values[-k:], vectors.T[-k:]"}

- id: off_by_one
  message: You return one component too few. range(k) runs k times; range(1, k) and range(k - 1) don't.
  edits:
    - {replace: "range(k)", with: "range(1, k)"}

- id: absolute_error
  message: Your error is absolute. Divide each difference by the true variance before you take the largest.
  edits:
    - {replace: " / true_variances", with: ""}

- id: relative_to_claim
  message: You divide the error by the claimed variance. Divide by the true one, from eigh.
  edits:
    - {replace: " / true_variances", with: " / variances"}

- id: signed_error
  message: A variance that is too small is an error too. Take the absolute value before the maximum.
  edits:
    - {replace: "np.abs(variances - true_variances)", with: "(variances - true_variances)"}

- id: mean_for_largest
  message: You average over the components. Report the largest error and the largest sine.
  edits:
    - {replace: "errors.max(), sines.max()", with: "errors.mean(), sines.mean()"}

- id: not_the_sine
  message: >-
    Your second number measures the angle, but is not its sine. For unit vectors u and v, the sine is the length of
    u - (u @ v) * v.
  edits:
    - {replace: "sines.max()", with: "np.arcsin(min(sines.max(), 1))"}
    - {replace: "sines.max()", with: "(1 - np.abs(cosines)).max()"}
    - {replace: "sines.max()", with: "sines.max() ** 2"}
    - {replace: "cosines[:, None] * axes", with: "np.sign(cosines)[:, None] * axes"}

- id: cosine_above_one
  message: >-
    Your sine is NaN for a perfect component: rounding can push the cosine just past 1. Clip it to [-1, 1] first.
  edits:
    - {replace: "np.linalg.norm(components - cosines[:, None] * axes, axis=1)", with: "np.sqrt(1 - cosines**2)"}
