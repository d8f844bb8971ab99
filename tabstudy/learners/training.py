"""Batches and the optimiser, for the networks."""

import math

import numpy as np

# A round is an epoch, kept within these numbers of steps on very small and very large tables.
FEWEST_STEPS, MOST_STEPS = 16, 400


def batches(rng: np.random.Generator, rows: int, size: int, members: int) -> list[np.ndarray]:
    """One round's batches. Each member takes the rows in its own order."""
    steps = int(np.clip(rows // size, FEWEST_STEPS, MOST_STEPS))
    passes = np.tile(np.arange(rows), (members, math.ceil(steps * size / rows), 1))
    order = rng.permuted(passes, axis=2).reshape(members, -1)
    return np.split(order[:, : steps * size], steps, axis=1)


class AdamW:
    """Updates `weights` in place, and keeps their average over the last tenth of the steps."""

    def __init__(self, weights: np.ndarray, rate: float, speeds: np.ndarray, decay: float) -> None:
        self.weights, self.rates, self.shrink = weights, rate * speeds, 1 - rate * decay
        # The moments are decaying sums, not means: 0.1 and sqrt(0.01) cancel in their ratio.
        self.first, self.second, self.work = np.zeros((3, len(weights)), np.float32)
        self.average = weights.copy()
        self.steps = 0

    def step(self, gradient: np.ndarray) -> None:
        self.steps += 1
        first, second, work = self.first, self.second, self.work
        gradient += 1e-12  # keeps idle weights' moments from decaying to slow, subnormal numbers
        first *= 0.9
        first += gradient
        second *= 0.99
        second += np.square(gradient, out=work)
        np.sqrt(second, out=work)
        work += 1e-6
        np.divide(first, work, out=work)
        work *= self.rates
        work *= (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        self.weights *= self.shrink
        self.weights -= work
        if self.steps % 4 == 0:
            np.subtract(self.weights, self.average, out=work)
            work *= 40 / (40 + self.steps)
            self.average += work
