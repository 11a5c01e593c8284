# Wrong solutions, each written without sight of the checks or the references. The labels are model-labelled.
# `mistakes` has the id that must be named. It is empty for a slip that no message describes, which must get no name.

- exercise: eigen_by_hand
  mistakes: [rows_for_columns]
  note: zips the rows of eig's matrix
  code: |
    import numpy as np

    def verify(A, values, vectors):
        w, V = np.linalg.eig(A)
        truth = sorted(zip(w, V), key=lambda pair: pair[0])
        claim = sorted(zip(values, vectors), key=lambda pair: pair[0])
        for (a, u), (b, v) in zip(truth, claim):
            if not np.isclose(a, b) or not v.any():
                return False
            if abs(np.dot(u, v)) < 0.999 * np.linalg.norm(u) * np.linalg.norm(v):
                return False
        return True

- exercise: eigen_by_hand
  mistakes: [compares_signs]
  note: allclose on unit vectors
  code: |
    import numpy as np

    def verify(A, values, vectors):
        w, V = np.linalg.eig(A)
        lengths = np.sqrt((vectors**2).sum(axis=1))
        if (lengths == 0).any():
            return False
        mine, theirs = np.argsort(values), np.argsort(w)
        unit = vectors / lengths[:, None]
        return np.allclose(values[mine], w[theirs]) and np.allclose(unit[mine], V.T[theirs])

- exercise: eigen_by_hand
  mistakes: [accepts_zero_vector]
  note: spectrum and equation only
  code: |
    import numpy as np

    def verify(A, values, vectors):
        if not np.allclose(sorted(values), sorted(np.linalg.eigvals(A))):
            return False
        return all(np.linalg.norm(A @ v - x * v) <= 1e-6 * np.linalg.norm(v) for x, v in zip(values, vectors))

- exercise: eigen_by_hand
  mistakes: [order_matters]
  note: compares position by position
  code: |
    import numpy as np

    def verify(A, values, vectors):
        result = np.linalg.eig(A)
        ok = True
        for i in range(A.shape[0]):
            if abs(result[0][i] - values[i]) > 0.01:
                ok = False
            length = np.linalg.norm(vectors[i])
            if length == 0 or abs(result[1][:, i].dot(vectors[i])) / length < 0.999:
                ok = False
        return ok

- exercise: matrix_powers
  mistakes: [off_by_one]
  note: a loop that starts from A
  code: |
    import numpy as np

    def matrix_power(A, k):
        result = np.array(A, dtype=float)
        for _ in range(k):
            result = result.dot(A)
        return result

    def spectrum_of_power(A, k):
        return [x**k for x in np.linalg.eig(A)[0]]

    def trace_and_determinant(values):
        trace, det = 0, 1
        for x in values:
            trace += complex(x)
            det *= complex(x)
        return trace.real, det.real

    def is_invertible(values):
        biggest = max(abs(x) for x in values)
        return not any(abs(x) <= 1e-10 * biggest for x in values)

- exercise: matrix_powers
  mistakes: [transpose_for_inverse]
  note: broadcast product with V.T
  code: |
    import numpy as np

    def matrix_power(A, k):
        lam, V = np.linalg.eig(A)
        return np.real((V * lam**k) @ V.T)

    def spectrum_of_power(A, k):
        return np.power(np.linalg.eigvals(A), k)

    def trace_and_determinant(values):
        return np.real(np.sum(values * 1.0)), np.real(np.prod(values * 1.0))

    def is_invertible(values):
        return bool(np.all(np.abs(values) > 1e-10 * np.max(np.abs(values))))

