# Wrong solutions of the later exercises, in many styles. The labels are model-labelled.
# `mistakes` has the id that must be named. It is empty for a slip that no message describes, which must get no name.

- exercise: image_compression
  mistakes: [off_by_one]
  note: sums the layers over range(1, k)
  code: |
    import numpy as np
    from scipy.linalg import svd, svdvals

    def low_rank(image, k):
        U, S, VT = svd(image.astype(float))
        out = np.zeros(image.shape)
        for i in range(1, k):
            out += S[i] * np.outer(U[:, i], VT[i])
        return out

    def error(image, k):
        return float(np.sqrt(((image - low_rank(image, k)) ** 2).sum()))

    def energy(image, k):
        squares = [s * s for s in svdvals(image.astype(float))]
        return sum(squares[:k]) / sum(squares)

    def storage(shape, k):
        return (shape[0] * k + shape[1] * k + k) / (shape[0] * shape[1])

- exercise: image_compression
  mistakes: [rows_for_columns]
  note: takes columns of the full Vt
  code: |
    import numpy as np

    def low_rank(image, k):
        u, d, v = np.linalg.svd(image)
        return u[:, :k].dot(np.diag(d[:k])).dot(v[:, :k].T)

    def error(image, k):
        d = np.linalg.svd(image)[1]
        return np.linalg.norm(d[k:])

    def energy(image, k):
        d = np.linalg.svd(image)[1]
        return (np.cumsum(d**2) / np.sum(d**2))[k - 1]

    def storage(shape, k):
        return k * (sum(shape) + 1) / np.prod(shape)

- exercise: image_compression
  mistakes: [energy_not_squared]
  note: one less the share of the unsquared values left out
  code: |
    import math
    import numpy as np

    def _layers(image):
        return np.linalg.svd(np.array(image, dtype=float), full_matrices=False)

    def low_rank(image, k):
        U, s, Vt = _layers(image)
        s[k:] = 0
        return np.clip((U * s) @ Vt, 0, 255)

    def error(image, k):
        return math.sqrt(sum(x**2 for x in _layers(image)[1][k:]))

    def energy(image, k):
        s = _layers(image)[1]
        return 1 - s[k:].sum() / s.sum()

    def storage(shape, k):
        rows, cols = shape
        return k * (rows + cols + 1) / rows / cols

- exercise: image_compression
  mistakes: [wraps_round]
  note: rounds an eigh projection to uint8
  code: |
    import numpy as np

    def approx(A, k):
        A = A.astype(np.float64)
        w, V = np.linalg.eigh(A.T @ A)
        top = V[:, -k:]
        return A @ top @ top.T

    def low_rank(image, k):
        return np.rint(approx(image, k)).astype(np.uint8)

    def error(image, k):
        return np.linalg.norm(approx(image, k) - image)

    def energy(image, k):
        return np.linalg.norm(approx(image, k)) ** 2 / np.linalg.norm(image.astype(float)) ** 2

    def storage(shape, k):
        m, n = shape
        return (m + n + 1) * k / (m * n)

- exercise: image_compression
  mistakes: []
  note: centres the image's columns
  code: |
    import numpy as np

    def low_rank(image, k):
        mean = image.mean(axis=0)
        U, s, Vt = np.linalg.svd(image - mean, full_matrices=False)
        return (U[:, :k] * s[:k]) @ Vt[:k] + mean

    def error(image, k):
        return np.linalg.norm(image - low_rank(image, k))

    def energy(image, k):
        s = np.linalg.svd(image, compute_uv=False)
        return s[:k] @ s[:k] / (s @ s)

    def storage(shape, k):
        return k * (1 + shape[0] + shape[1]) / (shape[0] * shape[1])

- exercise: image_compression
  mistakes: [off_by_one]
  note: sums the layers over range(1, k + 1)
  code: |
    import numpy as np
    from scipy.linalg import svd, svdvals

    def low_rank(image, k):
        U, S, VT = svd(image.astype(float))
        out = np.zeros(image.shape)
        for i in range(1, k + 1):
            out += S[i] * np.outer(U[:, i], VT[i])
        return out

    def error(image, k):
        return float(np.sqrt(((image - low_rank(image, k)) ** 2).sum()))

    def energy(image, k):
        squares = [s * s for s in svdvals(image.astype(float))]
        return sum(squares[:k]) / sum(squares)

    def storage(shape, k):
        return (shape[0] * k + shape[1] * k + k) / (shape[0] * shape[1])

- exercise: image_compression
  mistakes: [overflows]
  note: eigh of a product of 8-bit matrices
  code: |
    import numpy as np

    def approx(A, k):
        w, V = np.linalg.eigh(A.T @ A)
        top = V[:, -k:]
        return A @ top @ top.T

    def low_rank(image, k):
        return approx(image, k)

    def error(image, k):
        return np.linalg.norm(approx(image, k) - image)

    def energy(image, k):
        return np.linalg.norm(approx(image, k)) ** 2 / np.linalg.norm(image.astype(float)) ** 2

    def storage(shape, k):
        m, n = shape
        return (m + n + 1) * k / (m * n)

- exercise: image_compression
  mistakes: [off_by_one]
  note: keeps one more layer, and clips
  code: |
    import math
    import numpy as np

    def _layers(image):
        return np.linalg.svd(np.array(image, dtype=float), full_matrices=False)

    def low_rank(image, k):
        U, s, Vt = _layers(image)
        s[k + 1:] = 0
        return np.clip((U * s) @ Vt, 0, 255)

    def error(image, k):
        return math.sqrt(sum(x**2 for x in _layers(image)[1][k:]))

    def energy(image, k):
        s = _layers(image)[1] ** 2
        return 1 - s[k:].sum() / s.sum()

    def storage(shape, k):
        rows, cols = shape
        return k * (rows + cols + 1) / rows / cols

- exercise: pca_from_scratch
  mistakes: [divides_by_n]
  note: sums outer products and divides by n
  code: |
    import numpy as np

    def pca_by_covariance(X, k):
        n, d = X.shape
        mu = X.sum(axis=0) / n
        C = np.zeros((d, d))
        for row in X:
            C += np.outer(row - mu, row - mu)
        C /= n
        lam, vec = np.linalg.eigh(C)
        pairs = sorted(zip(lam, vec.T), key=lambda p: -p[0])[:k]
        return np.array([v for _, v in pairs]), np.array([x for x, _ in pairs])

    def pca_by_svd(X, k):
        U, S, Vh = np.linalg.svd(X - np.mean(X, 0))
        return Vh[:k, :], np.square(S[:k]) / (X.shape[0] - 1)

    def project(X, components):
        return np.dot(components, (X - np.mean(X, 0)).T).T

    def reconstruct(scores, components, mean):
        return np.array([mean + t @ components for t in scores])

- exercise: pca_from_scratch
  mistakes: [not_centred]
  note: centres X, then decomposes the original
  code: |
    import numpy as np
    import scipy.linalg as la

    def pca_by_covariance(X, k):
        values, vectors = la.eigh(np.cov(X.T))
        return np.flip(vectors, 1).T[:k], np.flip(values)[:k]

    def pca_by_svd(X, k):
        centred = X - X.mean(0)
        u, s, vt = la.svd(X, full_matrices=False)
        variances = s * s / (len(centred) - 1)
        return vt[:k], variances[:k]

    def project(X, components):
        return X @ components.T - X.mean(0) @ components.T

    def reconstruct(scores, components, mean):
        return mean[None, :] + scores.dot(components)

- exercise: pca_from_scratch
  mistakes: [mutates_input]
  note: centres column by column after asarray
  code: |
    import numpy as np

    def centre(X):
        X = np.asarray(X, dtype=float)
        for j in range(X.shape[1]):
            X[:, j] -= X[:, j].mean()
        return X

    def pca_by_covariance(X, k):
        A = centre(X)
        w, v = np.linalg.eigh(A.T.dot(A) / (len(A) - 1))
        best = (-w).argsort()[:k]
        return v.T[best], w[best]

    def pca_by_svd(X, k):
        A = centre(X)
        W = np.linalg.svd(A, full_matrices=False).Vh[:k]
        return W, (A @ W.T).var(axis=0, ddof=1)

    def project(X, components):
        return centre(X) @ components.T

    def reconstruct(scores, components, mean):
        return scores @ components + mean

