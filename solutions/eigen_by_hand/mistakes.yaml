# A slip on paper is recognised in any matrix, but each answer is a check of its own and so needs its own edit.
- id: trace_as_product
  message: You multiply the diagonal entries. The trace is their sum.
  edits:
    - {replace: "trace: 7", with: "trace: 12"}
    - {replace: "trace: -9", with: "trace: 14"}

- id: trace_of_other_entries
  message: Your trace includes entries off the main diagonal. Add only the top left and the bottom right one.
  edits:
    - {replace: "trace: 7", with: "trace: 10"}
    - {replace: "trace: 7", with: "trace: 3"}
    - {replace: "trace: -9", with: "trace: -4"}
    - {replace: "trace: -9", with: "trace: 5"}

- id: determinant_adds
  message: You have ad + bc where the determinant is ad − bc. Take care if b or c is negative.
  edits:
    - {replace: "determinant: 10", with: "determinant: 14"}
    - {replace: "determinant: 8", with: "determinant: 20"}
    - {replace: "7λ + 10", with: "7λ + 14"}
    - {replace: "9λ + 8", with: "9λ + 20"}

- id: determinant_of_diagonal
  message: You multiply the diagonal entries, and leave out the other two. Subtract their product, bc.
  edits:
    - {replace: "determinant: 10", with: "determinant: 12"}
    - {replace: "determinant: 8", with: "determinant: 14"}
    - {replace: "7λ + 10", with: "7λ + 12"}
    - {replace: "9λ + 8", with: "9λ + 14"}

- id: determinant_negated
  message: Your determinant has the wrong sign. The main diagonal comes first, in ad − bc.
  edits:
    - {replace: "determinant: 10", with: "determinant: -10"}
    - {replace: "determinant: 8", with: "determinant: -8"}

- id: trace_sign
  message: The middle term of your polynomial has the wrong sign. It is λ² − (trace)·λ + determinant.
  edits:
    - {replace: "- 7λ", with: "+ 7λ"}
    - {replace: "+ 9λ", with: "- 9λ"}

- id: roots_negated
  message: Both your eigenvalues have the wrong sign. A factor (λ − r) gives the root r, and (λ + r) the root −r.
  edits:
    - [{replace: "value_1: 5", with: "value_1: -5"}, {replace: "value_2: 2", with: "value_2: -2"}]
    - [{replace: "value_1: -1", with: "value_1: 1"}, {replace: "value_2: -8", with: "value_2: 8"}]

- id: diagonal_for_eigenvalues
  message: >-
    You give the diagonal entries. They are the eigenvalues only of a triangular matrix; here, find the roots of the
    polynomial.
  edits:
    - [{replace: "value_1: 5", with: "value_1: 4"}, {replace: "value_2: 2", with: "value_2: 3"}]
    - [{replace: "value_1: -1", with: "value_1: -7"}, {replace: "value_2: -8", with: "value_2: -2"}]

- id: vectors_swapped
  message: Your eigenvectors are right, but each stands with the other one's eigenvalue. Swap them.
  edits:
    - [{replace: "_1: (1, 1)", with: "_1: (1, -2)"}, {replace: "_2: (1, -2)", with: "_2: (1, 1)"}]
    - [{replace: "_1: (1, 3)", with: "_1: (2, -1)"}, {replace: "_2: (2, -1)", with: "_2: (1, 3)"}]

- id: transposed_matrix
  message: You found an eigenvector of the transpose. Each equation of (A − λI) v = 0 comes from a row, not a column.
  edits:
    - {replace: "(1, 1)", with: "(2, 1)"}
    - {replace: "(1, -2)", with: "(1, -1)"}
    - {replace: "(1, 3)", with: "(1, 2)"}
    - {replace: "(2, -1)", with: "(3, -1)"}

