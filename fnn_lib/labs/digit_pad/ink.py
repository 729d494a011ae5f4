"""Rasterization of strokes to 64 pixel values like those of `fnn.datasets.digits`.

The scans have no slant, fill the height of a 32×32 bitmap and about 20 pixels of its width, and
have about 310 inked pixels whichever digit they show. A drawing is normalized to the same form.
"""

from collections.abc import Sequence

import numpy as np

BITMAP_SIZE, BLOCK_SIZE = 32, 4
MAX_PIXEL_VALUE = BLOCK_SIZE * BLOCK_SIZE
PATH_SIZE = np.array([16.0, 28.0])  # the bounding box of the strokes, without their thickness
FOREGROUND_PIXEL_COUNT = 310
MIN_RADIUS, MAX_RADIUS = 1.5, 5.0  # the pen's radius, in pixels
MAX_STRETCH = 1.8  # a larger factor would amplify the horizontal noise in a vertical stroke
MAX_SLANT = 0.8
SAMPLE_COUNT = 160


def rasterize_strokes(strokes: Sequence[np.ndarray]) -> np.ndarray:
    """Return the 8×8 counts, top row first, of strokes of shape (p, 2) in which y points up."""
    points = _normalize_size(_remove_slant(_resample_strokes(strokes)))
    centers = np.arange(BITMAP_SIZE) - (BITMAP_SIZE - 1) / 2
    dx_squared = (centers[:, np.newaxis] - points[:, 0]) ** 2
    dy_squared = (centers[::-1, np.newaxis] - points[:, 1]) ** 2
    distance = np.sqrt((dy_squared[:, np.newaxis] + dx_squared).min(axis=2))
    radius = np.clip(np.sort(distance, axis=None)[FOREGROUND_PIXEL_COUNT], MIN_RADIUS, MAX_RADIUS)
    blocks = (distance <= radius).reshape(
        BITMAP_SIZE // BLOCK_SIZE, BLOCK_SIZE, BITMAP_SIZE // BLOCK_SIZE, BLOCK_SIZE
    )
    counts: np.ndarray = blocks.sum(axis=(1, 3))
    return counts


def _resample_strokes(strokes: Sequence[np.ndarray]) -> np.ndarray:
    """Resample uniformly by arc length, so that the result is independent of drawing speed."""
    arc_lengths = [np.r_[0, np.cumsum(np.hypot(*np.diff(s, axis=0).T))] for s in strokes]
    total = sum(arc_length[-1] for arc_length in arc_lengths) or 1.0
    resampled = []
    for stroke, arc_length in zip(strokes, arc_lengths, strict=True):
        positions = np.linspace(0, arc_length[-1], 2 + round(SAMPLE_COUNT * arc_length[-1] / total))
        resampled.append(
            np.column_stack([np.interp(positions, arc_length, axis) for axis in stroke.T])
        )
    return np.concatenate(resampled)


def _remove_slant(points: np.ndarray) -> np.ndarray:
    """Shear the points so that the least-squares line of x on y is vertical."""
    x, y = (points - points.mean(axis=0)).T
    slant = np.clip(x @ y / (y @ y + 1e-12), -MAX_SLANT, MAX_SLANT)
    return np.column_stack([x - slant * y, y])


def _normalize_size(points: np.ndarray) -> np.ndarray:
    """Center the points on 0, and stretch each axis toward the size of the scans."""
    low, high = points.min(axis=0), points.max(axis=0)
    scale = PATH_SIZE / np.maximum(high - low, 1e-6)
    max_scale = scale[::-1] * (MAX_STRETCH, 3 * MAX_STRETCH)  # a wide digit is still made tall
    scaled: np.ndarray = (points - (low + high) / 2) * np.minimum(scale, max_scale)
    return scaled
