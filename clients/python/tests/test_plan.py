"""Answers, and the settings that they depend on."""

import json
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import gridstar

START, GOAL = (0.6, 0.6), (3.4, 0.6, 1.57)
FOOTPRINT = [[0.3, 0.2], [0.3, -0.2], [-0.3, -0.2], [-0.3, 0.2]]
FOOTPRINT_FLAG = f"--set=footprint={FOOTPRINT}"


def status(planner):
    return planner.plan_batch([(START, GOAL)])[0].status


def command_line(program, map_file, *flags):
    done = subprocess.run([program, "plan", "--map", map_file, "--format=json", *flags], stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout)


def assert_equal(result, answer):
    assert (result.status, result.message) == (answer["status"], answer["message"])
    if result.status == "ok":
        for key in ["poses", "cells", "cost", "length", "body_clearance", "min_clearance"]:
            assert np.asarray(getattr(result, key)).tolist() == answer[key], key


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({}, []),
        ({"robot_radius": np.float32(0.3), "smooth": np.False_}, ["--set=robot_radius=0.3", "--set=smooth=false"]),
        ({"robot_radius": np.array(0.45), "connectivity": np.int64(4)}, ["--set=robot_radius=0.45", "--set=connectivity=4"]),
        ({"footprint": np.array(FOOTPRINT, np.float32)}, [FOOTPRINT_FLAG]),
        ({"footprint": [tuple(row) for row in np.array(FOOTPRINT)]}, [FOOTPRINT_FLAG]),
        ({"motion_model": "reeds_shepp", "escape": False}, ["--set=motion_model=reeds_shepp", "--set=escape=false"]),
    ],
)
def test_answers_equal_the_command_line(program, room, room_file, settings, flags):
    answer = command_line(program, room_file, "--start=0.6,0.6", "--goal=3.4,0.6,1.57", *flags)
    with gridstar.Planner(room_file, **settings) as from_file, gridstar.Planner(room, resolution=0.05, **settings) as from_grid:
        assert_equal(from_file.plan_batch([(START, GOAL)])[0], answer)
        assert_equal(from_grid.plan_batch([(START, GOAL)])[0], answer)


def test_a_maze_has_its_own_defaults(program, tmp_path):
    maze = tmp_path / "maze.txt"
    maze.write_text(".#.\n.#.\n...\n")
    with gridstar.Planner(str(maze)) as planner:
        path = planner.plan((0, 0), (2, 0))
    assert path.length == 6
    assert_equal(path, command_line(program, maze, "--start=0,0", "--goal=2,0"))


def test_a_path_holds_arrays_and_pickles(planner):
    path = planner.plan(START, GOAL)
    assert (path.poses.dtype, path.cells.dtype) == (np.float64, np.int64)
    assert path.poses.flags.writeable
    assert np.allclose(path.poses[-1], GOAL)
    assert planner.plan(START, GOAL[:2]).poses[-1, 2] == 0
    assert np.array_equal(pickle.loads(pickle.dumps(path)).poses, path.poses)


def test_a_failure_is_explained_and_pickles(planner):
    planner.configure(robot_radius=0.45)
    with pytest.raises(gridstar.PlanError, match="^no_path: the gap at") as caught:
        planner.plan(START, GOAL)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, error.cause, str(error)) == ("no_path", "gap", str(caught.value))
    assert np.allclose(error.place, (2.025, 1.4), atol=0.05)
    assert np.allclose(sorted(error.gap), [(2.025, 1), (2.025, 1.8)], atol=0.05)
    assert error.nearest[0] < 2


def test_keep_returns_the_rest_of_the_route(planner):
    first = planner.plan(START, GOAL, keep=True)
    assert not first.kept
    assert planner.plan(first.poses[5], GOAL, keep=True).kept
    assert not planner.plan(first.poses[5], GOAL).kept


@pytest.mark.parametrize(
    "pose", [(1,), (1, 1, 0, 1), (1, np.nan), (1, 1, np.inf), (1, None), "11", ("1", "1"), 1, [[1, 1]], (1j, 1)]
)
def test_a_bad_pose_is_refused(planner, pose):
    with pytest.raises(gridstar.InputError, match="the goal is"):
        planner.plan(START, pose)
    with pytest.raises(gridstar.InputError, match="the start of query 1 is"):
        planner.plan_batch([(START, GOAL), (pose, GOAL)])


def test_a_batch_keeps_its_order_past_failures(planner):
    goals = [GOAL, (9, 9), (2.02, 0.5), (1, 1)]
    results = planner.plan_batch((START, goal) for goal in goals)
    assert [result.status for result in results] == ["ok", "goal_outside", "goal_blocked", "ok"]
    assert np.array_equal(results[3].poses, planner.plan(START, goals[3]).poses)
    assert planner.plan_batch([]) == []
    with pytest.raises(gridstar.InputError, match=r"query 0 .* give \(start, goal\)"):
        planner.plan_batch([(1, 1, 3, 1)])


def test_a_batch_may_exceed_every_buffer(planner):
    queries = np.random.default_rng(1).uniform(0.5, 1.5, (10_000, 2, 2))
    ends = [path.poses[[0, -1], :2] for path in planner.plan_batch(queries)]
    assert np.allclose(ends, queries)


def test_threads_get_their_own_answers(planner):
    goals = np.random.default_rng(2).uniform(0.5, 1.5, (400, 2))
    with ThreadPoolExecutor(8) as pool:
        ends = list(pool.map(lambda goal: planner.plan(START, goal).poses[-1, :2], goals))
    assert np.allclose(ends, goals)


def test_configure_changes_only_what_it_names(planner):
    planner.configure(robot_radius=0.45)
    with pytest.raises(ValueError, match="did you mean robot_radius"):
        planner.configure(robot_radius=0.1, robot_radios=0.1)
    planner.configure(smooth=False)
    assert status(planner) == "no_path"
    planner.configure(robot_radius=None)
    assert status(planner) == "ok"


def test_keywords_win_over_files_which_follow_the_working_folder(planner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("wide.yaml").write_text("robot_radius: 0.45")
    Path("narrow.yaml").write_text("robot_radius: 0.2")
    planner.configure(config=["wide.yaml", Path("narrow.yaml")])
    assert status(planner) == "ok"
    planner.configure(config="wide.yaml")
    planner.configure(smooth=False)
    assert status(planner) == "no_path"
    planner.configure(robot_radius=0.2)
    assert status(planner) == "ok"


def test_a_setting_may_be_a_path(room, room_file, monkeypatch):
    with gridstar.Planner(np.zeros_like(room), resolution=0.05, robot_radius=0.45) as planner:
        assert status(planner) == "ok"
        monkeypatch.chdir(room_file.parent)
        planner.configure(keepout_mask=Path(room_file.name))
        assert planner.plan_batch([(START, GOAL)])[0].cause == "keepout"


def test_warnings_point_at_the_caller(planner, room):
    with pytest.warns(gridstar.GridstarWarning, match="allow_unknown") as of_settings:
        planner.configure(allow_unknown=True)
    with pytest.warns(gridstar.GridstarWarning, match="inflation_radius") as of_map:
        gridstar.Planner(room, resolution=0.05, inflation_radius=0.1).close()
    assert of_settings[0].filename == of_map[0].filename == __file__
