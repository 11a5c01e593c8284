- id: divides_by_n
  message: You divide by n, as np.mean and np.var do. Here both the variance and the error divide by n − 1.
  edits:
    - {replace: "np.sum(coordinates**2) / (len(X) - 1)", with: "np.sum(coordinates**2) / len(X)"}
    - {replace: "np.sum(residuals**2) / (len(X) - 1)", with: "np.sum(residuals**2) / len(X)"}

- id: no_divisor
  message: You return a sum of squares. Divide it by n − 1.
  edits:
    - {replace: "np.sum(coordinates**2) / (len(X) - 1)", with: "np.sum(coordinates**2)"}
    - {replace: "np.sum(residuals**2) / (len(X) - 1)", with: "np.sum(residuals**2)"}

- id: mean_of_all_entries
  message: >-
    You average the squared residuals over all n·d entries. Add them up over the features, and divide by n − 1 only.
  edits:
    - {replace: "np.sum(residuals**2) / (len(X) - 1)", with: "np.mean(residuals**2)"}

- id: not_squared
  message: You return a standard deviation or a distance. Variance and error are made of squared lengths.
  edits:
    - {replace: "np.sum(coordinates**2) / (len(X) - 1)", with: "np.std(coordinates, ddof=1)"}
    - {replace: "np.sum(residuals**2)", with: "np.sum(np.linalg.norm(residuals, axis=1))"}
    - {replace: "np.sum(residuals**2)", with: "np.linalg.norm(residuals)"}

- id: not_centred
  message: >-
    Your data is not centred, so your line runs through the origin instead of the mean. Subtract X.mean(axis=0) first.
  edits:
    - {replace: "centre(X) @", with: "X @"}
    - {replace: "points, u = centre(X),", with: "points, u = X,"}
    - {replace: "np.cov(X, rowvar=False)", with: "X.T @ X"}

- id: half_centred
  message: >-
    You compare centred points with uncentred ones. Either subtract the mean from both the points and what you project, or
    add it back to the reconstructions.
  edits:
    - {replace: "residuals = points -", with: "residuals = X -"}
    - {replace: "np.outer(points @ u, u)", with: "np.outer(X @ u, u)"}

- id: wrong_mean
  message: You take the mean of all entries, or of each row. Each feature has its own mean, X.mean(axis=0).
  edits:
    - {replace: "X - X.mean(axis=0)", with: "X - X.mean()"}
    - {replace: "X - X.mean(axis=0)", with: "X - X.mean(axis=1, keepdims=True)"}

- id: direction_not_normalised
  message: You use the direction as it comes, but the formulas need length 1. Divide it by its norm first.
  edits:
    - {replace: "@ normalise(direction)", with: "@ direction"}
    - {replace: ", normalise(direction)", with: ", direction"}
    - - {replace: ", normalise(direction)", with: ", direction"}
      - {replace: "np.sum(residuals**2)", with: "(np.sum(points**2) - np.sum((points @ u) ** 2))"}

- id: mutates_input
  message: >-
    You change the caller's array. `X -= mean` and `direction /= length` work in place, and fail for integers. Write
    `X = X - mean`, which makes a new array.
  edits:
    - {replace: "return X - X.mean(axis=0)", with: "X -= X.mean(axis=0)\n    return X"}
    - {replace: "return direction / np.linalg.norm(direction)", with: "direction /= np.linalg.norm(direction)\n    return direction"}

- id: ascending_order
  message: >-
    You found the worst line. eigh lists the eigenvalues in ascending order, so the direction of most variance is its last
    column.
  edits:
    - {replace: "vectors[:, -1]", with: "vectors[:, 0]"}

- id: unsorted
  message: >-
    You take the first eigenvector that eig returns, but eig doesn't sort. Choose the column with the largest eigenvalue, by
    np.argmax.
  edits:
    - - {replace: "np.linalg.eigh(", with: "np.linalg.eig("}
      - {replace: "vectors[:, -1]", with: "vectors[:, 0]"}

- id: rows_for_columns
  message: >-
    You take a row of the matrix of eigenvectors. eig and eigh return the eigenvectors as columns: write vectors[:, i].
  edits:
    - {replace: "vectors[:, -1]", with: "vectors[-1]"}
    - - {replace: "_, vectors = np.linalg.eigh(", with: "values, vectors = np.linalg.eig("}
      - {replace: "vectors[:, -1]", with: "vectors[np.argmax(values)]"}

- id: samples_as_features
  message: >-
    Your direction has one entry for each sample. np.cov takes rows for features unless you pass rowvar=False.
  edits:
    - {replace: "np.cov(X, rowvar=False)", with: "np.cov(X)"}

- id: standardises
  message: >-
    You divide each feature by its standard deviation, which changes the shape of the cloud. Centre it, but don't rescale.
  edits:
    - {replace: "np.cov(X, rowvar=False)", with: "np.corrcoef(X, rowvar=False)"}

- id: scaled_direction
  message: Your direction is scaled by its eigenvalue, or by the root of that. Return it with length 1.
  edits:
    - {replace: "vectors[:, -1]", with: "vectors[:, -1] * _[-1]"}
    - {replace: "vectors[:, -1]", with: "vectors[:, -1] * np.sqrt(_[-1])"}
