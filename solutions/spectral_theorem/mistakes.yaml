- id: ascending_order
  message: Your eigenvalues ascend, which is how `eigh` lists them. Reverse them, and the columns of Q with them.
  edits:
    - {replace: "np.argsort(values)[::-1]", with: "np.argsort(values)"}

- id: unsorted
  message: >-
    Your eigenvalues come in the order that `eig` happens to find them. Sort them with `np.argsort`, and put the columns
    of Q in the same order.
  edits:
    - - {replace: "np.linalg.eigh(A)", with: "np.linalg.eig(A)"}
      - {replace: "np.argsort(values)[::-1]", with: "np.arange(len(A))"}

- id: vectors_not_sorted
  message: You sort the eigenvalues but not the eigenvectors, so they no longer belong together. Reorder the columns too.
  edits:
    - {replace: "vectors[:, order]", with: "vectors"}
    - - {replace: "np.linalg.eigh(A)", with: "np.linalg.eig(A)"}
      - {replace: "vectors[:, order]", with: "vectors"}

- id: rows_for_columns
  message: >-
    You treat rows as eigenvectors. The solver returns them in columns, and Q holds them in columns too, so reorder
    with `vectors[:, order]` and don't transpose.
  edits:
    - {replace: "vectors[:, order]", with: "vectors[order]"}
    - {replace: "vectors[:, order]", with: "vectors[:, order].T"}
    - - {replace: "np.linalg.eigh(A)", with: "np.linalg.eig(A)"}
      - {replace: "vectors[:, order]", with: "vectors[order]"}
    - - {replace: "np.linalg.eigh(A)", with: "np.linalg.eig(A)"}
      - {replace: "vectors[:, order]", with: "vectors[:, order].T"}

- id: not_orthogonal
  message: >-
    For a repeated eigenvalue your eigenvectors are right, but not orthogonal. `eig` doesn't promise that they are;
    `eigh`, which is made for symmetric matrices, does.
  edits:
    - {replace: "np.linalg.eigh(A)", with: "np.linalg.eig(A)"}

- id: sorted_by_modulus
  message: You sort the eigenvalues by modulus. Sort by value, so that the negative ones come last.
  edits:
    - {replace: "np.argsort(values)", with: "np.argsort(np.abs(values))"}

- id: loses_sign
  message: >-
    Your negative eigenvalues have lost their sign. Singular values are moduli, so the SVD gives the eigenvalues only
    when none is negative.
  edits:
    - {replace: "values, vectors = np.linalg.eigh(A)", with: "vectors, values, _ = np.linalg.svd(A)"}
    - {replace: "np.diag(values[order])", with: "np.diag(np.abs(values[order]))"}

- id: values_not_matrix
  message: You return the eigenvalues as a vector. Lambda is a diagonal matrix, which `np.diag` makes from that vector.
  edits:
    - {replace: "np.diag(values[order])", with: "values[order]"}

- id: results_swapped
  message: You return the eigenvalues first, as the solver does. This function returns `(Q, Lambda)`.
  edits:
    - {replace: "vectors[:, order], np.diag(values[order])", with: "np.diag(values[order]), vectors[:, order]"}
    - {replace: "vectors[:, order], np.diag(values[order])", with: "values[order], vectors[:, order]"}

- id: sorts_pairs_without_key
  message: >-
    When two eigenvalues are equal, sorting (value, vector) pairs goes on to compare the vectors, which fails. Sort with
    `np.argsort(values)`, or give `sorted` a key.
  edits:
    - replace: "np.argsort(values)[::-1]"
      with: "[i for _, _, i in sorted(zip(values, vectors.T, range(len(A))), reverse=True)]"
