"""The child process, gridstar serve, and the exchange of frames with it."""

from __future__ import annotations

import contextlib
import os
import socket
import subprocess
import threading
import weakref
from pathlib import Path
from typing import Iterator

from ._errors import ChildError, InputError
from ._protocol import VERSION, Reply, encode_request, take_part

_INSTALLED_PROGRAM = Path(__file__).resolve().parent / "bin" / "gridstar"
_UNLIMITED_PLAN_SECONDS = 3600.0
_CANCEL_SECONDS = 5.0
_EXIT_SECONDS = 1.0
_READ_BYTES = 1 << 16
_INTERRUPTED = "the planner ended when a call was interrupted; make a new one"


class Child:
    """A running gridstar serve. Threads take turns, and an exchange that is left unfinished ends it."""

    def __init__(self, timeout: float) -> None:
        """timeout is the seconds for which the child may be silent, beyond a plan's own limit."""
        self._timeout = timeout
        self._plan_seconds = _UNLIMITED_PLAN_SECONDS
        self._lock = threading.Lock()
        self._received = bytearray()
        self._end_reason = ""
        self._mid_exchange = False  # whatever cuts an exchange short, no later one reads its replies
        self._waiting = False  # no byte is in hand, so reading can go on after an interrupt
        self._process, self._socket = _spawn()
        self._stop = weakref.finalize(self, _stop, self._process, self._socket)
        _children.add(self)
        with self._exchange():
            version = self._read(timeout).text("protocol")
            if version != VERSION:
                raise ChildError(f"the child speaks protocol {version!r}, and this package {VERSION!r}; check GRIDSTAR")

    def call(self, request: bytes) -> Reply:
        """Returns the one reply to a request, or raises its refusal."""
        with self._exchange():
            self._write(request, self._timeout)
            reply = self._read(self._timeout)
            if "time_limit" in reply:
                self._plan_seconds = reply.number("time_limit") or _UNLIMITED_PLAN_SECONDS
        _raise_refusal(reply)
        return reply

    def plan(self, request: bytes, count: int, *, timed: bool = True) -> list[Reply]:
        """Returns the replies to so many queries, or raises their refusal. KeyboardInterrupt cancels them.

        timed says whether max_planning_time bounds each.
        """
        replies: list[Reply] = []
        cancelled = False
        try:
            with self._exchange():
                self._write(request, self._timeout)
                seconds = self._plan_seconds if timed else _UNLIMITED_PLAN_SECONDS
                try:
                    self._collect(replies, count, seconds + self._timeout)
                except KeyboardInterrupt:
                    if not self._waiting:
                        raise
                    cancelled = True
                    self._write(encode_request("cancel"), _CANCEL_SECONDS)
                    self._collect(replies, count, _CANCEL_SECONDS)
        finally:
            if cancelled:
                raise KeyboardInterrupt from None
        _raise_refusal(replies[0])
        return replies

    def close(self, reason: str = "the planner is closed") -> None:
        """Ends the child, even in the middle of another thread's exchange."""
        self._end_reason = self._end_reason or reason
        self._stop()

    def disown(self) -> None:
        """Leaves the child to the process that this one was forked from."""
        self._stop.detach()
        self._socket.close()
        self._process.poll()  # Popen learns that it has no child to wait for
        self._lock = threading.Lock()
        self._end_reason = "the planner belongs to the process that this one was forked from; make one in each process"

    @contextlib.contextmanager
    def _exchange(self) -> Iterator[None]:
        with self._lock:
            if self._end_reason or self._mid_exchange:
                raise ChildError(self._end_reason or _INTERRUPTED)
            self._mid_exchange = True
            try:
                yield
            except (ChildError, OSError, EOFError) as error:
                self.close(self._explain(error))
                raise ChildError(self._end_reason) from error
            except BaseException:
                self.close(_INTERRUPTED)
                raise
            self._mid_exchange = False

    def _explain(self, error: Exception) -> str:
        if isinstance(error, socket.timeout):
            return "the child was silent for too long, and has been killed; for a very large map, raise child_timeout"
        if isinstance(error, (ConnectionError, EOFError)):
            with contextlib.suppress(subprocess.TimeoutExpired):
                status = self._process.wait(_EXIT_SECONDS)
                return f"the child was killed by signal {-status}" if status < 0 else f"the child ended with status {status}"
        return str(error)

    def _write(self, request: bytes, seconds: float) -> None:
        self._socket.settimeout(seconds)
        self._socket.sendall(request)

    def _collect(self, replies: list[Reply], count: int, seconds: float) -> None:
        while len(replies) < count:
            replies.append(self._read(seconds))
            if _is_refusal(replies[0]):
                return

    def _read(self, seconds: float) -> Reply:
        self._socket.settimeout(seconds)
        while (body := take_part(self._received)) is None:
            self._wait_for_bytes()
            self._received += self._socket.recv(_READ_BYTES)
        return Reply(body)

    def _wait_for_bytes(self) -> None:
        self._waiting = True
        first = self._socket.recv(1, socket.MSG_PEEK)
        self._waiting = False
        if not first:
            raise EOFError("the child closed its output")


def _is_refusal(reply: Reply) -> bool:
    return reply.text("status") == "error"


def _raise_refusal(reply: Reply) -> None:
    if _is_refusal(reply):
        raise InputError(reply.text("message"))


def _spawn() -> tuple[subprocess.Popen[bytes], socket.socket]:
    """Starts the child in a session of its own, which a terminal's Ctrl-C does not reach."""
    program = os.environ.get("GRIDSTAR") or _INSTALLED_PROGRAM
    ours, theirs = socket.socketpair()
    with theirs:
        theirs.setblocking(True)  # whatever socket.setdefaulttimeout says
        try:
            process = subprocess.Popen([program, "serve"], stdin=theirs.fileno(), stdout=theirs.fileno(), start_new_session=True)
        except OSError as error:
            ours.close()
            raise ChildError(
                f"cannot run {program}: {error.strerror}; check GRIDSTAR, or install the package with pip"
            ) from error
    return process, ours


def _stop(process: subprocess.Popen[bytes], connection: socket.socket) -> None:
    process.kill()
    process.wait()
    connection.close()


def _disown_children() -> None:
    for child in _children:
        child.disown()


_children: weakref.WeakSet[Child] = weakref.WeakSet()
os.register_at_fork(after_in_child=_disown_children)
