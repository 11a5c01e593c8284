title: How many components?
level: medium
statement: |
  PCA ranks directions by their variance, but it doesn't say where to stop. Here are three rules for choosing the
  number of components, $k$. They answer different questions, so they needn't agree.

  `X` has $n$ samples as rows and $d \ge 2$ features as columns, and may hold integers. Leave all arguments unchanged.
  Any library function is allowed. Don't round: numbers must be right to a relative $10^{-6}$, however small they are.

  ### 1. The spectrum

  `spectrum(X)` returns all $d$ eigenvalues $\lambda_1 \ge \dots \ge \lambda_d$ of the covariance matrix
  $C = X_c^\top X_c / (n - 1)$, where $X_c$ is $X$ less the mean of each column. Don't standardise here. You may
  assume that $n > d$. A plot of $\lambda_j$ against $j$ is called a *scree plot*, after the rubble at the foot of a
  cliff.

  ### 2. Keep enough of the variance

  `k_by_variance(eigenvalues, threshold)` takes eigenvalues in descending order and returns the smallest $k$ with

  $$\frac{\lambda_1 + \dots + \lambda_k}{\lambda_1 + \dots + \lambda_d} \ge \text{threshold}.$$

  The threshold lies strictly between 0 and 1. For $(6, 3, 1)$ and 0.8, the answer is 2.

  ### 3. Keep the cliff and drop the rubble

  Noise gives a run of small eigenvalues that fall roughly along a straight line. The *scree test* keeps what stands
  above that line:

  1. Fit a line $a + bj$ by least squares to the last `tail` points $(j, \lambda_j)$, where $2 \le \text{tail} < d$.
  2. Go through $j = 1, 2, \dots$ and keep component $j$ while $\lambda_j > a + bj$.
  3. Stop at the first eigenvalue that is not above the line, or on reaching the tail. The tail is never kept, so $k$
     lies between 0 and $d - \text{tail}$.

  `scree_line(eigenvalues, tail)` returns the line's height at all of $j = 1, \dots, d$, and
  `k_by_scree(eigenvalues, tail)` returns $k$. For $(20, 9, 3.5, 3, 2, 1)$ and a tail of 3, the heights are
  $(6, 5, 4, 3, 2, 1)$ and $k = 2$.

  In parts 2 and 3 the eigenvalues come as a NumPy array, and no check depends on an exact tie.

  ### 4. Keep what helps to predict

  Neither rule asks what the components are for. If they feed a model, try several values of $k$ on rows that the
  model hasn't seen. `k_by_cross_validation(X, y, candidates, folds)` returns `(k, errors)`:

  - Cut the rows, in their order and without shuffling, into `folds` equal blocks, as `KFold(folds)` does. Here
    $n$ is a multiple of `folds`, and every feature varies within every block.
  - For each candidate and each block, fit `StandardScaler`, `PCA` with that many components and `LinearRegression`
    to the *other* blocks. Then take the mean squared error of the predictions for this block. The block must play no
    part in any of the three fits; a `Pipeline` sees to that.
  - `errors[i]` is the mean over the blocks for `candidates[i]`, and `k` is the candidate with the least error.
    The candidates come as a list, in any order.
hints:
  - Work through the two small examples of the statement on paper first. Components are counted from 1, and Python's
    positions from 0.
  - "`np.cov(X, rowvar=False)` centres and divides by n − 1. `np.linalg.eigvalsh` lists the smallest eigenvalue first.
    `np.cumsum` gives the running totals."
  - "`np.polyfit(j[-tail:], eigenvalues[-tail:], 1)` fits the line, and `np.polyval` evaluates it at every j. Then count
    in a loop that ends at the first eigenvalue not above the line, or after d − tail steps."
  - "For each candidate, hand `make_pipeline(StandardScaler(), PCA(k), LinearRegression())` and the raw X to
    `cross_val_score`, with `scoring=\"neg_mean_squared_error\"`. Negate the mean, and look up the best position in
    `candidates`."
limits: {seconds: 3}
