"""Whether one thumbnail is the other, moved: try many placings, refine the best, then compare fine detail."""

from functools import cache
from itertools import product

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from fraud.core.arrays import Array
from fraud.core.photos.codes import SIDE, unit

HALF = (SIDE - 1) / 2
TURNS = (0, -8, 8, -16, 16, -25, 25, 90, 180, 270)  # degrees
ZOOMS = (1, 0.88, 0.77, 0.67, 0.58)  # the share of a side that a crop keeps
SHIFT = 0.13  # between placings, where a picture runs from -1 to 1
STEPS = 5  # of refinement, at each blur


def _grid(count: int, reach: float) -> Array:
    """Points about the centre, as columns of (row, column, 1)."""
    rows, columns = np.meshgrid(*[np.linspace(-reach, reach, count)] * 2, indexing="ij")
    return np.stack([rows.ravel(), columns.ravel(), np.ones(count**2)])


COARSE, MEDIUM, FINE = _grid(9, 0.72), _grid(18, 0.76), _grid(48, 0.8)


def agreement(one: Array, other: Array) -> float:
    """The correlation of two thumbnails' fine detail once they are lined up: near 1 for a copy."""
    blurred = [gaussian_filter(thumbnail, 2.5) for thumbnail in (one, other)]
    (fit, placing), (fit_back, placing_back) = _place(*blurred), _place(*blurred[::-1])
    if fit_back > fit:
        one, other, placing, blurred = other, one, placing_back, blurred[::-1]
    placing = _refine(blurred[0], blurred[1], placing)
    placing = _refine(gaussian_filter(one, 1), gaussian_filter(other, 1), placing)
    details = [_detail(_sample(one, FINE[:2])), _detail(_sample(other, placing @ FINE))]
    return float(_standard(details[0]) @ _standard(details[1]))


@cache
def _placings() -> tuple[Array, Array]:
    """Affine maps from a copy into its original, and the pixel on which each puts each coarse point."""
    maps = []
    for mirror, turn, zoom in product((1, -1), np.radians(TURNS), ZOOMS):
        cos, sin, most = zoom * np.cos(turn), zoom * np.sin(turn), round((1 - zoom) / SHIFT)
        shifts = SHIFT * np.arange(-most, most + 1)
        maps += [[[cos, -sin * mirror, down], [sin, cos * mirror, across]] for down, across in product(shifts, shifts)]
    pixels = np.rint((np.array(maps) @ COARSE + 1) * HALF).clip(0, SIDE - 1).astype(np.intp)
    return np.array(maps), pixels[:, 0] * SIDE + pixels[:, 1]


def _place(part: Array, whole: Array) -> tuple[float, Array]:
    maps, pixels = _placings()
    seen = (whole - whole.mean()).take(pixels)
    spread = np.einsum("ij,ij->i", seen, seen) - np.einsum("ij->i", seen) ** 2 / seen.shape[1]
    fits = seen @ _standard(_sample(part, COARSE[:2])) / np.sqrt(np.maximum(spread, 1))
    return fits.max(), maps[fits.argmax()]


def _refine(part: Array, whole: Array, placing: Array) -> Array:
    """Lucas and Kanade's method, in inverse compositional form, allowing for brightness and contrast."""
    target = _sample(part, MEDIUM[:2])
    slopes = [_sample(slope, MEDIUM[:2]) * HALF * MEDIUM for slope in np.gradient(part)]
    effects = np.vstack([*slopes, target, MEDIUM[2]])
    trust = np.ones_like(target)
    for _ in range(STEPS):
        seen, weighted = _sample(whole, placing @ MEDIUM), effects * trust
        amounts = np.linalg.solve(weighted @ effects.T + 0.01 * np.eye(len(effects)), weighted @ seen)
        misfit = (seen - amounts @ effects) ** 2
        trust = 1 / (1 + misfit / (4 * np.median(misfit) + 1))  # so that a watermark cannot drag the fit
        step = np.clip(amounts[:6].reshape(2, 3) / max(amounts[6], 0.2), -0.2, 0.2)
        placing = placing @ np.linalg.inv(np.eye(3) + np.vstack([step, np.zeros(3)]))
    return placing


def _sample(thumbnail: Array, points: Array) -> Array:
    return map_coordinates(thumbnail, (points + 1) * HALF, order=1, mode="nearest")


def _detail(samples: Array) -> Array:
    """Texture at even strength, so that neither a shared outline nor a watermark outweighs the rest."""
    square = samples.reshape(48, 48)
    detail = gaussian_filter(square, 0.6) - gaussian_filter(square, 1.5)
    return (detail / np.sqrt(gaussian_filter(detail**2, 2) + 0.5)).ravel()


def _standard(values: Array) -> Array:
    return unit(values - values.mean())
