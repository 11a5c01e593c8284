import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def components_for_variance(X, threshold):
    scaled = StandardScaler().fit_transform(X)
    cumulative = np.cumsum(PCA().fit(scaled).explained_variance_ratio_)
    return np.argmax(cumulative >= threshold)


def build_pipeline(n_components):
    if n_components is None:
        return make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
    return make_pipeline(StandardScaler(), PCA(n_components=n_components), LogisticRegression(max_iter=500))


def compare_accuracy(X, y, n_components, cv):
    full = cross_val_score(build_pipeline(None), X, y, cv=cv)
    reduced = cross_val_score(build_pipeline(n_components), X, y, cv=cv)
    return np.mean(full), np.mean(reduced)
