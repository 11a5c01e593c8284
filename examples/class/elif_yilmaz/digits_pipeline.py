import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def components_for_variance(X, threshold):
    ratios = PCA().fit(X).explained_variance_ratio_
    k = np.where(np.cumsum(ratios) >= threshold)[0][0] + 1
    print(k, "components for", threshold)
    return k


def build_pipeline(n_components):
    model = make_pipeline(StandardScaler(), PCA(n_components), LogisticRegression(max_iter=300))
    if n_components is None:
        del model.steps[1]
    return model


def compare_accuracy(X, y, n_components, cv):
    before = cross_val_score(build_pipeline(None), X, y, cv=cv, scoring="accuracy").mean()
    after = cross_val_score(build_pipeline(n_components), X, y, cv=cv, scoring="accuracy").mean()
    print(f"{before:.3f} -> {after:.3f}")
    return before, after
