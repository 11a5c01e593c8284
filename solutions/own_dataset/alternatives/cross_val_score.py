"""Named steps, a fraction passed to PCA, and `cross_val_score`, rounded to four decimals."""

from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def components_needed(X):
    return build_model(0.9)[:-1].fit(X)["pca"].n_components_


def build_model(k):
    pca = PCA(n_components=k, random_state=42) if k else "passthrough"
    return Pipeline([("fill", SimpleImputer()), ("scale", StandardScaler()), ("pca", pca), ("fit", RidgeClassifier())])


def compare_models(X, y, k, splits):
    return [cross_val_score(build_model(each), X, y, cv=splits, n_jobs=-1).mean().round(4) for each in (None, k)]
