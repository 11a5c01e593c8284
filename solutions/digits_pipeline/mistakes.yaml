- id: off_by_one
  message: >-
    Your count is one too small. You return a position in the cumulative sums, and positions start at 0: add 1.
  edits:
    - {replace: "threshold)) + 1", with: "threshold))"}

- id: not_standardised
  message: >-
    Your PCA sees data that is not standardised, so the features with the largest numbers dominate. Put StandardScaler
    first, and pass on its result rather than X.
  edits:
    - {replace: "PCA().fit(Z)", with: "PCA().fit(X)"}
    - {replace: "make_pipeline(StandardScaler(), ", with: "make_pipeline("}
    - {replace: "make_pipeline(StandardScaler(), ", with: "make_pipeline(StandardScaler(with_std=False), "}
    - {replace: "accuracy(build_pipeline(n_components),", with: "accuracy(build_pipeline(n_components)[1:],"}

- id: not_centred
  message: >-
    Your data is not centred, so the first direction is the mean, and it seems to hold most of the variance. Subtract each
    feature's mean before the SVD.
  edits:
    - replace: "shares = PCA().fit(Z).explained_variance_ratio_"
      with: "shares = np.linalg.svd(X, compute_uv=False) ** 2\n    shares /= shares.sum()"
    - - {replace: "StandardScaler().fit_transform(X)", with: "StandardScaler(with_mean=False).fit_transform(X)"}
      - replace: "shares = PCA().fit(Z).explained_variance_ratio_"
        with: "shares = np.linalg.svd(Z, compute_uv=False) ** 2\n    shares /= shares.sum()"

- id: singular_values_not_squared
  message: You add up singular values. Variances are proportional to their squares.
  edits:
    - {replace: "    return int(", with: "    shares = np.sqrt(shares) / np.sqrt(shares).sum()\n    return int("}

- id: variances_for_shares
  message: >-
    You compare the threshold with a sum of variances. Divide by the total first, or use explained_variance_ratio_.
  edits:
    - {replace: "explained_variance_ratio_", with: "explained_variance_"}

- id: ascending_order
  message: You add up the eigenvalues from the smallest, in the order that eigh returns. Start from the largest.
  edits:
    - {replace: "np.cumsum(shares)", with: "np.cumsum(shares[::-1])"}

- id: divides_by_zero_deviation
  message: >-
    You divide by a standard deviation of 0: some features are constant, like three of the digits' pixels. Divide those by
    1, as StandardScaler does.
  edits:
    - {replace: "StandardScaler().fit_transform(X)", with: "(X - X.mean(axis=0)) / X.std(axis=0)"}
    - - {replace: "StandardScaler().fit_transform(X)", with: "(X - X.mean(axis=0)) / X.std(axis=0)"}
      - replace: "shares = PCA().fit(Z).explained_variance_ratio_"
        with: "shares = np.linalg.svd(Z, compute_uv=False) ** 2\n    shares /= shares.sum()"
    - replace: "shares = PCA().fit(Z).explained_variance_ratio_"
      with: "shares = np.linalg.eigvalsh(np.corrcoef(X.T))[::-1] / X.shape[1]"
    - replace: "shares = PCA().fit(Z).explained_variance_ratio_"
      with: "shares = np.sort(np.linalg.eigvals(np.corrcoef(X.T)))[::-1] / X.shape[1]"

- id: mutates_input
  message: You standardise the caller's array in place. Make a new array instead.
  edits:
    - {replace: "StandardScaler().fit_transform(X)", with: "StandardScaler(copy=False).fit_transform(X)"}

- id: keeps_pca_for_none
  message: >-
    For None your pipeline still has a PCA. PCA(None) keeps every component, but is not left out: build the pipeline from
    the scaler and the classifier alone.
  edits:
    - {replace: "[] if n_components is None else [PCA(n_components)]", with: "[PCA(n_components)]"}

- id: ignores_n_components
  message: Your reduced model doesn't keep the number of components that was asked for. Pass n_components on to PCA.
  edits:
    - {replace: "[PCA(n_components)]", with: "[PCA()]"}
    - {replace: "accuracy(build_pipeline(n_components),", with: "accuracy(build_pipeline(None),"}

- id: shared_steps
  message: >-
    Your pipelines share one scaler or classifier, so fitting one changes the others. Create the steps inside
    build_pipeline.
  edits:
    - - {replace: "def build_pipeline(n_components):", with: "def build_pipeline(n_components, scaler=StandardScaler()):"}
      - {replace: "make_pipeline(StandardScaler(), ", with: "make_pipeline(scaler, "}

- id: fits_before_split
  message: >-
    You fit the scaler or the PCA on all of X before cross-validating, so they have seen the held-out samples. Give the raw
    X and the whole pipeline to cross_val_score.
  edits:
    - - replace: "accuracy(build_pipeline(n_components), X,"
        with: "accuracy(LogisticRegression(), build_pipeline(n_components)[:-1].fit_transform(X),"
    - - replace: "accuracy(build_pipeline(n_components), X,"
        with: "accuracy(build_pipeline(n_components)[1:], StandardScaler().fit_transform(X),"
    - - replace: "accuracy(build_pipeline(None), X,"
        with: "accuracy(LogisticRegression(), StandardScaler().fit_transform(X),"
    - - replace: "accuracy(build_pipeline(n_components), X,"
        with: "accuracy(LogisticRegression(), PCA(n_components).fit_transform(X),"

- id: refits_on_held_out_fold
  message: >-
    You fit the scaler or the PCA again on the held-out fold, so the classifier gets other coordinates than it was trained
    on. Use transform there, not fit_transform.
  edits:
    - - replace: "cv=cv).mean()"
        with: "cv=cv, scoring=lambda fitted, X, y: fitted[-1].score(fitted[:-1].fit_transform(X), y)).mean()"
    - - replace: "cv=cv).mean()"
        with: "cv=cv, scoring=lambda fitted, X, y: fitted[-1].score(refit(fitted, X), y)).mean()"
      - replace: "def accuracy("
        with: |-
          def refit(fitted, X):
              Z = fitted[0].transform(X)
              return fitted[1].fit_transform(Z) if len(fitted) == 3 else Z


          def accuracy(

- id: training_accuracy
  message: >-
    You measure accuracy on the samples that the model was fitted on. Use cross_val_score, which holds each fold out.
  edits:
    - {replace: "cross_val_score(model, X, y, cv=cv).mean()", with: "model.fit(X, y).score(X, y)"}

- id: unstratified_folds
  message: >-
    Your folds are not stratified, so a class can be missing from one. Pass the number cv itself, or use StratifiedKFold.
  edits:
    - - {replace: "import cross_val_score", with: "import KFold, cross_val_score"}
      - {replace: "cv=cv", with: "cv=KFold(cv)"}
    - - {replace: "import cross_val_score", with: "import KFold"}
      - replace: "cross_val_score(model, X, y, cv=cv).mean()"
        with: "np.mean([model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in KFold(cv).split(X)])"

- id: swapped_accuracies
  message: Your accuracies are swapped. Return the one without PCA first.
  edits:
    - {replace: "return full, reduced", with: "return reduced, full"}

- id: percentages
  message: Your accuracies are percentages. Return shares between 0 and 1.
  edits:
    - {replace: "cv=cv).mean()", with: "cv=cv).mean() * 100"}

- id: scores_not_averaged
  message: You return the accuracy of every fold. Return their mean.
  edits:
    - {replace: "cv=cv).mean()", with: "cv=cv)"}
