- id: divides_by_n
  message: >-
    You divide by n, as `np.std` and `StandardScaler` do by default. Both the standard deviation and R divide by n − 1
    here (`ddof=1`); with one of each, the diagonal of R isn't 1.
  edits:
    - {replace: "X.std(axis=0, ddof=1)", with: "X.std(axis=0)"}
    - - {replace: "X.std(axis=0, ddof=1)", with: "X.std(axis=0)"}
      - {replace: "Z / (len(X) - 1)", with: "Z / len(X)"}
    - {replace: "Z / (len(X) - 1)", with: "Z / len(X)"}
    - {replace: "data = standardise(X)", with: "data = standardise(X) * np.sqrt(len(X) / (len(X) - 1))"}

- id: no_divisor
  message: Your correlation matrix is ZᵀZ, whose diagonal holds n − 1. Divide it by n − 1.
  edits:
    - {replace: " / (len(X) - 1)", with: ""}

- id: divides_by_variance
  message: You divide each feature by its variance. Divide by the root of that, the standard deviation.
  edits:
    - {replace: "X.std(axis=0, ddof=1)", with: "X.var(axis=0, ddof=1)"}

- id: whole_table_statistics
  message: You use one mean or standard deviation for the whole table. Each feature has its own, so pass `axis=0`.
  edits:
    - {replace: "X.std(axis=0, ddof=1)", with: "X.std(ddof=1)"}
    - - {replace: "X.std(axis=0, ddof=1)", with: "X.std(ddof=1)"}
      - {replace: "X.mean(axis=0)", with: "X.mean()"}

- id: not_centred
  message: You scale the features without centring them. Subtract each column's mean first.
  edits:
    - {replace: "(X - X.mean(axis=0))", with: "X"}

- id: not_standardised
  message: >-
    You work with features that are centred but not scaled, so those with large units take over. Divide each by its
    standard deviation.
  edits:
    - {replace: " / np.where(constant, np.inf, spread)", with: ""}
    - {replace: "Z = standardise(X)", with: "Z = X - X.mean(axis=0)"}
    - {replace: "data = standardise(X)", with: "data = X - X.mean(axis=0)"}
    - {replace: "svd(data,", with: "svd(X - X.mean(axis=0),"}

- id: zero_deviation
  message: >-
    A constant feature makes your code divide 0 by 0, which gives NaN; `np.corrcoef` does so too. Find such features
    first, and give them zeros.
  edits:
    - {replace: "np.where(constant, np.inf, spread)", with: "spread"}
    - {replace: "Z.T @ Z / (len(X) - 1)", with: "np.corrcoef(X.T)"}
    - - {replace: "np.where(constant, np.inf, spread)", with: "spread"}
      - {replace: "svd(data,", with: "svd(np.nan_to_num(data),"}

- id: exact_zero_test
  message: >-
    You recognise a constant feature by a standard deviation of exactly 0. For a column of 0.1s rounding leaves about
    1e-17, and dividing by that blows the noise up. Test `std < 1e-9` instead.
  edits:
    - {replace: "np.ptp(X, axis=0) == 0", with: "spread == 0"}

- id: drops_constant_features
  message: You remove the constant features. Keep them in their places, as columns of zeros.
  edits:
    - {replace: " / np.where(constant, np.inf, spread)", with: "[:, ~constant] / spread[~constant]"}

- id: ones_for_constant_features
  message: You put 1 on the diagonal for a constant feature. It has no variance to explain, so its entry is 0 here.
  edits:
    - {replace: "Z.T @ Z / (len(X) - 1)", with: "Z.T @ Z / (len(X) - 1) + np.diag(~Z.any(axis=0))"}

- id: correlation_of_samples
  message: >-
    Your matrix is n × n: it compares samples, not features. Form ZᵀZ, or pass `rowvar=False` to `np.cov` or
    `np.corrcoef`.
  edits:
    - {replace: "Z.T @ Z", with: "Z @ Z.T"}
    - {replace: "Z.T @ Z / (len(X) - 1)", with: "np.cov(Z)"}
    - {replace: "Z.T @ Z / (len(X) - 1)", with: "np.corrcoef(Z)"}
    - {replace: "Z.T @ Z / (len(X) - 1)", with: "np.corrcoef(X)"}

