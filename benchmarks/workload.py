"""The assignment that every grader in the benchmark gets: one plain pytest file, and many different submissions."""

import itertools
import random
import re
from pathlib import Path

import yaml

NUMPY_CHECKS = """\
import numpy as np
import pytest

import pca_lab


def cloud(seed, samples=60, spreads=(5, 3, 1.5, 0.7, 0.3)):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.normal(size=(len(spreads), len(spreads))))[0]
    return rng.normal(size=(samples, len(spreads))) * spreads @ axes + 10


def spectrum(X):
    values, vectors = np.linalg.eigh(np.cov(X.T))
    return values[::-1], vectors[:, ::-1].T


def test_centre():
    X = cloud(1)
    np.testing.assert_allclose(pca_lab.centre(X), X - X.mean(axis=0), atol=1e-9)


def test_covariance():
    X = cloud(2)
    np.testing.assert_allclose(pca_lab.covariance(X), np.cov(X.T), rtol=1e-9)


def test_power_iteration():
    value, vector = pca_lab.power_iteration(np.array([[4.0, 1.0], [1.0, 2.0]]))
    assert value == pytest.approx(3 + 2**0.5)
    assert np.linalg.norm(vector) == pytest.approx(1)


def test_negative_eigenvalue():
    value, _ = pca_lab.power_iteration(np.array([[-5.0, 1.0], [1.0, 2.0]]))
    assert value == pytest.approx((-3 - 53**0.5) / 2)


def test_variances():
    X = cloud(3)
    np.testing.assert_allclose(pca_lab.pca(X, 3)[1], spectrum(X)[0][:3], rtol=1e-5)


def test_components():
    X = cloud(4)
    cosines = np.sum(pca_lab.pca(X, 2)[0] * spectrum(X)[1][:2], axis=1)
    assert np.allclose(np.abs(cosines), 1, atol=1e-5)


def test_input_is_unchanged():
    X = cloud(5)
    assert pca_lab.pca(X, 1)[0].shape == (1, 5)
    assert np.array_equal(X, cloud(5))


def test_components_needed():
    assert pca_lab.components_needed([6.0, 2.5, 1.0, 0.5], 0.9) == 3
"""
SKLEARN_CHECKS = """

def test_pipeline_steps():
    assert len(pca_lab.build_pipeline(3).steps) == 3


def test_pipeline_components():
    assert pca_lab.build_pipeline(4).steps[-2][1].n_components == 4


def test_pipeline_learns():
    X = cloud(6, samples=300)
    y = (X - 10) @ spectrum(X)[1][0] > 0
    assert pca_lab.build_pipeline(4).fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.85
"""
_NUMPY_CODE = '''\
"""Handed in by student {number}."""
import numpy as np


def centre({X}):
    {centre}


def covariance({X}):
    {Z} = centre({X})
    return {product} / {divisor}


def power_iteration(A):
    {v} = np.random.default_rng({number}).normal(size=len(A))
    for _ in range({steps}):
        {v} = A @ {v}
        {v} = {v} / {norm}
    return {value}, {v}


def pca({X}, k):
    C = covariance({X})
    components, variances = [], []
    for _ in range(k):
        value, {v} = power_iteration(C)
        components.append({v})
        variances.append(value)
        C = C - value * np.outer({v}, {v})
    return np.array(components), np.array(variances)


def components_needed(variances, threshold):
    shares = np.cumsum(variances) / np.sum(variances)
    return int(np.argmax(shares >= threshold)){plus_one}
'''
_SKLEARN_CODE = """

from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def build_pipeline(n_components):
    return make_pipeline(StandardScaler(), PCA(n_components), LogisticRegression())
"""
_STYLES = {
    "X": ["X", "data", "samples"],
    "Z": ["Z", "centred", "Xc"],
    "v": ["v", "vector", "b"],
    "centre": ["return {X} - {X}.mean(axis=0)", "return {X} - np.mean({X}, 0, keepdims=True)"],
    "product": ["{Z}.T @ {Z}", "np.dot({Z}.T, {Z})"],
    "divisor": ["(len({X}) - 1)", "({X}.shape[0] - 1)"],
    "norm": ["np.linalg.norm({v})", "np.sqrt({v} @ {v})"],
    "value": ["{v} @ A @ {v}", "float({v}.dot(A @ {v}))"],
    "plus_one": [" + 1"],
    "steps": ["100", "50", "200"],
}
_MISTAKES = {
    "divides_by_n": ("divisor", "len({X})"),
    "not_centred": ("centre", "return {X} + 0.0"),
    "mutates_input": ("centre", "{X} -= {X}.mean(axis=0)\n    return {X}"),
    "loses_sign": ("value", "np.linalg.norm(A @ {v})"),
    "off_by_one": ("plus_one", ""),
}
_FIRST_STYLE = {part: options[0] for part, options in _STYLES.items()}


def checks(sklearn: bool) -> str:
    return NUMPY_CHECKS + SKLEARN_CHECKS * sklearn


def write_course(root: Path, sklearn: bool) -> Path:
    reference = _code(_FIRST_STYLE, 0, sklearn)
    mistakes = [
        {
            "id": name,
            "message": f"This is the mistake {name}.",
            "edits": [
                {"replace": _FIRST_STYLE[part].format(**_FIRST_STYLE), "with": wrong.format(**_FIRST_STYLE)},
            ],
        }
        for name, (part, wrong) in _MISTAKES.items()
    ]
    files = {
        "exercises/course.yaml": "title: Benchmark\nseed: 1\n",
        "exercises/pca_lab/exercise.yaml": "title: PCA lab\nstatement: Find the eigenvectors of $C = Z^T Z/(n-1)$.\n",
        "exercises/pca_lab/pca_lab.py": "\n\n".join(
            f"{header}\n    raise NotImplementedError\n" for header in re.findall(r"^def .*", reference, re.MULTILINE)
        ),
        "exercises/pca_lab/test_hidden.py": checks(sklearn),
        "solutions/pca_lab/pca_lab.py": reference,
        "solutions/pca_lab/mistakes.yaml": yaml.safe_dump(mistakes),
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def write_class(root: Path, size: int, sklearn: bool) -> list[Path]:
    """Every submission is different, and every second one is wrong, starting with the first."""
    chance = random.Random(size)
    mistakes = itertools.cycle(_MISTAKES.values())
    folders = [root / f"student{number:04}" for number in range(1, size + 1)]
    for number, folder in enumerate(folders, 1):
        style = {part: chance.choice(options) for part, options in _STYLES.items()}
        if number % 2:
            style.update([next(mistakes)])
        folder.mkdir(parents=True)
        (folder / "pca_lab.py").write_text(_code(style, number, sklearn))
    return folders


def _code(style: dict[str, str], number: int, sklearn: bool) -> str:
    parts = {part: text.format(**style) for part, text in style.items()}
    return _NUMPY_CODE.format(number=number, **parts) + _SKLEARN_CODE * sklearn
