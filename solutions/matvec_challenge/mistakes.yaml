- id: all_ones_start
  message: You start from the vector of ones. If that is orthogonal to the leading eigenvector, no number of products will find it. Start from a random vector.
  edits:
    - {replace: "np.random.default_rng().normal(size=n)", with: "np.ones(n)"}
    # The reference is Lanczos. This edit puts power iteration with deflation in its place, for the slips made there.
    - - &power_iteration
        replace: "    basis = products = np.empty((0, n))\n"
        with: |2
              found, rows = np.zeros(k), np.zeros((k, n))
              for i in range(k):
                  v = np.random.randn(n)
                  for step in range(50):
                      w = matvec(v) - (found * (rows @ v)) @ rows
                      previous, v = v, w / np.linalg.norm(w)
                  found[i], rows[i] = previous @ w, v
              return found, rows
      - {replace: "np.random.randn(n)", with: "np.ones(n)"}
- id: loses_sign
  message: Your eigenvalues have lost their signs. A norm or an absolute value is never negative; the Rayleigh quotient vᵀAv keeps the sign.
  edits:
    - {replace: "return values, vectors\n", with: "return np.abs(values), vectors\n"}
    - [*power_iteration, {replace: "previous @ w, v", with: "np.linalg.norm(w), v"}]
- id: largest_not_modulus
  message: You pick the most positive eigenvalues and pass over large negative ones. Sort by absolute value.
  edits:
    - - {replace: "np.argsort(-np.abs(values))", with: "np.argsort(-values)"}
      - {replace: "len(values) == k and np.all(residuals < TOLERANCE * np.abs(values))", with: "len(basis) == 30"}
    - {replace: "return values, vectors\n", with: "return np.sort(values)[::-1], vectors[np.argsort(-values)]\n"}
- id: ascending_order
  message: Your eigenpairs come with the smallest modulus first. Reverse them.
  edits:
    - {replace: "return values, vectors\n", with: "return values[::-1], vectors[::-1]\n"}
- id: rows_for_columns
  message: Your eigenvectors are the columns of an (n, k) array. Return them as rows, with shape (k, n).
  edits:
    - {replace: "return values, vectors\n", with: "return values, vectors.T\n"}
- id: vectors_first
  message: You return the vectors first. The order is `(values, vectors)`.
  edits:
    - {replace: "return values, vectors\n", with: "return vectors, values\n"}
- id: not_unit_length
  message: Your eigenvectors are scaled so that their largest entry is 1. Divide each by its norm.
  edits:
    - {replace: "return values, vectors\n", with: "return values, vectors / np.abs(vectors).max(axis=1, keepdims=True)\n"}
- id: too_few_steps
  message: You stop before the iteration has converged. Take more steps, or tighten your tolerance; the budget leaves room.
  edits:
    - {replace: "TOLERANCE = 1e-3", with: "TOLERANCE = 0.1"}
    - [*power_iteration, {replace: "range(50)", with: "range(10)"}]
    # An iteration that nearly suffices falls short on some matrices only.
    - {replace: "< TOLERANCE *", with: "< (0.1 if k == 4 else TOLERANCE) *"}
    - [*power_iteration, {replace: "range(50)", with: "range(10 if n == 1000 else 50)"}]
- id: no_deflation
  message: You find the leading eigenpair again and again. Remove each pair that you have found from all later products.
  edits:
    - [*power_iteration, {replace: " - (found * (rows @ v)) @ rows", with: ""}]
- id: deflation_omits_value
  message: Your deflation subtracts (v·x) v, which lowers the eigenvalue by just 1. Subtract λ (v·x) v.
  edits:
    - [*power_iteration, {replace: "(found * (rows @ v))", with: "(rows @ v)"}]
- id: elementwise_deflation
  message: Your deflation multiplies entry by entry, v * v * x, which removes almost nothing. It needs the inner product, λ (v @ x) v.
  edits:
    - [*power_iteration, {replace: "(found * (rows @ v)) @ rows", with: "found @ (rows * rows * v)"}]
- id: stop_defeated_by_sign
  message: You run past the budget only when an eigenvalue is negative. The vector then flips at every step, so it never stops changing. Stop on the residual, or compare up to sign.
  edits:
    - - *power_iteration
      - {replace: "range(50)", with: "range(10_000)"}
      - replace: "w / np.linalg.norm(w)\n"
        with: "w / np.linalg.norm(w)\n            if np.linalg.norm(v - previous) < 1e-6:\n                break\n"
- id: over_budget
  message: You use more products than the budget allows on every matrix. Building A takes n of them, and 50 steps of power iteration for each pair are plenty.
  edits:
    - {replace: "    while True:\n", with: "    matvec(np.eye(n)[:, :1000])\n    while True:\n"}
    - [*power_iteration, {replace: "range(50)", with: "range(1000)"}]
