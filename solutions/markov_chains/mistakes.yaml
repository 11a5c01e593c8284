- id: transposed_step
  message: Your step multiplies by the transpose of P. Here the columns of P sum to 1, so a step is `P @ state`.
  edits:
    - {replace: "np.linalg.matrix_power(P, steps) @ state", with: "state @ np.linalg.matrix_power(P, steps)"}

- id: off_by_one
  message: Your `evolve` takes one step too many or too few. With `steps=0` it takes none, and with `steps=1` just one.
  edits:
    - {replace: "matrix_power(P, steps)", with: "matrix_power(P, steps + 1)"}
    - {replace: "matrix_power(P, steps)", with: "matrix_power(P, max(steps - 1, 0))"}

- id: single_step
  message: Your `evolve` takes one step, however many are asked for. Each step must start from the result of the last.
  edits:
    - {replace: "matrix_power(P, steps)", with: "matrix_power(P, min(steps, 1))"}

- id: elementwise_power
  message: "`P ** steps` raises each entry to that power. For the power of the matrix, use `np.linalg.matrix_power`."
  edits:
    - {replace: "np.linalg.matrix_power(P, steps)", with: "P**steps"}

- id: integer_arithmetic
  message: >-
    Your code works on floats, but not on the same numbers as integers: an integer array can't hold fractions.
    Start from a copy made with `np.array(..., dtype=float)`.
  edits:
    - replace: "return np.linalg.matrix_power(P, steps) @ state"
      with: "x = state.copy()\n    x[:] = np.linalg.matrix_power(P, steps) @ state\n    return x"
    - {replace: "np.array(links, dtype=float)", with: "links.copy()"}
    - - {replace: "np.array(links, dtype=float)", with: "links.copy()"}
      - {replace: "S /= S.sum(axis=0)", with: "S[:] = S / S.sum(axis=0)"}
    - - {replace: "np.array(links, dtype=float)", with: "links.copy()"}
      - {replace: "S /= S.sum(axis=0)", with: "S[:] = S / S.sum(axis=0)"}
      - {replace: "np.linalg.solve(np.eye(n) - damping * S, jump)", with: "steady_state(damping * S + jump)"}

- id: mutates_input
  message: >-
    Your code writes into an array that it was given, so the caller's data changes. `x = state` and `np.asarray` don't
    copy; `np.array(..., dtype=float)` does.
  edits:
    - replace: "return np.linalg.matrix_power(P, steps) @ state"
      with: "x = np.asarray(state, dtype=float)\n    x[:] = np.linalg.matrix_power(P, steps) @ x\n    return x"
    - {replace: "np.array(links, dtype=float)", with: "np.asarray(links, dtype=float)"}
    - - {replace: "np.array(links, dtype=float)", with: "np.asarray(links, dtype=float)"}
      - {replace: "S /= S.sum(axis=0)", with: "S = S / S.sum(axis=0)"}
    - - {replace: "values, vectors = ", with: "P -= np.eye(len(P))\n    values, vectors = "}
      - {replace: "values - 1", with: "values"}

- id: not_scaled
  message: >-
    Your vector has the right direction, but its entries don't sum to 1. Divide it by its sum, not by its length; that
    also repairs its sign.
  edits:
    - {replace: "return vector / vector.sum()", with: "return vector"}
    - {replace: "return vector / vector.sum()", with: "return np.abs(vector)"}
    - {replace: "return vector / vector.sum()", with: "return 100 * vector / vector.sum()"}
    - replace: "return np.linalg.solve(np.eye(n) - damping * S, jump)"
      with: "r = np.linalg.solve(np.eye(n) - damping * S, jump)\n    return r / np.linalg.norm(r)"
    - {replace: "(1 - damping) / n)", with: "1 - damping)"}

- id: first_eigenvector
  message: >-
    You take the first eigenvector, but `eig` lists the eigenvalues in no particular order. Look for the one nearest
    to 1.
  edits:
    - {replace: "np.argmin(np.abs(values - 1))", with: "0"}
    - - {replace: "np.argmin(np.abs(values - 1))", with: "0"}
      - {replace: "vectors[:, index].real", with: "np.abs(vectors[:, index])"}

- id: largest_modulus
  message: >-
    You choose the eigenvalue of largest modulus, which may be −1 in a chain that swings between two halves. Choose the
    one nearest to 1.
  edits:
    - {replace: "np.argmin(np.abs(values - 1))", with: "np.argmax(np.abs(values))"}
    - - {replace: "np.argmin(np.abs(values - 1))", with: "np.argmax(np.abs(values))"}
      - {replace: "vectors[:, index].real", with: "vectors[:, index]"}

- id: exactly_one
  message: You look for an eigenvalue that equals 1, but rounding may make it 0.9999999999999998. Take the nearest to 1.
  edits:
    - {replace: "np.argmin(np.abs(values - 1))", with: "np.where(values == 1)[0][0]"}
    - {replace: "np.argmin(np.abs(values - 1))", with: "list(values).index(1)"}
    - {replace: "np.argmin(np.abs(values - 1))", with: "values == 1"}

