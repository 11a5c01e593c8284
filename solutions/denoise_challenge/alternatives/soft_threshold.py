"""Take the edge of the noise off every singular value, and add the layers up in a loop."""

import numpy as np


def denoise(noisy, sigma):
    threshold = sigma * sum(np.sqrt(side) for side in noisy.shape)
    U, S, Vt = np.linalg.svd(noisy, full_matrices=False)
    result = np.zeros(noisy.shape)
    for i, value in enumerate(S):
        if value > threshold:
            result += (value - threshold) * np.outer(U[:, i], Vt[i])
    return result.tolist()
