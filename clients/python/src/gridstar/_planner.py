"""The Planner."""

from __future__ import annotations

import operator
import os
import threading
import warnings
from typing import TYPE_CHECKING, Iterable

from ._arguments import File, Query, Setting, encode_file, encode_files, encode_setting, pose_of, query_of, via_of
from ._cells import Encoding, cells_of
from ._child import Child
from ._errors import GridstarWarning, InputError, PlanError
from ._protocol import encode_numbers, encode_request
from ._results import Path, result_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

_MAX_CHILD_TIMEOUT = 1e6


class Planner:
    """Plans paths on a map, in a child process that ends with it. Threads may share it, and take turns.

    A call raises InputError if its input is refused, which changes nothing, and ChildError once the child has ended.
    """

    def __init__(
        self,
        map: File | ArrayLike,
        *,
        resolution: float | None = None,
        origin: ArrayLike | None = None,
        encoding: Encoding | None = None,
        config: File | Iterable[File] = (),
        child_timeout: float = 30.0,
        **settings: Setting,
    ) -> None:
        """Takes the arguments of set_map and configure.

        A child that is silent for child_timeout seconds, beyond a plan's own limit, is killed as frozen.
        """
        if not 0 < child_timeout <= _MAX_CHILD_TIMEOUT:
            raise InputError(f"child_timeout is {child_timeout}; give seconds above 0, up to {_MAX_CHILD_TIMEOUT:.0f}")
        self._lock = threading.Lock()  # keeps the next three the same as the child's
        self._config: list[bytes] = []
        self._settings: dict[str, bytes] = {}
        self._encoding: Encoding | None = None
        self._child = Child(float(child_timeout))
        try:
            _warn(self._configure(config, settings) + self._set_map(map, resolution, origin, encoding))
        except BaseException:
            self.close()
            raise

    def plan(
        self,
        start: ArrayLike,
        goal: ArrayLike,
        *,
        via: Iterable[ArrayLike] = (),
        other_goals: Iterable[ArrayLike] = (),
        keep: bool = False,
    ) -> Path:
        """Returns a path between two poses, or raises PlanError. KeyboardInterrupt cancels it.

        A pose is (x, y, yaw) in the map's frame, in metres and radians, or (x, y) for a yaw of 0. The path passes
        through each of via in turn, at any heading if it has no yaw, and ends at the cheapest of goal and other_goals.

        With keep, the route of the latest such call for the same goals and via points is kept until it is blocked or another
        is cheaper by replan_margin, and via points that the robot has passed are left out. A call without keep forgets it.
        """
        fields = [
            ("via", encode_numbers([via_of(point, f"via[{i}]") for i, point in enumerate(via)])),
            ("other_goals", encode_numbers([pose_of(pose, f"other_goals[{i}]") for i, pose in enumerate(other_goals)])),
            ("keep", b"true" if keep else b"false"),
        ]
        (result,) = self._plan([pose_of(start, "the start") + pose_of(goal, "the goal")], fields)
        if isinstance(result, PlanError):
            raise result
        return result

    def plan_batch(self, queries: Iterable[Query]) -> list[Path | PlanError]:
        """Returns a Path or a PlanError for each (start, goal), in order. It uses every core."""
        rows = [query_of(query, index) for index, query in enumerate(queries)]
        return self._plan(rows) if rows else []

    def matrix(self, stations: Iterable[ArrayLike]) -> NDArray[np.float64]:
        """Returns the cost in metres from each (x, y) to each, as [from, to], and inf where there is no route.

        A station that is blocked or off the map gives a GridstarWarning. It uses every core, and KeyboardInterrupt cancels it.
        """
        points = [pose_of(station, f"stations[{i}]")[:2] for i, station in enumerate(stations)]
        (reply,) = self._child.plan(encode_request("matrix", [("stations", encode_numbers(points))]), 1, timed=False)
        faults = zip(reply.numbers("faults"), reply.text("reasons").splitlines())
        _warn([f"stations[{index:.0f}] {reason}" for index, reason in faults])
        return reply.numbers("costs").reshape(len(points), len(points))

    def configure(self, *, config: File | Iterable[File] | None = None, **settings: Setting) -> None:
        """Changes the settings that are named, and keeps the others, the map and its patches.

        config is one or more YAML files, which replace those given before. Keywords win over them, and None withdraws one.
        """
        _warn(self._configure(config, settings))

    def set_map(
        self,
        map: File | ArrayLike,
        *,
        resolution: float | None = None,
        origin: ArrayLike | None = None,
        encoding: Encoding | None = None,
    ) -> None:
        """Replaces the map with a map file, or a copy of a grid[row, column] whose row 0 is at y = 0.

        A grid needs a resolution, in metres a cell. origin is the pose of the outer corner of grid[0, 0], by default (0, 0).
        Cells are occupancy from 0 to 100, or -1 for unknown; with encoding="costs" they are cost bytes. True is an obstacle.
        """
        _warn(self._set_map(map, resolution, origin, encoding))

    def patch(self, cells: ArrayLike, *, row: int, column: int) -> None:
        """Replaces a rectangle of the map, from grid[row, column] on, with cells in the map's encoding."""
        corner = [operator.index(column), operator.index(row)]
        with self._lock:
            grid = cells_of(cells, self._encoding)
            area = encode_numbers([*corner, grid.shape[1], grid.shape[0]])
            self._child.call(encode_request("patch", [("area", area), ("cells", grid.tobytes())]))

    def close(self) -> None:
        """Ends the child. It may be called again, and from any thread."""
        self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _plan(self, rows: list[list[float]], fields: Iterable[tuple[str, bytes]] = ()) -> list[Path | PlanError]:
        request = encode_request("plan", [("queries", encode_numbers(rows)), *fields])
        return [result_of(reply) for reply in self._child.plan(request, len(rows))]

    def _configure(self, config: File | Iterable[File] | None, changes: dict[str, Setting]) -> list[str]:
        with self._lock:
            files = self._config if config is None else encode_files(config)
            settings = {key: value for key, value in self._settings.items() if key not in changes}
            settings.update({key: encode_setting(value) for key, value in changes.items() if value is not None})
            fields = [("config", file) for file in files]
            fields += [("set", key.encode() + b"=" + value) for key, value in settings.items()]
            reply = self._child.call(encode_request("configure", fields))
            self._config = files
            self._settings = settings
        return reply.texts("warning")

    def _set_map(
        self, map: File | ArrayLike, resolution: float | None, origin: ArrayLike | None, encoding: Encoding | None
    ) -> list[str]:
        request = encode_request("map", _map_fields(map, resolution, origin, encoding))
        with self._lock:
            reply = self._child.call(request)
            self._encoding = encoding
        return reply.texts("warning")


def _map_fields(
    map: File | ArrayLike, resolution: float | None, origin: ArrayLike | None, encoding: Encoding | None
) -> list[tuple[str, bytes]]:
    if isinstance(map, (str, os.PathLike)):
        if resolution is not None or origin is not None or encoding not in (None, "occupancy"):
            raise InputError("a map file holds occupancy, and has its own resolution and origin; leave them out")
        return [("file", encode_file(map))]
    grid = cells_of(map, encoding)
    if resolution is None:
        raise InputError("a grid needs a resolution, in metres a cell")
    return [
        ("encoding", (encoding or "occupancy").encode()),
        ("size", encode_numbers([grid.shape[1], grid.shape[0]])),
        ("resolution", encode_numbers(resolution)),
        ("origin", encode_numbers(pose_of((0, 0) if origin is None else origin, "the origin"))),
        ("cells", grid.tobytes()),
    ]


def _warn(messages: list[str]) -> None:
    """Warns at the line that called the Planner."""
    for message in messages:
        warnings.warn(message, GridstarWarning, stacklevel=3)
