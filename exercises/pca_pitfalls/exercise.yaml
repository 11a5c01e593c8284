title: Pitfalls of PCA
level: hard
statement: |
  PCA takes five lines, and each can be wrong without raising an error. The stub holds eight short functions that look
  plausible and have one fault each. Repair them. A function that you leave as it is counts as not handed in.

  Throughout, samples are rows and components are rows. The *components* of $X$ are the unit eigenvectors of its
  covariance matrix, by descending eigenvalue, and either sign is right. Covariances divide by $n - 1$. Arguments are
  NumPy arrays, may hold integers, and must be left unchanged. Any library function is allowed. Don't round: numbers must
  be right to a relative $10^{-6}$, in any units. There are two features or more. One that varies may have a standard
  deviation as small as $10^{-7}$, and a constant one is a whole number or lies between 0 and 1.

  ### Eight repairs

  | | Function | What it must return | The complaint |
  |---|---|---|---|
  | 1 | `first_component(X)` | the unit direction of greatest variance | It changes when every sample is shifted by the same amount. |
  | 2 | `variance_shares(X)` | each component's share of the variance, largest first, with every feature scaled to the same variance; one share for each feature, as here $n > d$; a constant feature adds no variance, though rounding can give a column of 0.1s a spread of $10^{-17}$ | Writing one column in grams instead of kilograms changes the result. |
  | 3 | `eigenbasis(C)` | `(values, vectors)` for a symmetric matrix: all its eigenvalues, largest first, and orthonormal eigenvectors as rows | With a repeated eigenvalue, the vectors are not orthogonal. |
  | 4 | `deviations(X)` | the standard deviation along each of the $d$ components, largest first; a zero may be off by a millionth of the largest | If some features are combinations of others, it returns NaN. |
  | 5 | `split_scores(train, test, k)` | `(train_scores, test_scores)`: the coordinates of both sets along the first $k$ components of `train`, measured from the mean of `train` | Models look better in the test than they are in use. |
  | 6 | `compress(X, k)` | the coordinates of the centred samples along the first $k$ components, with shape `(n, k)` | The new columns are correlated, and keep too little of the variance. |
  | 7 | `same_components(A, B)` | for two arrays of one shape, `True` if each unit row of `A` spans the same line as that row of `B`, else `False`; rows that should match agree to $10^{-10}$, and others differ by more than $10^{-2}$ in some entry | It says that two right answers disagree. |
  | 8 | `tall_svd(X)` | `(U, s, Vt)` with `X = U @ np.diag(s) @ Vt`, for $n > d$ and any rank: `U` is $n \times d$ with orthonormal columns, `s` descends, and `Vt` is $d \times d$ and orthogonal | With 16,000 rows and 3 columns it needs gigabytes. It gets 1 GB. |

  ### Two data sets that defeat PCA

  Even correct PCA only finds straight directions, and only looks at variance. Build the evidence.

  - `circle(n, radius)` returns $n \ge 3$ evenly spaced points, with shape `(n, 2)`, on the circle of that radius about
    the origin. Start anywhere. One angle describes each point, yet both components have half of the variance.
  - `hidden_classes(n)` returns `(X, y)` for an even $n \ge 600$: points with shape `(n, 2)`, and labels 0 and 1, each
    given to at least a third of them. Make the data up as you like, at random or not, so that:
    - the first component holds at least 90% of the variance;
    - no threshold on the first component's scores is more than 70% accurate;
    - some threshold on the second component's scores is at least 95% accurate.

    Accuracy here is the mean of the two classes' rates of right answers, and either class may be the upper one.
hints:
  - Reproduce each complaint on a small array of your own before you change anything. No repair takes more than three
    lines.
  - "1 and 2: what must happen to the columns before the decomposition? 3: which solver knows that the matrix is symmetric?
    4: print the eigenvalues. 5: which rows may the mean and the components depend on?"
  - "6: a component is a blend of all the features, not a choice of one. 7: v and −v are the same component, row by row.
    8: look up `full_matrices`. For the classes, think of two long, thin, parallel stripes."
  - "2: divide by `np.where(np.ptp(X, axis=0) > 0, std, 1)`. 4: `np.maximum(values, 0)`. 6: `centred @ components.T`.
    7: `np.isclose(abs(a @ b), 1)` for each pair of rows. For the circle, `np.linspace` needs `endpoint=False`."
limits: {seconds: 2, memory_mb: 1024}
