- id: wraps_round
  message: >-
    You convert the result to 8-bit integers without clipping it, so −3 wraps round to 253 and dark pixels turn white.
    Return the floats as they are.
  edits:
    - replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: "(U[:, :k] @ np.diag(s[:k]) @ Vt[:k]).astype(int).astype(np.uint8)"
    - replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: "(U[:, :k] @ np.diag(s[:k]) @ Vt[:k]).round().astype(int).astype(np.uint8)"
    - replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: "(U[:, :k] @ np.diag(s[:k]) @ Vt[:k]).astype(image.dtype)"

- id: truncates
  message: You convert the result to integers, which cuts 99.9 down to 99. Return the floats, or round them first.
  edits:
    - replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: "(U[:, :k] @ np.diag(s[:k]) @ Vt[:k]).clip(0, 255).astype(np.uint8)"

- id: accumulates_in_integers
  message: >-
    Your code works on floats but fails on an 8-bit image, since an array made by `np.zeros_like(image)` can't take
    fractions. Start from `np.zeros(image.shape)`.
  edits:
    - replace: "return U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: "total = np.zeros_like(image)\n    total += U[:, :k] @ np.diag(s[:k]) @ Vt[:k]\n    return total"

- id: overflows
  message: >-
    You square or multiply 8-bit pixels, and the results wrap round at 256. Convert the image with
    `image.astype(float)` first.
  edits:
    - {replace: "/ squares.sum()", with: "/ np.sum(image**2)"}
    - replace: "return U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: "V = np.linalg.eigh(image.T @ image)[1][:, -k:]\n    return image @ V @ V.T"
    - replace: "return U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: "U = np.linalg.eigh(image @ image.T)[1][:, -k:]\n    return U @ U.T @ image"

- id: sigma_shape
  message: >-
    Your code fails on a wide image. There are min(m, n) singular values, so the factors fit only if Σ is built for that,
    or if you cut all three down to k.
  edits:
    - replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: "U[:, : image.shape[1]] @ np.diag(s * (np.arange(image.shape[1]) < k)) @ Vt"
    - replace: "return U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: |-
        Sigma = np.zeros(image.shape)
            Sigma[: image.shape[1]] = np.diag(s)
            return U[:, :k] @ Sigma[:k, :k] @ Vt[:k]
    - {replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]", with: "U[:, :k] @ np.diag(s)[:k] @ (np.linalg.svd(image)[2])"}

- id: off_by_one
  message: >-
    You keep one layer too many or too few, or skip the first. Indices start at 0: the first k layers are `[:k]` or
    `range(k)`, and those left out are `[k:]`.
  edits:
    - {replace: "return U[", with: "k += 1\n    return U["}
    - {replace: "return U[", with: "k -= 1\n    return U["}
    - {replace: "[k:]", with: "[k + 1 :]"}
    - {replace: "[k:]", with: "[k - 1 :]"}
    - {replace: "squares[:k]", with: "squares[: k + 1]"}
    - {replace: "squares[:k]", with: "squares[: k - 1]"}
    - {replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]", with: "U[:, 1:k] * s[1:k] @ Vt[1:k]"}
    - {replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]", with: "U[:, 1 : k + 1] * s[1 : k + 1] @ Vt[1 : k + 1]"}
    - {replace: "squares[:k]", with: "squares[1:k]"}
    - {replace: "squares[:k]", with: "squares[1 : k + 1]"}

- id: nothing_dropped
  message: Your `low_rank` returns the whole image, whatever k is. Keep only the first k layers.
  edits:
    - {replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]", with: "U @ np.diag(s) @ Vt"}

- id: ascending_order
  message: You keep the k weakest layers. `svd` lists the singular values in descending order, and `eigh` in ascending.
  edits:
    - {replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]", with: "U[:, -k:] @ np.diag(s[-k:]) @ Vt[-k:]"}
    - replace: "return U[:, :k] @ np.diag(s[:k]) @ Vt[:k]"
      with: "V = np.linalg.eigh(image.T @ image.astype(float))[1][:, :k]\n    return image @ V @ V.T"
    - {replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]", with: "(U[:, -k:] * s[-k:] @ Vt[-k:]).clip(0, 255)"}

- id: rows_for_columns
  message: The third result of `svd` is already transposed. The vectors v are its rows, so take `Vt[:k]`.
  edits:
    - {replace: "Vt[:k]", with: "Vt[:, :k].T"}
    - {replace: "Vt[:k]", with: "np.linalg.svd(image)[2][:, :k].T"}

