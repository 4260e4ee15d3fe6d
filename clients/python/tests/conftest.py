from pathlib import Path

import numpy as np
import pytest

import gridstar


@pytest.fixture
def program():
    return Path(gridstar.__file__).parent / "bin" / "gridstar"


@pytest.fixture
def room():
    """Is 4 x 2 m in cells of 0.05 m. A wall at x = 2 has a door from y = 1 to 1.8."""
    grid = np.zeros((40, 80), np.int8)
    grid[:20, 40] = 100
    grid[36:, 40] = 100
    return grid


@pytest.fixture
def room_file(room, tmp_path):
    image = np.where(room[::-1] == 100, 0, 254).astype(np.uint8)
    (tmp_path / "room.pgm").write_bytes(b"P5 80 40 255\n" + image.tobytes())
    file = tmp_path / "the room.yaml"
    file.write_text(
        "{image: room.pgm, resolution: 0.05, origin: [0, 0, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196}"
    )
    return file


@pytest.fixture
def planner(room):
    with gridstar.Planner(room, resolution=0.05) as planner:
        yield planner
