"""The forward and backward passes of a committee of small networks, in NumPy.

Every array has the committee's members on its first axis. On small batches a NumPy call costs
more than its arithmetic, so several members train in little more time than one.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

WAVES, WAVE_OUTPUTS = 8, 4


class Layout:
    """The shapes of the weights, which all lie in one flat vector for the optimiser."""

    def __init__(
        self, members: int, inputs: int, hidden: list[int], outputs: int, waved: np.ndarray
    ) -> None:
        self.members, self.inputs, self.waved = members, inputs, waved
        count = len(waved)
        sizes = [inputs + count * WAVE_OUTPUTS, *hidden, outputs]
        self.shapes = {
            "gain": (members, 1, inputs),
            "wave": (members, count, WAVES, 2),
            "mix": (members, count, WAVE_OUTPUTS, WAVES),
        }
        self.depth = len(sizes) - 1
        for layer, (fan_in, fan_out) in enumerate(pairwise(sizes)):
            self.shapes[f"w{layer}"] = (members, fan_in, fan_out)
            self.shapes[f"b{layer}"] = (members, 1, fan_out)
        self.size = sum(int(np.prod(shape)) for shape in self.shapes.values())

    def views(self, flat: np.ndarray) -> dict[str, np.ndarray]:
        ends = np.cumsum([np.prod(shape) for shape in self.shapes.values()])
        parts = np.split(flat, ends[:-1])
        return {
            name: part.reshape(self.shapes[name])
            for name, part in zip(self.shapes, parts, strict=True)
        }

    def initial(self, rng: np.random.Generator, frequency: float) -> np.ndarray:
        flat = np.zeros(self.size, np.float32)
        weights = self.views(flat)
        weights["gain"][:] = 1
        weights["wave"][..., 0] = rng.normal(0, frequency, weights["wave"].shape[:-1])
        weights["wave"][..., 1] = rng.uniform(-np.pi, np.pi, weights["wave"].shape[:-1])
        weights["mix"][:] = rng.uniform(-1, 1, weights["mix"].shape) / np.sqrt(WAVES)
        for layer in range(self.depth):
            matrix, bias = weights[f"w{layer}"], weights[f"b{layer}"]
            matrix[:] = rng.uniform(-1, 1, matrix.shape) / np.sqrt(matrix.shape[1])
            bias[:] = rng.uniform(-1, 1, bias.shape) / np.sqrt(matrix.shape[1])
        return flat


class Pass:
    """One batch's way through the networks, kept for the way back.

    Each `waved` input also enters through a few learned sine waves, which let a network follow
    sharp, local changes as trees do. `masks` drop hidden units in training.
    """

    def __init__(
        self,
        layout: Layout,
        weights: dict[str, np.ndarray],
        batch: np.ndarray,
        masks: Sequence[np.ndarray] = (),
    ) -> None:
        self.layout, self.weights, self.batch, self.masks = layout, weights, batch, masks
        signal = batch * weights["gain"]
        if len(layout.waved):
            members, rows, _ = signal.shape
            self.points = np.ones((len(batch), len(layout.waved), 2, rows), batch.dtype)
            self.points[:, :, 0] = batch[:, :, layout.waved].mT
            self.angles = weights["wave"] @ self.points
            self.sines = np.sin(self.angles)
            mixed = (weights["mix"] @ self.sines).reshape(members, -1, rows)
            signal = np.concatenate([signal, mixed.mT], axis=2)
        self.signals = []
        for layer in range(layout.depth):
            self.signals.append(signal)
            signal = signal @ weights[f"w{layer}"]
            signal += weights[f"b{layer}"]
            if layer < layout.depth - 1:
                np.maximum(signal, 0, out=signal)
                if masks:
                    signal *= masks[layer]
        self.margins = signal

    def backward(self, errors: np.ndarray, gradient: dict[str, np.ndarray]) -> np.ndarray:
        """Fill `gradient`, given the loss's gradient with respect to the margins.

        Gives its gradient with respect to the scaled inputs, for a network that feeds this one.
        """
        layout, weights = self.layout, self.weights
        for layer in reversed(range(layout.depth)):
            np.matmul(self.signals[layer].mT, errors, out=gradient[f"w{layer}"])
            errors.sum(axis=1, keepdims=True, out=gradient[f"b{layer}"])
            matrix = weights[f"w{layer}"].mT
            errors = errors * matrix if errors.shape[2] == 1 else errors @ matrix
            if layer:
                errors *= self.signals[layer] > 0
                if self.masks:
                    errors *= self.masks[layer - 1]
        direct = errors[:, :, : layout.inputs] * self.batch
        direct.sum(axis=1, keepdims=True, out=gradient["gain"])
        if len(layout.waved):
            members, rows, _ = errors.shape
            mixed = np.ascontiguousarray(errors[:, :, layout.inputs :].mT)
            mixed = mixed.reshape(members, -1, WAVE_OUTPUTS, rows)
            np.matmul(mixed, self.sines.mT, out=gradient["mix"])
            angles = weights["mix"].mT @ mixed
            angles *= np.cos(self.angles)
            np.matmul(angles, self.points.mT, out=gradient["wave"])
        return errors[:, :, : layout.inputs]
