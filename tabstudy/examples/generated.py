"""Generated tables, for `ingest.source`. Set their arguments in `ingest.arguments`."""

import numpy as np
import pandas as pd


def noisy_line(
    rows: int = 100,
    slope: float = 1,
    intercept: float = 0,
    width: float = 1,
    noise: float = 1,
    seed: int = 0,
) -> pd.DataFrame:
    """x is uniform from 0 to `width`, and y is a line plus normal noise."""
    rng = np.random.RandomState(seed)
    x = width * rng.rand(rows)
    return pd.DataFrame({"x": x, "y": slope * x + intercept + noise * rng.randn(rows)})
