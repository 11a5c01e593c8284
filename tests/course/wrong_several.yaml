# Solutions with several slips, model-labelled. `mistakes` holds the ids that must be named, and no other may be.

- exercise: markov_chains
  mistakes: [largest_modulus]
  note: largest modulus, left complex
  code: |
    import numpy as np

    def steady_state(P):
        w, V = np.linalg.eig(P)
        v = V[:, np.argmax(abs(w))]
        return v / v.sum()

- exercise: pca_from_scratch
  mistakes: [divides_by_n, rows_for_columns]
  note: over n, and rows of eigh's matrix
  code: |
    import numpy as np

    def pca_by_covariance(X, k):
        w, V = np.linalg.eigh(np.cov(X.T, bias=True))
        top = w.argsort()[::-1][:k]
        return V[top], w[top]

- exercise: digits_pipeline
  mistakes: [not_standardised, off_by_one]
  note: one short, and unscaled
  code: |
    import numpy as np
    from sklearn.decomposition import PCA

    def components_for_variance(X, share):
        return int(np.argmax(np.cumsum(PCA().fit(X).explained_variance_ratio_) >= share))

- exercise: correlation_pca
  mistakes: [ascending_order, rows_for_columns, zero_deviation]
  note: eigh handed on untouched, constants give NaN
  code: |
    import numpy as np


    def standardise(X):
        centred = X - X.mean(axis=0)
        s = np.sqrt((centred ** 2).sum(axis=0) / (X.shape[0] - 1))
        return centred / s


    def correlation_matrix(X):
        n = X.shape[0]
        Z = standardise(X)
        R = np.matmul(Z.T, Z) / (n - 1)
        return R


    def sorted_eigenpairs(R):
        values, vectors = np.linalg.eigh(R)
        order = np.argsort(values)
        values = values[order]
        vectors = vectors[:, order]
        return values, vectors


    def principal_scores(X, k):
        Z = standardise(X)
        values, vectors = sorted_eigenpairs(correlation_matrix(X))
        return Z @ vectors[:k].T

- exercise: image_compression
  mistakes: [energy_not_squared, percentage]
  note: energy of plain weights in percent
  code: |
    import numpy as np


    def _svd(image):
        return np.linalg.svd(image.astype(float), full_matrices=False)


    def low_rank(image, k):
        U, s, Vt = _svd(image)
        return (U[:, :k] * s[:k]) @ Vt[:k]


    def error(image, k):
        s = _svd(image)[1]
        return float(np.sqrt(np.sum(s[k:] ** 2)))


    def energy(image, k):
        s = _svd(image)[1]
        return 100 * s[:k].sum() / s.sum()


    def storage(shape, k):
        m, n = shape
        return k * (m + n + 1) / (m * n)

- exercise: kl_transform
  mistakes: [casts_to_bytes, learns_from_noise]
  note: loops, noisy mean and byte output
  code: |
    import numpy as np


    def covariance_kernel(images):
        n, h, w = images.shape
        mu = images.mean(axis=0)
        K = np.zeros((h, w, h, w))
        for f in images:
            K += np.multiply.outer(f - mu, f - mu)
        return K / (n - 1)


    def eigenimages(K, count):
        h, w = K.shape[0], K.shape[1]
        lam, V = np.linalg.eigh(K.reshape(h * w, h * w))
        basis, variances = [], []
        for p in range(1, count + 1):
            basis.append(V[:, -p].reshape(h, w))
            variances.append(lam[-p])
        return np.array(basis), np.array(variances)


    def forward(images, basis, mean):
        return np.array([[np.sum((f - mean) * phi) for phi in basis] for f in images])


    def inverse(coefficients, basis, mean):
        return np.array([mean + sum(c * phi for c, phi in zip(row, basis)) for row in coefficients])


    def denoise(noisy, examples, count):
        basis, variances = eigenimages(covariance_kernel(examples), count)
        mean = noisy.mean(axis=0)
        clean = inverse(forward(noisy, basis, mean), basis, mean)
        return clean.astype(np.uint8)

- exercise: markov_chains
  mistakes: [first_eigenvector, not_scaled]
  note: first eig column scaled by its length
  code: |
    import numpy as np


    def evolve(P, state, steps):
        return np.linalg.matrix_power(P.astype(float), steps) @ state


    def steady_state(P):
        w, V = np.linalg.eig(P)
        v = np.real(V[:, 0])
        return v / np.linalg.norm(v)


    def pagerank(links, damping):
        n = len(links)
        S = np.array(links, dtype=float)
        S[:, S.sum(axis=0) == 0] = 1
        S /= S.sum(axis=0)
        return steady_state(damping * S + (1 - damping) / n)

