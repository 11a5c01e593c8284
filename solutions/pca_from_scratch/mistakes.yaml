- id: divides_by_n
  message: Your variances are divided by n. Sample variance divides by n − 1.
  edits:
    - {replace: "centred / (len(X) - 1)", with: "centred / len(X)"}
    - {replace: "** 2 / (len(X) - 1)", with: "** 2 / len(X)"}

- id: no_divisor
  message: Your variances are sums of squares, n − 1 times too large. Divide them by n − 1.
  edits:
    - {replace: "centred / (len(X) - 1)", with: "centred"}
    - {replace: "** 2 / (len(X) - 1)", with: "** 2"}

- id: divides_by_features
  message: You divide by the number of features less one. n is the number of samples, which is `X.shape[0]`.
  edits:
    - {replace: "centred / (len(X) - 1)", with: "centred / (X.shape[1] - 1)"}
    - {replace: "** 2 / (len(X) - 1)", with: "** 2 / (X.shape[1] - 1)"}

- id: not_squared
  message: You use the singular values without squaring them. The variances are σ² / (n − 1).
  edits:
    - {replace: "s[:k] ** 2 / (len(X) - 1)", with: "s[:k] / (len(X) - 1)"}
    - {replace: "s[:k] ** 2 / (len(X) - 1)", with: "s[:k]"}
    - {replace: "s[:k] ** 2 / (len(X) - 1)", with: "s[:k] / np.sqrt(len(X) - 1)"}

- id: ratios_for_variances
  message: You return shares of the variance. Return the variances themselves.
  edits:
    - {replace: "values[order]", with: "values[order] / values.sum()"}
    - {replace: "values[order]", with: "values[order] / values[order].sum()"}
    - {replace: "** 2 / (len(X) - 1)", with: "** 2 / np.sum(s**2)"}
    - {replace: "** 2 / (len(X) - 1)", with: "** 2 / np.sum(s[:k] ** 2)"}

- id: not_centred
  message: >-
    You don't centre the data, so your first component points towards the mean, not along the spread. Subtract each
    column's mean first.
  edits:
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = X"}
    - {replace: "svd(X - X.mean(axis=0)", with: "svd(X"}

- id: wrong_mean
  message: You subtract the mean of the whole table, or of each row. Each feature has its own, `X.mean(axis=0)`.
  edits:
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = X - X.mean()"}
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = X - X.mean(axis=1, keepdims=True)"}
    - {replace: "svd(X - X.mean(axis=0)", with: "svd(X - X.mean()"}
    - {replace: "svd(X - X.mean(axis=0)", with: "svd(X - X.mean(axis=1, keepdims=True)"}
    - {replace: "return (X - X.mean(axis=0))", with: "return (X - X.mean())"}

- id: standardises
  message: You divide the features by their standard deviations, which changes the components. Here, only centre them.
  edits:
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = (X - X.mean(axis=0)) / X.std(axis=0)"}
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)"}
    - {replace: "svd(X - X.mean(axis=0)", with: "svd((X - X.mean(axis=0)) / X.std(axis=0)"}
    - {replace: "svd(X - X.mean(axis=0)", with: "svd((X - X.mean(axis=0)) / X.std(axis=0, ddof=1)"}

- id: covariance_of_samples
  message: >-
    Your covariance matrix is n × n: it compares samples, not features. `np.cov` takes rows as the variables unless you
    pass `rowvar=False`.
  edits:
    - {replace: "centred.T @ centred / (len(X) - 1)", with: "np.cov(centred)"}
    - {replace: "centred.T @ centred / (len(X) - 1)", with: "np.cov(X)"}

- id: rows_for_columns
  message: >-
    You mix up rows and columns. `eig` and `eigh` return eigenvectors in columns, `svd` returns them in the rows of its
    third result, and you must return them in rows.
  edits:
    - {replace: "vectors[:, order].T", with: "vectors[order]"}
    - {replace: "vectors[:, order].T", with: "vectors[:, np.argsort(-values)][:k]"}
    - {replace: "vectors[:, order].T", with: "vectors[np.argsort(-values)][:, :k].T"}
    - {replace: "vectors[:, order].T", with: "vectors[:, order]"}
    - - {replace: "eigh(C)", with: "eig(C)"}
      - {replace: "vectors[:, order].T", with: "vectors[order]"}
    - - {replace: "eigh(C)", with: "eig(C)"}
      - {replace: "vectors[:, order].T", with: "vectors[:, np.argsort(-values)][:k]"}
    - {replace: "Vt[:k]", with: "Vt[:, :k].T"}
    - {replace: "Vt[:k]", with: "Vt[:k].T"}
    - {replace: "Vt[:k]", with: "Vt[:, :k]"}
    - - {replace: "eigh(C)", with: "eig(C)"}
      - {replace: "vectors[:, order].T", with: "vectors[np.argsort(-values)][:, :k].T"}
    - - {replace: "eigh(C)", with: "eig(C)"}
      - {replace: "vectors[:, order].T, values[order]", with: "vectors[order].real, values[order].real"}

