"""Arrays as cells of one byte. A value that could be misread as free space is refused."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple, cast

import numpy as np

from ._errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Encoding = Literal["occupancy", "costs"]


class _Scale(NamedTuple):
    lowest: int
    highest: int
    lethal: int
    advice: str


_SCALES = {
    "occupancy": _Scale(
        -1,
        100,
        100,
        "occupancy is a whole number from 0 (free) to 100 (occupied), or -1 (unknown). For an image or probabilities, "
        'give bools that are True wherever it is not free, such as image < 250; for cost bytes, give encoding="costs"',
    ),
    "costs": _Scale(0, 255, 254, "a cost is a whole number from 0 (free) to 254 (lethal), or 255 (unknown)"),
}


def cells_of(grid: ArrayLike, encoding: Encoding | None) -> NDArray[np.uint8]:
    """Returns the byte of each cell. With no encoding they are occupancy, and 1 may not be the highest."""
    if encoding is not None and encoding not in _SCALES:
        raise InputError(f'encoding is {encoding!r}; give "occupancy" or "costs"')
    scale = _SCALES[encoding or "occupancy"]
    values = _matrix_of(grid)
    if values.dtype.kind == "b":
        return np.where(values, np.uint8(scale.lethal), np.uint8(0))
    numbers = cast("NDArray[np.float64 | np.int64]", values)
    with np.errstate(invalid="ignore"):
        valid = (numbers >= scale.lowest) & (numbers <= scale.highest)
        if numbers.dtype.kind == "f":
            valid &= numbers == np.floor(numbers)
    if not valid.all():
        row, column = divmod(int(valid.argmin()), numbers.shape[1])
        raise InputError(f"the grid holds {numbers[row, column]} at [{row}, {column}]; {scale.advice}")
    if encoding is None and numbers.max() == 1:
        raise InputError(
            "the grid's highest value is 1, which as occupancy is 1 % and all but free. If 1 is an obstacle, "
            'give np.where(grid == 1, 100, grid); if it is 1 %, give the map encoding="occupancy"'
        )
    return numbers.astype(np.int16).astype(np.uint8)  # a float has no defined way from -1 to 255


def _matrix_of(grid: ArrayLike) -> NDArray[np.generic]:
    if np.ma.is_masked(grid):
        raise InputError("the grid has masked cells; say what they are with grid.filled(value)")
    try:
        values = np.asarray(grid)
    except ValueError as error:
        raise InputError(f"the grid is not an array: {error}") from None
    if values.dtype.kind not in "biuf":
        raise InputError(f"the grid has dtype {values.dtype}; give bools, integers or floats")
    if values.ndim != 2 or values.size == 0:
        raise InputError(f"the grid has shape {values.shape}; give (rows, columns), with at least one cell")
    return values
