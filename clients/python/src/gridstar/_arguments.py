"""Poses, files and settings as the child takes them."""

from __future__ import annotations

import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Iterable, Sequence, Union

import numpy as np

from ._errors import InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

File = Union[str, "os.PathLike[str]"]
Setting = Union["ArrayLike", File, None]
Query = Union[Sequence["ArrayLike"], "NDArray[np.generic]"]


def numbers_of(pose: ArrayLike, name: str) -> list[float]:
    """Returns x, y and any yaw."""
    try:
        values = np.asarray(pose)
    except ValueError:
        values = np.empty(0)
    if values.shape not in [(2,), (3,)] or values.dtype.kind not in "iuf" or not all(map(math.isfinite, values)):
        raise InputError(f"{name} is {pose!r:.80}; give (x, y) or (x, y, yaw), as finite numbers")
    return [float(value) for value in values]


def pose_of(pose: ArrayLike, name: str) -> list[float]:
    """Returns x, y and yaw, which is 0 if it is left out."""
    return [*numbers_of(pose, name), 0.0][:3]


def via_of(point: ArrayLike, name: str) -> list[float]:
    """Returns x, y, yaw, and 1 if the yaw was given or else 0."""
    numbers = numbers_of(point, name)
    return [*numbers, 1.0] if numbers[2:] else [*numbers, 0.0, 0.0]


def query_of(query: Query, index: int) -> list[float]:
    """Returns the poses of a start and a goal in one row."""
    try:
        start, goal = query
    except (TypeError, ValueError):
        raise InputError(f"query {index} is {query!r:.80}; give (start, goal)") from None
    return pose_of(start, f"the start of query {index}") + pose_of(goal, f"the goal of query {index}")


def encode_file(file: File) -> bytes:
    """Returns an absolute path, since the child does not follow os.chdir."""
    return os.fsencode(Path(file).absolute())


def encode_files(files: File | Iterable[File]) -> list[bytes]:
    if isinstance(files, (str, os.PathLike)):
        return [encode_file(files)]
    return [encode_file(file) for file in files]


def encode_setting(value: object) -> bytes:
    """Returns a value as --set takes it."""
    if isinstance(value, os.PathLike):
        return encode_file(value)
    if isinstance(value, np.ndarray) and value.ndim > 0:
        value = list(np.asarray(value))
    if isinstance(value, (list, tuple)):
        return b"[" + b", ".join(map(encode_setting, value)) + b"]"
    return os.fsencode(str(value))