- id: ascending_order
  message: Your variances ascend, which is how `eigh` and `argsort` list them. Put the largest first, then take k.
  edits:
    - {replace: "np.argsort(values)[::-1][:k]", with: "np.argsort(values)[:k]"}
    - {replace: "np.argsort(values)[::-1][:k]", with: "np.argsort(values)[-k:]"}

- id: unsorted
  message: >-
    Your variances come in the order that `eig` happens to find them. Sort with `np.argsort`, and apply that order to
    both the eigenvalues and the eigenvectors.
  edits:
    - - {replace: "eigh(C)", with: "eig(C)"}
      - {replace: "np.argsort(values)[::-1][:k]", with: "np.arange(k)"}
    - - {replace: "eigh(C)", with: "eig(C)"}
      - {replace: "values[order]", with: "values[:k]"}

- id: vectors_not_sorted
  message: You sort the eigenvalues but not the eigenvectors, so they no longer belong together. Reorder the columns too.
  edits:
    - {replace: "vectors[:, order].T", with: "vectors[:, :k].T"}
    - - {replace: "eigh(C)", with: "eig(C)"}
      - {replace: "vectors[:, order].T", with: "vectors[:, :k].T"}

- id: sorts_pairs_without_key
  message: >-
    When two eigenvalues are equal, sorting (value, vector) pairs goes on to compare the vectors, which fails. Sort with
    `np.argsort(values)`, or give `sorted` a key.
  edits:
    - replace: "np.argsort(values)[::-1][:k]"
      with: "[i for _, _, i in sorted(zip(values, vectors.T, range(len(C))), reverse=True)][:k]"

- id: off_by_one
  message: You return one component too few or too many, or skip the first. The first k are `[:k]`.
  edits:
    - {replace: "[::-1][:k]", with: "[::-1][: k - 1]"}
    - {replace: "[::-1][:k]", with: "[::-1][: k + 1]"}
    - {replace: "Vt[:k], s[:k]", with: "Vt[: k - 1], s[: k - 1]"}
    - {replace: "Vt[:k], s[:k]", with: "Vt[: k + 1], s[: k + 1]"}
    - {replace: "[::-1][:k]", with: "[::-1][1 : k + 1]"}
    - {replace: "Vt[:k], s[:k]", with: "Vt[1 : k + 1], s[1 : k + 1]"}

- id: all_variances
  message: You return all the variances. Return only the k largest, one for each component.
  edits:
    - {replace: "values[order]", with: "values[::-1]"}
    - {replace: "s[:k] ** 2", with: "s ** 2"}

- id: results_swapped
  message: You return the variances first. The order is `(components, variances)`.
  edits:
    - {replace: "vectors[:, order].T, values[order]", with: "values[order], vectors[:, order].T"}
    - {replace: "Vt[:k], s[:k] ** 2 / (len(X) - 1)", with: "s[:k] ** 2 / (len(X) - 1), Vt[:k]"}

- id: mutates_input
  message: You centre X in place, which changes the caller's data. Write `X - mean`, not `X -= mean`.
  edits:
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = X\n    centred -= X.mean(axis=0)"}
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = np.asarray(X, float)\n    centred -= X.mean(axis=0)"}
    - {replace: "_, s, Vt = ", with: "X -= X.mean(axis=0)\n    _, s, Vt = "}
    - {replace: "_, s, Vt = ", with: "X = np.asarray(X, float)\n    X -= X.mean(axis=0)\n    _, s, Vt = "}
    - {replace: "return (X - X.mean(axis=0))", with: "X -= X.mean(axis=0)\n    return X"}

- id: integer_arithmetic
  message: >-
    Your code works on floats but not on integers: a copy of an integer array still can't hold fractions. Centre with
    `X - mean`, which makes floats.
  edits:
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = X.copy()\n    centred -= X.mean(axis=0)"}
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = X.copy()\n    centred[:] = X - X.mean(axis=0)"}
    - {replace: "_, s, Vt = ", with: "X = X.copy()\n    X -= X.mean(axis=0)\n    _, s, Vt = "}

- id: projects_uncentred
  message: Your `project` doesn't centre X, so all the scores are shifted. Subtract the mean before you multiply.
  edits:
    - {replace: "return (X - X.mean(axis=0))", with: "return X"}

- id: mean_not_restored
  message: Your reconstructed points don't lie around the mean. `project` subtracted it, so add it back.
  edits:
    - {replace: " + mean", with: ""}
    - {replace: " + mean", with: " - mean"}

- id: svd_of_covariance
  message: >-
    `pca_by_svd` forms the covariance matrix, in which rounding drowns the small variances. Take the SVD of the centred
    data itself.
  edits:
    - - {replace: "svd(X - X.mean(axis=0), full_matrices=False)", with: "svd(np.cov(X.T))"}
      - {replace: "s[:k] ** 2 / (len(X) - 1)", with: "s[:k]"}
