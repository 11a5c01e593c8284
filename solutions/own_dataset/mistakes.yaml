- id: off_by_one
  message: "`components_needed` is one short. It returns the position at which 90% is reached, and positions start at 0. Add 1."
  edits:
    - {replace: ">= 0.9)) + 1", with: ">= 0.9))"}
- id: not_standardised
  message: PCA gets your features in their own units, so the ones with large numbers take over. Give it the output of `StandardScaler`.
  edits:
    - {replace: "PCA().fit(prepared)", with: "PCA().fit(filled)"}
    - {replace: "StandardScaler(), *reduction", with: "*reduction"}
- id: singular_values_not_squared
  message: "`components_needed` adds up singular values. The variance of a component is proportional to σ², so square them."
  edits:
    - {replace: "PCA().fit(prepared).explained_variance_ratio_", with: "(s := PCA().fit(prepared).singular_values_) / s.sum()"}
- id: not_centred
  message: "`components_needed` scales the features but doesn't centre them, so its first component is mostly the mean. Subtract each column's mean too."
  edits:
    - - {replace: "StandardScaler().fit_transform", with: "StandardScaler(with_mean=False).fit_transform"}
      - {replace: "PCA().fit(prepared).explained_variance_ratio_", with: "np.linalg.svdvals(prepared) ** 2 / np.sum(prepared**2)"}
- id: fills_with_zero
  message: You fill the gaps with zeros, which are far from the other values and add false variance. Fill each with its column's mean.
  edits:
    - {replace: "SimpleImputer().fit_transform(X)", with: "np.nan_to_num(X)"}
    - {replace: "make_pipeline(SimpleImputer(),", with: "make_pipeline(SimpleImputer(strategy='constant'),"}
- id: mutates_input
  message: "`components_needed` fills the gaps in the caller's array. Work on a copy."
  edits:
    - {replace: "SimpleImputer().fit_transform(X)", with: "SimpleImputer(copy=False).fit_transform(X)"}
- id: nan_reaches_solver
  message: NaN reaches PCA or the classifier. Fill the gaps first, with `SimpleImputer`, and don't divide a constant column by its standard deviation of zero.
  edits:
    - &no_filling {replace: "SimpleImputer().fit_transform(X)", with: "X"}
    - &no_imputer {replace: "make_pipeline(SimpleImputer(), ", with: "make_pipeline("}
    - [*no_filling, *no_imputer]
    - {replace: "StandardScaler().fit_transform(filled)", with: "(filled - filled.mean(axis=0)) / filled.std(axis=0)"}
    # Each solver complains of NaN in its own words. SciPy's are those of `asarray_chkfinite`.
    - [*no_filling, {replace: "PCA().fit(prepared).explained_variance_ratio_", with: "np.linalg.svd(prepared)[1]"}]
    - [*no_filling, {replace: "PCA().fit(prepared).explained_variance_ratio_", with: "np.linalg.eigvalsh(np.cov(prepared.T))"}]
    - [*no_filling, {replace: "PCA().fit(prepared).explained_variance_ratio_", with: "np.linalg.eigvals(np.cov(prepared.T))"}]
    - [*no_filling, {replace: "PCA().fit(prepared).explained_variance_ratio_", with: "np.asarray_chkfinite(prepared)"}]
- id: scales_after_pca
  message: Your pipeline runs PCA before the scaler. Standardise first, so that the components don't depend on the units.
  edits:
    - {replace: "StandardScaler(), *reduction", with: "*reduction, StandardScaler()"}
- id: keeps_pca_for_none
  message: For None your pipeline still has a PCA. `PCA(None)` keeps every component, but is not left out. Add the step only if k is not None.
  edits:
    - {replace: "[] if k is None else [PCA(k)]", with: "[PCA(k)]"}
- id: other_classifier
  message: Your pipeline ends in logistic regression. This exercise uses `RidgeClassifier()`.
  edits:
    - {replace: "import RidgeClassifier", with: "import LogisticRegression as RidgeClassifier"}
- id: fits_before_split
  message: "`compare_models` fills, scales or reduces all the rows before it splits them, so the model has seen the test rows. Fit the whole pipeline to the training rows of the raw X."
  edits:
    - {replace: "model = build_model(k).fit(", with: "X = build_model(k)[:-1].fit_transform(X); model = RidgeClassifier().fit("}
    - {replace: "model = build_model(k).fit(", with: "X = build_model(k)[:2].fit_transform(X); model = build_model(k)[2:].fit("}
    - {replace: "model = build_model(k).fit(", with: "X = SimpleImputer().fit_transform(X); model = build_model(k).fit("}
- id: refits_on_test
  message: You fit the scaler or PCA again on the test rows, which gives them coordinates that the classifier wasn't trained on. Call `predict` on the fitted pipeline.
  edits:
    - {replace: "model.predict(X[test])", with: "model[-1].predict(model[:-1].fit_transform(X[test]))"}
    - {replace: "model.predict(X[test])", with: "model[2:].predict(model[:2].fit_transform(X[test]))"}
- id: scores_training_rows
  message: Your accuracies are measured on rows that the model was fitted to. Fit to the training rows, and score on the test rows.
  edits:
    - {replace: "model.predict(X[test]) == y[test]", with: "model.predict(X[train]) == y[train]"}
    - {replace: ".fit(X[train], y[train])", with: ".fit(X, y)"}
- id: ignores_splits
  message: "`compare_models` makes folds of its own. Use the splits that you are given, as in `cv=splits`."
  edits:
    - - {replace: "from sklearn.pipeline", with: "from sklearn.model_selection import StratifiedKFold\nfrom sklearn.pipeline"}
      - {replace: "    full = ", with: "    splits = list(StratifiedKFold().split(X, y))\n    full = "}
    - - {replace: "from sklearn.pipeline", with: "from sklearn.model_selection import cross_val_score\nfrom sklearn.pipeline"}
      - {replace: "return full, reduced", with: "return [cross_val_score(build_model(each), X, y, cv=len(splits)).mean() for each in (None, k)]"}
- id: accuracies_swapped
  message: Your two accuracies are the wrong way round. Return `(full, reduced)`.
  edits:
    - {replace: "return full, reduced", with: "return reduced, full"}
- id: percentages
  message: Your accuracies are percentages. Return shares between 0 and 1.
  edits:
    - {replace: "return full, reduced", with: "return 100 * full, 100 * reduced"}
