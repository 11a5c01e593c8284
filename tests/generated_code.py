"""Honest solutions of one exercise in many styles, and disguised copies of them."""

import ast
import re

STUB = '''import numpy as np


def covariance(X):
    """The sample covariance matrix."""
    X = np.asarray(X, dtype=float)
    if X.ndim != 2 or len(X) < 2:
        raise ValueError("X needs two dimensions and two rows")
    raise NotImplementedError


def power_method(A, tol=1e-10, max_iter=1000):
    """The dominant eigenvalue and a unit eigenvector."""
    raise NotImplementedError


def power_pca(X, k):
    """The first k components, and their variances."""
    raise NotImplementedError
'''

# For each function, its steps; for each step, the ways to write it, the most popular first.
STEPS = [
    [
        ["$n = X.shape[0]", "$n = len(X)", "$n, $d = X.shape", "$n = np.size(X, 0)"],
        [
            "$Z = X - X.mean(axis=0)",
            "$m = np.mean(X, axis=0)\n$Z = X - $m",
            "$m = X.sum(axis=0) / $n\n$Z = X - $m",
            "$Z = X.copy()\n$Z -= $Z.mean(0)",
        ],
        [
            "return $Z.T @ $Z / ($n - 1)",
            "$C = np.dot($Z.T, $Z) / ($n - 1)\nreturn $C",
            "return (1 / ($n - 1)) * $Z.T.dot($Z)",
            "return sum(np.outer($r, $r) for $r in $Z) / ($n - 1)",
        ],
    ],
    [
        ["$d = A.shape[0]", "$d = len(A)", "A = np.array(A, dtype=float)\n$d = A.shape[1]"],
        [
            "$v = np.random.rand($d)",
            "$g = np.random.default_rng(0)\n$v = $g.normal(size=$d)",
            "$v = np.random.randn($d)",
            "$v = np.ones($d)",
        ],
        ["$v = $v / np.linalg.norm($v)", "$v /= np.linalg.norm($v)", "", "$v = $v / np.sqrt($v @ $v)"],
        ["for $i in range(max_iter):", "$i = 0\nwhile $i < max_iter:\n    $i += 1"],
        ["    $w = A @ $v", "    $w = np.dot(A, $v)", "    $w = A.dot($v)"],
        [
            "    $w = $w / np.linalg.norm($w)",
            "    $s = np.linalg.norm($w)\n    if $s == 0:\n        return 0.0, $v\n    $w = $w / $s",
            "    $w /= np.linalg.norm($w)",
            "    $w = $w / np.sqrt(np.sum($w**2))",
        ],
        [
            "    if np.linalg.norm($w - $v) < tol:\n        break\n    $v = $w",
            "    if np.allclose($w, $v, atol=tol):\n        break\n    $v = $w",
            "    $s = 1 - abs($w @ $v)\n    $v = $w\n    if $s < tol:\n        break",
            "    $v = $w",
        ],
        ["$e = $v @ A @ $v\nreturn $e, $v", "return $v @ A @ $v, $v", "$e = np.dot($v, A @ $v)\nreturn float($e), $v"],
    ],
    [
        ["$C = covariance(X)", "$C = covariance(X).copy()", "$C = np.cov(X, rowvar=False)"],
        ["$V = []\n$E = []", "$V, $E = [], []", "$E = list()\n$V = list()"],
        ["for $i in range(k):", "while len($V) < k:"],
        ["    $e, $v = power_method($C)", "    $r = power_method($C)\n    $e = $r[0]\n    $v = $r[1]"],
        ["    $V.append($v)\n    $E.append($e)", "    $E += [$e]\n    $V += [$v]"],
        [
            "    $C = $C - $e * np.outer($v, $v)",
            "    $C -= $e * np.outer($v, $v)",
            "    $C = $C - $e * $v[:, None] * $v",
            "    $Z = np.eye(len($v)) - np.outer($v, $v)\n    $C = $Z @ $C @ $Z",
        ],
        ["return np.array($V), np.array($E)", "return np.vstack($V), np.asarray($E)", "return np.stack($V), $E"],
    ],
]
NAMES = {
    "n": "n N samples",
    "d": "d p dim",
    "m": "mu mean avg",
    "Z": "Xc B centred",
    "C": "C S cov",
    "r": "r row item",
    "g": "rng gen",
    "v": "v x vec",
    "w": "w y v_new",
    "i": "i _ step",
    "s": "s t size",
    "e": "lam value eigenvalue",
    "V": "V vectors components",
    "E": "E values variances",
}


def honest(random):
    """A solution written alone. Popular ways are twice as likely as the next, so many solutions overlap."""
    names = {key: random.choice(choices.split()) for key, choices in NAMES.items()}
    text = STUB
    for steps in STEPS:
        chosen = [random.choices(ways, [0.5**rank for rank in range(len(ways))])[0] for ways in steps]
        body = re.sub(r"\$(\w)", lambda found: names[found[1]], "\n".join(filter(None, chosen)))
        text = text.replace("raise NotImplementedError", body.replace("\n", "\n    "), 1)
    return text


def disguised(text, random):
    """The same program with other names, its functions and independent statements reordered, and new comments."""
    tree = ast.parse(text)
    local = sorted({node.id for node in ast.walk(tree) if _is_name(node) and isinstance(node.ctx, ast.Store)})
    names = {name: f"my_{index}" for index, name in enumerate(random.sample(local, len(local)))}
    for node in ast.walk(tree):
        if _is_name(node):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = names.get(node.arg, node.arg)
        elif isinstance(node, ast.FunctionDef | ast.For | ast.While):
            _swap_independent(node.body)
    tree.body[1:] = tree.body[:0:-1]
    lines = ast.unparse(tree).replace("The ", "Here's my ").split("\n")
    return "# All my own work\n" + "\n".join(line + random.choice(["", "", "  # (note", "\n"]) for line in lines)


def _is_name(node):
    return isinstance(node, ast.Name)


def _swap_independent(body):
    for index in range(len(body) - 1):
        pair = body[index : index + 2]
        if all(isinstance(each, ast.Assign | ast.AugAssign | ast.Expr) for each in pair):
            first, second = ({node.id for node in ast.walk(each) if _is_name(node)} - {"np"} for each in pair)
            if first and not first & second:
                body[index : index + 2] = pair[::-1]
