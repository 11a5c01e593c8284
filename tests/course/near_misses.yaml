# Edits of the references that are nearly right, and edits that are right in another style. The labels are
# model-labelled. Each entry is a note, and then pairs of the text to replace and its replacement.
# An edit of a `.yaml` reference goes under the name of that file.

wrong:
  eigen_by_hand.yaml:
    a false trace before the right one: ["trace: 7", "trace: 8 = 7"]
    a false aside: ["determinant: 10", "determinant: 10 (= 14)"]
    a false polynomial before the right one: ["polynomial: λ^2 - 7λ + 10", "polynomial: (4 - λ)(3 - λ) + 2 = λ^2 - 7λ + 10"]
    a false vector before the right one: ["eigenvector_2: (1, -2)", "eigenvector_2: (1, 2) = (1, -2)"]
    a vector that no rounding explains: ["eigenvector_2: (1, -2)", "eigenvector_2: (1, -1.97)"]
  eigen_by_hand.py:
    takes short vectors for zero: ["length > 0", "length > 1e-3"]
    absolute tolerance on the direction: ["np.isclose(abs(vector @ unit), length)", "length - abs(vector @ unit) < 1e-6"]
    allows more than 5 degrees: ["np.isclose(abs(vector @ unit), length)", "abs(vector @ unit) > 0.995 * length"]
    relative tolerance of a hundredth: ["true_values[true])", "true_values[true], rtol=0.01)"]
    no modulus on the values: ["np.allclose(values[claimed], true_values[true])", "max(true_values[true] - values[claimed], key=abs) > -1e-6"]
    moduli of the values: ["(values[claimed], true_values[true])", "(abs(values[claimed]), abs(true_values[true]))"]
    loose residual: ["all(map(is_multiple, vectors[claimed], columns.T[true]))", "all(np.linalg.norm(A @ v - t * v) < 0.05 * np.linalg.norm(v) for t, v in zip(values, vectors))"]
    casts the truth to the claim's type: ["true_values[true])", "true_values[true].round(9).astype(values.dtype))"]
  matrix_powers.py:
    rounds the power: ["np.linalg.inv(V)).real", "np.linalg.inv(V)).real.round(10)"]
    rounds the spectrum: ["np.linalg.eigvals(A) ** k", "np.round(np.linalg.eigvals(A) ** k, 10)"]
    takes a small matrix for symmetric: ["np.linalg.eigvals(A)", "(np.linalg.eigvalsh if np.allclose(A, A.T) else np.linalg.eigvals)(A)"]
    rounds the determinant: ["np.prod(values).real", "np.prod(values).real.round(10)"]
    sorts the spectrum in place: ["    moduli =", "    values.sort()\n    moduli ="]
    limit from the real parts: ["ZERO * moduli.max()", "ZERO * abs(values.real).max()"]
    limit from the norm: ["ZERO * moduli.max()", "ZERO * np.linalg.norm(moduli)"]
    the limit itself is not zero: ["moduli.min() > ZERO * moduli.max()", "moduli.any() and moduli.min() >= ZERO * moduli.max()"]
    a sparse ready-made power: ["    values, V =", "    from scipy.sparse import csr_array, linalg\n    return linalg.matrix_power(csr_array(1.0 * A), k).toarray()\n    values, V ="]
  markov_chains.py:
    at most 100 steps: ["(P, steps) @", "(P, min(steps, 100)) @"]
    stops evolving when little changes: ["    return np.linalg.matrix_power", "    if abs(P @ state - state).max() < 1e-5:\n        return state\n    return np.linalg.matrix_power"]
    60 steps to the steady state: ["    values, vectors =", "    return np.linalg.matrix_power(P, 60).mean(axis=1)\n    values, vectors ="]
    any eigenvalue near 1: ["np.argmin(np.abs(values - 1))", "np.argmax(np.abs(values - 1) < 0.01)"]
    drops small probabilities: ["    return vector /", "    vector = np.where(abs(vector) < 1e-3, 0, vector)\n    return vector /"]
    30 steps of PageRank: ["np.linalg.solve(np.eye(n) - damping * S, jump)", "np.linalg.matrix_power(damping * S + jump, 30).mean(axis=1)"]
    a self-link is a dead end: ["S.sum(axis=0) == 0", "S.sum(axis=0) == np.diag(S)"]
    fills integer dead ends with 1/n: ["np.array(links, dtype=float)", "links.copy()", "== 0] = 1", "== 0] = 1 / n", "S /= S.sum", "S = S / S.sum"]
  spectral_theorem.py:
    three decimals in Q: ["vectors[:, order],", "vectors[:, order].round(3),"]
    single precision: ["eigh(A)", "eigh(A.astype(np.float32))"]
    sorts rounded values: ["argsort(values)[::-1]", "argsort(-values.round(2), kind='stable')"]
    takes a small matrix for diagonal: ["np.linalg.eigh(A)", "(np.diag(A), np.eye(len(A))) if abs(A - np.diag(np.diag(A))).max() < 1e-4 else np.linalg.eigh(A)"]
    scales by the largest entry: ["eigh(A)", "eigh(A / abs(A).max())", "diag(values[order])", "diag(values[order] * abs(A).max())"]
  svd_from_eigen.py:
    integer products wrap: ["A.astype(float)", "A"]
    epsilon in the divisor: ["A @ V / s ", "A @ V / (s + 1e-12) "]
    three decimals in the vectors: ["return U, s, V.T", "return U.round(3), s, V.T.round(3)"]
    absolute limit in thin_svd: ["    U = A @", "    s, V = s[s > 1e-10], V[:, s > 1e-10]\n    U = A @"]
    another limit in thin_svd: ["    U = A @", "    s, V = s[s > 1e-5 * s[0]], V[:, s > 1e-5 * s[0]]\n    U = A @"]
    absolute limit in the condition number: ["== min(A.shape)", "== min(A.shape) and s[-1] > 1e-10"]
    limit from the Frobenius norm: ["1e-6 * s[0]", "1e-6 * np.linalg.norm(A)"]
    infinite too soon: ["== min(A.shape)", "== min(A.shape) and s[0] < 1e5 * s[-1]"]
    rank scales its argument: ["    return len(right", "    if A.dtype == float:\n        A *= 2\n    return len(right"]
  image_compression.py:
    three decimals in the error: ["np.sqrt(np.sum(left_out**2))", "np.sqrt(np.sum(left_out**2)).round(3)"]
    epsilon in the energy: ["/ squares.sum()", "/ (squares.sum() + 1e-10)"]
    at most 20 layers: ["    U, s, Vt =", "    k = min(k, 20)\n    U, s, Vt ="]
    drops faint layers: ["    return U[:, :k]", "    s[s < 1e-3 * s[0]] = 0\n    return U[:, :k]"]
    brightens dark images: ["svd(image, full", "svd(image * 255.0 if image.max() <= 1 else image, full"]
    the error scales its argument: ["    return np.sqrt(", "    if image.dtype == float:\n        image /= 255\n    return np.sqrt("]
    root of a negative error: ["np.sum(left_out**2)", "np.linalg.eigvalsh(1.0 * image.T @ image)[::-1][k : min(image.shape)].sum()"]
  variance_reconstruction.py:
    epsilon in the length: ["/ np.linalg.norm(direction)", "/ (np.linalg.norm(direction) + 1e-12)"]
    trusts a nearly unit length: ["return direction /", "return direction if np.isclose(np.linalg.norm(direction), 1) else direction /"]
    rounds the variance: ["np.sum(coordinates**2) / (len(X) - 1)", "round(np.sum(coordinates**2) / (len(X) - 1), 10)"]
    takes a small error for zero: ["np.sum(residuals**2) /", "np.sum(residuals**2) * (np.sum(residuals**2) > 1e-10) /"]
    power method from ones: ["vectors[:, -1]", "normalise(np.linalg.matrix_power(np.cov(X.T), 60).sum(axis=1))"]
    first 100 rows: ["np.cov(X,", "np.cov(X[:100],"]
  pca_from_scratch.py:
    covariance road calls the SVD road: ["    centred = X - X.mean(axis=0)\n", "    return pca_by_svd(X, k)\n"]
    covariance road takes SciPy's SVD of the data: ["np.linalg.eigh(C)", "(svd(centred)[1] ** 2 / (len(X) - 1), svd(centred)[2].T)", "as np", "as np\nfrom scipy.linalg import svd"]
    SVD road calls the covariance road: ["    _, s, Vt =", "    return pca_by_covariance(X, k)\n    _, s, Vt ="]
    three decimals in the components: ["Vt[:k],", "Vt[:k].round(3),"]
    drops small eigenvalues: ["[::-1][:k]", "[::-1][: min(k, sum(values > 1e-10))]"]
    single precision: ["centred = X - X.mean(axis=0)", "centred = np.float32(X) - np.float32(X).mean(axis=0)"]
    one component as a vector: ["Vt[:k],", "Vt[:k].squeeze(),"]
    other divisor for wide data: ["** 2 / (len(X) - 1)", "** 2 / (max(X.shape) - 1)"]
    variances of the data's type: ["values[order]", "values[order].astype(X.dtype)"]
    project skips a small mean: ["return (X - X.mean(axis=0))", "return (X if abs(X.mean(axis=0)).max() < 0.01 else X - X.mean(axis=0))"]
  correlation_pca.py:
    epsilon of a millionth: ["np.inf, spread)", "np.inf, spread + 1e-6)"]
    constant by allclose: ["np.ptp(X, axis=0) == 0", "np.isclose(X, X[0]).all(axis=0)"]
    constant by the first two rows: ["np.ptp(X, axis=0) == 0", "X[0] == X[1]"]
    exact zero test in the matrix: ["Z = standardise(X)", "Z = (X - X.mean(axis=0)) / np.where(X.std(axis=0) == 0, 1, X.std(axis=0, ddof=1))"]
    exact zero test in the scores: ["data = standardise(X)", "data = (X - X.mean(axis=0)) / np.where(X.std(axis=0) == 0, 1, X.std(axis=0, ddof=1))"]
    three decimals in the scores: ["data @ Vt[:k].T", "(data @ Vt[:k].T).round(3)"]
    three decimals in the vectors: ["vectors[:, order].T", "vectors[:, order].T.round(3)"]
    unit scores for wide data: ["data @ Vt[:k].T", "data @ Vt[:k].T / (1 if len(X) > len(X.T) else np.sqrt(len(X) - 1))"]
    drops repeated eigenvalues: ["np.argsort(values)[::-1]", "np.unique(values, return_index=True)[1][::-1]"]
  three_clouds.yaml:
    variances equated with ratios: ["ratios: (9/11, 1/11, 1/11)", "ratios: (9, 1, 1) = (9/11, 1/11, 1/11)"]
    a dimension between the two: ["121/83", "1.43"]
  three_clouds.py:
    seed 0 is no seed: ["default_rng(seed)", "default_rng(seed or None)"]
    centres the sample: ["np.random.default_rng(seed).normal(size=(n, d))", "(X := np.random.default_rng(seed).normal(size=(n, d))) - X.mean(axis=0)"]
    clips the sample: ["size=(n, d))", "size=(n, d)).clip(-3, 3)"]
    heavy tails: ["normal(size=(n, d))", "standard_t(10, size=(n, d)) * 0.8**0.5"]
    never shrinks: ["(stretch - 1)", "abs(stretch - 1)"]
    whole stretches only: ["(stretch - 1)", "(int(stretch) - 1)"]
    floor division of the distance: ["distance / 2", "distance // 2"]
    drops the direction's signs: ["u = unit(direction)", "u = unit(abs(direction))"]
    epsilon in the ratios: ["/ values.sum()", "/ (values.sum() + 1e-12)"]
    ignores small ratios: ["np.sum(ratios**2)", "np.sum(ratios[ratios > 1e-3] ** 2)"]
  power_pca.py:
    normalises only at the end: ["        vector = vector / np", "    vector = vector / np"]
    starts from 1, 2, 3: ["np.random.default_rng().normal(size=len(A))", "np.arange(1.0, len(A) + 1)"]
    starts from the longest column: ["np.random.default_rng().normal(size=len(A))", "A[:, np.linalg.norm(A, axis=0).argmax()]"]
    rounds the eigenvalue: ["return vector @ A @ vector,", "return round(vector @ A @ vector, 3),"]
    PCA starts from ones: ["value, vector = power_iteration(C)", "vector = np.ones(len(C))\n        for _ in range(STEPS):\n            vector = C @ vector / np.linalg.norm(C @ vector)\n        value = vector @ C @ vector"]
    PCA takes ten steps: ["def power_iteration(A)", "def power_iteration(A, STEPS=STEPS)", "power_iteration(C)", "power_iteration(C, 10)"]
    rounds the comparison: ["errors.max(), sines.max()", "errors.max().round(6), sines.max() * (sines.max() > 1e-3)"]
    sorts the claimed variances: ["np.abs(variances -", "np.abs(np.sort(variances)[::-1] -"]
  digits_pipeline.py:
    rounds the shares: ["np.cumsum(shares)", "np.cumsum(shares).round(3)"]
    epsilon of a ten-thousandth: ["StandardScaler().fit_transform(X)", "(X - X.mean(axis=0)) / (X.std(axis=0) + 1e-4)"]
    counts at most 50: ["PCA().fit(Z)", "PCA(min(50, *Z.shape)).fit(Z)"]
    no intercept: ["max_iter=1000", "max_iter=1000, fit_intercept=False"]
    a scaler that does not centre: ["make_pipeline(StandardScaler()", "make_pipeline(StandardScaler(with_mean=False)"]
    balanced accuracy: ["cv=cv)", "cv=cv, scoring='balanced_accuracy')"]
    compares weaker penalties: ["cross_val_score(model,", "cross_val_score(model.set_params(logisticregression__C=10),"]
    compares whitened components: ["accuracy(build_pipeline(n_components)", "accuracy(build_pipeline(n_components).set_params(pca__whiten=True)"]
    at most 20 components: ["[PCA(n_components)]", "[PCA(min(n_components, 20))]"]
  choosing_components.py:
    rounds the spectrum: ["eigvalsh(covariance)[::-1]", "eigvalsh(covariance)[::-1].round(10)"]
    adds a ridge: ["eigvalsh(covariance)", "eigvalsh(covariance + 1e-10 * np.eye(len(covariance)))"]
    epsilon in the shares: ["/ eigenvalues.sum()", "/ (eigenvalues.sum() + 1e-12)"]
    rounds the shares: ["np.cumsum(shares)", "np.cumsum(shares).round(4)"]
    a line of the eigenvalues' type: ["np.polyval(line, positions)", "np.polyval(line, positions).astype(eigenvalues.dtype)"]
    wants a margin above the line: ["scree_line(eigenvalues, tail)\n    k", "1.01 * scree_line(eigenvalues, tail)\n    k"]
    absolute margin above the line: ["scree_line(eigenvalues, tail)\n    k", "1e-6 + scree_line(eigenvalues, tail)\n    k"]
    rounds the errors: ["np.argmin(errors)], errors", "np.argmin(errors)], np.round(errors, 8)"]
    never all components: ["PCA(k)", "PCA(min(k, X.shape[1] - 1))"]
    prefers fewer components: ["candidates[np.argmin(errors)]", "min(k for k, e in zip(candidates, errors) if e < 1.01 * min(errors))"]
    sorts the candidates in place: ["    return candidates[np.argmin(errors)],", "    best = candidates[np.argmin(errors)]\n    candidates.sort()\n    return best,"]
  kl_transform.py:
    rounds the kernel: ["/ (len(images) - 1)", "/ (len(images) - 1) // 1e-10 * 1e-10"]
    drops small eigenvalues: ["[::-1][:count]", "[::-1][: min(count, sum(values > 1e-10))]"]
    at most ten eigenimages: ["[::-1][:count]", "[::-1][: min(count, 10)]"]
    rounds the coefficients: ["images - mean, basis)", "images - mean, basis).round(10)"]
    rounds the images: ["mean + np.einsum(\"ip,pjk->ijk\", coefficients, basis)", "np.round(mean + np.einsum('ip,pjk->ijk', coefficients, basis), 10)"]
    denoise centres floats in place: ["    basis, _ =", "    if examples.dtype == float:\n        examples -= mean\n    basis, _ ="]
    clips 8-bit images: ["return inverse(forward(noisy, basis, mean), basis, mean)", "return inverse(forward(noisy, basis, mean), basis, mean).clip(*([0, 255] if noisy.dtype == np.uint8 else [-np.inf, np.inf]))"]
  pca_pitfalls.py:
    std + 1e-8: ["np.where(varies, spread, 1)", "(spread + 1e-8)"]
    std + 1e-12: ["np.where(varies, spread, 1)", "(spread + 1e-12)"]
    constant below a millionth: ["X.max(axis=0) > X.min(axis=0)", "spread > 1e-6"]
    constant by allclose: ["X.max(axis=0) > X.min(axis=0)", "~np.isclose(X, X[0]).all(axis=0)"]
    rounds the eigenvalues: ["return values[order]", "return values[order].round(10)"]
    epsilon under the root: ["np.maximum(variances, 0)", "variances + 1e-12"]
    takes small variances for zero: ["np.maximum(variances, 0)", "np.where(variances < 1e-10, 0, variances)"]
    rounds the coordinates: ["centred @ components.T", "(centred @ components.T).round(8)"]
    loose cosine: ["np.allclose(a, b) or np.allclose(a, -b)", "abs(a @ b) > 0.9999"]
    signs from the largest entry: ["np.allclose(a, b) or np.allclose(a, -b)", "np.allclose(a * np.sign(max(a, key=abs)), b * np.sign(max(b, key=abs)))"]
    divides by a singular value of zero: ["return U, s, Vt", "return X @ Vt.T / s, s, Vt"]
    angles by a float step: ["np.linspace(0, 2 * np.pi, n, endpoint=False)", "np.arange(0, 2 * np.pi, 2 * np.pi / n)"]
    classes in fours: ["np.arange(n) % 2", "np.tile([0, 1, 1, 0], n // 4)"]
  own_dataset.py:
    PCA(None) left in: ["[] if k is None else [PCA(k)]", "[PCA(k)]"]
    fills with the median: ["SimpleImputer().fit_transform", "SimpleImputer(strategy='median').fit_transform"]
    scales before it fills: ["StandardScaler().fit_transform(filled)", "np.nan_to_num(StandardScaler().fit_transform(X))"]
    rounds the shares: ["np.cumsum(shares)", "np.cumsum(shares).round(3)"]
    a little over 90%: [">= 0.9)", ">= 0.901)"]
    a scaler that does not centre: ["SimpleImputer(), StandardScaler()", "SimpleImputer(), StandardScaler(with_mean=False)"]
    three decimals: ["return full, reduced", "return round(full, 3), round(reduced, 3)"]
    the median of the splits: ["full = np.mean", "full = np.median", "reduced = np.mean", "reduced = np.median"]
  matvec_challenge.py:
    absolute residual: ["TOLERANCE * np.abs(values)", "0.03"]
    residual against the largest: ["TOLERANCE * np.abs(values)", "2e-3 * abs(values[0])"]
    three decimals: ["            return values,", "            return values.round(3),"]