- exercise: pca_from_scratch
  mistakes: [rows_for_columns]
  note: pairs eig's values with its rows
  code: |
    import numpy as np

    def pca_by_covariance(X, k):
        cov = np.cov(X - X.mean(axis=0), rowvar=False)
        eig_vals, eig_vecs = np.linalg.eig(cov)
        ranked = [(abs(eig_vals[i]), eig_vecs[i].real) for i in range(len(eig_vals))]
        ranked.sort(key=lambda pair: pair[0], reverse=True)
        return np.vstack([p[1] for p in ranked[:k]]), np.array([p[0] for p in ranked[:k]])

    def pca_by_svd(X, k):
        n = X.shape[0]
        _, s, Vt = np.linalg.svd((X - X.mean(axis=0)) / np.sqrt(n - 1))
        return Vt[:k], s[:k] ** 2

    def project(X, components):
        return np.einsum("nd,kd->nk", X - X.mean(axis=0), components)

    def reconstruct(scores, components, mean):
        return np.einsum("nk,kd->nd", scores, components) + mean

- exercise: pca_from_scratch
  mistakes: [ascending_order]
  note: SciPy's subset of eigh, left ascending
  code: |
    import numpy as np
    from scipy.linalg import eigh

    def pca_by_covariance(X, k):
        d = X.shape[1]
        w, V = eigh(np.cov(X, rowvar=False), subset_by_index=[d - k, d - 1])
        return V.T, w

    def pca_by_svd(X, k):
        result = np.linalg.svd(X - X.mean(axis=0, keepdims=True), full_matrices=False)
        return result[2][0:k], result[1][0:k] ** 2 / (X.shape[0] - 1)

    def project(X, components):
        return np.matmul(X - X.mean(axis=0, keepdims=True), components.transpose())

    def reconstruct(scores, components, mean):
        return np.matmul(scores, components) + mean

- exercise: pca_from_scratch
  mistakes: [standardises]
  note: StandardScaler to centre
  code: |
    import numpy as np
    from sklearn.preprocessing import StandardScaler

    def prepare(X):
        return StandardScaler().fit_transform(X)

    def pca_by_covariance(X, k):
        Z = prepare(X)
        vecs, vals, _ = np.linalg.svd(Z.T @ Z / (len(Z) - 1))
        return vecs[:, :k].T, vals[:k]

    def pca_by_svd(X, k):
        _, s, Vt = np.linalg.svd(prepare(X), full_matrices=False)
        return Vt[:k], (s**2 / (len(X) - 1))[:k]

    def project(X, components):
        return prepare(X) @ components.T

    def reconstruct(scores, components, mean):
        return scores @ components + mean

- exercise: pca_from_scratch
  mistakes: []
  note: whitens the scores
  code: |
    import numpy as np

    def pca_by_covariance(X, k):
        w, V = np.linalg.eigh(np.cov(X.T))
        return V.T[::-1][:k], w[::-1][:k]

    def pca_by_svd(X, k):
        _, s, Vt = np.linalg.svd(X - X.mean(0), full_matrices=False)
        return Vt[:k], s[:k] ** 2 / (len(X) - 1)

    def project(X, components):
        T = (X - X.mean(0)) @ components.T
        return T / T.std(axis=0, ddof=1)

    def reconstruct(scores, components, mean):
        return mean + scores @ components

- exercise: pca_from_scratch
  mistakes: [vectors_not_sorted]
  note: flips SciPy's eigenvalues alone
  code: |
    import numpy as np
    import scipy.linalg as la

    def pca_by_covariance(X, k):
        values, vectors = la.eigh(np.cov(X.T))
        return vectors.T[:k], np.flip(values)[:k]

    def pca_by_svd(X, k):
        centred = X - X.mean(0)
        u, s, vt = la.svd(centred, full_matrices=False)
        variances = s * s / (len(centred) - 1)
        return vt[:k], variances[:k]

    def project(X, components):
        return X @ components.T - X.mean(0) @ components.T

    def reconstruct(scores, components, mean):
        return mean[None, :] + scores.dot(components)

- exercise: correlation_pca
  mistakes: [divides_by_n]
  note: np.std on lists
  code: |
    import statistics
    import numpy as np

    def standardise(X):
        columns = []
        for col in X.T.tolist():
            m, s = statistics.fmean(col), np.std(col)
            columns.append([(x - m) / s if s > 1e-6 else 0.0 for x in col])
        return np.array(columns).T

    def correlation_matrix(X):
        return np.cov(standardise(X).T)

    def sorted_eigenpairs(R):
        U, s, _ = np.linalg.svd(R)
        return s, U.T

    def principal_scores(X, k):
        V = sorted_eigenpairs(correlation_matrix(X))[1]
        return (standardise(X) @ V.T)[:, :k]

- exercise: correlation_pca
  mistakes: [not_standardised]
  note: np.cov of the raw X
  code: |
    import numpy as np

    def standardise(X):
        sd = np.std(X, axis=0, ddof=1)
        return np.divide(X - X.mean(0), sd, out=np.zeros(X.shape), where=sd > 1e-10)

    def correlation_matrix(X):
        return np.cov(X, rowvar=False)

    def sorted_eigenpairs(R):
        w, v = np.linalg.eigh(R)
        order = sorted(range(len(w)), key=lambda i: w[i], reverse=True)
        return w[order], np.array([v[:, i] for i in order])

    def principal_scores(X, k):
        w, v = sorted_eigenpairs(correlation_matrix(X))
        return standardise(X).dot(v[:k].T)

- exercise: correlation_pca
  mistakes: [rows_for_columns]
  note: flips the columns without transposing
  code: |
    import numpy as np
    from scipy.stats import zscore

    def standardise(X):
        Z = np.zeros(X.shape)
        varies = np.ptp(X, axis=0) > 0
        Z[:, varies] = zscore(X[:, varies], ddof=1)
        return Z

    def correlation_matrix(X):
        Z = standardise(X)
        return np.einsum("ij,ik->jk", Z, Z) / (Z.shape[0] - 1)

    def sorted_eigenpairs(R):
        values, vectors = np.linalg.eigh(R)
        return np.flip(values), np.fliplr(vectors)

    def principal_scores(X, k):
        values, vectors = sorted_eigenpairs(correlation_matrix(X))
        return standardise(X) @ vectors[:, :k]

- exercise: correlation_pca
  mistakes: [exact_zero_test]
  note: a loop that tests s == 0
  code: |
    import numpy as np

    def standardise(X):
        n, d = X.shape
        Z = np.empty((n, d))
        for j in range(d):
            dev = X[:, j] - sum(X[:, j]) / n
            s = (dev @ dev / (n - 1)) ** 0.5
            if s == 0:
                Z[:, j] = 0
            else:
                Z[:, j] = dev / s
        return Z

    def correlation_matrix(X):
        Z = standardise(X)
        return 1 / (len(X) - 1) * Z.T @ Z

    def sorted_eigenpairs(R):
        w, V = np.linalg.eigh(-R)
        return -w, V.T

    def principal_scores(X, k):
        U, s, _ = np.linalg.svd(standardise(X), full_matrices=False)
        return U[:, :k] * s[:k]

- exercise: correlation_pca
  mistakes: [projects_raw_data]
  note: projects the centred but unscaled data
  code: |
    import numpy as np
    from sklearn.preprocessing import scale

    def standardise(X):
        n = len(X)
        return scale(X.astype(float)) * np.sqrt((n - 1) / n)

    def correlation_matrix(X):
        return np.cov(standardise(X), rowvar=False)

    def sorted_eigenpairs(R):
        lam, Q = np.linalg.eigh(R)
        i = lam.argsort()[::-1]
        return lam[i], Q.T[i]

    def principal_scores(X, k):
        _, Q = sorted_eigenpairs(correlation_matrix(X))
        data = X - X.mean(axis=0)
        return np.column_stack([data @ q for q in Q[:k]])

