- id: divides_by_n
  message: Your eigenvalues come from a covariance matrix divided by n. Sample covariance divides by n − 1.
  edits:
    - {replace: "/ (len(X) - 1)", with: "/ len(X)"}
- id: no_divisor
  message: Your eigenvalues are n − 1 times too large. Divide the sums of products by n − 1 to get covariances.
  edits:
    - {replace: " / (len(X) - 1)", with: ""}
- id: not_centred
  message: Your spectrum is that of uncentred data, so its first eigenvalue mostly measures the mean. Subtract the mean of each column first.
  edits:
    - {replace: "X - X.mean(axis=0)", with: "X * 1.0"}
    - {replace: "X - X.mean(axis=0)", with: "X - X.mean()"}
- id: standardises_unasked
  message: "`spectrum` standardises the features, which gives the eigenvalues of the correlation matrix. Here, only centre them."
  edits:
    - {replace: "X - X.mean(axis=0)", with: "(X - X.mean(axis=0)) / X.std(axis=0)"}
    - {replace: "X - X.mean(axis=0)", with: "(X - X.mean(axis=0)) / X.std(axis=0, ddof=1)"}
- id: singular_values_not_squared
  message: Your spectrum holds singular values. The variance along a component is σ² / (n − 1), so square them.
  edits:
    - {replace: "np.linalg.eigvalsh(covariance)[::-1]", with: "np.linalg.svd(centred, compute_uv=False)"}
    - {replace: "np.linalg.eigvalsh(covariance)[::-1]", with: "np.linalg.svd(centred, compute_uv=False) / (len(X) - 1)"}
- id: ascending_order
  message: Your spectrum starts with the smallest eigenvalue, as `eigh` and `np.sort` do. Reverse it.
  edits:
    - {replace: "[::-1]", with: ""}
- id: samples_as_features
  message: Your covariance matrix is n × n, between samples. `np.cov` takes rows for the features unless you pass `rowvar=False`.
  edits:
    - {replace: "centred.T @ centred / (len(X) - 1)", with: "np.cov(X)"}
- id: mutates_input
  message: You change an argument in place, as `-=` and `/=` do, even after `np.asarray`. That alters the caller's array. Write `a = a - b`, or work on a copy.
  edits:
    - {replace: "centred = X - X.mean(axis=0)", with: "X -= X.mean(axis=0); centred = X"}
    - {replace: "shares = eigenvalues / eigenvalues.sum()", with: "eigenvalues /= eigenvalues.sum(); shares = eigenvalues"}
    - {replace: "centred = X - X.mean(axis=0)", with: "centred = np.asarray(X, float); centred -= X.mean(axis=0)"}
    - {replace: "shares = eigenvalues / eigenvalues.sum()", with: "shares = np.asarray(eigenvalues, float); shares /= shares.sum()"}
- id: off_by_one
  message: "`k_by_variance` is one short. It returns the position at which the threshold is reached, and positions start at 0. Add 1."
  edits:
    - {replace: ">= threshold)) + 1", with: ">= threshold))"}
- id: eigenvalues_squared
  message: "`k_by_variance` squares the eigenvalues. Singular values need that, but eigenvalues of a covariance matrix are variances already."
  edits:
    - {replace: "eigenvalues / eigenvalues.sum()", with: "eigenvalues**2 / (eigenvalues**2).sum()"}
- id: shares_of_deviations
  message: "`k_by_variance` adds up square roots of the eigenvalues. Variances add up to the total; standard deviations don't."
  edits:
    - {replace: "eigenvalues / eigenvalues.sum()", with: "eigenvalues**0.5 / (eigenvalues**0.5).sum()"}
- id: line_through_everything
  message: Your scree line is fitted to all the eigenvalues, so the large ones pull it up. Fit it to the last `tail` alone.
  edits:
    - {replace: "positions[-tail:], eigenvalues[-tail:]", with: "positions, eigenvalues"}
- id: line_shifted
  message: Your scree line has the right slope but is shifted sideways. Use the same numbering of the components to fit it and to evaluate it.
  edits:
    - {replace: "positions[-tail:]", with: "positions[:tail]"}
    - {replace: "np.polyval(line, positions)", with: "np.polyval(line, positions + 1)"}
    - {replace: "np.polyval(line, positions)", with: "np.polyval(line, positions - 1)"}
- id: counts_all_above
  message: "`k_by_scree` counts every eigenvalue above the line. Stop for good at the first one that is not above it."
  edits:
    - {replace: "    return k\n", with: "    return above[:-tail].sum()\n"}
    - {replace: "    return k\n", with: "    return above.sum()\n"}
- id: keeps_the_tail
  message: "`k_by_scree` runs on into the tail, whose points scatter on both sides of the line. Keep at most d − tail components."
  edits:
    - {replace: "k < len(eigenvalues) - tail", with: "k < len(eigenvalues)"}
- id: fits_before_split
  message: Your scaler or PCA is fitted to all the rows before they are split, so it has seen the test block. Put both in the pipeline, and fit that to the training blocks.
  edits:
    - {replace: "model = make_pipeline(StandardScaler(), PCA(k), LinearRegression())", with: "X = PCA(k).fit_transform(StandardScaler().fit_transform(X)); model = LinearRegression()"}
    - {replace: "model = make_pipeline(StandardScaler(), PCA(k),", with: "X = StandardScaler().fit_transform(X); model = make_pipeline(PCA(k),"}
    - {replace: "model = make_pipeline(StandardScaler(), PCA(k), LinearRegression())", with: "X = PCA(k).fit_transform(StandardScaler().fit(X[train]).transform(X)); model = LinearRegression()"}
- id: refits_on_test
  message: You fit the scaler or PCA again on the test block, which gives it coordinates that the model wasn't trained on. Call `transform` there, not `fit_transform`.
  edits:
    - {replace: ".predict(X[test])", with: "[-1].predict(model[:-1].fit_transform(X[test]))"}
    - {replace: ".predict(X[test])", with: "[1:].predict(StandardScaler().fit_transform(X[test]))"}
    - {replace: ".predict(X[test])", with: "[-1].predict(PCA(k).fit_transform(model[0].transform(X[test])))"}
- id: not_standardised
  message: In your cross-validation PCA gets the raw features, so those in large units take over. Give it the output of `StandardScaler`.
  edits:
    - {replace: "StandardScaler(), PCA(k)", with: "PCA(k)"}
- id: negative_errors
  message: Your errors are negative. scikit-learn's `neg_mean_squared_error` is minus the error, so that higher is better. Negate it.
  edits:
    - {replace: "return np.mean((predicted", with: "return -np.mean((predicted"}
- id: scores_for_errors
  message: Your errors are R² scores, which `score` and `cross_val_score` give by default. Ask for the mean squared error.
  edits:
    - {replace: "np.mean((predicted - y[test]) ** 2)", with: "model.score(X[test], y[test])"}
- id: position_for_candidate
  message: Your errors are right, but k is a position in `candidates`. Return the candidate that stands there.
  edits:
    - {replace: "candidates[np.argmin(errors)]", with: "np.argmin(errors)"}
    - {replace: "candidates[np.argmin(errors)]", with: "np.argmin(errors) + 1"}
- id: picks_the_worst
  message: Your errors are right, but you choose the candidate with the largest. Lower is better.
  edits:
    - {replace: "np.argmin(errors)", with: "np.argmax(errors)"}
