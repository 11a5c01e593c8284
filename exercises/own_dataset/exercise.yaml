title: PCA on your own data
level: enterprise
statement: |
  Does PCA pay on data that you care about? Find a table, work out how many components hold 90% of its variance, and
  compare a classifier on those components with one on the original features. The grader recomputes your results on
  your file and on a hidden data set. No report shows a row of your file, but your teacher receives it, so don't hand in
  confidential data.

  ### A small example

  One feature has the training values 1, `NaN` and 3, and the test value 8. The gap is filled with the training mean, 2.
  The column $(1, 2, 3)$ then has the deviation 0.816, as `StandardScaler` divides by $n$, so the test value becomes
  $(8 - 2) / 0.816 = 7.35$. Had the test row been let in, the gap would have been filled with 4, and the model would
  have trained on a trace of its own test.

  If two splits then give the accuracies $(0.96, 0.92)$ on all the features and $(0.94, 0.92)$ on the components, the
  result is $(0.94, 0.93)$: PCA cost one point.

  ![The data is filled in and scaled, and then goes to a classifier either directly, as 30 features, or through PCA, as
  7 scores. Below, the share of the variance of the breast cancer data first passes 90% at 7 components.](idea.svg)

  ### 1. The file

  Save your table from a spreadsheet as `own_dataset.csv`, in place of the stub. It needs:

  - a header row in which the column to predict is called `target`, or has `(target)` after its name, as in
    `diagnosis (target)`;
  - 15 to 300 numeric features, and at least 50 rows that have a target;
  - at least two classes with 10 rows or more;
  - a size of at most 2 MB.

  Commas, semicolons and tabs all work, and so do decimal commas and title rows. Save whole numbers without thousands
  marks, as `1.234` could mean two things. The grader reads the file for you:

  | In the file | What the grader does |
  |---|---|
  | an empty cell, `NA`, `?` or `-` among numbers | passes it to you as `NaN` |
  | a few cells of other text among numbers, such as `<0.5` | refuses the file, and names a cell to correct or empty |
  | a column of text or dates, or one that is unnamed, constant or more than half empty | leaves it out |
  | a row whose target is empty, `NA` or `?`, or that has no number | leaves it out |
  | class names that differ only in case, such as `Aa` and `aa` | makes them one class |
  | a numeric target with more than 20 different values | makes two classes, split at the median |

  Delete columns of row numbers or identifiers yourself, as they look like features. A check tells you how the file was
  read. If you have no data at hand, the [UCI Machine Learning Repository](https://archive.ics.uci.edu) has plenty.

  ### 2. The code

  Your functions get `X`, an array of floats with one row for each sample, and `y`, an array of class numbers. `X` may
  hold `NaN` and constant columns. Leave the arguments unchanged. In the hidden data, a column either repeats one whole
  number or has a standard deviation above 0.001, and none is all `NaN`.

  Features come in different units, so *prepare* them before PCA, in two steps. `SimpleImputer()` fills each `NaN` with
  its column's mean. Then `StandardScaler()` gives each column mean 0 and variance 1, and leaves a constant one at 0.

  - `components_needed(X)` prepares all of `X`, and returns the smallest $k$ for which the $k$ largest eigenvalues of the
    covariance matrix make up at least 90% of the sum of all of them. At an exact tie, either count is right.
  - `build_model(k)` returns an unfitted scikit-learn `Pipeline` of `SimpleImputer()`, `StandardScaler()`, `PCA(k)` and
    `RidgeClassifier()`, under any step names and with their default settings, apart from solvers and `random_state`.
    If `k` is `None`, leave the PCA step out: `PCA(None)` would keep it, with all components. The
    ridge classifier is fitted by least squares, so it has no iterations that might fail to converge.
  - `compare_models(X, y, k, splits)` returns `(full, reduced)`: the accuracy of `build_model(None)` and of
    `build_model(k)`, each between 0 and 1. `splits` is a list of pairs `(train, test)` of row indices, which
    scikit-learn takes as `cv=splits`. For each pair, fit the whole pipeline to the training rows alone and measure its
    accuracy on the test rows. Return the mean over the pairs. Four correct decimals are enough.

  The test rows must play no part in filling, scaling or PCA, or the comparison flatters the model. On your own file the
  grader compares the models on three splits of at most 600 rows. The components needn't win: you are marked on the
  measurement. As a guide, the Wisconsin breast cancer data (Wolberg, Street and Mangasarian, 1995) has 30 features and
  needs 7 components.
hints:
  components_needed:
    - >-
      Is the file read as you meant? Name the column to predict `target`, save as CSV, and look at what the check says
      of it. Then prepare `X`: first fill, then scale.
    - >-
      Pass `X` through `SimpleImputer().fit_transform` and `StandardScaler().fit_transform`, and fit `PCA()` to the
      result.
    - Take `np.cumsum` of its `explained_variance_ratio_`. The first position that reaches 0.9 is one less than $k$.
  build_model:
    - >-
      The order matters: each step needs what the one before has done. Fit nothing here.
    - >-
      `make_pipeline(*steps)` builds a pipeline from a list, so you can add `PCA(k)` only if `k` is not `None`.
    - The list is `SimpleImputer()`, `StandardScaler()`, perhaps `PCA(k)`, and `RidgeClassifier()`.
  compare_models:
    - Don't prepare `X` here. Filling and scaling are steps of the model, and may see only the training rows.
    - >-
      For each pair in `splits`, fit a new `build_model(...)` to `X[train]` and `y[train]`, and score it on the test
      rows.
    - >-
      `cross_val_score(build_model(k), X, y, cv=splits).mean()` does all that. Call it with `None` first, and then with
      `k`.
limits: {seconds: 10}
