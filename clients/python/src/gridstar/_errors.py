"""The package's exceptions and its warning."""

from __future__ import annotations


class GridstarError(Exception):
    """The base of the package's exceptions."""


class InputError(GridstarError, ValueError):
    """A map, a setting or a pose was refused. Nothing has changed."""


class ChildError(GridstarError, RuntimeError):
    """The child process did not start, died, froze or was closed. Its Planner is of no more use."""


class PlanError(GridstarError):
    """There is no path. Points are (x, y) in the map's frame, and a part that does not apply is None.

    Attributes:
        status: no_path, start_blocked, goal_blocked, start_outside, goal_outside or timeout.
        message: The reason, for a person.
        cause: gap, unknown, keepout, one_way, walled, several, obstacle or body.
        place: Where the cause is.
        gap: The two sides of a gap that is too narrow.
        nearest: The nearest point that could replace the end at fault.
    """

    def __init__(
        self,
        status: str,
        message: str,
        cause: str | None = None,
        place: tuple[float, float] | None = None,
        gap: tuple[tuple[float, float], tuple[float, float]] | None = None,
        nearest: tuple[float, float] | None = None,
    ) -> None:
        super().__init__(status, message)
        self.status = status
        self.message = message
        self.cause = cause
        self.place = place
        self.gap = gap
        self.nearest = nearest

    def __str__(self) -> str:
        return f"{self.status}: {self.message}"


class GridstarWarning(UserWarning):
    """A map or a setting was accepted, but is risky; or a station cannot be used."""
