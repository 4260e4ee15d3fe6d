"""Global path planning on occupancy grids.

with gridstar.Planner("office.yaml", robot_radius=0.3) as planner:
    path = planner.plan((1, 1, 0), (8, 3, 1.57))
"""

from ._errors import ChildError, GridstarError, GridstarWarning, InputError, PlanError
from ._planner import Planner
from ._results import Path

__all__ = ["ChildError", "GridstarError", "GridstarWarning", "InputError", "Path", "PlanError", "Planner"]
