"""Helper processes."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from filelock import FileLock, Timeout

from swodes.documents import processes
from swodes.documents.processes import Helpers
from tests.documents.pdf.making import GUARD, SHIP, book, column, make

LINUX = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    """Helpers are started as on Windows and macOS. Linux's way is tested in a process with no threads."""
    monkeypatch.setattr(processes, "_may_fork", lambda: False)
    monkeypatch.setattr(processes, "cores", lambda: 2)


@dataclass
class Job:
    """The caller waits until a helper has taken a task, so that both are sure to work."""

    flag: Path
    caller: int
    helper_dies: bool = False
    holds: bool = False  # the helper takes a lock, which is free again once it has ended

    def __call__(self, task):
        if os.getpid() != self.caller:
            if self.holds and not self.flag.exists():
                self.lock = FileLock(self.flag.with_suffix(".lock"))
                self.lock.acquire()
            self.flag.touch()
            print("chatter", flush=True)
            if self.helper_dies:
                os._exit(1)
        deadline = time.monotonic() + 60
        while not self.flag.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        return 12 // task, os.getpid()


@pytest.mark.parametrize(("helper_dies", "workers"), [(False, 2), (True, 1)])
def test_every_task_is_done_in_order_even_if_a_helper_dies(tmp_path, helper_dies, workers):
    with Helpers(5) as helpers:
        results = list(helpers.map(Job(tmp_path / "taken", os.getpid(), helper_dies), [1, 2, 3, 4]))
        assert len(helpers) == 1
    assert (tmp_path / "taken").exists()
    assert [number for number, _ in results] == [12, 6, 4, 3]
    assert len({os.getpid(), *(process for _, process in results)}) == workers


def test_an_error_reaches_the_caller_and_the_helpers_end(tmp_path):
    with pytest.raises(ZeroDivisionError), Helpers(1) as helpers:
        list(helpers.map(Job(tmp_path / "taken", os.getpid()), [1, 0, 3]))
    assert [process.poll() is None for process in helpers._processes] == [False]


def test_another_s_built_program_is_not_started_again(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with Helpers(1) as helpers:
        assert len(helpers) == 0
        assert list(helpers.map(abs, [-1, -2])) == [1, 2]


def long_book():
    """Its running head is too rare for any batch of pages to show it."""

    def page(number):
        def draw(canvas):
            column(canvas, ["The Long Haul"] * (number % 8 == 0), y=380)
            column(canvas, GUARD)
            column(canvas, SHIP, 260)

        return draw

    return make(*map(page, range(45)))


def test_a_long_book_converts_as_it_does_on_one_core(monkeypatch):
    data = long_book()
    shared = book(data)
    written = shared.written()
    monkeypatch.setattr(processes, "cores", lambda: 1)
    alone = book(data)
    assert "Long Haul" not in shared.document.text
    assert shared.findings == alone.findings
    assert written == alone.written()


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "book.pdf").write_bytes(long_book())
    (tmp_path / "script.py").write_text(
        "import swodes\nprint('started')\nprint(len(swodes.convert_file('book.pdf', 'out.pdf').findings))\n"
    )
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert (run.stdout.split(), run.stderr) == (["started", "495"], "")


@pytest.mark.parametrize("forks", [False, pytest.param(True, marks=LINUX)])
def test_a_helper_works_and_ends_when_its_caller_is_killed(tmp_path, forks):
    script = f"""
import os, sys, time
from pathlib import Path
from swodes.documents import processes
from tests.documents.test_processes import Job
processes.cores, processes._may_fork = lambda: 2, lambda: {forks}
with processes.Helpers(1) as helpers:
    workers = {{each for _, each in helpers.map(Job(Path(sys.argv[1]), os.getpid(), holds=True), [1, 2])}}
    print(len(workers), flush=True)
    time.sleep(60)
"""
    flag, root = tmp_path / "taken", Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script, flag], cwd=root, stdout=subprocess.PIPE) as caller:
        workers = caller.stdout.readline()
        held = FileLock(flag.with_suffix(".lock"))
        with pytest.raises(Timeout):
            held.acquire(timeout=0)
        caller.kill()
    assert workers.strip() == b"2"
    with held.acquire(timeout=30):
        pass
