title: Digits through a PCA pipeline
level: hard
statement: |
  scikit-learn's handwritten digits are 8 × 8 images, so each has 64 features. How many principal components hold 90% of
  their variance, and how much accuracy does a classifier lose if it sees only those?

  ### The idea

  PCA favours features with large numbers, so first *standardise*: subtract each feature's mean and divide by its standard
  deviation. A constant feature, such as a pixel that is always blank, just becomes 0. If the covariance matrix then has
  the eigenvalues $\lambda_1 \ge \dots \ge \lambda_d$, the first $k$ components hold this share of the variance:

  $$\frac{\lambda_1 + \dots + \lambda_k}{\lambda_1 + \dots + \lambda_d}$$

  *Cross-validation* cuts the samples into folds. Each fold in turn is held out, a model is fitted on the others, and its
  accuracy is measured on the held-out fold. The scaler and the PCA are part of that model: they learn means, deviations
  and directions. If they are fitted before the split, they have seen the held-out samples, and the estimate is no longer
  honest. A `Pipeline` prevents that, because cross-validation refits all of its steps for each fold.

  ### A small example

  Four standardised features have the eigenvalues 2.2, 1, 0.6 and 0.2. The running shares are 0.55, 0.8, 0.95 and 1, so
  a threshold of 0.9 takes 3 components.

  Now a leak. A feature has the values 1, 2, 3 and 10, and the last is held out. An honest scaler learns the mean 2 from
  the first three, and finds the held-out value 8 away. One fitted to all four learns the mean 4, and finds it only 6
  away. The test sample has made itself look more ordinary.

  ![Above, the share of the digits' variance rises with the number of components, and passes 90% at 31 of 64. Below,
  five rounds of cross-validation: in each, one fold is only scored, and the scaler, the PCA and the classifier are
  fitted to the other four.](idea.svg)

  ### Your task

  1. `components_for_variance(X, threshold)` returns the smallest number of components of the **standardised** `X` whose
     share of the variance is at least `threshold`, a number strictly between 0 and 1. `X` arrives unstandardised.
  2. `build_pipeline(n_components)` returns a new, **unfitted** `Pipeline` of `StandardScaler`, `PCA` with that many
     components, and `LogisticRegression`. For `None`, leave the PCA out. Step names, `max_iter`, solvers and
     `random_state` are up to you; keep the other defaults.
  3. `compare_accuracy(X, y, n_components, cv)` returns `(full, reduced)`: the mean cross-validated accuracy, between 0 and
     1, of the pipeline without PCA and of the pipeline with it. `cv` is the number of folds. They are stratified and
     **not shuffled**, which is what `cross_val_score(..., cv=cv)` does. Fit nothing on a held-out fold.

  ### Rules

  - Samples are the rows of `X`, a NumPy array that may hold integers. Leave it unchanged. A column either repeats one
    whole number, or has a standard deviation above 0.001.
  - The checks use other data as well as the digits. Counts must be exact, though none depends on an exact tie with the
    threshold. Accuracies must be right to 0.005.

  ### Try it

  ```python
  from sklearn.datasets import load_digits

  X, y = load_digits(return_X_y=True)
  k = components_for_variance(X, 0.9)  # 31
  compare_accuracy(X, y, k, 5)         # about (0.920, 0.909)
  ```

  Half of the features cost one point of accuracy. Fitting before the split would hardly move these figures, so they can't
  tell you whether you did. A hidden check can.
hints:
  components_for_variance:
    - Standardise first. `StandardScaler().fit_transform(X)` does it, and copes with constant columns.
    - >-
      `PCA().fit(Z).explained_variance_ratio_` lists each component's share, and `np.cumsum` adds them up.
    - >-
      `np.argmax(running >= threshold)` is the first position that reaches it. Positions count from 0, but components
      from 1.
  build_pipeline:
    - A pipeline is a list of steps, in order. Make new ones at every call, and fit nothing.
    - >-
      `PCA(None)` keeps all the components, but is still a step. For `None`, the list must be one shorter.
    - >-
      Let `middle` be `[]` or `[PCA(n_components)]`, and return
      `make_pipeline(StandardScaler(), *middle, LogisticRegression(max_iter=1000))`.
  compare_accuracy:
    - Which samples may the scaler and the PCA see, in each round?
    - >-
      This function needs no `fit` or `transform` of its own. Given a pipeline, `cross_val_score` refits every step for
      each fold.
    - >-
      Give the raw `X` to `cross_val_score(build_pipeline(...), X, y, cv=cv)`, first with `None` and then with
      `n_components`, and take the means.
limits: {seconds: 5}