- exercise: markov_chains
  mistakes: [damping_swapped, dead_ends_ignored, off_by_one]
  note: empty columns skipped, damping reversed, range from one
  code: |
    import numpy as np


    def evolve(P, state, steps):
        x = np.array(state, dtype=float)
        for _ in range(1, steps):
            x = P.dot(x)
        return x


    def steady_state(P):
        n = P.shape[0]
        x = np.ones(n) / n
        for _ in range(500):
            x = P.dot(x)
        return x / x.sum()


    def pagerank(links, damping):
        n = links.shape[0]
        S = np.zeros((n, n))
        for j in range(n):
            out = links[:, j].sum()
            if out > 0:
                S[:, j] = links[:, j] / out
        G = (1 - damping) * S + damping / n
        return steady_state(G)

- exercise: matrix_powers
  mistakes: [absolute_tolerance, integer_overflow, zeroth_power]
  note: integer loop starting at A, fixed tolerance
  code: |
    import numpy as np


    def matrix_power(A, k):
        out = A.copy()
        for _ in range(k - 1):
            out = out @ A
        return out


    def spectrum_of_power(A, k):
        values, _ = np.linalg.eig(A)
        return np.array([v ** k for v in values])


    def trace_and_determinant(values):
        tr, det = 0.0, 1.0
        for v in values:
            tr = tr + v
            det = det * v
        return float(np.real(tr)), float(np.real(det))


    def is_invertible(values):
        for v in values:
            if abs(v) <= 1e-10:
                return False
        return True

- exercise: pca_from_scratch
  mistakes: [all_variances, not_squared]
  note: svd road unsquared and uncut
  code: |
    import numpy as np


    def pca_by_covariance(X, k):
        w, V = np.linalg.eigh(np.cov(X, rowvar=False))
        keep = np.argsort(w)[::-1][:k]
        return V[:, keep].T, w[keep]


    def pca_by_svd(X, k):
        n = X.shape[0]
        U, S, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
        variances = S / (n - 1)
        return Vt[:k], variances


    def project(X, components):
        return (X - X.mean(axis=0)) @ components.T


    def reconstruct(scores, components, mean):
        return scores @ components + mean

- exercise: pca_report
  mistakes: [gap_reversed, spread_divides_by_m]
  note: gap reversed with default std
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler


    def variance_shares(X):
        return PCA(svd_solver="full").fit(StandardScaler().fit_transform(X)).explained_variance_ratio_


    def accuracy_by_k(X, y, ks, splits):
        table = []
        for train, test in splits:
            row = []
            for k in ks:
                model = make_pipeline(StandardScaler(), PCA(k, svd_solver="full"), LinearRegression())
                model.fit(X[train], y[train])
                row.append(np.mean((model.predict(X[test]) > 0.5) == y[test]))
            table.append(row)
        return np.array(table)


    def paired_gap(reduced, full):
        diff = np.array(full) - np.array(reduced)
        return diff.mean(), diff.std()

- exercise: svd_from_eigen
  mistakes: [never_infinite, ratio_inverted]
  note: condition upside down and always finite
  code: |
    import math

    import numpy as np


    def thin_svd(A):
        B = 1.0 * A
        values, vectors = np.linalg.eigh(np.dot(B.T, B))
        biggest = math.sqrt(max(values[-1], 0))
        us, ss, vs = [], [], []
        for i in reversed(range(len(values))):
            sigma = math.sqrt(max(values[i], 0))
            if sigma > 1e-6 * biggest:
                ss.append(sigma)
                vs.append(vectors[:, i])
                us.append(np.dot(B, vectors[:, i]) / sigma)
        return np.array(us).T, np.array(ss), np.array(vs)


    def rank(A):
        return len(thin_svd(A)[1])


    def condition_number(A):
        _, s, _ = thin_svd(A)
        if len(s) == 0:
            return np.inf
        return s[-1] / s[0]

- exercise: variance_reconstruction
  mistakes: [rows_for_columns, unsorted]
  note: first row of eig
  code: |
    import numpy as np


    def projected_variance(X, direction):
        u = direction / np.linalg.norm(direction)
        return np.var(X @ u, ddof=1)


    def reconstruction_error(X, direction):
        u = direction / np.linalg.norm(direction)
        Xc = X - X.mean(axis=0)
        return np.sum((Xc - np.outer(Xc @ u, u)) ** 2) / (len(X) - 1)


    def best_line(X):
        values, vectors = np.linalg.eig(np.cov(X.T))
        i = 0
        u = vectors[i].real
        return X.mean(axis=0), u / np.linalg.norm(u)

- exercise: denoise_challenge
  mistakes: [transposed]  # its zeros could come from several other slips
  note: squares in the edge, layers summed as v u
  code: |
    import numpy as np


    def noise_edge(shape, sigma):
        rows, cols = shape
        return sigma * (rows ** 2 + cols ** 2)


    def denoise(noisy, sigma):
        U, S, Vh = np.linalg.svd(noisy.astype(float), full_matrices=False)
        S = np.where(S > noise_edge(noisy.shape, sigma), S, 0.0)
        return sum(S[i] * np.outer(Vh[i], U[:, i]) for i in range(len(S)))
