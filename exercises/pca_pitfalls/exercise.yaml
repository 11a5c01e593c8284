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

  ### A small example

  To find a fault, make data whose answer you know without computing. The points $(0, -1)$, $(0, 0)$ and $(0, 1)$ vary
  only along $(0, 1)$, and the stub's `first_component` says so.

  Now change something that shouldn't matter. Move all three by $(10, 0)$, and it answers $(1, 0)$: a direction in which
  they don't vary at all. It has compared the sums of squares 300 and 2, where the variances are 0 and 1. Each complaint
  below can be reproduced on data as small as this.

  ![On the left, a tall cloud far from the origin. Its direction of most variance is upright, but faulty code returns a
  level one. On the right, points on a circle, where even right code finds two components with 50% of the variance
  each.](idea.svg)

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
  first_component:
    - Follow the small example. Where does the wrong answer point, as seen from the origin?
    - The SVD measures spread about the origin, but variance is spread about the mean.
    - Decompose `X - X.mean(axis=0)`.
  variance_shares:
    - What must happen to the columns, besides centring, for their units not to matter?
    - >-
      Divide each column by its standard deviation. Then try a column of 0.1s, whose computed deviation may not be
      quite 0.
    - With `std = X.std(axis=0)`, divide by `np.where(np.ptp(X, axis=0) > 0, std, 1)`.
  eigenbasis:
    - A repeated eigenvalue has a whole plane of eigenvectors. Does this solver promise anything about which it picks?
    - Which solver knows that the matrix is symmetric?
    - Call `np.linalg.eigh`. The sorting and the transpose are right as they are.
  deviations:
    - Make one column the sum of two others, and print the eigenvalues.
    - An eigenvalue that should be 0 can come out as $-10^{-17}$. It must stay in the result, as a zero.
    - Take the root of `np.maximum(variances, 0)`.
  split_scores:
    - Change one test row. Should the training scores move?
    - The mean and the components are both learnt. Which rows may they depend on?
    - Compute both from `train` alone, and use those same two for `test`.
  compress:
    - Compare the result with the columns of the centred data. What do you notice?
    - A component is a blend of all the features, and not a choice of one.
    - >-
      A coordinate is an inner product with a component: `centred @ components.T`.
  same_components:
    - In what way can two right answers for one component differ?
    - >-
      $v$ and $-v$ are the same component, and each row may flip on its own. But $(1, 1)$ and $(1, -1)$ differ, so
      `np.abs` of the entries won't do.
    - Require `np.allclose(a, b) or np.allclose(a, -b)` for every pair of rows.
  tall_svd:
    - Print the shape of `U` for a 100 × 3 matrix. How many of its columns are ever used?
    - Cutting `U` afterwards comes too late, as the memory is spent by then. Look at the options of `np.linalg.svd`.
    - Pass `full_matrices=False`.
  circle:
    - Choose `n` angles, in radians, and take their cosines and sines.
    - The angles 0 and $2\pi$ are the same point, so only one of them may be there.
    - >-
      Use `np.linspace(0, 2 * np.pi, n, endpoint=False)`, put the two columns together with `np.column_stack`, and
      multiply by the radius.
  hidden_classes:
    - PCA never sees the labels. Let the direction of most variance have nothing to do with them.
    - Think of two long, thin, parallel stripes.
    - >-
      Spread the first coordinate widely, in the same way for both classes. Let the second be the label, perhaps with a
      little noise.
limits: {seconds: 2, memory_mb: 1024}