- id: rows_for_columns
  message: You take a row of the matrix that `eig` returns. The eigenvectors are its columns, `vectors[:, index]`.
  edits:
    - {replace: "vectors[:, index].real", with: "vectors[index].real"}
    - {replace: "vectors[:, index].real", with: "np.abs(vectors[index])"}

- id: transposed_chain
  message: >-
    Your result is uniform, which is what any matrix whose rows sum to 1 gives. Here the columns sum to 1: solve
    P π = π without transposing P, and divide `links` by the sums of its columns.
  edits:
    - {replace: "np.linalg.eig(P)", with: "np.linalg.eig(P.T)"}
    - {replace: "S /= S.sum(axis=0)", with: "S /= S.sum(axis=1, keepdims=True)"}

- id: symmetric_solver
  message: "`eigh` is for symmetric matrices, and reads only one triangle. P is not symmetric, so use `eig`."
  edits:
    - {replace: "np.linalg.eig(P)", with: "np.linalg.eigh(P)"}

- id: too_few_steps
  message: Your iteration stops before the state has settled. Take at least 100 steps, or go on until it changes by 1e-8.
  edits:
    - {replace: "vectors[:, index].real", with: "np.linalg.matrix_power(P, 10).sum(axis=1)"}
    - {replace: "vectors[:, index].real", with: "np.linalg.matrix_power(P, 20).sum(axis=1)"}

- id: swinging_start
  message: >-
    From the state where your iteration starts, some chains swing between two halves for ever. Start from the
    uniform state, or step with (P + I)/2, which has the same steady state and never swings.
  edits:
    - {replace: "vectors[:, index].real", with: "np.linalg.matrix_power(P, 1000)[:, 0]"}

- id: never_stops
  message: >-
    Your loop never ends on a chain that swings between two halves. Start from the uniform state, and stop when the
    change is below a tolerance: with rounding, two states in a row may never be exactly equal.
  edits:
    - replace: "vectors[:, index].real"
      with: "np.eye(len(P))[0]\n    while np.abs(P @ vector - vector).max() > 1e-10:\n        vector = P @ vector"

- id: fixed_matrix
  message: Your `steady_state` gives the weather's answer for every chain. Use the argument P, not a matrix of your own.
  edits:
    - {replace: "np.linalg.eig(P)", with: "np.linalg.eig([[0.8, 0.4], [0.2, 0.6]])"}

- id: dead_ends_ignored
  message: >-
    A page without links has a column of zeros, which your code doesn't turn into probabilities. Give that column 1/n
    in every entry.
  edits:
    - {replace: "    S[:, S.sum(axis=0) == 0] = 1\n", with: ""}
    - - {replace: "    S[:, S.sum(axis=0) == 0] = 1\n", with: ""}
      - {replace: "np.linalg.solve(np.eye(n) - damping * S, jump)", with: "steady_state(damping * S + jump)"}
    - - {replace: "    S[:, S.sum(axis=0) == 0] = 1\n", with: ""}
      - {replace: "S /= S.sum(axis=0)", with: "S /= np.maximum(S.sum(axis=0), 1)"}
    - - {replace: "    S[:, S.sum(axis=0) == 0] = 1\n", with: ""}
      - {replace: "S /= S.sum(axis=0)", with: "S /= np.maximum(S.sum(axis=0), 1)"}
      - {replace: "np.linalg.solve(np.eye(n) - damping * S, jump)", with: "steady_state(damping * S + jump)"}

- id: dead_ends_misdirected
  message: In your code a page without links leads only to itself, or only to the others. It must lead to all n pages.
  edits:
    - {replace: "S[:, S.sum(axis=0) == 0] = 1", with: "S += np.diag(S.sum(axis=0) == 0)"}
    - {replace: "S[:, S.sum(axis=0) == 0] = 1", with: "S += (1 - np.eye(n)) * (S.sum(axis=0) == 0)"}

- id: links_reversed
  message: Your surfer follows links backwards. `links[i, j]` leads from j to i, so column j holds the links on page j.
  edits:
    - {replace: "np.array(links, dtype=float)", with: "np.array(links.T, dtype=float)"}

- id: rows_normalised
  message: You divide by the sums of the rows of `links`. The links on a page form a column, so sum with `axis=0`.
  edits:
    - {replace: "S /= S.sum(axis=0)", with: "S /= S.sum(axis=1)"}
    - - {replace: "S /= S.sum(axis=0)", with: "S /= S.sum(axis=1)"}
      - {replace: "np.linalg.solve(np.eye(n) - damping * S, jump)", with: "steady_state(damping * S + jump)"}

- id: damping_swapped
  message: Your surfer jumps with probability `damping`. That is the probability of following a link.
  edits:
    - {replace: "n = len(links)", with: "n, damping = len(links), 1 - damping"}

- id: damping_ignored
  message: Your ranks don't depend on `damping`. Use the argument, in both terms of G.
  edits:
    - {replace: "n = len(links)", with: "n, damping = len(links), 0.85"}
    - {replace: "np.linalg.solve(np.eye(n) - damping * S, jump)", with: "steady_state(S)"}

- id: jump_not_shared
  message: You add 1 − damping to every entry of G. That probability is shared among the n pages, so divide it by n.
  edits:
    - {replace: "np.linalg.solve(np.eye(n) - damping * S, jump)", with: "steady_state(damping * S + 1 - damping)"}