- exercise: correlation_pca
  mistakes: []
  note: subtracts the median
  code: |
    import numpy as np

    def standardise(X):
        s = X.std(0, ddof=1)
        s[s < 1e-9] = np.inf
        return (X - np.median(X, axis=0)) / s

    def correlation_matrix(X):
        Z = standardise(X)
        return Z.T @ Z / (len(Z) - 1)

    def sorted_eigenpairs(R):
        w, V = np.linalg.eigh(R)
        return w[::-1], V.T[::-1]

    def principal_scores(X, k):
        return standardise(X) @ sorted_eigenpairs(correlation_matrix(X))[1][:k].T

- exercise: choosing_components
  mistakes: [off_by_one]
  note: enumerates from 0
  code: |
    import numpy as np
    from scipy.stats import linregress
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    def spectrum(X):
        return sorted(np.linalg.eigvals(np.cov(X.T)).real, reverse=True)

    def k_by_variance(eigenvalues, threshold):
        total = 0
        for k, value in enumerate(eigenvalues):
            total += value
            if total / sum(eigenvalues) >= threshold:
                return k

    def scree_line(eigenvalues, tail):
        d = len(eigenvalues)
        fit = linregress(range(d - tail, d), eigenvalues[d - tail:])
        return [fit.intercept + fit.slope * j for j in range(d)]

    def k_by_scree(eigenvalues, tail):
        for j, height in enumerate(scree_line(eigenvalues, tail)[:-tail]):
            if eigenvalues[j] <= height:
                return j
        return len(eigenvalues) - tail

    def k_by_cross_validation(X, y, candidates, folds):
        errors = {}
        for k in candidates:
            pipe = Pipeline([("s", StandardScaler()), ("p", PCA(n_components=k)), ("r", LinearRegression())])
            errors[k] = np.mean((cross_val_predict(pipe, X, y, cv=folds) - y) ** 2)
        return min(errors, key=errors.get), list(errors.values())

- exercise: choosing_components
  mistakes: [fits_before_split]
  note: standardises all rows, then folds by hand
  code: |
    import numpy as np

    def spectrum(X):
        return np.linalg.svd(X - X.mean(0), compute_uv=False) ** 2 / (len(X) - 1)

    def k_by_variance(eigenvalues, threshold):
        return int((eigenvalues.cumsum() < threshold * eigenvalues.sum()).sum()) + 1

    def scree_line(eigenvalues, tail):
        A = np.c_[np.ones(len(eigenvalues)), np.arange(len(eigenvalues))]
        return A @ np.linalg.lstsq(A[-tail:], eigenvalues[-tail:], rcond=None)[0]

    def k_by_scree(eigenvalues, tail):
        return int(np.cumprod((eigenvalues > scree_line(eigenvalues, tail))[:-tail]).sum())

    def k_by_cross_validation(X, y, candidates, folds):
        errors = np.zeros(len(candidates))
        for test in np.array_split(np.arange(len(X)), folds):
            train = np.setdiff1d(np.arange(len(X)), test)
            Z = (X - X.mean(0)) / X.std(0)
            Vt = np.linalg.svd(Z[train] - Z[train].mean(0), full_matrices=False)[2]
            for i, k in enumerate(candidates):
                T = np.c_[np.ones(len(X)), Z @ Vt[:k].T]
                beta = np.linalg.lstsq(T[train], y[train], rcond=None)[0]
                errors[i] += np.mean((T[test] @ beta - y[test]) ** 2) / folds
        return candidates[errors.argmin()], errors

- exercise: choosing_components
  mistakes: [not_standardised]
  note: a grid search without the scaler
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import GridSearchCV, KFold
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def spectrum(X):
        return PCA(svd_solver="full").fit(X).explained_variance_

    def k_by_variance(eigenvalues, threshold):
        return np.searchsorted(np.cumsum(eigenvalues / eigenvalues.sum()), threshold) + 1

    def scree_line(eigenvalues, tail):
        j = np.arange(1, eigenvalues.size + 1).reshape(-1, 1)
        return LinearRegression().fit(j[-tail:], eigenvalues[-tail:]).predict(j)

    def k_by_scree(eigenvalues, tail):
        above = list(eigenvalues > scree_line(eigenvalues, tail))[:-tail] + [False]
        return above.index(False)

    def k_by_cross_validation(X, y, candidates, folds):
        search = GridSearchCV(make_pipeline(PCA(), LinearRegression()), {"pca__n_components": candidates},
                              cv=KFold(folds), scoring="neg_mean_squared_error").fit(X, y)
        return search.best_params_["pca__n_components"], -search.cv_results_["mean_test_score"]

- exercise: choosing_components
  mistakes: [counts_all_above]
  note: a counting loop without a stop
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_squared_error
    from sklearn.model_selection import KFold
    from sklearn.preprocessing import StandardScaler

    def spectrum(X):
        return np.sort(np.linalg.eigvalsh(np.cov(X, rowvar=False)))[::-1]

    def k_by_variance(eigenvalues, threshold):
        k = 1
        while sum(eigenvalues[:k]) < threshold * sum(eigenvalues):
            k += 1
        return k

    def scree_line(eigenvalues, tail):
        x = np.arange(len(eigenvalues)) + 1
        return np.poly1d(np.polyfit(x[-tail:], eigenvalues[-tail:], 1))(x)

    def k_by_scree(eigenvalues, tail):
        line = scree_line(eigenvalues, tail)
        k = 0
        for j in range(len(eigenvalues) - tail):
            if eigenvalues[j] > line[j]:
                k += 1
        return k

    def k_by_cross_validation(X, y, candidates, folds):
        errors = []
        for k in candidates:
            mse = []
            for tr, te in KFold(n_splits=folds).split(X):
                sc = StandardScaler().fit(X[tr])
                pca = PCA(k).fit(sc.transform(X[tr]))
                reg = LinearRegression().fit(pca.transform(sc.transform(X[tr])), y[tr])
                mse.append(mean_squared_error(y[te], reg.predict(pca.transform(sc.transform(X[te])))))
            errors.append(sum(mse) / folds)
        return candidates[errors.index(min(errors))], errors

- exercise: choosing_components
  mistakes: [negative_errors]
  note: returns the negated scores
  code: |
    import numpy as np
    from sklearn import decomposition, linear_model, model_selection, pipeline, preprocessing

    def spectrum(X):
        Xc = X - X.mean(axis=0)
        return np.linalg.eigh(Xc.T @ Xc / (len(X) - 1))[0][::-1]

    def k_by_variance(eigenvalues, threshold):
        return np.where(np.cumsum(eigenvalues) / np.sum(eigenvalues) >= threshold)[0][0] + 1

    def scree_line(eigenvalues, tail):
        j = np.arange(1.0, len(eigenvalues) + 1)
        x, y = j[-tail:], eigenvalues[-tail:]
        b = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
        return y.mean() + b * (j - x.mean())

    def k_by_scree(eigenvalues, tail):
        stops = np.flatnonzero(eigenvalues <= scree_line(eigenvalues, tail))
        return min([len(eigenvalues) - tail, *stops])

    def k_by_cross_validation(X, y, candidates, folds):
        def score(k):
            model = pipeline.make_pipeline(preprocessing.StandardScaler(), decomposition.PCA(k), linear_model.LinearRegression())
            return model_selection.cross_validate(model, X, y, cv=folds, scoring="neg_mean_squared_error")["test_score"].mean()

        scores = np.array([score(k) for k in candidates])
        return candidates[np.argmax(scores)], scores

- exercise: choosing_components
  mistakes: []
  note: shuffles the folds
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import KFold, cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def spectrum(X):
        return np.linalg.svd(np.cov(X.T))[1]

    def k_by_variance(eigenvalues, threshold):
        return next(k for k in range(1, len(eigenvalues) + 1) if eigenvalues[:k].sum() / eigenvalues.sum() >= threshold)

    def scree_line(eigenvalues, tail):
        j = np.arange(len(eigenvalues))
        return np.polyval(np.polyfit(j[-tail:], eigenvalues[-tail:], 1), j)

    def k_by_scree(eigenvalues, tail):
        return int(np.argmin(np.append((eigenvalues > scree_line(eigenvalues, tail))[:-tail], False)))

    def k_by_cross_validation(X, y, candidates, folds):
        cv = KFold(folds, shuffle=True, random_state=42)
        errors = [-cross_val_score(make_pipeline(StandardScaler(), PCA(k), LinearRegression()), X, y, cv=cv,
                                   scoring="neg_mean_squared_error").mean() for k in candidates]
        return candidates[int(np.argmin(errors))], errors

