title: "A report: did PCA pay?"
level: enterprise
statement: |
  A colleague wants to put PCA in front of every model, "since it keeps most of the variance". You have two data sets
  to try that on. Measure what PCA keeps and what it costs, plot both, and write down what you would tell them.

  `pca_report_data.py` has the data. `sensors()` and `gauges()` each return `(X, y)`: one row of readings for each
  machine, and `y` is 1 if the machine is faulty and 0 if not. `splits(n)` gives ten pairs `(train, test)` of row
  indices.

  In your functions, `X` has $n$ samples as rows and $d \ge 2$ features as columns, and may hold integers. Leave all
  arguments unchanged. Any library function is allowed. Don't round: numbers must be right to $10^{-6}$.

  ### A small example

  On three splits, a model on all the features has the accuracies 0.90, 0.70 and 0.80, and one on a few components has
  0.88, 0.66 and 0.77. Each varies by about 0.1 from split to split, so a gap of 0.03 seems to mean nothing.

  But a hard split is hard for both. Taken split by split, the differences are $-0.02$, $-0.04$ and $-0.03$, with the
  mean $-0.03$ and a spread of only 0.01. The loss is small, but it is there every time. Whether it is worth the saving
  is for your report to argue.

  ![The accuracies of the full and the reduced model on three splits. Both move between about 0.7 and 0.9, but the
  reduced one is always just below the full one, by 0.02, 0.04 and 0.03.](idea.svg)

  ### 1. The scree curve

  The features have different units, so *standardise* them: subtract each column's mean, and divide by its standard
  deviation. A column that repeats one whole number becomes all zeros.

  `variance_shares(X)` returns the $d$ eigenvalues $\lambda_1 \ge \dots \ge \lambda_d$ of the covariance matrix of the
  standardised data, each divided by their sum. You may assume that $n > d$, and that some column varies.

  ### 2. Accuracy against $k$

  `accuracy_by_k(X, y, ks, splits)` returns a table with a row for each split and a column for each $k$ in the list
  `ks`, both in the order given. For each entry:

  1. Standardise with the means and deviations of the *training* rows, and find their first $k$ principal components.
  2. Fit `y` to those $k$ scores by least squares with an intercept, as `LinearRegression` does.
  3. Take the test rows through the same scaling, components and fit. Predict 1 where the result is above 0.5, else 0.
  4. The entry is the share of test rows that are predicted rightly, between 0 and 1.

  The test rows must play no part in steps 1 and 2. Here the training rows vary in all $d$ directions, and no
  prediction is exactly 0.5. With $k = d$, PCA only turns the axes, so that column is the model *without* PCA.

  ### 3. Is the difference real?

  Accuracy changes from split to split, so compare two models on the same splits. `paired_gap(reduced, full)` takes two
  arrays with an accuracy for each of $m \ge 2$ splits, and returns `(mean, spread)` of the differences
  `reduced - full`. The spread is their standard deviation, dividing by $m - 1$. For $(0.9, 0.7, 0.8)$ and
  $(0.8, 0.8, 0.8)$, that is $(0, 0.1)$.

  ### 4. The plots

  The grader draws both data sets' scree curves and accuracy against $k$ from your functions, and your marker sees them
  beside your answers. To see them yourself, run `check --report report.html`, or press Check on the site. Plots of your
  own reach the marker too, if your notebook stores them or your answer links to them, as in `![scree](scree.png)`.
hints:
  variance_shares:
    - Standardise first, and then find the eigenvalues. Each component's own share is wanted, and not the running total.
    - >-
      `X.std(axis=0)` is 0 for a constant column, so put 1 in its place before you divide.
    - >-
      `np.linalg.eigvalsh(Z.T @ Z)` lists the smallest eigenvalue first. Reverse them, and divide by their sum.
  accuracy_by_k:
    - Write a helper for one split and one `k`. Everything in it is learnt from the training rows.
    - Fit `make_pipeline(StandardScaler(), PCA(k), LinearRegression())` to `X[train]` and `y[train]`.
    - >-
      The entry is the mean of `(model.predict(X[test]) > 0.5) == y[test]`. Loop over the splits outside, and over `ks`
      inside.
  paired_gap:
    - Take the differences first, split by split, and describe those.
    - They are `reduced - full`, so that a loss is negative.
    - Return their mean and their `std(ddof=1)`. Without `ddof=1`, NumPy divides by $m$.
  verdict:
    - Look at both plots for `sensors()`. Where does the scree curve flatten, and where does the accuracy?
    - Choose a $k$, and run `paired_gap` on its column against the column for $k = d$.
    - >-
      Write down your $k$ and why, and both numbers. Is the gap large beside its spread? Then weigh it against what your
      colleague would gain.
  trust:
    - Find the $k$ that keeps 90% of the variance of `gauges()`, and look up its accuracy. What would guessing get?
    - At which $k$ does the accuracy change? How much of the variance has that component?
    - Ask which of `X` and `y` PCA looks at. Then say how you would choose $k$ without falling into this.
limits: {seconds: 10}
files: [pca_report_data.py]
questions:
  verdict:
    prompt: |
      Did PCA pay on `sensors()`? Choose a number of components, and defend it with your plots and your numbers.
    rubric:
      chooses_k: {points: 1, text: "Names a $k$, and ties it to the scree curve or to where accuracy levels off."}
      weighs_gap: {points: 2, text: "Sets the mean difference from the full model beside its spread across splits, and concludes no more than they show."}
      names_saving: {points: 1, text: "Says what was saved, such as a model on 3 numbers in place of 20."}
  trust:
    prompt: |
      When can't the share of variance be trusted to choose the number of components? Use what you found on
      `gauges()`, and say what you would do in its place.
    rubric:
      cites_gauges: {points: 1, text: "Reports that on the gauges, components with nearly all of the variance predict little better than chance."}
      blind_to_labels: {points: 1, text: "Explains that PCA never sees the labels, so the classes may differ along a direction of small variance."}
      offers_remedy: {points: 1, text: "Proposes choosing by accuracy on held-out rows, or a method that uses the labels."}
