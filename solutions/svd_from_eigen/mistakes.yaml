- id: no_square_root
  message: You use the eigenvalues of AᵀA as the singular values. They are the squares, so take their roots.
  edits:
    - {replace: "return U, s, V.T", with: "return U, s**2, V.T"}
    - {replace: "s[0] / s[-1]", with: "(s[0] / s[-1]) ** 2"}

- id: ascending_order
  message: >-
    Your singular values don't descend. `eigh` lists eigenvalues in ascending order, and `eig` in none. Put the largest
    first, and the eigenvectors in the same order.
  edits:
    - {replace: "return U, s, V.T", with: "return U[:, ::-1], s[::-1], V.T[::-1]"}

- id: vectors_not_sorted
  message: You reorder the eigenvalues but not the eigenvectors, so they no longer belong together.
  edits:
    - {replace: "values[::-1], vectors[:, ::-1]", with: "values[::-1], vectors"}

- id: rows_for_columns
  message: >-
    You treat rows as eigenvectors. `eigh` returns them in columns, so reorder with `vectors[:, order]`, and transpose
    that matrix V to get Vt.
  edits:
    - {replace: "vectors[:, ::-1]", with: "vectors[::-1]"}
    - {replace: "return U, s, V.T", with: "return U, s, V"}

- id: signs_unmatched
  message: >-
    Your singular vectors are right one by one, but some u and v have clashing signs, as happens when they come from two
    eigenvalue problems. Compute each u from its v, as A v / σ.
  edits:
    - {replace: "U = A @ V / s", with: "U = np.linalg.eigh(A @ A.T)[1][:, ::-1][:, : len(s)]"}

- id: not_orthogonal
  message: >-
    For a repeated singular value your vectors are not orthogonal. `eig` doesn't promise that they are; `eigh`, which is
    made for symmetric matrices, does.
  edits:
    - - {replace: "eigh(A.T @ A)", with: "eig(A.T @ A)"}
      - {replace: "values[::-1], vectors[:, ::-1]", with: "-np.sort(-values.real), vectors[:, np.argsort(-values.real)]"}

- id: u_not_scaled
  message: The columns of your U don't have length 1. A v has length σ, so divide it by σ, once.
  edits:
    - {replace: "U = A @ V / s", with: "U = A @ V"}
    - {replace: "U = A @ V / s", with: "U = A @ V / s**2"}

- id: sigma_as_matrix
  message: You return the singular values as a diagonal matrix. `s` is a vector.
  edits:
    - {replace: "return U, s, V.T", with: "return U, np.diag(s), V.T"}

- id: zeros_kept
  message: >-
    You keep eigenvalues that are zero but for rounding. Their roots may be NaN, and A v / σ is noise. Raise negative
    eigenvalues to 0, and drop every σ that isn't above 1e-6 σ₁ before you divide.
  edits:
    - replace: "s, V = right_singular_pairs(A)"
      with: "w, V = np.linalg.eigh(A.T @ A)\n    s, V = np.sqrt(w[::-1]), V[:, ::-1]"
    - replace: "s, V = right_singular_pairs(A)"
      with: "w, V = np.linalg.eigh(A.T @ A)\n    s, V = np.sqrt(np.maximum(w[::-1], 0)), V[:, ::-1]"
    - replace: "s, V = right_singular_pairs(A)"
      with: "w, V = np.linalg.eigh(A.T @ A)\n    s, V = np.sqrt(w[::-1].clip(0))[: len(A)], V[:, ::-1][:, : len(A)]"

- id: threshold_on_eigenvalues
  message: >-
    You compare the eigenvalues of AᵀA with 1e-6 of the largest. The rule is for their roots, the singular values; for
    eigenvalues it would be 1e-12.
  edits:
    - {replace: "len(right_singular_pairs(A)[0])", with: "sum((s := right_singular_pairs(A)[0]) > 1e-3 * s[:1].sum())"}

- id: absolute_threshold
  message: >-
    Your rank changes when the matrix is multiplied by a number. Compare each singular value with 1e-6 times the largest,
    not with a fixed number.
  edits:
    - {replace: "len(right_singular_pairs(A)[0])", with: "sum(np.linalg.eigvalsh(A.T @ A) > 1e-12)"}
    - {replace: "len(right_singular_pairs(A)[0])", with: "sum(right_singular_pairs(A)[0] > 1e-8)"}

- id: zero_matrix_rank
  message: Your rank is right except for a matrix of zeros. There σ₁ is 0, so compare with `>`, not `>=`.
  edits:
    - {replace: "s > 1e-6 * s[0]", with: "s >= 1e-6 * s[0]"}

- id: ratio_inverted
  message: >-
    Your condition number is the smallest singular value over the largest, so either the ratio or their order is the
    wrong way round. It is never below 1.
  edits:
    - {replace: "s[0] / s[-1]", with: "s[-1] / s[0]"}

- id: wide_never_full_rank
  message: >-
    You treat every wide matrix as deficient. It has only m singular values; the other n − m eigenvalues of AᵀA are zero
    whatever A is. Compare the rank with min(m, n).
  edits:
    - {replace: "min(A.shape)", with: "A.shape[1]"}

- id: never_infinite
  message: >-
    Your condition number is finite although a singular value counts as zero. Compare the rank with min(m, n), and
    return `np.inf` if it is less.
  edits:
    - {replace: " if len(s) == min(A.shape) else np.inf", with: ""}
    - replace: "s[0] / s[-1] if len(s) == min(A.shape) else np.inf"
      with: "s[0] / np.sqrt(np.linalg.eigvalsh(A.T @ A)[-min(A.shape)].clip(0))"
