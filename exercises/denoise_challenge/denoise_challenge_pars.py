"""The methods that are marked on the leaderboard. Only the hidden checks may import this file."""

import numpy as np


def estimates(noisy, sigma):
    """What each method makes of a noisy matrix, by name."""
    U, s, Vt = np.linalg.svd(noisy, full_matrices=False)
    edge = sigma * np.sqrt(noisy.shape).sum()
    energy_before = (np.cumsum(s**2) - s**2) / (s @ s)
    values = {
        "90% of the energy": s * (energy_before < 0.9),
        "Threshold": s * (s > edge),
        "Shrinking": np.sqrt((s**2 - edge**2).clip(min=0)),
    }
    return {name: U * kept @ Vt for name, kept in values.items()}
