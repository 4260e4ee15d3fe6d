"""Arrays as maps and patches."""

import numpy as np
import pytest

import gridstar

START, GOAL = (0.6, 0.6), (3.4, 0.6)


def poses(planner):
    return planner.plan(START, GOAL).poses


def status(planner):
    return planner.plan_batch([(START, GOAL)])[0].status


@pytest.mark.parametrize(
    "convert",
    [
        lambda grid: grid == 100,
        lambda grid: grid.astype(np.uint8),
        lambda grid: grid.astype(">i4"),
        lambda grid: grid.astype(np.uint64),
        lambda grid: grid.astype(np.float16),
        lambda grid: grid.tolist(),
        lambda grid: grid[::-1].copy()[::-1],
        lambda grid: grid.repeat(2, axis=1)[:, ::2],
        np.asfortranarray,
        np.ma.array,
    ],
)
def test_any_dtype_and_order_is_the_same_map(planner, room, convert):
    want = poses(planner)
    planner.set_map(np.zeros_like(room), resolution=0.05)
    assert not np.array_equal(poses(planner), want)
    planner.set_map(convert(room), resolution=0.05)
    assert np.array_equal(poses(planner), want)


@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.float32])
def test_minus_one_is_unknown(planner, dtype):
    planner.patch(np.full((40, 4), -1, dtype), row=0, column=50)
    assert planner.plan_batch([(START, GOAL)])[0].cause == "unknown"


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        (np.array([[0, 255]], np.uint8), r"holds 255 at \[0, 1\].*image"),
        (np.asfortranarray([[0, 0, 256], [0, 0, 0]]), r"holds 256 at \[0, 2\]"),
        ([[0], [-2]], r"holds -2 at \[1, 0\]"),
        ([[0, 0.9]], "holds 0.9 .*probabilities"),
        ([[0, np.nan]], "holds nan"),
        ([[0, np.inf]], "holds inf"),
        ([[0, 1]], "highest value is 1"),
        ([[-1.0, 0.0, 1.0]], "highest value is 1"),
        (np.ma.array([[0, 0]], mask=[[0, 1]]), "masked"),
        ([[0, None]], "dtype object"),
        ([["#", "."]], "dtype <U1"),
        ([[0, 1j]], "dtype complex"),
        ([[0, 0], [0]], "not an array"),
        ([0, 100], r"shape \(2,\)"),
        (np.zeros((2, 2, 3)), r"shape \(2, 2, 3\)"),
        (np.zeros((0, 2)), r"shape \(0, 2\)"),
    ],
)
def test_a_grid_that_could_be_misread_is_refused(planner, grid, message):
    with pytest.raises(gridstar.InputError, match=message):
        planner.set_map(grid, resolution=0.05)
    with pytest.raises(gridstar.InputError, match=message):
        planner.patch(grid, row=0, column=0)


def test_a_named_encoding_allows_one_per_cent(planner, room):
    planner.set_map(room // 100, resolution=0.05, encoding="occupancy")
    planner.patch([[1]], row=0, column=0)
    assert planner.plan(START, GOAL).length < 3


def test_cost_bytes(planner, room):
    want = poses(planner)
    planner.set_map(np.where(room, 254, 0), resolution=0.05, encoding="costs")
    assert np.array_equal(poses(planner), want)
    door = np.ones((16, 1), bool)
    planner.patch(door, row=20, column=40)
    assert status(planner) == "no_path"
    planner.patch(door * 200, row=20, column=40)
    assert status(planner) == "ok"
    with pytest.raises(gridstar.InputError, match="a cost is"):
        planner.patch([[-1]], row=0, column=0)


def test_the_origin_moves_and_turns_the_grid(planner, room):
    want = planner.plan((0.62, 0.62), (3.42, 0.62)).cells
    planner.set_map(room, resolution=0.05, origin=(10, -5))
    assert np.array_equal(planner.plan((10.62, -4.38), (13.42, -4.38)).cells, want)
    with pytest.warns(gridstar.GridstarWarning, match="yaw of 1.57"):
        planner.set_map(room, resolution=0.05, origin=(0, 0, np.pi / 2))
    assert np.array_equal(planner.plan((-0.62, 0.62), (-0.62, 3.42)).cells, want)


def test_patches_outlast_settings_but_not_the_map(planner, room_file):
    planner.set_map(room_file)
    planner.patch(np.full((16, 2), 100), row=20, column=40)
    planner.configure(robot_radius=0.1)
    assert status(planner) == "no_path"
    planner.set_map(room_file)
    assert status(planner) == "ok"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda planner: planner.set_map([[0]]), "needs a resolution"),
        (lambda planner: planner.set_map([[0]], resolution=0, encoding="costs"), "resolution"),
        (lambda planner: planner.set_map([[0]], resolution=1, origin=(0,)), "the origin is"),
        (lambda planner: planner.set_map([[0]], resolution=1, encoding="image"), "encoding is 'image'"),
        (lambda planner: planner.set_map("absent.yaml"), "absent.yaml"),
        (lambda planner: planner.set_map("absent.yaml", resolution=1), "its own resolution"),
        (lambda planner: planner.patch([[100]], row=40, column=0), "not within the map"),
        (lambda planner: planner.patch([[100]], row=0, column=-1), "holds -1"),
    ],
)
def test_a_refusal_changes_nothing(planner, change, message):
    want = poses(planner)
    with pytest.raises(gridstar.InputError, match=message):
        change(planner)
    planner.patch([[-1]], row=0, column=0)
    assert np.array_equal(poses(planner), want)
