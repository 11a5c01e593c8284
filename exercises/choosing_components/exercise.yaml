title: How many components?
level: medium
statement: |
  PCA ranks directions by their variance, but it doesn't say where to stop. Here are three rules for choosing the
  number of components, $k$. They answer different questions, so they needn't agree.

  `X` has $n$ samples as rows and $d \ge 2$ features as columns, and may hold integers. Leave all arguments unchanged.
  Any library function is allowed. Don't round: numbers must be right to a relative $10^{-6}$, however small they are.

  ### A small example

  Say that the eigenvalues are 13, 6, 3, 2 and 1, which add up to 25.

  - **By variance.** The running shares are 0.52, 0.76, 0.88, 0.96 and 1. To keep 80% takes $k = 3$.
  - **By the scree test.** The last three lie on the line $6 - j$. At $j = 1$ and 2 its heights are 5 and 4, and both 13
    and 6 stand above it, so $k = 2$.
  - **By prediction.** If models on 1, 2 and 3 components have the errors $(9, 7)$, $(3, 5)$ and $(4, 6)$ on two
    held-out blocks, the means are 8, 4 and 5, so $k = 2$.

  ![A scree plot of the eigenvalues 13, 6, 3, 2 and 1. A straight line runs through the last three, the rubble. The
  first two, the cliff, stand above it.](idea.svg)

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
  spectrum:
    - The covariance matrix is $d \times d$. Centre the columns, and don't scale them.
    - >-
      `np.cov(X, rowvar=False)` centres, and divides by $n - 1$.
    - >-
      `np.linalg.eigvalsh` lists the smallest eigenvalue first, so reverse its result.
  k_by_variance:
    - >-
      Work through the statement's $(6, 3, 1)$ on paper. The eigenvalues are variances already, so need no square or
      root.
    - >-
      `np.cumsum` gives the running totals. Divide them by the sum.
    - >-
      `np.argmax(shares >= threshold)` is the first position that reaches it. Positions count from 0, but components
      from 1.
  scree_line:
    - The line is fitted to the tail only, but is wanted at every $j$.
    - Make one array `j` of all the positions, and use it for both. Numbering the tail afresh would shift the line.
    - >-
      `np.polyfit(j[-tail:], eigenvalues[-tail:], 1)` fits the line, and `np.polyval` evaluates it at every `j`.
  k_by_scree:
    - Compare the eigenvalues with your `scree_line`. Is $k$ simply the number that lie above it?
    - >-
      There are two reasons to stop for good: an eigenvalue that is not above the line, and the start of the tail.
    - Start at `k = 0`, and add 1 while `k < len(eigenvalues) - tail` and `eigenvalues[k]` is above the line.
  k_by_cross_validation:
    - Begin with one candidate. The scaler and the PCA belong to the model, so they must be fitted anew for each block.
    - >-
      Hand `make_pipeline(StandardScaler(), PCA(k), LinearRegression())` and the raw `X` to `cross_val_score`, with
      `cv=KFold(folds)` and `scoring="neg_mean_squared_error"`.
    - Negate each mean to get an error. `np.argmin(errors)` is a position, so look it up in `candidates`.
limits: {seconds: 3}