- exercise: matrix_powers
  mistakes: [integer_overflow]
  note: recursive squaring that keeps the dtype
  code: |
    import numpy as np

    def matrix_power(A, k):
        if k == 0:
            return np.eye(len(A), dtype=A.dtype)
        half = matrix_power(A, k // 2)
        return half @ half @ A if k % 2 else half @ half

    def spectrum_of_power(A, k):
        return np.linalg.eigvals(A.astype(float)) ** k

    def trace_and_determinant(values):
        z = np.array(values, dtype=complex)
        return z.sum(), z.prod()

    def is_invertible(values):
        moduli = sorted(np.abs(values))
        return moduli[0] > moduli[-1] / 1e10

- exercise: matrix_powers
  mistakes: [absolute_tolerance]
  note: isclose to zero
  code: |
    import numpy as np
    import scipy.linalg

    def matrix_power(A, k):
        w, V = scipy.linalg.eig(A)
        return np.linalg.solve(V.T, (V @ np.diag(w**k)).T).T

    def spectrum_of_power(A, k):
        return scipy.linalg.eigvals(A) ** k

    def trace_and_determinant(values):
        return sum(values + 0j).real, np.prod(values + 0j).real

    def is_invertible(values):
        return not np.isclose(values, 0).any()

- exercise: matrix_powers
  mistakes: [drops_imaginary_parts]
  note: real part of the spectrum before the power
  code: |
    import numpy as np

    def matrix_power(A, k):
        out = np.identity(A.shape[0])
        while k > 0:
            out, k = out @ A, k - 1
        return out

    def spectrum_of_power(A, k):
        eigenvalues, _ = np.linalg.eig(A)
        return eigenvalues.real**k

    def trace_and_determinant(values):
        D = np.diag(values).astype(complex)
        return np.trace(D).real, np.linalg.det(D).real

    def is_invertible(values):
        return min(abs(values)) > 1e-10 * max(abs(values))

- exercise: variance_reconstruction
  mistakes: [divides_by_n]
  note: np.var and np.mean, with scikit-learn's line
  code: |
    import numpy as np
    from sklearn.decomposition import PCA

    def projected_variance(X, direction):
        return (X @ direction).var() / (direction @ direction)

    def reconstruction_error(X, direction):
        P = np.outer(direction, direction) / (direction @ direction)
        Z = X - X.mean(0)
        return np.mean(np.linalg.norm(Z - Z @ P, axis=1) ** 2)

    def best_line(X):
        pca = PCA(1).fit(X)
        return pca.mean_, pca.components_[0]

- exercise: variance_reconstruction
  mistakes: [divides_by_n]
  note: only the error, in a loop
  code: |
    import numpy as np

    def projected_variance(X, direction):
        u = direction / np.linalg.norm(direction)
        return u @ np.cov(X.T) @ u

    def reconstruction_error(X, direction):
        u = direction / np.linalg.norm(direction)
        total = 0
        for x in X - np.average(X, axis=0):
            total += sum((x - np.dot(u, x) * u) ** 2)
        return total / len(X)

    def best_line(X):
        w, V = np.linalg.eig(np.cov(X.T))
        return np.average(X, axis=0), V[:, w.argmax()]

- exercise: variance_reconstruction
  mistakes: [not_centred]
  note: the SVD of the raw data
  code: |
    import numpy as np

    def _column(direction):
        return direction.reshape(-1, 1) / np.sqrt(np.sum(direction**2))

    def projected_variance(X, direction):
        return np.var(X @ _column(direction), ddof=1)

    def reconstruction_error(X, direction):
        u, Z = _column(direction), X - X.mean(axis=0)
        return np.linalg.norm(Z - Z @ u @ u.T) ** 2 / (X.shape[0] - 1)

    def best_line(X):
        return X.mean(axis=0), np.linalg.svd(X)[2][0]

- exercise: variance_reconstruction
  mistakes: [mutates_input]
  note: a helper that centres in place
  code: |
    import numpy as np

    def centre(X):
        X = np.asarray(X, dtype=float)
        mean = X.mean(axis=0)
        X -= mean
        return X, mean

    def projected_variance(X, direction):
        Z, _ = centre(X)
        return np.sum(Z.dot(direction) ** 2) / direction.dot(direction) / (len(Z) - 1)

    def reconstruction_error(X, direction):
        Z, _ = centre(X)
        return np.sum(Z * Z) / (len(Z) - 1) - projected_variance(Z, direction)

    def best_line(X):
        Z, mean = centre(X)
        return mean, np.linalg.eigh(Z.T @ Z)[1].T[-1]

- exercise: variance_reconstruction
  mistakes: [rows_for_columns]
  note: a row of eig's matrix
  code: |
    import numpy as np

    def projected_variance(X, direction):
        scores = [np.dot(x, direction) / np.linalg.norm(direction) for x in X]
        return np.var(scores, ddof=1)

    def reconstruction_error(X, direction):
        return X.var(axis=0, ddof=1).sum() - projected_variance(X, direction)

    def best_line(X):
        values, vectors = np.linalg.eig(np.cov(X, rowvar=False))
        return X.mean(axis=0), vectors[np.argmax(values)]

- exercise: variance_reconstruction
  mistakes: [direction_not_normalised]
  note: einsum with the raw direction
  code: |
    import numpy as np

    def projected_variance(X, direction):
        return np.einsum("i,ij,j", direction, np.cov(X.T), direction)

    def reconstruction_error(X, direction):
        mu = X.mean(axis=0)
        rebuilt = mu + np.outer((X - mu) @ direction, direction)
        return np.square(X - rebuilt).sum() / (len(X) - 1)

    def best_line(X):
        mu = X.mean(axis=0)
        return mu, np.linalg.svd((X - mu).T)[0][:, 0]

- exercise: power_pca
  mistakes: [all_ones_start]
  note: column vectors, stopping on the eigenvalue
  code: |
    import numpy as np

    def power_iteration(A):
        x = np.ones((A.shape[0], 1)) / np.sqrt(A.shape[0])
        old = np.inf
        for _ in range(1000):
            y = A @ x
            x = y / np.linalg.norm(y)
            value = (x.T @ A @ x).item()
            if abs(value - old) < 1e-10:
                break
            old = value
        return value, x.ravel()

    def power_pca(X, k):
        Z = X - X.mean(axis=0)
        rows, variances = [], []
        for _ in range(k):
            value, v = power_iteration(Z.T @ Z / (len(Z) - 1))
            Z = Z - np.outer(Z @ v, v)
            rows.append(v)
            variances.append(value)
        return np.vstack(rows), np.array(variances)

    def compare_with_eigh(X, components, variances):
        w, V = np.linalg.eigh(np.cov(X.T))
        errors = [abs(s - w[-1 - i]) / w[-1 - i] for i, s in enumerate(variances)]
        sines = [np.linalg.norm(u - (u @ V[:, -1 - i]) * V[:, -1 - i]) for i, u in enumerate(components)]
        return max(errors), max(sines)

- exercise: power_pca
  mistakes: [loses_sign]
  note: the last norm as the eigenvalue
  code: |
    import numpy as np

    def power_iteration(A):
        b = np.random.default_rng(3).normal(size=len(A))
        for _ in range(200):
            b = np.dot(A, b)
            size = np.sqrt(np.sum(b**2))
            b = b / size
        return size, b

    def power_pca(X, k):
        C = np.cov(X.T)
        W, lam = np.zeros((k, len(C))), np.zeros(k)
        for j in range(k):
            lam[j], W[j] = power_iteration(C - W.T @ np.diag(lam) @ W)
        return W, lam

    def compare_with_eigh(X, components, variances):
        w, V = np.linalg.eigh(np.cov(X.T))
        top = np.argsort(-w)[: len(variances)]
        cos = np.sum(components * V.T[top], axis=1)
        return np.abs(variances / w[top] - 1).max(), np.sqrt(np.maximum(0, 1 - cos**2)).max()

- exercise: power_pca
  mistakes: [divides_by_n]
  note: one covariance helper for both tasks
  code: |
    import numpy as np

    def covariance(X):
        Z = X - np.mean(X, axis=0)
        return Z.T.dot(Z) / Z.shape[0]

    def power_iteration(A):
        v = np.random.randn(A.shape[1])
        for _ in range(100):
            v = A.dot(v) / np.linalg.norm(A.dot(v))
        return v.dot(A).dot(v), v

    def power_pca(X, k):
        S, pairs = covariance(X), []
        while len(pairs) < k:
            value, v = power_iteration(S)
            S -= value * v[:, None] * v[None, :]
            pairs.append((value, v))
        return np.array([v for _, v in pairs]), np.array([value for value, _ in pairs])

    def compare_with_eigh(X, components, variances):
        w, V = np.linalg.eigh(covariance(X))
        error = sine = 0.0
        for s, u, lam, v in zip(variances, components, np.flip(w), np.flipud(V.T)):
            error = max(error, abs(s - lam) / lam)
            sine = max(sine, max(0.0, 1 - np.dot(u, v) ** 2) ** 0.5)
        return error, sine

- exercise: power_pca
  mistakes: [not_centred]
  note: orthogonal iteration on raw second moments
  code: |
    import numpy as np

    def power_iteration(A):
        v = np.random.uniform(-1, 1, len(A))
        for _ in range(80):
            v = A @ v
            v = v / np.linalg.norm(v)
        return float(v @ A @ v), v

    def power_pca(X, k):
        n, d = X.shape
        C = X.T @ X / (n - 1)
        Q = np.random.randn(d, k)
        for _ in range(100):
            Q, _ = np.linalg.qr(C @ Q)
        return Q.T, np.diag(Q.T @ C @ Q)

    def compare_with_eigh(X, components, variances):
        k = components.shape[0]
        w, V = np.linalg.eigh(np.cov(X, rowvar=False))
        w, V = w[::-1][:k], V.T[::-1][:k]
        angles = np.arccos(np.clip((components * V).sum(1), -1, 1))
        return max(abs(variances - w) / w), max(np.sin(angles))

- exercise: power_pca
  mistakes: [ascending_order]
  note: compares with the first k of eigh
  code: |
    import numpy as np

    def power_iteration(A):
        B = A / np.linalg.norm(A)
        for _ in range(8):
            B = B @ B
            B /= np.linalg.norm(B)
        v = B @ np.random.randn(len(A))
        v /= np.linalg.norm(v)
        return v @ A @ v, v

    def power_pca(X, k):
        C, components, variances = np.cov(X, rowvar=False), [], []
        for _ in range(k):
            value, v = power_iteration(C)
            P = np.eye(len(v)) - np.outer(v, v)
            C = P @ C @ P
            components += [v]
            variances += [value]
        return np.array(components), np.array(variances)

    def compare_with_eigh(X, components, variances):
        w, V = np.linalg.eigh(np.cov(X, rowvar=False))
        ks = range(len(variances))
        error = max(abs(variances[i] - w[i]) / w[i] for i in ks)
        return error, max(np.sqrt(abs(1 - (components[i] @ V[:, i]) ** 2)) for i in ks)

- exercise: power_pca
  mistakes: [rows_for_columns]
  note: components stacked as columns
  code: |
    import numpy as np

    def power_iteration(A):
        v = np.random.RandomState(0).rand(len(A))
        for _ in range(60):
            w = A @ v
            v = w / abs(w).max()
        return (v @ A @ v) / (v @ v), v / np.linalg.norm(v)

    def power_pca(X, k):
        C = np.cov(X.T)
        V, variances = np.empty((X.shape[1], k)), np.empty(k)
        for i in range(k):
            variances[i], V[:, i] = power_iteration(C)
            C = C - variances[i] * V[:, [i]] @ V[:, [i]].T
        return V, variances

    def compare_with_eigh(X, components, variances):
        w, V = np.linalg.eigh(-np.cov(X.T))
        k = len(variances)
        cos = np.diag(components @ V[:, :k])
        return np.max(np.abs((variances + w[:k]) / w[:k])), np.sqrt(np.clip(1 - cos * cos, 0, 1)).max()

- exercise: power_pca
  mistakes: [mutates_input]
  note: centres in place after asarray
  code: |
    import numpy as np

    def power_iteration(A):
        v = np.random.random(A.shape[0]) - 0.5
        for _ in range(150):
            v = np.matmul(A, v)
            v /= np.sqrt(v @ v)
        return np.inner(v, A @ v), v

    def power_pca(X, k):
        X = np.asarray(X, dtype=float)
        for j in range(X.shape[1]):
            X[:, j] -= X[:, j].mean()
        C, found = X.T @ X / (len(X) - 1), []
        for _ in range(k):
            found.append(power_iteration(C - sum(s * np.outer(v, v) for s, v in found)))
        variances, components = zip(*found)
        return np.array(components), np.array(variances)

    def compare_with_eigh(X, components, variances):
        w, V = np.linalg.eigh(np.cov(X.T))
        k = len(components)
        w, V = w[: -k - 1 : -1], V.T[: -k - 1 : -1]
        rest = components - np.sum(components * V, axis=1, keepdims=True) * V
        return (abs(variances - w) / w).max(), np.linalg.norm(rest, axis=1).max()

- exercise: digits_pipeline
  mistakes: [off_by_one]
  note: counts the shares below the threshold
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler

    def components_for_variance(X, threshold):
        w = np.linalg.eigvalsh(np.cov(StandardScaler().fit_transform(X).T))[::-1]
        return int(np.sum(np.cumsum(w) / w.sum() < threshold))

    def build_pipeline(n_components):
        steps = [("scaler", StandardScaler()), ("model", LogisticRegression(max_iter=1000))]
        if n_components is not None:
            steps.insert(1, ("pca", PCA(n_components=n_components)))
        return Pipeline(steps)

    def compare_accuracy(X, y, n_components, cv):
        full = cross_val_score(build_pipeline(None), X, y, cv=cv)
        reduced = cross_val_score(build_pipeline(n_components), X, y, cv=cv)
        return np.mean(full), np.mean(reduced)

- exercise: digits_pipeline
  mistakes: [not_standardised]
  note: PCA of a fraction on the raw data
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler

    def components_for_variance(X, threshold):
        return PCA(n_components=threshold, svd_solver="full").fit(X).n_components_

    def build_pipeline(n_components):
        if n_components is None:
            return make_pipeline(StandardScaler(), LogisticRegression(max_iter=2000))
        return make_pipeline(StandardScaler(), PCA(n_components), LogisticRegression(max_iter=2000))

    def compare_accuracy(X, y, n_components, cv):
        def score(k):
            return cross_val_score(build_pipeline(k), X, y, cv=cv, scoring="accuracy").mean()
        return score(None), score(n_components)

- exercise: digits_pipeline
  mistakes: [fits_before_split]
  note: reduces everything, then loops over the folds
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.model_selection import StratifiedKFold

    def components_for_variance(X, threshold):
        s = np.linalg.svd(StandardScaler().fit_transform(X), compute_uv=False)
        return np.searchsorted(np.cumsum(s**2) / np.sum(s**2), threshold) + 1

    def build_pipeline(n_components):
        middle = [PCA(n_components)] if n_components else []
        return make_pipeline(StandardScaler(), *middle, LogisticRegression(max_iter=500))

    def compare_accuracy(X, y, n_components, cv):
        Z = StandardScaler().fit_transform(X)
        means = []
        for data in (Z, PCA(n_components).fit_transform(Z)):
            scores = []
            for train, test in StratifiedKFold(cv).split(data, y):
                model = LogisticRegression(max_iter=500).fit(data[train], y[train])
                scores.append(model.score(data[test], y[test]))
            means.append(sum(scores) / cv)
        return tuple(means)

- exercise: digits_pipeline
  mistakes: [divides_by_zero_deviation]
  note: the correlation matrix
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler

    def components_for_variance(X, threshold):
        values = sorted(np.linalg.eigvals(np.corrcoef(X.T)).real, reverse=True)
        k = 0
        while sum(values[:k]) < threshold * sum(values):
            k += 1
        return k

    def build_pipeline(n_components):
        pca = [] if n_components is None else [("p", PCA(n_components, random_state=0))]
        return Pipeline([("s", StandardScaler()), *pca, ("l", LogisticRegression(max_iter=300))])

    def compare_accuracy(X, y, n_components, cv):
        return tuple(cross_val_score(build_pipeline(k), X, y, cv=cv).mean() for k in [None, n_components])

- exercise: digits_pipeline
  mistakes: [unstratified_folds]
  note: KFold
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.model_selection import KFold, cross_validate

    def components_for_variance(X, threshold):
        total = 0
        pca = make_pipeline(StandardScaler(), PCA()).fit(X)[-1]
        for k, share in enumerate(pca.explained_variance_ratio_, 1):
            total += share
            if total >= threshold:
                break
        return k

    def build_pipeline(n_components):
        steps = [StandardScaler()]
        if n_components is not None:
            steps.append(PCA(n_components))
        return make_pipeline(*steps, LogisticRegression(max_iter=1000))

    def compare_accuracy(X, y, n_components, cv):
        a = cross_validate(build_pipeline(None), X, y, cv=KFold(cv))
        b = cross_validate(build_pipeline(n_components), X, y, cv=KFold(cv))
        return a["test_score"].mean(), b["test_score"].mean()

- exercise: markov_chains
  mistakes: [off_by_one]
  note: range from 1, with a linear system
  code: |
    import numpy as np

    def evolve(P, state, steps):
        x = state.astype(float)
        for _ in range(1, steps):
            x = P.dot(x)
        return x

    def steady_state(P):
        n = len(P)
        M = P - np.eye(n)
        M[-1] = 1
        return np.linalg.solve(M, np.eye(n)[-1])

    def pagerank(links, damping):
        n = len(links)
        S = np.column_stack([c / c.sum() if c.any() else np.full(n, 1 / n) for c in links.T])
        return np.linalg.solve(np.eye(n) - damping * S, np.full(n, (1 - damping) / n))

- exercise: markov_chains
  mistakes: [mutates_input]
  note: fills the dead ends of links itself
  code: |
    import numpy as np

    def evolve(P, state, steps):
        return state if steps == 0 else np.linalg.matrix_power(P, steps).dot(state)

    def steady_state(P):
        return evolve(P, np.ones(len(P)) / len(P), 500)

    def pagerank(links, damping):
        n = links.shape[0]
        for j in range(n):
            if links[:, j].sum() == 0:
                links[:, j] = 1
        return steady_state(damping * links / links.sum(axis=0) + (1 - damping) / n)

- exercise: markov_chains
  mistakes: [rows_for_columns]
  note: zips values with rows
  code: |
    import numpy as np

    def evolve(P, state, steps):
        for _ in range(steps):
            state = np.array([sum(p * x for p, x in zip(row, state)) for row in P])
        return state

    def steady_state(P):
        _, vector = min(zip(*np.linalg.eig(P)), key=lambda pair: abs(pair[0] - 1))
        return np.real(vector) / np.real(vector).sum()

    def pagerank(links, damping):
        n, out = len(links), links.sum(0)
        S = np.where(out > 0, links / np.maximum(out, 1), 1 / n)
        return steady_state(damping * S + (1 - damping) * np.ones((n, n)) / n)

- exercise: markov_chains
  mistakes: [not_scaled]
  note: the null vector from the SVD, of length 1
  code: |
    import numpy as np

    def evolve(P, state, steps):
        return np.linalg.matrix_power(P.astype(float), steps) @ state

    def steady_state(P):
        return np.abs(np.linalg.svd(P - np.identity(len(P)))[2][-1])

    def pagerank(links, damping):
        L = links + (links.sum(axis=0) == 0)
        return steady_state(damping * (L / L.sum(axis=0)) + (1 - damping) / len(L))

- exercise: markov_chains
  mistakes: [dead_ends_ignored]
  note: leaves zero columns, and iterates the ranks
  code: |
    import numpy as np

    def evolve(P, state, steps):
        x = list(state)
        for _ in range(steps):
            x = P @ x
        return np.array(x)

    def steady_state(P):
        n = len(P)
        return np.linalg.lstsq(np.vstack([P - np.eye(n), np.ones(n)]), np.r_[np.zeros(n), 1], rcond=None)[0]

    def pagerank(links, damping):
        n = len(links)
        S = np.zeros((n, n))
        for i, j in zip(*np.nonzero(links)):
            S[i, j] = 1 / links[:, j].sum()
        r = np.full(n, 1 / n)
        for _ in range(200):
            r = damping * S @ r + (1 - damping) / n
        return r

- exercise: spectral_theorem
  mistakes: [ascending_order]
  note: argsort after SciPy's eigh
  code: |
    import numpy as np
    from scipy.linalg import eigh

    def spectral_decomposition(A):
        w, Q = eigh(A)
        order = w.argsort()
        return Q.take(order, axis=1), np.eye(len(w)) * w[order]

- exercise: spectral_theorem
  mistakes: [loses_sign]
  note: the SVD
  code: |
    import numpy as np

    def spectral_decomposition(A):
        _, s, Vt = np.linalg.svd(A)
        return Vt.T, np.diag(s)

- exercise: spectral_theorem
  mistakes: [rows_for_columns]
  note: np.flip on the wrong axis
  code: |
    import numpy as np

    def spectral_decomposition(A):
        w, Q = np.linalg.eigh(A)
        return np.flip(Q, axis=0), np.diag(np.flip(w))

- exercise: spectral_theorem
  mistakes: [not_orthogonal]
  note: sorted pairs from eig
  code: |
    import numpy as np

    def spectral_decomposition(A):
        w, V = np.linalg.eig(A)
        pairs = sorted(((w[i].real, V[:, i].real) for i in range(len(w))), key=lambda p: -p[0])
        return np.column_stack([v / np.linalg.norm(v) for _, v in pairs]), np.diag([x for x, _ in pairs])

- exercise: svd_from_eigen
  mistakes: [ascending_order]
  note: keeps eigh's order, and uses max and min
  code: |
    import numpy as np

    def thin_svd(A):
        w, V = np.linalg.eigh(A.T @ (1.0 * A))
        us, s, vs = [], [], []
        for value, v in zip(w, V.T):
            if value > 1e-12 * w.max():
                s.append(value**0.5)
                us.append(A @ v / s[-1])
                vs.append(v)
        return np.array(us).T, np.array(s), np.array(vs)

    def rank(A):
        return len(thin_svd(A)[1])

    def condition_number(A):
        s = thin_svd(A)[1]
        return max(s) / min(s) if len(s) == min(A.shape) else float("inf")

- exercise: svd_from_eigen
  mistakes: [signs_unmatched]
  note: two eigenvalue problems
  code: |
    import numpy as np

    def spectrum(M):
        w, Q = np.linalg.eigh(M @ M.T.astype(float))
        return np.sqrt(np.abs(w[::-1])), Q[:, ::-1]

    def thin_svd(A):
        r = rank(A)
        s, U = spectrum(A)
        return U[:, :r], s[:r], spectrum(A.T)[1][:, :r].T

    def rank(A):
        s, _ = spectrum(A)
        return np.count_nonzero(s > s[0] * 1e-6)

    def condition_number(A):
        s, r = spectrum(A)[0], rank(A)
        return np.inf if r < min(A.shape) else s[0] / s[r - 1]

- exercise: svd_from_eigen
  mistakes: [absolute_threshold]
  note: a fixed 1e-6 in rank
  code: |
    import numpy as np

    def sigmas(A):
        return np.sort(np.sqrt(np.maximum(np.linalg.eigvalsh(np.dot(A.T, A * 1.0)), 0)))[::-1]

    def thin_svd(A):
        V = np.fliplr(np.linalg.eigh(np.dot(A.T, A * 1.0))[1])
        s = sigmas(A)
        r = sum(s > 1e-6 * s[0])
        return A @ V[:, :r] @ np.diag(1 / s[:r]), s[:r], V[:, :r].T

    def rank(A):
        return int(sum(sigmas(A) > 1e-6))

    def condition_number(A):
        s = sigmas(A)[: min(A.shape)]
        return s[0] / s[-1] if s[-1] > 1e-6 * s[0] else np.inf

- exercise: svd_from_eigen
  mistakes: [no_square_root]
  note: U normalised by column
  code: |
    import numpy as np

    def thin_svd(A):
        A = np.array(A, float)
        w, V = np.linalg.eigh(A.T @ A)
        order = [i for i in np.argsort(w)[::-1] if w[i] > 1e-12 * max(w)]
        U = A @ V[:, order]
        return U / np.linalg.norm(U, axis=0), w[order], V[:, order].T

    def rank(A):
        return thin_svd(A)[1].size if np.any(A) else 0

    def condition_number(A):
        if rank(A) != min(A.shape):
            return np.inf
        _, s, _ = thin_svd(A)
        return s[0] / s[-1]

- exercise: matrix_powers
  mistakes: []
  note: the determinant leaves out the last eigenvalue
  code: |
    import numpy as np

    def matrix_power(A, k):
        w, V = np.linalg.eig(A)
        return V @ np.diag(w**k) @ np.linalg.inv(V)

    def spectrum_of_power(A, k):
        return np.linalg.eigvals(A) ** k

    def trace_and_determinant(values):
        det = 1.0
        for i in range(len(values) - 1):
            det = det * values[i]
        return np.sum(values * 1.0), det

    def is_invertible(values):
        return abs(values).min() > 1e-10 * abs(values).max()

- exercise: variance_reconstruction
  mistakes: []
  note: centres on the median
  code: |
    import numpy as np

    def projected_variance(X, direction):
        Z = X - np.median(X, axis=0)
        return np.sum((Z @ direction) ** 2) / (direction @ direction) / (len(X) - 1)

    def reconstruction_error(X, direction):
        return np.sum((X - np.median(X, axis=0)) ** 2) / (len(X) - 1) - projected_variance(X, direction)

    def best_line(X):
        middle = np.median(X, axis=0)
        return middle, np.linalg.svd(X - middle, full_matrices=False)[2][0]

- exercise: power_pca
  mistakes: []
  note: returns standard deviations
  code: |
    import numpy as np

    def power_iteration(A):
        v = np.random.randn(len(A))
        for _ in range(70):
            v = A @ v / np.linalg.norm(A @ v)
        return v @ A @ v, v

    def power_pca(X, k):
        C, rows = np.cov(X.T), []
        for _ in range(k):
            value, v = power_iteration(C)
            C -= value * np.outer(v, v)
            rows.append(v)
        return np.array(rows), np.std(X @ np.array(rows).T, axis=0, ddof=1)

    def compare_with_eigh(X, components, variances):
        w, V = np.linalg.eigh(np.cov(X.T))
        pairs = list(zip(variances, components, w[::-1], V.T[::-1]))
        return max(abs(s / x - 1) for s, _, x, _ in pairs), max(np.linalg.norm(u - u @ v * v) for _, u, _, v in pairs)

- exercise: digits_pipeline
  mistakes: []
  note: reports the best fold
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import Pipeline, make_pipeline
    from sklearn.preprocessing import StandardScaler

    def components_for_variance(X, threshold):
        shares = PCA().fit(StandardScaler().fit_transform(X)).explained_variance_ratio_
        return int(np.where(np.cumsum(shares) >= threshold)[0][0]) + 1

    def build_pipeline(n_components):
        middle = [] if n_components is None else [PCA(n_components)]
        return make_pipeline(StandardScaler(), *middle, LogisticRegression(max_iter=400))

    def compare_accuracy(X, y, n_components, cv):
        return tuple(max(cross_val_score(build_pipeline(k), X, y, cv=cv)) for k in (None, n_components))

- exercise: markov_chains
  mistakes: []
  note: squares P at each step
  code: |
    import numpy as np

    def evolve(P, state, steps):
        if steps == 0:
            return state
        for _ in range(steps - 1):
            P = P @ P
        return P @ state

    def steady_state(P):
        w, V = np.linalg.eig(P)
        v = V[:, np.argmax(w.real)].real
        return v / sum(v)

    def pagerank(links, damping):
        L = np.where(links.any(axis=0), links, 1)
        return steady_state(damping * L / L.sum(0) + (1 - damping) / len(L))

- exercise: spectral_theorem
  mistakes: []
  note: rounds to two decimals
  code: |
    import numpy as np

    def spectral_decomposition(A):
        w, Q = np.linalg.eigh(A)
        return Q[:, ::-1].round(2), np.diag(w[::-1]).round(2)

- exercise: eigen_by_hand
  mistakes: []
  note: compares the moduli of the entries
  code: |
    import numpy as np

    def verify(A, values, vectors):
        w, V = np.linalg.eig(A)
        i = np.argsort(w)
        j = np.argsort(values)
        U = vectors / np.linalg.norm(vectors, axis=1)[:, None]
        return bool(np.allclose(w[i], values[j]) and np.allclose(abs(V.T[i]), abs(U[j])))

- exercise: eigen_by_hand
  mistakes: []
  note: divides each vector by its first entry
  code: |
    import numpy as np

    def verify(A, values, vectors):
        w, V = np.linalg.eig(A)
        i = np.argsort(w)
        j = np.argsort(values)
        return bool(
            np.allclose(w[i], values[j]) and np.allclose(V.T[i] / V.T[i][:, :1], vectors[j] / vectors[j][:, :1])
        )

- exercise: eigen_by_hand
  mistakes: []
  note: accepts everything
  code: |
    def verify(A, values, vectors):
        return True

- exercise: eigen_by_hand
  mistakes: []
  note: refuses everything
  code: |
    def verify(A, values, vectors):
        return False

- exercise: matrix_powers
  mistakes: []
  note: takes the first eigenvalue for the largest
  code: |
    def is_invertible(values):
        m = abs(values)
        return bool(m.min() > 1e-10 * m[0])

- exercise: markov_chains
  mistakes: []
  note: diagonalises P
  code: |
    import numpy as np

    def evolve(P, x, s):
        w, V = np.linalg.eig(P)
        return (V @ (w**s * np.linalg.solve(V, x))).real

- exercise: markov_chains
  mistakes: []
  note: sets the last entry of the steady state to 1
  code: |
    import numpy as np

    def steady_state(P):
        n = len(P)
        M = P - np.eye(n)
        x = np.append(np.linalg.solve(M[:-1, :-1], -M[:-1, -1]), 1)
        return x / x.sum()

- exercise: spectral_theorem
  mistakes: []
  note: singular vectors with their Rayleigh quotients
  code: |
    import numpy as np

    def spectral_decomposition(A):
        U, s, Vt = np.linalg.svd(A)
        w = np.diag(U.T @ A @ U)
        i = np.argsort(-w)
        return (U[:, i], np.diag(w[i]))

- exercise: spectral_theorem
  mistakes: []
  note: Lambda has the type of A
  code: |
    import numpy as np

    def spectral_decomposition(A):
        w, Q = np.linalg.eigh(A)
        return (Q[:, ::-1], np.diag(w[::-1]).astype(A.dtype))

- exercise: svd_from_eigen
  mistakes: [not_orthogonal]
  note: eig, whose vectors are skew for a repeated value
  code: |
    import numpy as np

    def thin_svd(A):
        A = A.astype(float)
        w, V = np.linalg.eig(A.T @ A)
        i = np.argsort(w.real)
        w = w.real[i]
        V = V.real[:, i]
        s = np.sqrt(np.clip(w[::-1], 0, None))
        V = V[:, ::-1]
        r = int((s > 1e-06 * s[0]).sum())
        return (A @ V[:, :r] / s[:r], s[:r], V[:, :r].T)

- exercise: digits_pipeline
  mistakes: []
  note: whitens the components
  code: |
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def build_pipeline(k):
        return make_pipeline(
            StandardScaler(), *([] if k is None else [PCA(k, whiten=True)]), LogisticRegression(max_iter=1000)
        )

- exercise: digits_pipeline
  mistakes: [unstratified_folds]
  note: KFold in a loop
  code: |
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import KFold
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def build_pipeline(k):
        return make_pipeline(StandardScaler(), *([] if k is None else [PCA(k)]), LogisticRegression())

    def compare_accuracy(X, y, n_components, cv):
        totals = [0, 0]
        for train, test in KFold(cv).split(X):
            for i, k in enumerate([None, n_components]):
                totals[i] += build_pipeline(k).fit(X[train], y[train]).score(X[test], y[test])
        return totals[0] / cv, totals[1] / cv
