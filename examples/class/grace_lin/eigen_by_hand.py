import numpy as np


def verify(A, values, vectors):
    vals, vecs = np.linalg.eig(A)
    mine = vectors[values.argsort()]
    theirs = vecs[vals.argsort()]
    cosines = (mine * theirs).sum(axis=1) / np.linalg.norm(mine, axis=1)
    return np.allclose(np.sort(values), np.sort(vals)) and np.allclose(abs(cosines), 1)