- id: mutates_input
  message: You standardise X in place, which changes the caller's data. Write `X - mean`, not `X -= mean`.
  edits:
    - {replace: "return (X - X.mean(axis=0))", with: "X -= X.mean(axis=0)\n    return X"}
    - {replace: "return (X - X.mean(axis=0))", with: "X = np.asarray(X, float)\n    X -= X.mean(axis=0)\n    return X"}
    - replace: "return (X - X.mean(axis=0)) / np.where(constant, np.inf, spread)"
      with: "X -= X.mean(axis=0)\n    X /= np.where(constant, np.inf, spread)\n    return X"
    - replace: "return (X - X.mean(axis=0)) / np.where(constant, np.inf, spread)"
      with: "X = np.asarray(X, float)\n    X -= X.mean(axis=0)\n    X /= np.where(constant, np.inf, spread)\n    return X"

- id: integer_arithmetic
  message: >-
    Your code works on floats but not on integers: `X.copy()` and `np.zeros_like(X)` are then integer arrays, which can't
    hold fractions. Start from `X.astype(float)`.
  edits:
    - {replace: "return (X - X.mean(axis=0))", with: "X = X.copy()\n    X -= X.mean(axis=0)\n    return X"}
    - replace: "(X - X.mean(axis=0)) / np.where(constant, np.inf, spread)"
      with: "((X - X.mean(axis=0)) / np.where(constant, np.inf, spread)).astype(X.dtype)"

- id: ascending_order
  message: Your eigenvalues ascend, which is how `eigh` and `argsort` list them. Reverse them, and the eigenvectors too.
  edits:
    - {replace: "np.argsort(values)[::-1]", with: "np.argsort(values)"}

- id: unsorted
  message: >-
    Your eigenvalues come in the order that `eig` happens to find them. Sort with `np.argsort`, and apply that order to
    both the eigenvalues and the eigenvectors.
  edits:
    - - {replace: "eigh(R)", with: "eig(R)"}
      - {replace: "np.argsort(values)[::-1]", with: "np.arange(len(R))"}

- id: vectors_not_sorted
  message: You sort the eigenvalues but not the eigenvectors, so they no longer belong together. Reorder the columns too.
  edits:
    - {replace: "vectors[:, order].T", with: "vectors.T"}
    - - {replace: "eigh(R)", with: "eig(R)"}
      - {replace: "vectors[:, order].T", with: "vectors.T"}

- id: rows_for_columns
  message: >-
    You mix up rows and columns. The solver returns eigenvectors in columns, and `sorted_eigenpairs` returns them in
    rows: `vectors[:, order].T`. The first k of those are `vectors[:k]`.
  edits:
    - {replace: "vectors[:, order].T", with: "vectors[order]"}
    - {replace: "vectors[:, order].T", with: "vectors[:, order]"}
    - {replace: "vectors[:, order].T", with: "vectors[order].T"}
    - - {replace: "eigh(R)", with: "eig(R)"}
      - {replace: "vectors[:, order].T", with: "vectors[order]"}
    - - {replace: "eigh(R)", with: "eig(R)"}
      - {replace: "vectors[:, order].T", with: "vectors[:, order]"}
    - {replace: "Vt[:k].T", with: "sorted_eigenpairs(correlation_matrix(X))[1][:, :k]"}

- id: results_swapped
  message: Your `sorted_eigenpairs` returns the eigenvectors first. The order is `(values, vectors)`.
  edits:
    - {replace: "values[order], vectors[:, order].T", with: "vectors[:, order].T, values[order]"}

- id: projects_raw_data
  message: You find the components of the standardised data, but then project X. Project Z, the same data.
  edits:
    - {replace: "return data @", with: "return X @"}
    - {replace: "return data @", with: "return (X - X.mean(axis=0)) @"}

- id: off_by_one
  message: Your scores have one column too few or too many. The first k components are `vectors[:k]`.
  edits:
    - {replace: "Vt[:k]", with: "Vt[: k - 1]"}
    - {replace: "Vt[:k]", with: "Vt[: k + 1]"}
