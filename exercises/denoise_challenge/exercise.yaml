title: "Challenge: a matrix from under its noise"
level: hard
statement: |
  Some sensors record the same few slow signals, each in its own mixture. With a row for each sensor and a column for
  each moment, the recording is an $m \times n$ matrix $X$ of low rank. But you get only $Y = X + N$, where the entries
  of $N$ are independent normal noise with mean 0 and standard deviation $\sigma$.

  The SVD writes $Y$ as a sum of layers $s_i u_i v_i^\top$, with $s_1 \ge s_2 \ge \dots$. The signal gathers in a few
  strong layers, while the noise spreads thinly over all of them. So dropping the weak layers removes most of the noise
  and little of the signal. The question is where to cut, since nobody tells you the rank.

  ![The singular values of a noisy matrix, as bars. Three tall ones are the signal. The many short ones are noise, and stay below a dashed line, the edge of the noise.](idea.svg)

  ### A small example

  A $16 \times 9$ matrix with $\sigma = 1$ has the singular values 25, 6, 5, 5, 4, 3, 3, 2, 1. Noise alone gives values
  of up to about $\sqrt{16} + \sqrt{9} = 7$, so only the first layer is signal. Keep it and drop the rest. Better still,
  give it the size $\sqrt{25^2 - 7^2} = 24$, since the noise has swollen it too. The rule of 90% would keep three layers:
  the squares add up to 750, and $625 + 36 + 25$ is the first sum to reach 675.

  ### The task

  Write `denoise(noisy, sigma)`. It returns an estimate $\hat X$ of $X$, as a real, finite array in the shape of
  `noisy`. That may hold integers, and must be left unchanged. Your **error** is the share of the noise that is left:

  $$\text{error} = \frac{\lVert \hat X - X \rVert_F}{\lVert Y - X \rVert_F},$$

  where $\lVert \cdot \rVert_F$ is the root of the sum of the squared entries. Returning $Y$ itself has the error 1.

  | | |
  |---|---|
  | Matrices | $m$ and $n$ are between 30 and 150, and the rank is between 1 and 8. The columns are not centred, and need not be. |
  | First level | An error of at most **0.85**, where the noise is moderate: it has about a fifth of the energy. This earns 4 of the 10 points. |
  | Second level | An error of at most **0.75**, under louder or fainter noise, and at any rank. This earns the other 6. |
  | Time | 10 seconds for a check, which has up to three matrices. |

  In the matrices that earn points, every layer of $X$ stands well clear of the noise. Your place on the leaderboard
  comes from three harder ones, whose layers fade into it. They are hidden, and the same for everyone. It takes the
  first level to be ranked, and no points depend on your place. Three pars are marked there.

  ### Par 1: 90% of the energy

  Keep the fewest layers whose $s_i^2$ add up to 90% of the total. This rule knows nothing of the noise, so it reaches
  only the first level.

  ### Par 2: a threshold from the noise level

  The singular values of pure noise end at about $\tau = \sigma(\sqrt m + \sqrt n)$. Keep the layers with $s_i > \tau$.
  This earns full marks.

  ### Par 3: shrinking

  A layer just above $\tau$ is mostly noise, so it deserves less than its whole size. Replace each $s_i > \tau$ by
  $\sqrt{s_i^2 - \tau^2}$, and the others by 0. Can you do better? None of the pars uses that the signals are slow:
  along a row, $X$ changes little from one column to the next.
hints:
  denoise:
    - Plot the singular values of a noisy matrix, and then those of `sigma * rng.normal(size=(m, n))`. Where does the
      signal end?
    - "`U, s, Vt = np.linalg.svd(noisy, full_matrices=False)` gives the layers, strongest first. The rows of `Vt` are the
      $v_i$, and `U @ np.diag(s) @ Vt` is `noisy` again."
    - Compute $\tau$ from `noisy.shape` and `sigma`, set each singular value that is not above it to zero, and multiply
      the three factors together again.
    - To pass the third par, smooth each kept row of `Vt`, say by averaging every entry with its neighbours. The weaker
      the layer, the more smoothing it can take.
limits: {seconds: 10}
