# A function that equals the stub's counts as missing, so each fault that is left in is written a little differently.
- id: not_centred
  message: "`first_component` still decomposes uncentred data, so it mostly points at the mean. Subtract the mean of each column, `X.mean(axis=0)`."
  edits:
    - {replace: "svd(X - X.mean(axis=0), full", with: "svd(X * 1.0, full"}
    - {replace: "svd(X - X.mean(axis=0), full", with: "svd(X - X.mean(), full"}
- id: mutates_input
  message: You change an argument in place, as `-=` and `*=` do, even after `np.asarray`. That alters the caller's array. Write `X = X - mean`, or work on a copy.
  edits:
    - {replace: "_, _, components = np.linalg.svd(X - X.mean(axis=0),", with: "X -= X.mean(axis=0); _, _, components = np.linalg.svd(X,"}
    - {replace: "_, _, components = np.linalg.svd(X - X.mean(axis=0),", with: "X = np.asarray(X, float); X -= X.mean(axis=0); _, _, components = np.linalg.svd(X,"}
    - {replace: "spread = X.std(axis=0)", with: "X -= X.mean(axis=0); spread = X.std(axis=0)"}
    - {replace: "variances = np.linalg", with: "X -= X.mean(axis=0); variances = np.linalg"}
    - {replace: "mean = train.mean(axis=0)", with: "mean = train.mean(axis=0); train -= mean; test -= mean; mean = 0"}
    - {replace: "mean = train.mean(axis=0)", with: "train = np.asarray(train, float); mean = train.mean(axis=0); train -= mean; test = test - mean; mean = 0"}
    - {replace: "centred = X - X.mean(axis=0)", with: "X -= X.mean(axis=0); centred = X"}
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = np.asarray(X, float); centred -= X.mean(axis=0)"}
    - {replace: "return all(", with: "B *= np.where((A * B).sum(axis=1, keepdims=True) < 0, -1, 1); return all("}
- id: not_standardised
  message: "`variance_shares` still lets the feature with the largest numbers take over. Divide each column by its own standard deviation."
  edits:
    - {replace: " / np.where(varies, spread, 1)", with: ""}
- id: scales_by_variance
  message: "`variance_shares` divides each column by its variance, which makes the smallest feature the largest. Divide by the standard deviation."
  edits:
    - {replace: "X.std(axis=0)", with: "X.var(axis=0)"}
- id: scales_by_range
  message: "`variance_shares` scales each column by its range, which leaves the variances unequal. Divide by the standard deviation."
  edits:
    - {replace: "X.std(axis=0)", with: "np.ptp(X, axis=0)"}
- id: zero_deviation
  message: "`variance_shares` divides a constant feature by its standard deviation of zero. Leave such a column at zero."
  edits:
    - &by_zero {replace: "np.where(varies, spread, 1)", with: "spread"}
    # Each solver complains of NaN in its own words. SciPy's are those of `asarray_chkfinite`.
    - [*by_zero, {replace: "np.linalg.eigvalsh(scaled.T @ scaled)[::-1]", with: "np.linalg.svd(scaled)[1] ** 2"}]
    - [*by_zero, {replace: "np.linalg.eigvalsh(scaled.T @ scaled)", with: "np.sort(np.linalg.eigvals(scaled.T @ scaled))"}]
    - [*by_zero, {replace: "(scaled.T @ scaled)", with: "(np.asarray_chkfinite(scaled.T @ scaled))"}]
    - - *by_zero
      - {replace: "import numpy as np", with: "import numpy as np\nfrom sklearn.decomposition import PCA"}
      - {replace: "np.linalg.eigvalsh(scaled.T @ scaled)[::-1]", with: "PCA().fit(scaled).explained_variance_"}
- id: exact_zero_test
  message: "`variance_shares` takes a feature for constant only if its spread is exactly 0, and so blows up rounding noise. Compare its largest and smallest values instead."
  edits:
    - {replace: "X.max(axis=0) > X.min(axis=0)", with: "spread > 0"}
- id: eig_for_eigh
  message: "`eigenbasis` still uses `eig`, which returns any independent eigenvectors for a repeated eigenvalue. `eigh` uses the symmetry and makes them orthonormal."
  edits:
    - {replace: "np.linalg.eigh(C)", with: "np.linalg.eig(C * 1.0)"}
- id: ascending_order
  message: "`eigenbasis` lists the smallest eigenvalue first, as `eigh` does. Reverse the values and the vectors."
  edits:
    - {replace: "np.argsort(-values)", with: "np.argsort(values)"}