- id: weights_missing
  message: Your layers have lost their weights. Multiply each u vᵀ by its singular value.
  edits:
    - {replace: " @ np.diag(s[:k])", with: ""}
    - {replace: "U[:, :k] @ np.diag(s[:k]) @ Vt[:k]", with: "(U[:, :k] @ Vt[:k]).clip(0, 255)"}

- id: signs_unmatched
  message: >-
    Some of your layers have the wrong sign, as happens when U and V come from two eigenvalue problems. Take both from
    one call of `svd`, or compute each u as A v / σ.
  edits:
    - replace: "U, s, Vt = np.linalg.svd(image, full_matrices=False)"
      with: |-
        A = image.astype(float)
            U, Vt = np.linalg.eigh(A @ A.T)[1][:, ::-1], np.linalg.eigh(A.T @ A)[1].T[::-1]
            s = np.linalg.svd(A, compute_uv=False)
    - replace: "U, s, Vt = np.linalg.svd(image, full_matrices=False)"
      with: |-
        A = image.astype(float)
            (left, U), (right, V) = np.linalg.eig(A @ A.T), np.linalg.eig(A.T @ A)
            U, Vt = U[:, np.argsort(-left)], V[:, np.argsort(-right)].T
            s = np.linalg.svd(A, compute_uv=False)

- id: error_squared
  message: Your error is the sum of the squares. The Frobenius norm is the root of that sum.
  edits:
    - {replace: "np.sqrt(np.sum(left_out**2))", with: "np.sum(left_out**2)"}

- id: wrong_norm
  message: >-
    Your error is the largest singular value left out, or their plain sum. The Frobenius norm is the root of the sum of
    their squares; `np.linalg.norm(M)` gives it, but `np.linalg.norm(M, 2)` doesn't.
  edits:
    - {replace: "np.sqrt(np.sum(left_out**2))", with: "left_out.max(initial=0)"}
    - {replace: "np.sqrt(np.sum(left_out**2))", with: "left_out.sum()"}

- id: error_rescaled
  message: Your error is relative to the image's norm, or an average over the pixels. Return the Frobenius norm itself.
  edits:
    - {replace: "np.sqrt(np.sum(left_out**2))", with: "np.linalg.norm(left_out) / np.linalg.norm(image)"}
    - {replace: "np.sqrt(np.sum(left_out**2))", with: "np.sqrt(np.sum(left_out**2) / image.size)"}
    - {replace: "np.sqrt(np.sum(left_out**2))", with: "np.sum(left_out**2) / image.size"}

- id: error_after_clipping
  message: You measure the error after clipping or rounding. Measure it on the floats that the k layers add up to.
  edits:
    - {replace: "np.sqrt(np.sum(left_out**2))", with: "np.linalg.norm(image - low_rank(image, k).clip(0, 255))"}
    - {replace: "np.sqrt(np.sum(left_out**2))", with: "np.linalg.norm(image - low_rank(image, k).clip(0, 255).round())"}

- id: energy_not_squared
  message: Your energy is not a share of squares. Square the singular values, add them up, divide, and take no root.
  edits:
    - {replace: "compute_uv=False) ** 2", with: "compute_uv=False)"}
    - {replace: "squares[:k].sum() / squares.sum()", with: "np.sqrt(squares[:k].sum() / squares.sum())"}

- id: percentage
  message: You return a percentage. Return a share, in which 1 is the whole.
  edits:
    - {replace: "return squares[:k]", with: "return 100 * squares[:k]"}
    - {replace: "return k * (m", with: "return 100 * k * (m"}

- id: storage_assumes_square
  message: Your storage is right for square images only. Each u has m entries, but each v has n.
  edits:
    - {replace: "(m + n + 1)", with: "(2 * m + 1)"}
    - {replace: "(m + n + 1)", with: "(2 * n + 1)"}

- id: storage_miscounts_weights
  message: Your storage leaves out the singular values, or counts a whole k × k matrix for them. They take k numbers.
  edits:
    - {replace: "(m + n + 1)", with: "(m + n)"}
    - {replace: "(m + n + 1)", with: "(m + n + k)"}

- id: storage_not_a_share
  message: Your storage is a count, a saving or a compression ratio. Return the numbers stored divided by the pixels.
  edits:
    - {replace: " / (m * n)", with: ""}
    - {replace: "k * (m + n + 1) / (m * n)", with: "m * n / (k * (m + n + 1))"}
    - {replace: "return k * (m", with: "return 1 - k * (m"}
