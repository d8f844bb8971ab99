"""Seeded samples of rows, for work that would gain nothing from all of them."""

import numpy as np


def sampled_rows(count: int, most: int, seed: int) -> np.ndarray:
    """Positions, in order. All of them, if there are no more than `most`."""
    return np.sort(np.random.default_rng(seed).permutation(count)[:most])