- id: row_for_solution
  message: >-
    You give a row of A − λI itself. The eigenvector is what that row sends to zero: for the row (p, q), take (q, −p).
  edits:
    - {replace: "(1, -2)", with: "(2, 1)"}
    - {replace: "(1, 3)", with: "(-6, 2)"}
    - {replace: "(2, -1)", with: "(1, 2)"}
    - [{replace: "(1, 1)", with: "(-1, 1)"}, {replace: "(1, -2)", with: "(2, 1)"}]

- id: entry_sign
  message: One entry of your eigenvector has the wrong sign. From p·x + q·y = 0 follows q·y = −p·x.
  edits:
    - {replace: "(1, -2)", with: "(1, 2)"}
    - {replace: "(1, 3)", with: "(1, -3)"}
    - {replace: "(2, -1)", with: "(2, 1)"}
    - [{replace: "(1, 1)", with: "(1, -1)"}, {replace: "(1, -2)", with: "(1, 2)"}]

- id: entries_reversed
  message: The entries of your eigenvector are the wrong way round. If y = 3x, say, the vector is (1, 3) and not (3, 1).
  edits:
    - {replace: "(1, -2)", with: "(-2, 1)"}
    - {replace: "(1, 3)", with: "(3, 1)"}
    - {replace: "(2, -1)", with: "(-1, 2)"}

- id: rows_for_columns
  message: >-
    verify mixes up rows and columns. The claim has its eigenvectors in rows, while np.linalg.eig returns them as columns.
  edits:
    - {replace: "columns.T[true]", with: "columns[true]"}
    - {replace: "vectors[claimed]", with: "vectors.T[claimed]"}

- id: order_matters
  message: >-
    verify accepts the pairs only in one order. Sort both the claim and NumPy's answer by eigenvalue, and take the vectors
    along.
  edits:
    - {replace: "np.argsort(values), np.argsort(true_values)", with: "slice(None), slice(None)"}

- id: compares_signs
  message: verify refuses an eigenvector with the other sign. If v is an eigenvector, so is −v.
  edits:
    - {replace: "abs(vector @ unit)", with: "vector @ unit"}

- id: compares_lengths
  message: >-
    verify accepts only eigenvectors of length 1, as NumPy returns them. Any non-zero multiple is right, so divide by the
    length before you compare.
  edits:
    - {replace: "abs(vector @ unit), length)", with: "abs(vector @ unit), 1)"}

- id: ignores_vectors
  message: verify compares the eigenvalues, but accepts any vectors. Compare each vector's direction too.
  edits:
    - {replace: " and all(map(is_multiple, vectors[claimed], columns.T[true]))", with: ""}

- id: accepts_zero_vector
  message: verify accepts the zero vector. It satisfies A v = λ v for every λ, which is why it is no eigenvector.
  edits:
    - {replace: "length > 0 and ", with: ""}

- id: only_the_equation
  message: >-
    verify tests A v = λ v, but one pair given twice passes that test too. Compare the claimed eigenvalues with all of
    NumPy's, and refuse a zero vector.
  edits:
    - replace: "same_values and all(map(is_multiple, vectors[claimed], columns.T[true]))"
      with: "np.allclose(A @ vectors.T, vectors.T * values)"
    - replace: "same_values and all(map(is_multiple, vectors[claimed], columns.T[true]))"
      with: "np.allclose(A @ vectors.T, vectors.T * values) and vectors.any(axis=1).all()"

- id: exact_comparison
  message: verify compares eigenvalues with ==, but computed ones carry rounding errors. Use np.allclose.
  edits:
    - {replace: "np.allclose(", with: "np.array_equal("}

- id: mutates_input
  message: >-
    verify changes the caller's arrays. `v /= length` and `values.sort()` work in place; `v / length` and np.sort make new
    arrays.
  edits:
    - replace: "    true_values, columns"
      with: "    for vector in vectors:\n        vector /= np.linalg.norm(vector) or 1\n    true_values, columns"
