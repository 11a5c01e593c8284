- id: keeps_every_layer
  message: Your estimate is all but the noisy matrix itself, so next to no layer was dropped. Noise alone gives singular values of up to σ(√m + √n), far more than σ. Drop those.
  edits:
    - {replace: "sigma * (np.sqrt(m) + np.sqrt(n))", with: "sigma / 10"}
- id: keeps_no_layer
  message: Your estimate is zero, so every layer was dropped. Your threshold is too high. It is σ(√m + √n), with the roots, and it is compared with the singular values themselves.
  edits:
    - {replace: "(np.sqrt(m) + np.sqrt(n))", with: "(m + n)"}
- id: keeps_the_noise
  message: You keep the weak layers and drop the strong ones, so your estimate is the noise. The singular values come largest first, and those above the threshold are the signal.
  edits:
    - {replace: "np.sqrt(np.maximum(s**2 - edge**2, 0))", with: "s * (s < edge)"}
- id: singular_values_left_out
  message: Each layer of your estimate has the size 1. Multiply by the singular values that you keep, as in `U[:, :k] @ np.diag(s[:k]) @ Vt[:k]`.
  edits:
    - {replace: "np.sqrt(np.maximum(s**2 - edge**2, 0))", with: "s > edge"}
- id: transposed
  message: You return the transpose of your estimate. It must have the shape of `noisy`.
  edits:
    - {replace: "return U * kept @ Vt", with: "return (U * kept @ Vt).T"}
- id: root_of_negative
  message: Your estimate holds NaN. Below the threshold, s² − τ² is negative and has no root. Set it to zero first, with `np.maximum`.
  edits:
    - {replace: "np.maximum(s**2 - edge**2, 0)", with: "s**2 - edge**2"}
- id: energy_rule
  message: You keep 90% of the energy, which reaches only the first level. Under loud noise that keeps most of the noise, and under faint noise it can drop signal. Choose the layers by σ.
  edits:
    - replace: "np.sqrt(np.maximum(s**2 - edge**2, 0))"
      with: "s * (np.arange(len(s)) <= np.argmax(np.cumsum(s**2) >= 0.9 * (s @ s)))"
- id: one_layer_short
  message: You drop the weakest layer of the signal. If the last layer to keep has the index i, there are i + 1 of them, and the slice is `[:i + 1]`.
  edits:
    - {replace: "np.sqrt(np.maximum(s**2 - edge**2, 0))", with: "s * (np.arange(len(s)) < np.argmax(-np.diff(s)))"}
- id: transposes_vt
  message: You take columns of `Vt`. NumPy's `svd` returns V already transposed, so the right singular vectors are its rows, `Vt[:k]`.
  edits:
    - replace: "    return U * kept @ Vt\n"
      with: |2
            k = np.sum(s > edge)
            U, s, Vt = np.linalg.svd(noisy)
            return U[:, :k] * s[:k] @ Vt[:, :k].T
- id: overwrites_argument
  message: You write your estimate into `noisy`, so the caller loses the data, and a matrix of integers cuts the estimate off. Return a new array.
  edits:
    - {replace: "    return U * kept @ Vt\n", with: "    noisy[:] = U * kept @ Vt\n    return noisy\n"}
