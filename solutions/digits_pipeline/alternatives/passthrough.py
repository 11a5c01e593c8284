"""A fraction given to PCA, a step that is switched off, a stochastic solver, every core, and rounded results."""

from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler, scale


def components_for_variance(X, threshold):
    return PCA(n_components=threshold).fit(scale(X)).n_components_


def build_pipeline(n_components):
    pca = PCA(n_components, svd_solver="randomized", random_state=0) if n_components else "passthrough"
    return Pipeline([("a", StandardScaler()), ("b", pca), ("c", LogisticRegression(solver="saga", max_iter=100))])


def compare_accuracy(X, y, n_components, cv):
    results = [cross_validate(build_pipeline(k), X, y, cv=cv, n_jobs=-1) for k in (None, n_components)]
    return [round(float(result["test_score"].mean()), 3) for result in results]
