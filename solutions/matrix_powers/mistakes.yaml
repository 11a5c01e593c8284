- id: entrywise_power
  message: >-
    You raise each entry of A to the power k. For arrays, A**k and A * A work entry by entry; the matrix product is A @ A.
  edits:
    - {replace: "(V @ np.diag(values**k) @ np.linalg.inv(V)).real", with: "A**k"}
    - {replace: "np.linalg.eigvals(A) ** k", with: "np.linalg.eigvals(A**k)"}

- id: entrywise_product
  message: You multiply V, Λᵏ and V⁻¹ entry by entry. The matrix product is @, not *.
  edits:
    - {replace: "V @ np.diag(values**k) @ np", with: "V * np.diag(values**k) * np"}

- id: transpose_for_inverse
  message: >-
    You use the transpose of V as its inverse. That holds only for orthonormal eigenvectors, as eigh gives for a symmetric
    matrix. Use np.linalg.inv(V).
  edits:
    - {replace: "np.linalg.inv(V)", with: "V.T"}
    - {replace: "np.linalg.inv(V)", with: "V.conj().T"}

- id: inverse_on_the_left
  message: You compute V⁻¹ Λᵏ V. With the eigenvectors as the columns of V, the order is V Λᵏ V⁻¹.
  edits:
    - {replace: "V @ np.diag(values**k) @ np.linalg.inv(V)", with: "np.linalg.inv(V) @ np.diag(values**k) @ V"}

- id: rows_for_columns
  message: You transpose the eigenvectors. eig already returns them as columns, which is what V Λᵏ V⁻¹ needs.
  edits:
    - {replace: "np.linalg.eig(A)\n", with: "np.linalg.eig(A)\n    V = V.T\n"}

- id: assumes_symmetry
  message: >-
    You use eigh or eigvalsh, which read half of the matrix and assume that it is symmetric. A need not be: use eig or
    eigvals.
  edits:
    - {replace: "np.linalg.eig(A)", with: "np.linalg.eigh(A)"}
    - {replace: "np.linalg.eigvals(A)", with: "np.linalg.eigvalsh(A)"}

- id: drops_imaginary_parts
  message: >-
    You drop the imaginary parts of the eigenvalues or eigenvectors. A real matrix can have complex ones. Keep them, and
    take the real part only of a finished result that must be real.
  edits:
    - {replace: "np.diag(values**k)", with: "np.diag(values.real**k)"}
    - {replace: "np.diag(values**k)", with: "np.diag((values**k).real)"}
    - {replace: "np.linalg.eig(A)", with: "map(np.real, np.linalg.eig(A))"}
    - {replace: "np.linalg.eigvals(A) ** k", with: "np.linalg.eigvals(A).real ** k"}
    - {replace: "np.linalg.eigvals(A) ** k", with: "(np.linalg.eigvals(A) ** k).real"}
    - {replace: "np.prod(values).real", with: "np.prod(values.real)"}
    - {replace: "np.abs(values)", with: "np.abs(values.real)"}

- id: times_k
  message: You multiply the eigenvalues by k. Each multiplication by A multiplies by λ, so k of them give λᵏ.
  edits:
    - {replace: "values**k", with: "values * k"}
    - {replace: "eigvals(A) ** k", with: "eigvals(A) * k"}

- id: off_by_one
  message: You compute the power k + 1. Start the product from the identity, not from A, and multiply k times.
  edits:
    - {replace: "values**k", with: "values ** (k + 1)"}

- id: zeroth_power
  message: For k = 0 you return A. The empty product is the identity matrix.
  edits:
    - {replace: "values**k", with: "values ** max(k, 1)"}

- id: integer_overflow
  message: >-
    You multiply integer matrices, and the entries wrap around once they pass 9·10¹⁸. Convert A to floats first.
  edits:
    - replace: "    values, V = np.linalg.eig(A)\n"
      with: |2
            power = np.eye(len(A), dtype=A.dtype)
            for _ in range(k):
                power = power @ A
            return power
    - {replace: "np.linalg.eigvals(A) ** k", with: "np.linalg.eigvals(np.linalg.matrix_power(A, k))"}

- id: mutates_input
  message: You overwrite the caller's matrix. Write `A = A @ B` rather than `A @= B`, or work on a copy.
  edits:
    - replace: "return (V @ np.diag(values**k) @ np.linalg.inv(V)).real"
      with: "A = np.asarray(A, float)\n    A[:] = (V @ np.diag(values**k) @ np.linalg.inv(V)).real\n    return A"

- id: drops_repeats
  message: You list a repeated eigenvalue only once. An n × n matrix has n eigenvalues, counted with their repeats.
  edits:
    - {replace: "np.linalg.eigvals(A) ** k", with: "np.unique(np.linalg.eigvals(A) ** k)"}

- id: diagonal_for_spectrum
  message: You take the diagonal entries for the eigenvalues. That is right only for a triangular matrix.
  edits:
    - {replace: "np.linalg.eigvals(A) ** k", with: "np.diag(A) ** k"}

- id: loses_sign
  message: You use the moduli of the eigenvalues, which lose their signs and imaginary parts. Use the eigenvalues themselves.
  edits:
    - {replace: "np.linalg.eigvals(A) ** k", with: "np.abs(np.linalg.eigvals(A)) ** k"}
    - {replace: "np.prod(values).real", with: "np.prod(np.abs(values))"}

- id: sum_and_product_swapped
  message: The trace is the sum of the eigenvalues, and the determinant their product. You return them the other way round.
  edits:
    - {replace: "np.sum(values).real, np.prod(values).real", with: "np.prod(values).real, np.sum(values).real"}

- id: exact_zero
  message: >-
    You compare with exactly 0, but a computed zero is usually something like 2e-16. Compare the smallest modulus with 1e-10
    times the largest.
  edits:
    - {replace: "ZERO * moduli.max()", with: "0"}

- id: absolute_tolerance
  message: >-
    Your limit for zero is a fixed number, but scaling a matrix doesn't change whether it is invertible. Compare with 1e-10
    times the largest modulus.
  edits:
    - {replace: "ZERO * moduli.max()", with: "ZERO"}
    - {replace: "ZERO * moduli.max()", with: "1e-8"}
    - {replace: "ZERO * moduli.max()", with: "1e-12"}

- id: small_determinant
  message: >-
    You test the determinant, but a product of many small numbers is tiny without any of them being zero. Test the
    eigenvalues one by one.
  edits:
    - {replace: "moduli.min() > ZERO * moduli.max()", with: "moduli.prod() > ZERO"}
    - {replace: "moduli.min() > ZERO * moduli.max()", with: "moduli.prod() > 1e-8"}
    - {replace: "moduli.min()", with: "moduli.prod()"}

- id: negative_counts_as_zero
  message: You count negative eigenvalues as zero. Compare their moduli, np.abs(values).
  edits:
    - {replace: "np.abs(values)", with: "values"}

- id: zero_matrix_invertible
  message: >-
    You call the zero matrix invertible. There the limit is 0 too, so the smallest modulus must be strictly greater than it.
  edits:
    - {replace: "moduli.min() >", with: "moduli.min() >="}
