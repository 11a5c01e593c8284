"""The libraries that a fork server imports once, so that no child pays for them."""

import contextlib
import importlib
from collections.abc import Iterable

_SKLEARN = ("datasets", "decomposition", "impute", "linear_model", "model_selection", "pipeline", "preprocessing")
# The same list for every student, so that what is already imported never depends on a classmate.
_PRELOAD = {
    "numpy": ["numpy.linalg", "numpy.random"],
    "scipy": ["scipy.linalg", "scipy.sparse.linalg"],
    "sklearn": [f"sklearn.{name}" for name in _SKLEARN],
    "matplotlib": ["matplotlib.pyplot", "matplotlib.backends.backend_agg"],
}
_COMES_WITH = {"sklearn": ["scipy", "joblib", "threadpoolctl"], "matplotlib": ["mpl_toolkits", "pylab", "PIL"]}
_IMPORT_NAMES = {"scikit-learn": "sklearn", "pillow": "PIL", "scikit-image": "skimage"}


def top_module(library: str) -> str:
    """The name under which a library is imported, such as sklearn for scikit-learn."""
    return _IMPORT_NAMES.get(library.lower(), library.partition(".")[0])


def importable_modules(libraries: Iterable[str]) -> list[str]:
    """The top-level modules that go with a course's libraries."""
    names = ["numpy", *map(top_module, libraries)]
    return list(dict.fromkeys([*names, *(each for name in names for each in _COMES_WITH.get(name, []))]))


def libraries_to_preload(imports: Iterable[str]) -> frozenset[str]:
    """The libraries, beyond NumPy, that a server should hold for code with these imports."""
    tops = {name.partition(".")[0] for name in imports}
    if tops & {"mpl_toolkits", "pylab"}:
        tops.add("matplotlib")
    if "sklearn" in tops:
        tops.discard("scipy")  # `preload` adds it
    return frozenset(tops - {"numpy", "mpl_toolkits", "pylab"})


def preload(libraries: Iterable[str]) -> None:
    """Import NumPy and these libraries, with their commonly used parts."""
    names = ["numpy", *libraries]
    if "sklearn" in names:
        names.insert(1, "scipy")
    import_quietly(module for name in names for module in _PRELOAD.get(name, [name]))
    if "sklearn" in names:
        _fit_once()


def _fit_once() -> None:
    """Fit a tiny model. The first fit looks for plugins and thread pools, which takes longer than a small fit."""
    from sklearn.decomposition import PCA
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline

    X = [[row, row % 3] for row in range(8)]
    cross_val_score(make_pipeline(PCA(1), LogisticRegression()), X, [0, 1] * 4, cv=2)


def import_quietly(modules: Iterable[str]) -> None:
    """Import what can be. A student's own import of the rest fails again, with its line."""
    for module in modules:
        with contextlib.suppress(Exception, SystemExit):
            importlib.import_module(module)
