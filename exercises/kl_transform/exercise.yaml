title: The Karhunen–Loève transform of images
level: hard
statement: |
  The Fourier transform describes every image with the same fixed waves. The Karhunen–Loève transform, also named
  after Hotelling, learns its patterns from a collection of images. It is PCA with one feature for each pixel.

  `images` has shape `(n, h, w)`: $n$ images $f_1, \dots, f_n$, each of $h$ rows and $w$ columns. It may hold integers,
  `uint8` among them, and there may be fewer images than pixels. Return floats, neither rounded nor clipped and right to
  a relative $10^{-6}$ however faint the images, and leave all arguments unchanged.
  Any library function is allowed.

  ### A small example

  Three images of 2 × 2 pixels have the mean image 2 everywhere:

  $$\begin{pmatrix} 3 & 1 \\ 1 & 3 \end{pmatrix}, \quad \begin{pmatrix} 2 & 2 \\ 2 & 2 \end{pmatrix}, \quad \begin{pmatrix} 1 & 3 \\ 3 & 1 \end{pmatrix}.$$

  The top left pixel deviates by $1, 0, -1$ and its neighbour by $-1, 0, 1$, so their covariance is $-2 / 2 = -1$. All
  the variation follows one pattern of length 1, the eigenimage
  $\varphi = \begin{pmatrix} 0.5 & -0.5 \\ -0.5 & 0.5 \end{pmatrix}$. The images are the mean plus 2, 0 and $-2$ times
  it, and the variance of those coefficients, 4, is its eigenvalue.

  The noisy image $\begin{pmatrix} 4 & 1 \\ 1 & 2 \end{pmatrix}$ has the coefficient $(2 + 1 + 1 + 0) / 2 = 2$. Going
  back from that gives the first image, without the noise.

  ![A handwritten 3 of 8 by 8 pixels is roughly the mean of all the 3s, plus 25 times the first eigenimage, plus 9 times
  the second. The eigenimages have positive and negative pixels, which move ink from one place to another.](idea.svg)

  ### 1. The covariance kernel

  The *mean image* is $\mu = \frac1n \sum_i f_i$. The kernel says how pixel $(j, k)$ varies with pixel $(l, m)$:

  $$K(j, k;\, l, m) = \frac{1}{n - 1} \sum_{i=1}^{n} \big(f_i(j, k) - \mu(j, k)\big)\big(f_i(l, m) - \mu(l, m)\big).$$

  `covariance_kernel(images)` returns it as an array of shape `(h, w, h, w)`, indexed `K[j, k, l, m]`.

  ### 2. Eigenimages

  An *eigenimage* $\varphi$ with eigenvalue $\lambda$ satisfies

  $$\sum_{l, m} K(j, k;\, l, m)\, \varphi(l, m) = \lambda\, \varphi(j, k), \qquad \sum_{j, k} \varphi(j, k)^2 = 1.$$

  Number the pixels from 1 to $hw$, and this is the eigenproblem of a symmetric $hw \times hw$ matrix.
  `eigenimages(K, count)` returns `(basis, variances)`: the eigenimages of the `count` largest eigenvalues, with shape
  `(count, h, w)`, and those eigenvalues, largest first. Either sign of an eigenimage is right. In the checks, the
  eigenvalues asked for are positive and distinct.

  ### 3. There and back

  An image's coefficients are its inner products with the eigenimages, once the mean image is taken off:

  $$c_p = \sum_{j, k} \big(f(j, k) - \mu(j, k)\big)\, \varphi_p(j, k), \qquad \hat f = \mu + \sum_p c_p\, \varphi_p.$$

  - `forward(images, basis, mean)` returns the coefficients, with shape `(n, count)`.
  - `inverse(coefficients, basis, mean)` returns the images $\hat f$, with shape `(n, h, w)`.

  Use the `mean` that is given, floats of shape `(h, w)`: the images needn't be those from which it was learnt.
  Neighbouring
  pixels are strongly correlated, but over the collection the coefficients are not: their covariance matrix is diagonal,
  with $\lambda_1, \lambda_2, \dots$ on the diagonal. One check confirms this with your functions.

  ### 4. Denoising

  Images of one kind lie close to the span of a few eigenimages, while white noise spreads evenly over all $hw$
  directions. Keeping `count` coefficients keeps most of the picture and only `count` $/\, hw$ of the noise's energy.

  `denoise(noisy, examples, count)` learns the mean image and `count` eigenimages from `examples` alone. It transforms
  `noisy`, a stack of images of the same size, forward and back, and returns the result.
hints:
  covariance_kernel:
    - >-
      `images.reshape(n, h * w)` turns the stack into an ordinary data matrix, with one image in each row.
    - Subtract the mean image, `images.mean(axis=0)`, before you multiply. That also makes floats of 8-bit pixels.
    - The kernel is the covariance matrix of the flattened images, divided by $n - 1$, and reshaped to `(h, w, h, w)`.
  eigenimages:
    - >-
      `K.reshape(h * w, h * w)` is a symmetric matrix. Read `h` and `w` from `K.shape`.
    - >-
      `np.linalg.eigh` lists the smallest eigenvalue first, and puts the eigenvectors in columns.
    - Reverse the order, keep `count` columns, and transpose before you reshape to `(count, h, w)`.
  forward:
    - >-
      Each coefficient is an inner product of two images: multiply pixel by pixel, and add up.
    - Subtract the `mean` that is passed in, and not the mean of these images.
    - With `B = basis.reshape(len(basis), -1)`, multiply the flattened `images - mean` by `B.T`.
  inverse:
    - Each image is a weighted sum of the eigenimages, and something more.
    - With the basis flattened to `B`, `coefficients @ B` has one flat image in each row.
    - Reshape that to `(n, h, w)`, and add `mean`.
  denoise:
    - This only calls your other four functions. Which of the two stacks is there to learn from?
    - Both the mean and the basis come from `examples`.
    - >-
      Get the basis from `eigenimages(covariance_kernel(examples), count)`. Send `noisy` through `forward` and then
      `inverse`, and return the floats.
limits: {seconds: 2}
