title: Compressing an image with the SVD
level: easy
statement: |
  A grey image is an $m \times n$ matrix $A$ of brightnesses. Its singular value decomposition writes it as a sum of
  layers, each a column times a row, with weights $\sigma_1 \ge \sigma_2 \ge \dots \ge 0$:

  $$A = \sigma_1 u_1 v_1^T + \sigma_2 u_2 v_2^T + \dots$$

  `U, s, Vt = np.linalg.svd(A, full_matrices=False)` gives the $u_i$ as the columns of `U`, the $\sigma_i$ in `s`, and the
  $v_i$ as the rows of `Vt`. In most images the weights fall quickly, so the sum $A_k$ of the **first $k$ layers** looks
  much like $A$, and takes far fewer numbers to store.

  Measure the size of a matrix by its *Frobenius norm* $\|A\|_F$, the root of the sum of its squared entries. The
  **Eckart–Young theorem** says that no matrix of rank $k$ is nearer to $A$ than $A_k$, and that the distance is made of
  the weights left out:

  $$\|A - A_k\|_F = \sqrt{\sigma_{k+1}^2 + \sigma_{k+2}^2 + \dots}$$

  ## A small example

  This 2 × 2 image has two layers, with the weights 6 and 2:

  $$\begin{pmatrix} 4 & 2 \\ 2 & 4 \end{pmatrix} = \begin{pmatrix} 3 & 3 \\ 3 & 3 \end{pmatrix} + \begin{pmatrix} 1 & -1 \\ -1 & 1 \end{pmatrix}.$$

  The first is $6 \, u_1 v_1^T$, with $u_1 = v_1 = (1, 1) / \sqrt{2}$. Keep only that, and every pixel is off by 1, so
  the error is $\sqrt{1 + 1 + 1 + 1} = 2$: just the weight left out. It holds $36 / (36 + 4) = 0.9$ of the energy. But
  it takes 5 numbers for 4 pixels, so layers pay only in larger images.

  ![A face of 10 by 10 pixels beside its first one, two and three layers, which hold 50%, 80% and 89% of its energy. One
  layer is a pattern of stripes; with three, the eyes and the mouth are there.](idea.svg)

  ## Tasks

  | Function | Returns |
  |---|---|
  | `low_rank(image, k)` | $A_k$, an $m \times n$ array of floats |
  | `error(image, k)` | the Frobenius norm of $A - A_k$ |
  | `energy(image, k)` | the share of the sum of all $\sigma_i^2$ that the first $k$ hold, between 0 and 1 |
  | `storage(shape, k)` | how many numbers the $k$ layers take, as a share of the $m n$ pixels; `shape` is `(m, n)` |

  A layer takes one $u$, one $v$ and one $\sigma$. For 5 layers of a 64 × 64 image, `storage` is 0.1575. For a large $k$
  it is above 1: the "compressed" image is then bigger than the original.

  ## Conventions

  - `k` is a whole number from 1 to $\min(m, n)$. Images may be tall, square or wide, and of any rank but 0. Don't
    centre or rescale them, and leave them unchanged.
  - Brightness runs from 0 to 255. An image may hold floats or 8-bit integers (`uint8`), which silently wrap round past
    either end: 256 becomes 0.
  - $A_k$ can stray outside 0 to 255, and that is fine. `low_rank` may also clip it to that range, or round it to the
    nearest whole numbers, as you would to save it; if it does both, it may return `uint8`. `error` always uses $A_k$
    without clipping or rounding.
  - Pixels must be right to within 0.01, and the other results to four decimals.
hints:
  low_rank:
    - Print the shapes of `U`, `s` and `Vt` for a 3 × 5 image. Which parts of each belong to the first `k` layers?
    - >-
      The $u_i$ are columns, but the $v_i$ are rows: `Vt` is transposed already. The first `k` layers use `U[:, :k]`,
      `s[:k]` and `Vt[:k]`.
    - Multiply the three as matrices, with `np.diag(s[:k])` in the middle, and return the floats.
  error:
    - You can subtract the two images, or let Eckart–Young do it for you.
    - >-
      `np.linalg.svd(image, compute_uv=False)` gives only the singular values. Which of them are left out?
    - Square `s[k:]`, add up, and take the root.
  energy:
    - The energy of a layer is its weight squared. Check yours on the small example.
    - You need only the singular values, and the result is a share between 0 and 1.
    - With `squares = s**2`, divide the sum of `squares[:k]` by the sum of all. Take no root.
  storage:
    - Count the numbers in one layer. How long is $u$, and how long is $v$?
    - The image needn't be square, and the weight $\sigma$ has to be stored too.
    - One layer takes $m + n + 1$ numbers. Multiply by $k$, and divide by the number of pixels.
limits: {seconds: 2}
