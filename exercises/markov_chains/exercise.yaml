title: Markov chains and PageRank
level: medium
statement: |
  A Markov chain moves at random between $n$ places. Entry $P_{ij}$ of its transition matrix is the probability of
  moving **from** $j$ **to** $i$, so each **column** of $P$ sums to 1. (Some books use rows; this exercise never does.)
  A *state* $x$ is a vector of $n$ probabilities, one for each place. One step turns it into $P x$.

  Suppose that a sunny day is followed by another with probability 0.8, and a rainy day by sun with probability 0.4:

  $$P = \begin{pmatrix} 0.8 & 0.4 \\ 0.2 & 0.6 \end{pmatrix}$$

  If it rains today, $x = (0, 1)$, and the chance of sun on the next days is 0.4, 0.56, 0.624, 0.6496, 0.6598, …
  The state approaches $\pi = (2/3, 1/3)$, which a step leaves as it is: $P \pi = \pi$. This *steady state* is an
  eigenvector for the eigenvalue 1. The part of $x$ along the other eigenvector is multiplied by its eigenvalue, 0.4,
  at every step, and dies away.

  ## A small example

  A steady state is where the flows balance. In the weather chain, $0.2 \, \pi_1$ flows from sun to rain and
  $0.4 \, \pi_2$ flows back. They are equal when $\pi_1 = 2 \pi_2$, and entries that sum to 1 make that $(2/3, 1/3)$.

  The distance from it shrinks by the other eigenvalue. After rain, the chance of sun is short of $2/3$ by 0.667, 0.267,
  0.107, …, each 0.4 times the last.

  ![Sun leads to sun with probability 0.8 and to rain with 0.2; rain leads to sun with 0.4 and to rain with 0.6. Below,
  the chance of sun over six days settles at 2/3, whether the first day is sunny or rainy.](idea.svg)

  ## Tasks

  **1. `evolve(P, state, steps)`** returns the state after `steps` steps. `steps` may be 0.

  **2. `steady_state(P)`** returns the vector $\pi$ with $P \pi = \pi$ whose entries sum to 1. Use an eigenvalue solver,
  a linear system or repeated steps, as you like. Every chain in the checks has just one steady state, and comes close
  enough to it in 100 steps from the uniform state $(1/n, \dots, 1/n)$. From other starts a chain may swing between two
  halves for ever; it then has the eigenvalue $-1$ as well.

  **3. `pagerank(links, damping)`** ranks $n$ web pages. `links[i, j]` is 1 if page $j$ links to page $i$, and 0 if not.
  A page may link to itself.
  With probability $d$ = `damping`, a surfer follows one of the links on the present page, each as likely as the next.
  Otherwise the surfer jumps to any of the $n$ pages. A page without links counts as linking to all $n$ pages, itself
  included. If $S$ is the transition matrix for following links, the surfer's own has the entries

  $$G_{ij} = d \, S_{ij} + \frac{1 - d}{n}.$$

  Return the steady state of $G$: one rank for each page, in the order of the pages. `damping` is between 0.5 and 0.85.

  ## Conventions

  - Matrices and states arrive as NumPy arrays of any size from 2 up, and may hold integers. Leave them unchanged.
  - $P$ needn't be diagonalisable, and entries of $\pi$ may be 0.
  - Each function returns a vector of $n$ real numbers. Each entry must be right to within $10^{-4}$.
hints:
  evolve:
    - Try one step of the weather example on paper. Does the state stand to the left of $P$, or to the right?
    - >-
      One step is `P @ state`, and each step starts from the result of the last. With `steps=0`, the state comes back as
      it is.
    - >-
      Loop over `range(steps)` with `state = P @ state`, or use `np.linalg.matrix_power`. `P ** steps` is something
      else.
  steady_state:
    - >-
      $P \pi = \pi$ is an eigenvalue equation. For which eigenvalue?
    - >-
      `np.linalg.eig` returns the eigenvalues in no particular order, and the eigenvectors as columns of length 1. Which
      column do you need, and how does it differ from a vector of probabilities?
    - >-
      Choose the column with `np.argmin(np.abs(values - 1))`, take its real part, and divide it by its sum. That also
      repairs its sign.
  pagerank:
    - Column $j$ of `links` holds the links on page $j$. What turns it into probabilities, and what if it is all zeros?
    - >-
      Make a float copy of `links`, fill each column of zeros with ones, and divide each column by its sum, with
      `axis=0`. That is $S$.
    - Pass `damping * S + (1 - damping) / n` to your `steady_state`.
limits: {seconds: 1}
