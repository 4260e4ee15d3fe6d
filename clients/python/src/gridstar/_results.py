"""What a plan's reply becomes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from ._errors import PlanError
from ._protocol import Reply

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Path:
    """A path, as gridstar plan --format json gives it. Lengths are in metres.

    Attributes:
        poses: Rows of x, y and yaw in the map's frame.
        cells: Rows of column and row: the grid route before smoothing.
        length: The length of poses.
        cost: What the planner minimised to choose it, in weighted metres, with a car's penalties.
        body_clearance: The least gap from the body to an obstacle, capped at 0.3.
        min_clearance: From poses to the nearest lethal cell's centre, capped at the reach of inflation.
        goal_offset: How far default_tolerance moved the goal.
        escape_length: The length of the way out of a start that is too close to an obstacle.
        kept: Whether it is the rest of the previous path to its goal.
        via_indices: The row of poses at each via point, but for those that are passed.
        via_passed: How many via points a kept route leaves out, since they are behind the robot.
        goal_index: 0 if it leads to the goal, and from 1 for other_goals.
        status: Always ok.
    """

    poses: NDArray[np.float64] = field(repr=False)
    cells: NDArray[np.int64] = field(repr=False)
    length: float
    cost: float
    body_clearance: float
    min_clearance: float
    goal_offset: float
    escape_length: float
    kept: bool
    via_indices: list[int]
    via_passed: int
    goal_index: int
    status: str
    message: str
    search_ms: float
    total_ms: float


def result_of(reply: Reply) -> Path | PlanError:
    status = reply.text("status")
    if status != "ok":
        gap = _points(reply, "gap")
        return PlanError(
            status,
            reply.text("message"),
            cause=reply.text("cause") or None,
            place=next(iter(_points(reply, "place")), None),
            gap=(gap[0], gap[1]) if gap else None,
            nearest=next(iter(_points(reply, "nearest")), None),
        )
    return Path(
        poses=reply.numbers("poses").reshape(-1, 3),
        cells=reply.numbers("cells").reshape(-1, 2).astype(np.int64),
        length=reply.number("length"),
        cost=reply.number("cost"),
        body_clearance=reply.number("body_clearance"),
        min_clearance=reply.number("min_clearance"),
        goal_offset=reply.number("goal_offset"),
        escape_length=reply.number("escape_length"),
        kept=reply.text("kept") == "true",
        via_indices=[int(index) for index in reply.numbers("via_indices")],
        via_passed=int(reply.number("via_passed")),
        goal_index=int(reply.number("goal_index")),
        status=status,
        message=reply.text("message"),
        search_ms=reply.number("search_ms"),
        total_ms=reply.number("total_ms"),
    )


def _points(reply: Reply, name: str) -> list[tuple[float, float]]:
    return [(x, y) for x, y in reply.numbers(name).reshape(-1, 2).tolist()]
