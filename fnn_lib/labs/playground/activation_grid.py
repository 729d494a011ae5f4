"""The activation of every neuron on a grid that covers the playground's plane."""

import numpy as np

import fnn_lib as fnn
from fnn_lib.labs.playground.task import Task

# The points along one side of the grid, and of a neuron's thumbnail. The thumbnail's points are a
# subset of the grid's, so every plot shares one forward pass.
FINE_SIDES, MEDIUM_SIDES, COARSE_SIDES = (101, 26), (51, 26), (51, 11)

#: With ``draft_quality``, a network with more parameters than this uses the coarse grid.
MAX_FINE_DRAFT_PARAMETERS = 1000

#: The color scale of a regression output spans ± this, in the network's units.
TARGET_RANGE = 1.5

type Sides = tuple[int, int]


def select_sides(network: fnn.Network, *, draft_quality: bool, is_training: bool) -> Sides:
    """Return the resolution. While ``is_training``, rendering takes time from the epochs."""
    if draft_quality and network.parameters.size > MAX_FINE_DRAFT_PARAMETERS:
        return COARSE_SIDES
    return MEDIUM_SIDES if draft_quality and is_training else FINE_SIDES


class ActivationGrid:
    """One forward pass over the grid, in float32, which is precise enough for colors."""

    def __init__(self, network: fnn.Network, task: Task, sides: Sides) -> None:
        self.is_coarse = sides != FINE_SIDES
        self.side, self._thumbnail_side = sides
        self._parameters = network.parameters.tobytes()
        self.network = network.copy(dtype="float32")
        self.trace = self.network.forward(task.get_grid_inputs(self.side), check=False)

    def is_valid_for(self, network: fnn.Network, sides: Sides) -> bool:
        """Whether ``network`` has the same parameters, and the resolution is high enough."""
        has_resolution = self.side >= sides[0] and self._thumbnail_side >= sides[1]
        return has_resolution and self._parameters == network.parameters.tobytes()

    def to_grids(self, columns: np.ndarray) -> np.ndarray:
        """Reshape (side², k) to (k, side, side)."""
        return columns.T.reshape(-1, self.side, self.side)

    def normalize_activations(self, layer: int, grids: np.ndarray) -> np.ndarray:
        """Map a layer's activations to the color scale's range, −1 to 1."""
        net, scale, shift = self.network, 2.0, 1.0  # for values from 0 to 1
        if layer == net.L and net.head.name == "regression":
            scale, shift = 1 / TARGET_RANGE, 0.0
        elif layer < net.L and net.activations.get(layer) != fnn.ACTIVATIONS["sigmoid"]:
            scale, shift = 1 / np.maximum(np.abs(grids).max(axis=(1, 2), keepdims=True), 1), 0.0
        return np.asarray(grids * scale - shift)

    def compute_thumbnails(self) -> np.ndarray:
        """Return a subsampled grid for every neuron, in layer order."""
        step = (self.side - 1) // (self._thumbnail_side - 1)
        return np.concatenate(
            [
                self.normalize_activations(l, self.to_grids(A)[:, ::step, ::step])
                for l, A in self.trace.A.items()
            ]
        )