- exercise: choosing_components
  mistakes: [fits_before_split]
  note: fits PCA, but not the scaler, to all rows
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_squared_error
    from sklearn.model_selection import KFold
    from sklearn.preprocessing import StandardScaler

    def spectrum(X):
        return np.sort(np.linalg.eigvalsh(np.cov(X, rowvar=False)))[::-1]

    def k_by_variance(eigenvalues, threshold):
        k = 1
        while sum(eigenvalues[:k]) < threshold * sum(eigenvalues):
            k += 1
        return k

    def scree_line(eigenvalues, tail):
        x = np.arange(len(eigenvalues)) + 1
        return np.poly1d(np.polyfit(x[-tail:], eigenvalues[-tail:], 1))(x)

    def k_by_scree(eigenvalues, tail):
        line = scree_line(eigenvalues, tail)
        k = 0
        for j in range(len(eigenvalues) - tail):
            if eigenvalues[j] > line[j] and k == j:
                k += 1
        return k

    def k_by_cross_validation(X, y, candidates, folds):
        errors = []
        for k in candidates:
            mse = []
            for tr, te in KFold(n_splits=folds).split(X):
                sc = StandardScaler().fit(X[tr])
                pca = PCA(k).fit(sc.transform(X))
                reg = LinearRegression().fit(pca.transform(sc.transform(X[tr])), y[tr])
                mse.append(mean_squared_error(y[te], reg.predict(pca.transform(sc.transform(X[te])))))
            errors.append(sum(mse) / folds)
        return candidates[errors.index(min(errors))], errors

- exercise: choosing_components
  mistakes: [mutates_input]
  note: centres after asarray
  code: |
    import numpy as np
    from sklearn import decomposition, linear_model, model_selection, pipeline, preprocessing

    def spectrum(X):
        Xc = np.asarray(X, dtype=float)
        Xc -= Xc.mean(axis=0)
        return np.linalg.eigh(Xc.T @ Xc / (len(X) - 1))[0][::-1]

    def k_by_variance(eigenvalues, threshold):
        return np.where(np.cumsum(eigenvalues) / np.sum(eigenvalues) >= threshold)[0][0] + 1

    def scree_line(eigenvalues, tail):
        j = np.arange(1.0, len(eigenvalues) + 1)
        x, y = j[-tail:], eigenvalues[-tail:]
        b = ((x - x.mean()) * (y - y.mean())).sum() / ((x - x.mean()) ** 2).sum()
        return y.mean() + b * (j - x.mean())

    def k_by_scree(eigenvalues, tail):
        stops = np.flatnonzero(eigenvalues <= scree_line(eigenvalues, tail))
        return min([len(eigenvalues) - tail, *stops])

    def k_by_cross_validation(X, y, candidates, folds):
        def score(k):
            model = pipeline.make_pipeline(preprocessing.StandardScaler(), decomposition.PCA(k), linear_model.LinearRegression())
            return model_selection.cross_validate(model, X, y, cv=folds, scoring="neg_mean_squared_error")["test_score"].mean()

        scores = np.array([score(k) for k in candidates])
        return candidates[np.argmax(scores)], -scores

