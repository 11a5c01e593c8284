title: The Karhunen–Loève transform of images
level: hard
statement: |
  The Fourier transform describes every image with the same fixed waves. The Karhunen–Loève transform, also named
  after Hotelling, learns its patterns from a collection of images. It is PCA with one feature for each pixel.

  `images` has shape `(n, h, w)`: $n$ images $f_1, \dots, f_n$, each of $h$ rows and $w$ columns. It may hold integers,
  `uint8` among them, and there may be fewer images than pixels. Return floats, neither rounded nor clipped and right to
  a relative $10^{-6}$ however faint the images, and leave all arguments unchanged.
  Any library function is allowed.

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
  - "`images.reshape(n, h * w)` turns the stack into an ordinary data matrix, with one image in each row. Do the linear
    algebra there, and reshape at the end."
  - The kernel is that matrix's covariance matrix, reshaped to (h, w, h, w). `K.reshape(h * w, h * w)` brings it back.
  - "`np.linalg.eigh` lists the smallest eigenvalue first and puts the eigenvectors in columns. Reverse the order, keep
    `count` columns, and transpose before you reshape to (count, h, w)."
  - With `B = basis.reshape(count, -1)`, the forward transform is the flattened `images - mean` times `B.T`. The inverse
    is `coefficients @ B`, reshaped, plus `mean`. `denoise` only calls your other four functions.
limits: {seconds: 2}
