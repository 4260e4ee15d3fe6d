"""The child's life: its start, its faults, interrupts and its end."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import gridstar
from gridstar._protocol import encode_request

START, GOAL = (0.6, 0.6), (3.4, 0.6)


def pid_of(planner):
    return planner._child._process.pid


def assert_reaped(pid):
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def freeze(planner):
    os.kill(pid_of(planner), signal.SIGSTOP)
    os.waitpid(pid_of(planner), os.WUNTRACED)


@contextlib.contextmanager
def during_the_wait(planner, action):
    """Freezes the child, and acts from another thread once a call waits for it."""

    def act():
        while not planner._child._waiting:
            time.sleep(0.01)
        action()

    freeze(planner)
    thread = threading.Thread(target=act, daemon=True)
    thread.start()
    yield
    thread.join()


@contextlib.contextmanager
def interrupted(planner):
    """Expects a call to pass on the KeyboardInterrupt that comes while it waits."""

    def resume_and_interrupt(*_):
        os.kill(pid_of(planner), signal.SIGCONT)
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGINT, resume_and_interrupt)
    main = threading.get_ident()
    with during_the_wait(planner, lambda: signal.pthread_kill(main, signal.SIGINT)), pytest.raises(KeyboardInterrupt):
        yield
    signal.signal(signal.SIGINT, previous)


@pytest.fixture
def name_script(tmp_path, monkeypatch):
    """Has GRIDSTAR name a shell script."""

    def name(text):
        script = tmp_path / "script"
        script.write_text(f"#!/bin/sh\n{text}\n")
        script.chmod(0o755)
        monkeypatch.setenv("GRIDSTAR", str(script))

    return name


def test_an_interrupted_plan_leaves_no_reply_behind(planner):
    with interrupted(planner):
        planner.plan(START, (1, 1))
    assert np.allclose(planner.plan(START, GOAL).poses[-1, :2], GOAL)


def test_an_interrupt_cancels_a_batch(planner, monkeypatch):
    replies = []
    collect = planner._child._collect

    def record(into, *rest):
        collect(into, *rest)
        replies.extend(into)

    monkeypatch.setattr(planner._child, "_collect", record)
    with interrupted(planner):
        planner.plan_batch([(START, GOAL)] * 2000)  # more replies than the child can write before they are read
    assert replies[-1].text("status") == "cancelled"
    assert np.allclose(planner.plan(START, (1, 1)).poses[-1, :2], (1, 1))


def test_an_interrupted_change_ends_the_child(planner):
    with interrupted(planner):
        planner.configure(robot_radius=0.45)
    assert_reaped(pid_of(planner))
    with pytest.raises(gridstar.ChildError, match="interrupted"):
        planner.plan(START, GOAL)


def test_a_child_that_dies_in_a_plan_is_reported(planner):
    kill = during_the_wait(planner, lambda: os.kill(pid_of(planner), signal.SIGKILL))
    with kill, pytest.raises(gridstar.ChildError, match="killed by signal 9"):
        planner.plan(START, GOAL)
    assert_reaped(pid_of(planner))
    with pytest.raises(gridstar.ChildError, match="killed by signal 9"):
        planner.configure()


@pytest.mark.parametrize("count", [1, 50_000], ids=["reading", "writing"])
def test_a_frozen_child_is_killed(planner, count):
    planner.configure(max_planning_time=0.01)
    planner._child._timeout = 0.1  # a child_timeout so short could end a start on a busy machine
    freeze(planner)
    with pytest.raises(gridstar.ChildError, match="silent"):
        planner.plan_batch([(START, GOAL)] * count)
    assert_reaped(pid_of(planner))


def test_close_ends_a_plan_in_another_thread(planner):
    with during_the_wait(planner, planner.close), pytest.raises(gridstar.ChildError, match="closed"):
        planner.plan(START, GOAL)
    assert_reaped(pid_of(planner))


def test_a_dropped_planner_ends_its_child(room):
    assert_reaped(pid_of(gridstar.Planner(room, resolution=0.05)))


def test_a_refused_planner_ends_its_child(program, name_script, tmp_path):
    name_script(f"echo $$ > {shlex.quote(str(tmp_path / 'pid'))}; exec {shlex.quote(str(program))} serve")
    with pytest.raises(gridstar.InputError) as caught:
        gridstar.Planner("absent.yaml")
    assert_reaped(int((tmp_path / "pid").read_text()))
    assert "absent.yaml" in str(caught.value)


def run_python(script):
    """Returns a script's stderr once every process that shares it, as the child does, has ended."""
    head = "import gridstar, os, sys\nplanner = gridstar.Planner([[0] * 9] * 9, resolution=1)\n"
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", head + script]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, timeout=120, check=False).stderr


def test_a_killed_parent_leaves_no_child():
    assert run_python("os.kill(os.getpid(), 9)") == ""


def test_a_fork_leaves_the_child_alone():
    output = run_python("""
if os.fork():
    os.wait()
print(planner.plan((2, 2), (6, 6)).status, file=sys.stderr)
""")
    assert output.endswith("forked from; make one in each process\nok\n")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("exit 3", "ended with status 3"),
        ("echo Usage; exec cat", "does not speak"),
        (r"printf '\016\0\0\0\012\0\0\0protocol=2'; exec cat", "protocol '2'"),
        (r"printf '\005\0\0\0\012\0\0\0p'; exec cat", "past the end"),
    ],
)
def test_a_wrong_program_is_reported(name_script, script, message):
    name_script(script)
    with pytest.raises(gridstar.ChildError, match=message):
        gridstar.Planner("absent.yaml")


def test_child_timeout_ends_a_silent_start(name_script):
    name_script("exec cat")
    with pytest.raises(gridstar.ChildError, match="silent"):
        gridstar.Planner("absent.yaml", child_timeout=0.1)
    with pytest.raises(gridstar.InputError, match="child_timeout is 0"):
        gridstar.Planner("absent.yaml", child_timeout=0)


def test_a_missing_program_is_reported(monkeypatch, tmp_path):
    monkeypatch.setenv("GRIDSTAR", str(tmp_path / "absent"))
    with pytest.raises(gridstar.ChildError, match=r"cannot run .*absent.*GRIDSTAR"):
        gridstar.Planner("absent.yaml")


def test_a_request_over_the_limit_is_refused():
    with pytest.raises(gridstar.InputError, match="over the limit"):
        encode_request("map", [("cells", bytes(1 << 20))] * 512)