- exercise: three_clouds
  mistakes: [direction_not_normalised]
  note: centres at the raw direction
  code: |
    import numpy as np

    def spherical_cloud(n, d, seed):
        return np.random.default_rng(seed).multivariate_normal(np.zeros(d), np.eye(d), n)

    def elongated_cloud(n, direction, stretch, seed):
        u = np.array(direction) / np.sqrt(np.dot(direction, direction))
        cov = np.eye(len(u)) + (stretch**2 - 1) * np.outer(u, u)
        return np.random.default_rng(seed).multivariate_normal(np.zeros(len(u)), cov, n)

    def two_clusters(n, direction, distance, seed):
        rng = np.random.default_rng(seed)
        centre = distance / 2 * np.array(direction)
        return np.vstack([rng.normal(c, 1, (n // 2, len(centre))) for c in (centre, -centre)])

    def variance_ratios(X):
        s = np.linalg.svd(X - X.mean(0))[1]
        return s**2 / (s @ s)

    def effective_dimension(ratios):
        return 1 / sum(r * r for r in ratios)

- exercise: three_clouds
  mistakes: [stretch_as_variance]
  note: Cholesky factor of a covariance with stretch unsquared
  code: |
    import numpy as np
    from sklearn.decomposition import PCA

    def spherical_cloud(n, d, seed):
        return np.random.default_rng(seed).standard_normal((n, d))

    def elongated_cloud(n, direction, stretch, seed):
        d = len(direction)
        P = np.outer(direction, direction) / np.dot(direction, direction)
        cov = stretch * P + (np.identity(d) - P)
        return spherical_cloud(n, d, seed) @ np.linalg.cholesky(cov).T

    def two_clusters(n, direction, distance, seed):
        signs = np.array([1, -1] * (n // 2))
        return spherical_cloud(n, len(direction), seed) + np.outer(signs, direction) * distance / 2 / np.linalg.norm(direction)

    def variance_ratios(X):
        return PCA().fit(X).explained_variance_ratio_

    def effective_dimension(ratios):
        return np.linalg.norm(ratios) ** -2

- exercise: three_clouds
  mistakes: [not_centred]
  note: eig of the raw second moments
  code: |
    import numpy as np

    def unit(v):
        return v / np.sqrt((v**2).sum())

    def spherical_cloud(n, d, seed):
        rng = np.random.default_rng(seed)
        return np.array([rng.normal(size=d) for _ in range(n)])

    def elongated_cloud(n, direction, stretch, seed):
        u = unit(direction)
        return np.array([p - (p @ u) * u + stretch * (p @ u) * u for p in spherical_cloud(n, len(u), seed)])

    def two_clusters(n, direction, distance, seed):
        points = spherical_cloud(n, len(direction), seed)
        for i in range(n):
            points[i] += (-1) ** i * 0.5 * distance * unit(direction)
        return points

    def variance_ratios(X):
        A = X.astype(float)
        C = A.T @ A / (len(X) - 1)
        return np.array(sorted(np.linalg.eig(C)[0].real, reverse=True)) / np.trace(C)

    def effective_dimension(ratios):
        return 1.0 / (ratios @ ratios)

- exercise: three_clouds
  mistakes: [mutates_input]
  note: normalises the direction after asarray
  code: |
    import numpy as np

    def spherical_cloud(n, d, seed):
        return np.random.default_rng(seed).normal(0, 1, (n, d))

    def elongated_cloud(n, direction, stretch, seed):
        u = np.asarray(direction, dtype=float)
        u /= np.linalg.norm(u)
        return spherical_cloud(n, u.size, seed) @ (np.eye(u.size) + (stretch - 1) * u[:, None] * u)

    def two_clusters(n, direction, distance, seed):
        u = np.asarray(direction, dtype=float)
        u /= np.linalg.norm(u)
        a, b = np.split(spherical_cloud(n, u.size, seed), 2)
        return np.concatenate([a - u * distance / 2, b + u * distance / 2])

    def variance_ratios(X):
        lam = np.linalg.eigh(np.cov(X, rowvar=False)).eigenvalues
        return np.flip(lam / lam.sum())

    def effective_dimension(ratios):
        return float(1 / np.square(ratios).sum())

- exercise: three_clouds
  mistakes: [uniform_for_normal]
  note: uniform between -1 and 1
  code: |
    import numpy as np
    from sklearn.decomposition import PCA

    def spherical_cloud(n, d, seed):
        return np.random.default_rng(seed).uniform(-1, 1, (n, d))

    def elongated_cloud(n, direction, stretch, seed):
        d = len(direction)
        P = np.outer(direction, direction) / np.dot(direction, direction)
        cov = stretch**2 * P + (np.identity(d) - P)
        return spherical_cloud(n, d, seed) @ np.linalg.cholesky(cov).T

    def two_clusters(n, direction, distance, seed):
        signs = np.array([1, -1] * (n // 2))
        return spherical_cloud(n, len(direction), seed) + np.outer(signs, direction) * distance / 2 / np.linalg.norm(direction)

    def variance_ratios(X):
        return PCA().fit(X).explained_variance_ratio_

    def effective_dimension(ratios):
        return np.linalg.norm(ratios) ** -2

- exercise: three_clouds
  mistakes: []
  note: a normal cloud that is too narrow
  code: |
    import numpy as np

    def spherical_cloud(n, d, seed):
        return np.random.default_rng(seed).normal(0, 0.55, (n, d))

    def elongated_cloud(n, direction, stretch, seed):
        u = np.array(direction, dtype=float)
        u /= np.linalg.norm(u)
        return spherical_cloud(n, u.size, seed) @ (np.eye(u.size) + (stretch - 1) * u[:, None] * u)

    def two_clusters(n, direction, distance, seed):
        u = np.array(direction, dtype=float)
        u /= np.linalg.norm(u)
        a, b = np.split(spherical_cloud(n, u.size, seed), 2)
        return np.concatenate([a - u * distance / 2, b + u * distance / 2])

    def variance_ratios(X):
        lam = np.linalg.eigh(np.cov(X, rowvar=False)).eigenvalues
        return np.flip(lam / lam.sum())

    def effective_dimension(ratios):
        return float(1 / np.square(ratios).sum())

- exercise: kl_transform
  mistakes: [divides_by_n]
  note: sums outer products and divides by n
  code: |
    import numpy as np

    def covariance_kernel(images):
        mu = np.mean(images, axis=0)
        return sum(np.multiply.outer(f - mu, f - mu) for f in images) / len(images)

    def eigenimages(K, count):
        h, w, _, _ = K.shape
        U, s, _ = np.linalg.svd(K.reshape(h * w, -1))
        return np.array([U[:, p].reshape(h, w) for p in range(count)]), s[:count]

    def forward(images, basis, mean):
        return np.array([[np.sum((f - mean) * phi) for phi in basis] for f in images])

    def inverse(coefficients, basis, mean):
        return np.array([mean + sum(c * phi for c, phi in zip(row, basis)) for row in coefficients])

    def denoise(noisy, examples, count):
        basis = eigenimages(covariance_kernel(examples), count)[0]
        mu = np.mean(examples, axis=0)
        return inverse(forward(noisy, basis, mu), basis, mu)

- exercise: kl_transform
  mistakes: [reshapes_columns]
  note: reshapes eig's columns
  code: |
    import numpy as np

    def flat(stack):
        return stack.reshape(len(stack), -1).astype(float)

    def covariance_kernel(images):
        return np.cov(flat(images).T).reshape(images.shape[1:] * 2)

    def eigenimages(K, count):
        h, w = K.shape[2:]
        vals, vecs = np.linalg.eig(K.reshape(h * w, h * w))
        keep = np.argsort(vals.real)[::-1][:count]
        return vecs[:, keep].real.reshape(count, h, w), vals[keep].real

    def forward(images, basis, mean):
        return (flat(images) - mean.ravel()) @ flat(basis).T

    def inverse(coefficients, basis, mean):
        return (coefficients @ flat(basis)).reshape(-1, *mean.shape) + mean

    def denoise(noisy, examples, count):
        basis, _ = eigenimages(covariance_kernel(examples), count)
        return inverse(forward(noisy, basis, examples.mean(0)), basis, examples.mean(0))

- exercise: kl_transform
  mistakes: [ascending_order]
  note: the last entries of argsort
  code: |
    import numpy as np

    def covariance_kernel(images):
        D = images - images.mean(0)
        return np.tensordot(D, D, (0, 0)) / (D.shape[0] - 1)

    def eigenimages(K, count):
        size = K.shape[0] * K.shape[1]
        lam, V = np.linalg.eigh(K.reshape(size, size))
        top = np.argsort(lam)[-count:]
        return V.T[top].reshape((count,) + K.shape[:2]), lam[top]

    def forward(images, basis, mean):
        return np.tensordot(images - mean, basis, ([1, 2], [1, 2]))

    def inverse(coefficients, basis, mean):
        return np.tensordot(coefficients, basis, 1) + mean

    def denoise(noisy, examples, count):
        m = examples.mean(0)
        B, _ = eigenimages(covariance_kernel(examples), count)
        return inverse(forward(noisy, B, m), B, m)

- exercise: kl_transform
  mistakes: [learns_from_noise]
  note: fit_transform on the noisy images
  code: |
    import numpy as np
    from sklearn.decomposition import PCA

    def covariance_kernel(images):
        n, h, w = images.shape
        return np.cov(images.reshape(n, h * w), rowvar=False).reshape(h, w, h, w)

    def eigenimages(K, count):
        h, w = K.shape[:2]
        values, vectors = np.linalg.eigh(K.reshape(h * w, h * w))
        return np.stack([vectors[:, -1 - p].reshape(h, w) for p in range(count)]), values[::-1][:count]

    def forward(images, basis, mean):
        return ((images - mean)[:, None] * basis[None]).sum(axis=(2, 3))

    def inverse(coefficients, basis, mean):
        return mean + (coefficients[:, :, None, None] * basis).sum(axis=1)

    def denoise(noisy, examples, count):
        pca = PCA(count, svd_solver="full").fit(examples.reshape(len(examples), -1))
        scores = pca.fit_transform(noisy.reshape(len(noisy), -1))
        return pca.inverse_transform(scores).reshape(noisy.shape)

- exercise: kl_transform
  mistakes: [not_centred]
  note: loops over pixels without centring
  code: |
    import numpy as np

    def covariance_kernel(images):
        n, h, w = images.shape
        F = images.astype(np.float64)
        K = np.zeros((h, w, h, w))
        for j in range(h):
            for k in range(w):
                K[j, k] = (F[:, j, k, None, None] * F).sum(axis=0) / (n - 1)
        return K

    def eigenimages(K, count):
        h, w = K.shape[0], K.shape[1]
        _, s, Vt = np.linalg.svd(K.reshape(h * w, h * w), hermitian=True)
        return Vt[:count].reshape(-1, h, w), s[:count]

    def forward(images, basis, mean):
        return np.einsum("nhw,chw->nc", images.astype(float) - mean, basis)

    def inverse(coefficients, basis, mean):
        return np.einsum("nc,chw->nhw", coefficients, basis) + mean

    def denoise(noisy, examples, count):
        basis, variances = eigenimages(covariance_kernel(examples), count)
        mean = examples.mean(axis=0)
        return inverse(forward(noisy, basis, mean), basis, mean)

- exercise: kl_transform
  mistakes: []
  note: returns deviations for variances
  code: |
    import numpy as np

    def covariance_kernel(images):
        D = images - images.mean(0)
        return np.einsum("ijk,ilm->jklm", D, D) / (len(D) - 1)

    def eigenimages(K, count):
        h, w = K.shape[:2]
        U, s, _ = np.linalg.svd(K.reshape(h * w, h * w))
        return U.T[:count].reshape(count, h, w), np.sqrt(s[:count])

    def forward(images, basis, mean):
        return np.tensordot(images - mean, basis, ((1, 2), (1, 2)))

    def inverse(coefficients, basis, mean):
        return mean + np.tensordot(coefficients, basis, 1)

    def denoise(noisy, examples, count):
        B = eigenimages(covariance_kernel(examples), count)[0]
        return inverse(forward(noisy, B, examples.mean(0)), B, examples.mean(0))

- exercise: kl_transform
  mistakes: [mutates_input]
  note: forward subtracts in a reshaped view
  code: |
    import numpy as np

    def flat(stack):
        return stack.reshape(len(stack), -1).astype(float)

    def covariance_kernel(images):
        return np.cov(flat(images).T).reshape(images.shape[1:] * 2)

    def eigenimages(K, count):
        h, w = K.shape[2:]
        vals, vecs = np.linalg.eig(K.reshape(h * w, h * w))
        keep = np.argsort(vals.real)[::-1][:count]
        return vecs[:, keep].real.T.reshape(count, h, w), vals[keep].real

    def forward(images, basis, mean):
        F = np.asarray(images, dtype=float).reshape(len(images), -1)
        F -= mean.ravel()
        return F @ flat(basis).T

    def inverse(coefficients, basis, mean):
        return (coefficients @ flat(basis)).reshape(-1, *mean.shape) + mean

    def denoise(noisy, examples, count):
        basis, _ = eigenimages(covariance_kernel(examples), count)
        return inverse(forward(noisy, basis, examples.mean(0)), basis, examples.mean(0))

- exercise: kl_transform
  mistakes: [rows_for_columns]
  note: rows of eig's matrix
  code: |
    import numpy as np

    def flat(stack):
        return stack.reshape(len(stack), -1).astype(float)

    def covariance_kernel(images):
        return np.cov(flat(images).T).reshape(images.shape[1:] * 2)

    def eigenimages(K, count):
        h, w = K.shape[2:]
        vals, vecs = np.linalg.eig(K.reshape(h * w, h * w))
        keep = np.argsort(vals.real)[::-1][:count]
        return vecs[keep].real.reshape(count, h, w), vals[keep].real

    def forward(images, basis, mean):
        return (flat(images) - mean.ravel()) @ flat(basis).T

    def inverse(coefficients, basis, mean):
        return (coefficients @ flat(basis)).reshape(-1, *mean.shape) + mean

    def denoise(noisy, examples, count):
        basis, _ = eigenimages(covariance_kernel(examples), count)
        return inverse(forward(noisy, basis, examples.mean(0)), basis, examples.mean(0))

- exercise: kl_transform
  mistakes: [mutates_input]
  note: adds the eigenimages into the mean
  code: |
    import numpy as np
    from sklearn.decomposition import PCA

    def covariance_kernel(images):
        n, h, w = images.shape
        return np.cov(images.reshape(n, h * w), rowvar=False).reshape(h, w, h, w)

    def eigenimages(K, count):
        h, w = K.shape[:2]
        values, vectors = np.linalg.eigh(K.reshape(h * w, h * w))
        return np.stack([vectors[:, -1 - p].reshape(h, w) for p in range(count)]), values[::-1][:count]

    def forward(images, basis, mean):
        return ((images - mean)[:, None] * basis[None]).sum(axis=(2, 3))

    def inverse(coefficients, basis, mean):
        out = []
        for row in coefficients:
            f = mean
            for c, phi in zip(row, basis):
                f += c * phi
            out.append(f)
        return np.array(out)

    def denoise(noisy, examples, count):
        pca = PCA(count, svd_solver="full").fit(examples.reshape(len(examples), -1))
        scores = pca.transform(noisy.reshape(len(noisy), -1))
        return pca.inverse_transform(scores).reshape(noisy.shape)

- exercise: pca_pitfalls
  mistakes: [fits_before_split]
  note: fits PCA to both sets, with the training mean
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.preprocessing import StandardScaler

    def first_component(X):
        return PCA(1).fit(X).components_[0]

    def variance_shares(X):
        values = np.linalg.eigvalsh(np.cov(StandardScaler().fit_transform(X).T))[::-1]
        return values / values.sum()

    def eigenbasis(C):
        values, vectors = np.linalg.eigh(C)
        return values[::-1], vectors.T[::-1]

    def deviations(X):
        return np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(X, rowvar=False))[::-1]))

    def split_scores(train, test, k):
        pca = PCA(k).fit(np.concatenate([train, test]))
        mean = train.mean(axis=0)
        return (train - mean) @ pca.components_.T, (test - mean) @ pca.components_.T

    def compress(X, k):
        return PCA(k).fit_transform(X)

    def same_components(A, B):
        return np.allclose(np.abs((A * B).sum(axis=1)), 1, atol=1e-8, rtol=0)

    def tall_svd(X):
        Q, R = np.linalg.qr(X)
        U, s, Vt = np.linalg.svd(R)
        return Q @ U, s, Vt

    def circle(n, radius):
        z = radius * np.exp(2j * np.pi * np.arange(n) / n)
        return np.c_[z.real, z.imag]

    def hidden_classes(n):
        rng = np.random.default_rng(0)
        a = rng.normal([0, -1], [20, 0.2], (n // 2, 2))
        b = rng.normal([0, 1], [20, 0.2], (n // 2, 2))
        return np.vstack([a, b]), np.repeat([0, 1], n // 2)

- exercise: pca_pitfalls
  mistakes: [compares_magnitudes]
  note: compares absolute values row by row
  code: |
    import math
    import numpy as np

    def first_component(X):
        return np.linalg.eigh(np.cov(X.T))[1][:, -1]

    def variance_shares(X):
        keep = X.std(axis=0) > 1e-12
        values = list(np.linalg.eigvalsh(np.corrcoef(X[:, keep].T))[::-1]) + [0] * int((~keep).sum())
        return np.array(values) / sum(values)

    def eigenbasis(C):
        values, vectors = np.linalg.eigh(-C)
        return -values, vectors.T

    def deviations(X):
        return np.array([math.sqrt(v) if v > 0 else 0.0 for v in reversed(np.linalg.eigvalsh(np.cov(X.T)))])

    def split_scores(train, test, k):
        axes = eigenbasis(np.cov(train.T))[1][:k]
        return tuple((part - train.mean(0)) @ axes.T for part in (train, test))

    def compress(X, k):
        return split_scores(X, X, k)[0]

    def same_components(A, B):
        for a, b in zip(A, B):
            if np.max(np.abs(np.abs(a) - np.abs(b))) > 1e-6:
                return False
        return True

    def tall_svd(X):
        U, s, Vt = np.linalg.svd(X, False)
        return U, s, Vt

    def circle(n, radius):
        return np.array([[radius * math.cos(math.tau * i / n), radius * math.sin(math.tau * i / n)] for i in range(n)])

    def hidden_classes(n):
        X = [[i // 2, i % 2] for i in range(n)]
        return np.array(X), np.array([p[1] for p in X])

- exercise: pca_pitfalls
  mistakes: [zero_deviation]
  note: NaN reaches SciPy's eigvalsh
  code: |
    import numpy as np
    import scipy.linalg

    def first_component(X):
        X = X - np.mean(X, axis=0)
        return scipy.linalg.svd(X, full_matrices=False)[2][0]

    def variance_shares(X):
        Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
        values = scipy.linalg.eigvalsh(Z.T @ Z)[::-1]
        return values / np.sum(values)

    def eigenbasis(C):
        values, vectors = scipy.linalg.eigh(C)
        return np.flip(values), np.flip(vectors.T, axis=0)

    def deviations(X):
        return np.linalg.eigvalsh(np.cov(X, rowvar=False))[::-1].clip(min=0) ** 0.5

    def split_scores(train, test, k):
        mu = np.mean(train, axis=0)
        W = scipy.linalg.svd(train - mu, full_matrices=False)[2][:k].T
        return np.dot(train - mu, W), np.dot(test - mu, W)

    def compress(X, k):
        U, s, _ = scipy.linalg.svd(X - X.mean(axis=0), full_matrices=False)
        return (U * s)[:, :k]

    def same_components(A, B):
        signs = np.sign(np.sum(A * B, axis=1, keepdims=True))
        return np.allclose(A, signs * B)

    def tall_svd(X):
        return scipy.linalg.svd(X, full_matrices=False)

    def circle(n, radius):
        angles = np.radians(np.arange(n) * 360 / n)
        return np.stack([np.sin(angles), np.cos(angles)], axis=1) * radius

    def hidden_classes(n):
        y = np.array([0] * (n // 2) + [1] * (n // 2))
        return np.c_[np.random.uniform(-50, 50, n), 4 * y + np.random.uniform(-1, 1, n)], y

- exercise: pca_pitfalls
  mistakes: [repeats_first_point]
  note: a step of a turn over n - 1
  code: |
    import numpy as np

    def centre(X):
        return X - X.mean(axis=0)

    def axes_of(X):
        return np.linalg.svd(centre(X), full_matrices=False)[2]

    def first_component(X):
        return axes_of(X)[0]

    def variance_shares(X):
        Z = centre(X)
        for j in range(Z.shape[1]):
            Z[:, j] = Z[:, j] / Z[:, j].std() if X[:, j].max() > X[:, j].min() else 0
        values = np.linalg.svd(Z.T @ Z, compute_uv=False)
        return values / values.sum()

    def eigenbasis(C):
        values, vectors = np.linalg.eigh(C)
        order = values.argsort()[::-1]
        return values[order], vectors.T[order]

    def deviations(X):
        return np.sqrt(np.linalg.svd(np.cov(X.T), compute_uv=False))

    def split_scores(train, test, k):
        W = axes_of(train)[:k]
        return centre(train) @ W.T, (test - train.mean(axis=0)) @ W.T

    def compress(X, k):
        return centre(X) @ axes_of(X)[:k].T

    def same_components(A, B):
        return bool((np.minimum(abs(A - B).max(1), abs(A + B).max(1)) < 1e-6).all())

    def tall_svd(X):
        return np.linalg.svd(X, full_matrices=0)

    def circle(n, radius):
        step = 2 * np.pi / (n - 1)
        return np.array([(radius * np.cos(1 + i * step), radius * np.sin(1 + i * step)) for i in range(n)])

    def hidden_classes(n):
        x = np.linspace(-10, 10, n // 2)
        return np.r_[np.c_[x, np.ones_like(x)], np.c_[x, -np.ones_like(x)]], np.r_[np.zeros(n // 2), np.ones(n // 2)]

- exercise: pca_pitfalls
  mistakes: [zero_deviation]
  note: NaN reaches svd
  code: |
    import numpy as np

    def centre(X):
        return X - X.mean(axis=0)

    def axes_of(X):
        return np.linalg.svd(centre(X), full_matrices=False)[2]

    def first_component(X):
        return axes_of(X)[0]

    def variance_shares(X):
        Z = centre(X)
        for j in range(Z.shape[1]):
            Z[:, j] = Z[:, j] / Z[:, j].std()
        values = np.linalg.svd(Z.T @ Z, compute_uv=False)
        return values / values.sum()

    def eigenbasis(C):
        values, vectors = np.linalg.eigh(C)
        order = values.argsort()[::-1]
        return values[order], vectors.T[order]

    def deviations(X):
        return np.sqrt(np.linalg.svd(np.cov(X.T), compute_uv=False))

    def split_scores(train, test, k):
        W = axes_of(train)[:k]
        return centre(train) @ W.T, (test - train.mean(axis=0)) @ W.T

    def compress(X, k):
        return centre(X) @ axes_of(X)[:k].T

    def same_components(A, B):
        return bool((np.minimum(abs(A - B).max(1), abs(A + B).max(1)) < 1e-6).all())

    def tall_svd(X):
        return np.linalg.svd(X, full_matrices=0)

    def circle(n, radius):
        step = 2 * np.pi / n
        return np.array([(radius * np.cos(1 + i * step), radius * np.sin(1 + i * step)) for i in range(n)])

    def hidden_classes(n):
        x = np.linspace(-10, 10, n // 2)
        return np.r_[np.c_[x, np.ones_like(x)], np.c_[x, -np.ones_like(x)]], np.r_[np.zeros(n // 2), np.ones(n // 2)]

- exercise: pca_pitfalls
  mistakes: [root_of_negative]
  note: math.sqrt of each eigenvalue
  code: |
    import math
    import numpy as np

    def first_component(X):
        return np.linalg.eigh(np.cov(X.T))[1][:, -1]

    def variance_shares(X):
        keep = X.std(axis=0) > 1e-12
        values = list(np.linalg.eigvalsh(np.corrcoef(X[:, keep].T))[::-1]) + [0] * int((~keep).sum())
        return np.array(values) / sum(values)

    def eigenbasis(C):
        values, vectors = np.linalg.eigh(-C)
        return -values, vectors.T

    def deviations(X):
        return np.array([math.sqrt(v) for v in reversed(np.linalg.eigvalsh(np.cov(X.T)))])

    def split_scores(train, test, k):
        axes = eigenbasis(np.cov(train.T))[1][:k]
        return tuple((part - train.mean(0)) @ axes.T for part in (train, test))

    def compress(X, k):
        return split_scores(X, X, k)[0]

    def same_components(A, B):
        for a, b in zip(A, B):
            if min(np.linalg.norm(a - b), np.linalg.norm(a + b)) > 1e-6:
                return False
        return True

    def tall_svd(X):
        U, s, Vt = np.linalg.svd(X, False)
        return U, s, Vt

    def circle(n, radius):
        return np.array([[radius * math.cos(math.tau * i / n), radius * math.sin(math.tau * i / n)] for i in range(n)])

    def hidden_classes(n):
        X = [[i // 2, i % 2] for i in range(n)]
        return np.array(X), np.array([p[1] for p in X])

- exercise: pca_pitfalls
  mistakes: [mutates_input]
  note: flips rows of B in place
  code: |
    import math
    import numpy as np

    def first_component(X):
        return np.linalg.eigh(np.cov(X.T))[1][:, -1]

    def variance_shares(X):
        keep = X.std(axis=0) > 1e-12
        values = list(np.linalg.eigvalsh(np.corrcoef(X[:, keep].T))[::-1]) + [0] * int((~keep).sum())
        return np.array(values) / sum(values)

    def eigenbasis(C):
        values, vectors = np.linalg.eigh(-C)
        return -values, vectors.T

    def deviations(X):
        return np.array([math.sqrt(v) if v > 0 else 0.0 for v in reversed(np.linalg.eigvalsh(np.cov(X.T)))])

    def split_scores(train, test, k):
        axes = eigenbasis(np.cov(train.T))[1][:k]
        return tuple((part - train.mean(0)) @ axes.T for part in (train, test))

    def compress(X, k):
        return split_scores(X, X, k)[0]

    def same_components(A, B):
        for a, b in zip(A, B):
            if a @ b < 0:
                b *= -1
            if np.linalg.norm(a - b) > 1e-6:
                return False
        return True

    def tall_svd(X):
        U, s, Vt = np.linalg.svd(X, False)
        return U, s, Vt

    def circle(n, radius):
        return np.array([[radius * math.cos(math.tau * i / n), radius * math.sin(math.tau * i / n)] for i in range(n)])

    def hidden_classes(n):
        X = [[i // 2, i % 2] for i in range(n)]
        return np.array(X), np.array([p[1] for p in X])

- exercise: own_dataset
  mistakes: [fits_before_split]
  note: fits the first steps to all rows
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def components_needed(X):
        ratios = make_pipeline(SimpleImputer(), StandardScaler(), PCA()).fit(X)[-1].explained_variance_ratio_
        return int(np.argmax(ratios.cumsum() >= 0.9)) + 1

    def build_model(k):
        middle = [PCA(k)] if k else []
        return make_pipeline(SimpleImputer(), StandardScaler(), *middle, RidgeClassifier())

    def compare_models(X, y, k, splits):
        result = []
        for model in (build_model(None), build_model(k)):
            scores = []
            for train, test in splits:
                T = model[:-1].fit(X).transform(X)
                scores.append(model[-1].fit(T[train], y[train]).score(T[test], y[test]))
            result.append(sum(scores) / len(scores))
        return result[0], result[1]

- exercise: own_dataset
  mistakes: [off_by_one]
  note: counts the totals below 90%
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.metrics import accuracy_score
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    def components_needed(X):
        filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
        values = np.linalg.eigvalsh(np.cov(StandardScaler().fit_transform(filled).T))[::-1]
        return len([c for c in np.cumsum(values) / values.sum() if c < 0.9])

    def build_model(k):
        steps = [("imputer", SimpleImputer(strategy="mean")), ("scaler", StandardScaler()), ("ridge", RidgeClassifier())]
        if k is not None:
            steps.insert(2, ("pca", PCA(n_components=k)))
        return Pipeline(steps)

    def compare_models(X, y, k, splits):
        table = [[accuracy_score(y[te], build_model(c).fit(X[tr], y[tr]).predict(X[te])) for c in (None, k)] for tr, te in splits]
        full, reduced = np.mean(table, axis=0)
        return full, reduced

- exercise: own_dataset
  mistakes: [not_standardised]
  note: scales the data, then decomposes the unscaled
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.model_selection import cross_validate
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    def components_needed(X):
        X = SimpleImputer().fit_transform(X)
        Z = StandardScaler().fit_transform(X)
        s2 = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2
        for k in range(1, len(s2) + 1):
            if s2[:k].sum() >= 0.9 * s2.sum():
                return k

    def build_model(k):
        if k is None:
            return Pipeline([("i", SimpleImputer()), ("s", StandardScaler()), ("c", RidgeClassifier())])
        return Pipeline([("i", SimpleImputer()), ("s", StandardScaler()), ("p", PCA(k, random_state=0)), ("c", RidgeClassifier())])

    def compare_models(X, y, k, splits):
        full = cross_validate(build_model(None), X, y, cv=splits, scoring="accuracy")["test_score"]
        reduced = cross_validate(build_model(k), X, y, cv=splits, scoring="accuracy")["test_score"]
        return float(full.mean()), float(reduced.mean())

- exercise: own_dataset
  mistakes: [scores_training_rows]
  note: fits to all rows in each split
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def components_needed(X):
        return make_pipeline(SimpleImputer(), StandardScaler(), PCA(0.90)).fit_transform(X).shape[1]

    def build_model(k):
        parts = [SimpleImputer(), StandardScaler()]
        if k is not None:
            parts += [PCA(k)]
        return make_pipeline(*parts, RidgeClassifier())

    def compare_models(X, y, k, splits):
        full = reduced = 0
        a, b = build_model(None), build_model(k)
        for train, test in splits:
            a.fit(X, y)
            b.fit(X, y)
            full += np.mean(a.predict(X[test]) == y[test])
            reduced += np.mean(b.predict(X[test]) == y[test])
        return full / len(splits), reduced / len(splits)

- exercise: own_dataset
  mistakes: []
  note: keeps 95%
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def components_needed(X):
        Z = StandardScaler().fit_transform(SimpleImputer().fit_transform(X))
        return int(np.searchsorted(PCA().fit(Z).explained_variance_ratio_.cumsum(), 0.95)) + 1

    def build_model(k):
        return make_pipeline(SimpleImputer(), StandardScaler(), *([] if k is None else [PCA(k)]), RidgeClassifier())

    def compare_models(X, y, k, splits):
        return [cross_val_score(build_model(c), X, y, cv=splits).mean() for c in (None, k)]

- exercise: own_dataset
  mistakes: [nan_reaches_solver]
  note: NaN reaches svd
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.model_selection import cross_validate
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler

    def components_needed(X):
        Z = StandardScaler().fit_transform(X)
        s2 = np.linalg.svd(Z, compute_uv=False) ** 2
        for k in range(1, len(s2) + 1):
            if s2[:k].sum() >= 0.9 * s2.sum():
                return k

    def build_model(k):
        if k is None:
            return Pipeline([("i", SimpleImputer()), ("s", StandardScaler()), ("c", RidgeClassifier())])
        return Pipeline([("i", SimpleImputer()), ("s", StandardScaler()), ("p", PCA(k, random_state=0)), ("c", RidgeClassifier())])

    def compare_models(X, y, k, splits):
        full = cross_validate(build_model(None), X, y, cv=splits, scoring="accuracy")["test_score"]
        reduced = cross_validate(build_model(k), X, y, cv=splits, scoring="accuracy")["test_score"]
        return float(full.mean()), float(reduced.mean())

- exercise: own_dataset
  mistakes: [ignores_splits]
  note: passes the number of splits
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def components_needed(X):
        Z = StandardScaler().fit_transform(SimpleImputer().fit_transform(X))
        return int(np.searchsorted(PCA().fit(Z).explained_variance_ratio_.cumsum(), 0.9)) + 1

    def build_model(k):
        return make_pipeline(SimpleImputer(), StandardScaler(), *([] if k is None else [PCA(k)]), RidgeClassifier())

    def compare_models(X, y, k, splits):
        return [cross_val_score(build_model(c), X, y, cv=len(splits)).mean() for c in (None, k)]

- exercise: matvec_challenge
  mistakes: [loses_sign]
  note: power iteration that returns the norm
  code: |
    import numpy as np

    def top_eigenpairs(matvec, n, k):
        rng = np.random.default_rng(1)
        values, vectors = [], []
        for _ in range(k):
            v = rng.normal(size=n)
            for step in range(60):
                for u in vectors:
                    v = v - (u @ v) * u
                v = v / np.linalg.norm(v)
                last, v = v, matvec(v)
            values.append(np.linalg.norm(v))
            vectors.append(last)
        return np.array(values), np.array(vectors)

- exercise: matvec_challenge
  mistakes: [largest_not_modulus]
  note: tridiagonal Lanczos sorted by value
  code: |
    import numpy as np
    from scipy.linalg import eigh_tridiagonal

    def top_eigenpairs(matvec, n, k):
        m = 30
        Q = np.zeros((m + 1, n))
        Q[0] = np.random.rand(n) - 0.5
        Q[0] /= np.linalg.norm(Q[0])
        alpha, beta = [], []
        for j in range(m):
            w = matvec(Q[j])
            alpha.append(w @ Q[j])
            w = w - Q.T @ (Q @ w)
            w = w - Q.T @ (Q @ w)
            beta.append(np.linalg.norm(w))
            Q[j + 1] = w / beta[-1]
        theta, S = eigh_tridiagonal(alpha, beta[:-1])
        pick = np.argsort(theta)[::-1][:k]
        return theta[pick], S[:, pick].T @ Q[:m]

- exercise: matvec_challenge
  mistakes: [rows_for_columns]
  note: subspace iteration that returns columns
  code: |
    import numpy as np

    def top_eigenpairs(matvec, n, k):
        V = np.linalg.qr(np.random.default_rng().standard_normal((n, k)))[0]
        for _ in range(45):
            V, _ = np.linalg.qr(matvec(V))
        return np.diag(V.T @ matvec(V)), V

- exercise: matvec_challenge
  mistakes: [too_few_steps]
  note: 12 steps of subspace iteration
  code: |
    import numpy as np

    def top_eigenpairs(matvec, n, k):
        V = np.linalg.qr(np.random.default_rng().standard_normal((n, k)))[0]
        for _ in range(12):
            V, _ = np.linalg.qr(matvec(V))
        return np.diag(V.T @ matvec(V)), V.T

- exercise: correlation_pca
  mistakes: []
  note: holds the variance to the least standard deviation
  code: |
    import numpy as np

    def standardise(X):
        s = X.std(0, ddof=1)
        ok = s**2 > 0.001
        return np.where(ok, (X - X.mean(0)) / np.where(ok, s, 1), 0)

- exercise: choosing_components
  mistakes: []
  note: rounds the shares to two decimals
  code: |
    import numpy as np

    def k_by_variance(e, threshold):
        return int(np.argmax((e.cumsum() / e.sum()).round(2) >= threshold)) + 1

- exercise: pca_pitfalls
  mistakes: []
  note: accepts any cosine above 0.999
  code: |
    def same_components(A, B):
        return bool((abs((A * B).sum(1)) > 0.999).all())

- exercise: pca_pitfalls
  mistakes: []
  note: takes all components for the same
  code: |
    def same_components(A, B):
        return True

- exercise: own_dataset
  mistakes: []
  note: trains on all the rows that are not tested
  code: |
    import numpy as np
    from sklearn.decomposition import PCA
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    def build_model(k):
        return make_pipeline(
            SimpleImputer(), StandardScaler(), *([] if k is None else [PCA(k)]), RidgeClassifier()
        )

    def compare_models(X, y, k, S):
        return [
            np.mean([build_model(j).fit(np.delete(X, b, 0), np.delete(y, b)).score(X[b], y[b]) for a, b in S])
            for j in (None, k)
        ]

- exercise: pca_report
  mistakes: [fits_before_split]
  note: scales and reduces everything first, with scikit-learn
  code: |
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LinearRegression
    from sklearn.preprocessing import scale

    def accuracy_by_k(X, y, ks, splits):
        Z = PCA().fit_transform(scale(X))
        return [
            [((LinearRegression().fit(Z[a, :k], y[a]).predict(Z[b, :k]) > 0.5) == y[b]).mean() for k in ks]
            for a, b in splits
        ]

- exercise: pca_report
  mistakes: [shares_not_standardised]
  note: the ratios of PCA on the raw data
  code: |
    from sklearn.decomposition import PCA

    def variance_shares(X):
        return PCA().fit(X).explained_variance_ratio_

- exercise: pca_report
  mistakes: [spread_divides_by_m]
  note: NumPy's default divisor
  code: |
    import numpy as np

    def paired_gap(reduced, full):
        gaps = [a - b for a, b in zip(reduced, full)]
        return np.mean(gaps), np.std(gaps)
