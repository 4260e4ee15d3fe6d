"""Via points, several goals and matrices."""

import numpy as np
import pytest

import gridstar

START, GOAL = (0.6, 0.6), (3.4, 0.6)
VIA = [(1.2, 1.4), (2.8, 1.4, -2.0)]


def test_a_path_passes_its_via_points(planner):
    path = planner.plan(START, GOAL, via=VIA)
    first, second = path.poses[path.via_indices]
    assert first[:2] == pytest.approx(VIA[0])
    assert 0.1 < first[2] < 1  # between the ways in and out
    assert second == pytest.approx(VIA[1])
    assert (path.via_passed, path.goal_index) == (0, 0)
    assert planner.plan(START, GOAL).via_indices == []


def test_a_kept_route_drops_passed_points_until_it_is_forgotten(planner):
    path = planner.plan(START, GOAL, via=VIA, keep=True)
    for pose in path.poses[: path.via_indices[0] + 6]:
        rest = planner.plan(pose, GOAL, via=VIA, keep=True)
    assert (rest.via_passed, len(rest.via_indices)) == (1, 1)
    planner.plan(START, GOAL, via=VIA)
    assert planner.plan(START, GOAL, via=VIA, keep=True).via_passed == 0


def test_the_cheapest_goal_is_not_the_nearest(planner):
    path = planner.plan((1.6, 0.4), (2.5, 0.4), other_goals=np.array([(9, 9), (0.5, 0.4)]))
    assert path.goal_index == 2
    assert path.poses[-1] == pytest.approx((0.5, 0.4, 0))


def test_bad_points_are_refused(planner):
    with pytest.raises(gridstar.InputError, match=r"via\[0\] is 1.2"):
        planner.plan(START, GOAL, via=VIA[0])
    with pytest.raises(gridstar.InputError, match="the limit is 1000"):
        planner.plan(START, GOAL, via=VIA * 501)
    with pytest.raises(gridstar.InputError, match="the limit is 5000"):
        planner.matrix(np.ones((5001, 2)))


def test_a_matrix_has_the_costs_of_plans(planner):
    with pytest.warns(gridstar.GridstarWarning, match=r"stations\[1\] at \(9.00, 9.00\) is off the map"):
        costs = planner.matrix([START, (9, 9), GOAL])
    cost = planner.plan(START, GOAL).cost
    np.testing.assert_allclose(costs, [[0, np.inf, cost], [np.inf] * 3, [cost, np.inf, 0]], rtol=1e-3)
    assert planner.matrix([]).shape == (0, 0)