right:
  eigen_by_hand.yaml:
    honest working:
      ["trace: 7", "trace: trace = 3 + 4 = 7", "determinant: 10", "determinant: det A = 4·3 − 1·2 = 12 − 2 = 10",
       "polynomial: λ^2 - 7λ + 10", "polynomial: (4 - λ)(3 - λ) - 2 = λ^2 - 7λ + 10 = 0",
       "eigenvector_2: (1, -2)", "eigenvector_2: (-2, 4) = (1, -2)/√5 ≈ (0.45, -0.89)"]
  eigen_by_hand.py:
    residual by allclose: ["all(map(is_multiple, vectors[claimed], columns.T[true]))", "all(not np.allclose(v, 0) and np.allclose(A @ v, t * v) for t, v in zip(values, vectors))"]
    cosine of three degrees: ["length > 0 and np.isclose(abs(vector @ unit), length)", "length > 1e-9 and abs(vector @ unit) / length > np.cos(np.radians(3))", "true_values[true])", "true_values[true], atol=0.05)"]
    rank of two rows: ["np.isclose(abs(vector @ unit), length)", "np.linalg.matrix_rank([vector, unit], tol=1e-8) == 1"]
  matrix_powers.py:
    real if close: ["np.linalg.eigvals(A) ** k", "np.real_if_close(np.linalg.eigvals(A) ** k)", "moduli.min() > ZERO * moduli.max()", "moduli.any() and moduli.min() / moduli.max() > ZERO"]
    a product of integers: ["values.astype(complex)", "values"]
    recursion: ["    values, V =", "    return 1.0 * A @ matrix_power(A, k - 1) if k else np.eye(len(A))\n    values, V ="]
  markov_chains.py:
    steps until allclose: ["    values, vectors =", "    x = np.full(len(P), 1 / len(P))\n    while not np.allclose(P @ x, x):\n        x = P @ x\n    return x\n    values, vectors ="]
    steps until a change of 1e-5: ["    values, vectors =", "    x = np.full(len(P), 1 / len(P))\n    while abs(P @ x - x).max() > 1e-5:\n        x = P @ x\n    return P @ x\n    values, vectors =", "np.linalg.solve(np.eye(n) - damping * S, jump)", "steady_state(damping * S + jump)"]
  svd_from_eigen.py:
    guards a zero matrix: ["s > 1e-6 * s[0]", "(s > 1e-6 * s[0]) & (s[0] > 1e-15)"]
  image_compression.py:
    error from the total: ["np.sum(left_out**2)", "max(0, np.sum((1.0 * image) ** 2) - np.sum(low_rank(image, k) ** 2))"]
  variance_reconstruction.py:
    50 steps of the power method: ["vectors[:, -1]", "normalise(np.linalg.matrix_power(np.cov(X.T), 50) @ np.random.randn(len(X.T)))"]
    refuses a zero direction: ["    return direction /", "    assert not np.allclose(direction, 0)\n    return direction /"]
  pca_from_scratch.py:
    SciPy's SVD of the covariance matrix: ["np.linalg.eigh(C)", "svd(a=C)[1], svd(np.matrix(C))[0]", "as np", "as np\nfrom scipy.linalg import svd"]
    checks k against the rank: ["    C = ", "    assert k <= np.linalg.matrix_rank(centred)\n    C = "]
  correlation_pca.py:
    a threshold of 1e-12: ["np.ptp(X, axis=0) == 0", "spread < 1e-12"]
    a threshold of 0.001: ["np.ptp(X, axis=0) == 0", "spread < 0.001"]
    an epsilon of 1e-10: ["np.where(constant, np.inf, spread)", "(spread + 1e-10)"]
    every step rounded: ["np.inf, spread)", "np.inf, spread) // 1e-4 * 1e-4", "return (X - X.mean(axis=0))", "return (X - X.mean(axis=0) + 5e-5 * spread)", "data @ Vt[:k].T", "(data @ Vt[:k].T.round(4)).round(4)"]
  three_clouds.yaml:
    rounded working: ["ratios: (9/11, 1/11, 1/11)", "ratios: (9, 1, 1)/11 = (82%, 9%, 9%)", "121/83", "1/(0.82^2 + 2*0.09^2) = 1/0.69 ≈ 1.45"]
  three_clouds.py:
    a seed for each cluster: ["spherical_cloud(n, len(centre), seed)", "np.vstack([spherical_cloud(n // 2, len(centre), seed + i) for i in (0, 1)])"]
    one point at a time: ["return points + (stretch - 1) * np.outer(points @ u, u)", "return [p + (stretch - 1) * (p @ u) * u for p in points]"]
  power_pca.py:
    a fixed random start: ["default_rng()", "default_rng(0)"]
    stops on the residual: ["for _ in range(STEPS):", "while np.linalg.norm(A @ vector - (vector @ A @ vector) * vector) > 1e-9:"]
  digits_pipeline.py:
    an epsilon of 1e-8: ["StandardScaler().fit_transform(X)", "(X - X.mean(axis=0)) / (X.std(axis=0) + 1e-8)"]
    defaults spelt out: ["max_iter=1000", "C=1.0, tol=1e-4, solver='sag', random_state=0"]
  choosing_components.py:
    guards against a tie: [">= threshold", ">= threshold - 1e-9", "np.linalg.eigvalsh(covariance)", "np.linalg.eigvalsh(covariance).clip(0)"]
  pca_pitfalls.py:
    a threshold of 1e-12: ["X.max(axis=0) > X.min(axis=0)", "spread > 1e-12"]
    constant if close to zero: ["X.max(axis=0) > X.min(axis=0)", "~np.isclose(spread, 0)", "np.allclose(a, b) or np.allclose(a, -b)", "1 - abs(a @ b) < 1e-6"]
  own_dataset.py:
    an epsilon of 1e-8: ["StandardScaler().fit_transform(filled)", "(filled - filled.mean(axis=0)) / (filled.std(axis=0) + 1e-8)"]
    defaults spelt out: ["SimpleImputer(), S", "SimpleImputer(missing_values=np.nan, strategy='mean'), S", "RidgeClassifier())", "RidgeClassifier(alpha=1))"]