- id: sorts_only_values
  message: "`eigenbasis` sorts the eigenvalues but not the eigenvectors. Apply one order to both."
  edits:
    - {replace: "vectors[:, order].T", with: "vectors.T"}
- id: rows_for_columns
  message: "`eigenbasis` mixes up rows and columns. `eigh` puts the eigenvectors in columns: sort the columns, then transpose."
  edits:
    - {replace: "vectors[:, order].T", with: "vectors[:, order]"}
    - {replace: "vectors[:, order].T", with: "vectors[order]"}
    - {replace: "vectors[:, order].T", with: "vectors[order].T"}
- id: root_of_negative
  message: "`deviations` still takes the root of eigenvalues such as −1e-17, which are zeros spoilt by rounding. Raise them to zero first."
  edits:
    - {replace: "np.sqrt(np.maximum(variances, 0))", with: "variances**0.5"}
    - - {replace: "import numpy as np", with: "import math\nimport numpy as np"}
      - {replace: "np.sqrt(np.maximum(variances, 0))", with: "[math.sqrt(variance) for variance in variances]"}
- id: drops_zeros
  message: "`deviations` leaves out the components without variance. Return a zero for each, so that there is one value for every feature."
  edits:
    - {replace: "np.maximum(variances, 0)", with: "variances[variances > 1e-10]"}
    - {replace: "np.maximum(variances, 0)", with: "variances[variances >= 0]"}
- id: divides_by_n
  message: "`deviations` divides the covariances by n. Sample covariance divides by n − 1."
  edits:
    - {replace: "rowvar=False", with: "rowvar=False, bias=True"}
- id: fits_before_split
  message: In `split_scores` the test rows still help to set the mean or the components. Compute both from `train` alone.
  edits:
    - &mean_of_all {replace: "mean = train.mean(axis=0)", with: "mean = np.vstack([train, test]).mean(axis=0)"}
    - &axes_of_all {replace: "svd(train - mean,", with: "svd(np.vstack([train, test]) - mean,"}
    - [*mean_of_all, *axes_of_all]
    - {replace: "svd(train - mean,", with: "svd(np.cov(np.vstack([train, test]).T),"}
- id: refits_on_test
  message: "`split_scores` gives the test rows a mean or components of their own, so their coordinates mean something else. Reuse those of `train`."
  edits:
    - {replace: "(test - mean) @ axes.T", with: "(test - test.mean(axis=0)) @ axes.T"}
    - {replace: "(test - mean) @ axes.T", with: "compress(test, k)"}
- id: selects_features
  message: "`compress` still picks k of the original columns. A component blends all the features: multiply the centred data by the components."
  edits:
    - {replace: "centred @ components.T", with: "centred[:, np.argmax(abs(components), axis=1)]"}
    - {replace: "centred @ components.T", with: "centred[:, :k]"}
- id: projects_uncentred
  message: "`compress` projects X itself, so every coordinate is shifted. Project the centred data."
  edits:
    - {replace: "centred @ components.T", with: "X @ components.T"}
- id: compares_signs
  message: "`same_components` still takes v and −v for different components. Allow each row its own sign."
  edits:
    - {replace: " or np.allclose(a, -b)", with: ""}
- id: one_sign_for_all
  message: "`same_components` lets all the rows flip together, but not one alone. Each row's sign is free."
  edits:
    - {replace: "zip(A, B, strict=True)", with: "[(A, B)]"}
- id: compares_magnitudes
  message: "`same_components` ignores the sign of every entry, but (1, 1) and (1, −1) are different directions. A row may only flip as a whole."
  edits:
    - {replace: "np.allclose(a, b) or np.allclose(a, -b)", with: "np.allclose(abs(a), abs(b))"}
- id: full_svd
  message: "`tall_svd` still builds the whole n × n matrix U, even if it keeps only d columns. Pass `full_matrices=False`."
  edits:
    - {replace: "svd(X, full_matrices=False)", with: "svd(X, full_matrices=True)"}
    - {replace: "svd(X, full_matrices=False)", with: "svd(X); U = U[:, : len(s)]"}
- id: repeats_first_point
  message: Your circle's last point falls on its first, as the angles 0 and 2π are the same. Pass `endpoint=False` to `linspace`.
  edits:
    - {replace: ", endpoint=False", with: ""}
- id: degrees_for_radians
  message: Your circle's angles are in degrees, and `np.sin` and `np.cos` take radians. A full turn is 2π.
  edits:
    - {replace: "2 * np.pi", with: "360"}
- id: classes_along_first_component
  message: Your classes lie apart in the direction of greatest variance, where PCA finds them. Spread both widely along one axis, and part them a little along the other.
  edits:
    - {replace: "[along, y]", with: "[along, 100 * y]"}
