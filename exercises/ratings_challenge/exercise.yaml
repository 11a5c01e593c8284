title: "Challenge: the missing ratings"
level: expert
statement: |
  A shop has a table of ratings, with a row for each user and a column for each product. To recommend something, it
  must guess the ratings that nobody has given. That is possible because tastes have few causes. Some users are
  generous, and some products are good. Beyond that, user $i$ has a short vector of tastes $p_i$, product $j$ has a
  vector of traits $q_j$, and the rating rises with $p_i \cdot q_j$. These **latent factors** make the table nearly one
  of low rank. The SVD would find them, but it can't take a table with gaps.

  ![A table of ratings with gaps is about equal to a tall, thin table of the users' tastes times a flat, wide table of the products' traits. One gap is marked, with the row and the column whose product fills it.](idea.svg)

  ### A small example

  $$R = \begin{pmatrix} 1 & 2 & 1.5 \\ 2 & 4 & ? \end{pmatrix}$$

  The second user's mean is 3, the third product's is 1.5, and the mean of all five ratings is 2.1. So the means
  predict $3 + 1.5 - 2.1 = 2.4$. One factor sees more: the tastes $p = (1, 2)$ and the traits $q = (1, 2, 1.5)$ give
  every known rating as $p_i q_j$, and so predict $2 \cdot 1.5 = 3$.

  ### The task

  Write `predict_ratings(ratings)`. Its argument is an array of floats with NaN in each gap, and must be left unchanged.
  Return a real array of the same shape. Only its entries in the gaps are marked: they must be finite, and need no
  rounding. The grader has held out the true ratings there. Your **error** is the root of the mean squared difference
  from them.

  | | |
  |---|---|
  | Tables | 50 to 200 users, and 50 to 100 products. Each has at least five ratings, which go from 0.5 to 5 in steps of 0.5. |
  | Causes | An overall mean, a number for each user, one for each product, three factors, and noise. The gaps fall at random. |
  | First level | An error of at most **1**. This earns 4 of the 10 points. |
  | Second level | An error of at most **0.75**. This earns the other 6. |
  | Time | 30 seconds for a check, which has up to two tables. |

  In the tables that earn points, about 80% of the ratings are known and the noise is faint. Your place on the
  leaderboard comes from a harder one, with 15% known and more noise. It is hidden, and the same for everyone. It takes
  the first level to be ranked, and no points depend on your place. Three pars are marked there.

  ### Par 1: means

  Predict the user's mean, plus the product's mean, minus the overall mean, each taken over the known ratings. Call that
  table $B$. It reaches only the first level. The other pars fit factors to the rest, $D = R - B$, and add $B$ again.

  ### Par 2: repeated SVD

  Put 0 in the gaps of $D$, and take its best approximation of rank 3. Copy that into the gaps, leave the known entries
  as they were, and repeat, for 5 rounds in all. This earns full marks.

  ### Par 3: alternating least squares

  Fit only the known entries, with a penalty $\lambda$ that keeps the factors from chasing noise. That is, minimise

  $$\sum_{\text{known } i, j} (D_{ij} - p_i \cdot q_j)^2 + \lambda \sum_i \lVert p_i \rVert^2 + \lambda \sum_j \lVert q_j \rVert^2.$$

  With the $q_j$ fixed, each $p_i$ solves $(Q_i^\top Q_i + \lambda I)\, p_i = Q_i^\top d_i$. Here the rows of $Q_i$ are
  the $q_j$ of the products that user $i$ has rated, and $d_i$ holds those entries of $D$. Start from random $q_j$, solve
  for all users, then likewise for all products, and repeat. The par has 3 factors, $\lambda = 2$ and 10 rounds. Can you
  do better? With so few ratings, the means are noisy too.
hints:
  predict_ratings:
    - Begin with the means. `np.nanmean` passes over the gaps, and with `axis=1, keepdims=True` it gives a column that
      can be added to a row.
    - Keep the mask `known = ~np.isnan(ratings)`. Then `np.where(known, ratings - B, fit)` is the table for the next SVD,
      where `fit` starts as zeros.
    - In each round, `U, s, Vt = np.linalg.svd(table, full_matrices=False)` and `fit = U[:, :3] * s[:3] @ Vt[:3]`. At the
      end, return `B + fit`.
    - To choose a setting without spending attempts, hide a tenth of the known ratings yourself and measure the error on
      them. To pass the third par, fit each user's and each product's own number together with the factors.
limits: {seconds: 30}
