"""Helper processes that share a long job, such as reading pages, with the process that started them.

They are not `multiprocessing`'s, which run the caller's script again and so need a `__main__` guard in it.
"""

import contextlib
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any, Self, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

# Without it, a windowed program on Windows flashes a console for each process that it starts.
NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)

_FLAG = "--swodes-helper"
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import _serve; _serve()"
_MOST_HELPERS = 7

_built_app_serves = False


def serve_if_asked() -> None:
    """A built app calls this first of all, since its helpers are copies of itself."""
    global _built_app_serves
    _built_app_serves = True
    if sys.argv[1:] == [_FLAG]:
        _serve()


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _command() -> list[str] | None:
    if getattr(sys, "frozen", False):
        return [sys.executable, _FLAG] if _built_app_serves else None
    return [sys.executable, "-P", "-c", _START, *map(str, sys.path)] if sys.executable else None


def _may_fork() -> bool:
    """Only on Linux, and only with no other thread, whose locks the copy would inherit."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


class _Fork:
    """A helper that is a copy of this process, so it need not load its libraries. Used as a `Popen`."""

    def __init__(self) -> None:
        (their_tasks, tasks), (results, their_results) = os.pipe(), os.pipe()
        self.pid = os.fork()
        if not self.pid:
            try:
                gc.freeze()  # what the caller has not yet collected is not the helper's to close
                signal.set_wakeup_fd(-1)
                for source, target in (
                    (their_tasks, 0),
                    (their_results, 1),
                    (os.open(os.devnull, os.O_WRONLY), 2),
                ):
                    os.dup2(source, target)
                for number in {int(path.name) for path in Path("/proc/self/fd").iterdir()} - {0, 1, 2}:
                    os.closerange(number, number + 1)
                _serve()
            finally:
                os._exit(1)
        os.close(their_tasks)
        os.close(their_results)
        self.stdin, self.stdout = os.fdopen(tasks, "wb"), os.fdopen(results, "rb")

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, signal.SIGKILL)

    def wait(self) -> None:
        with contextlib.suppress(ChildProcessError):
            os.waitpid(self.pid, 0)


class Helpers:
    """Up to `most` processes, one for each spare core. They do one job, and end with the `with` block.

    The caller works too, and does any task that a helper fails at, so errors are raised as without helpers.
    """

    def __init__(self, most: int) -> None:
        self._processes: list[subprocess.Popen[bytes] | _Fork] = []
        self._threads: list[threading.Thread] = []
        self._changed = threading.Condition()
        self._waiting: list[int] = []  # the tasks that nobody has, the first at the end
        self._results: dict[int, Any] = {}
        for _ in range(min(most, cores() - 1, _MOST_HELPERS)):
            with contextlib.suppress(OSError):
                if _may_fork():
                    self._processes.append(_Fork())
                elif command := _command():
                    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
                    self._processes.append(
                        subprocess.Popen(
                            command, stdin=pipe, stdout=pipe, stderr=nowhere, creationflags=NO_WINDOW
                        )
                    )

    def __len__(self) -> int:
        return len(self._processes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
        for thread in self._threads:
            thread.join()
        for process in self._processes:
            for pipe in filter(None, (process.stdin, process.stdout)):
                with contextlib.suppress(OSError):  # what is left in it has no reader
                    pipe.close()
            process.wait()

    def map(self, job: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """The results in order. The helpers start at once, and the caller joins in when it asks for one.

        The job is pickled once for each helper, so it may be an object that keeps a file open.
        """
        self._waiting = list(reversed(range(len(tasks))))
        packed = pickle.dumps(job) if self._processes else b""
        for process in self._processes:
            arguments = (process.stdin, process.stdout, packed, tasks)
            self._threads.append(thread := threading.Thread(target=self._feed, args=arguments, daemon=True))
            thread.start()
        return (self._result(index, job, tasks) for index in range(len(tasks)))

    def _result(self, index: int, job: Callable[[Task], Result], tasks: Sequence[Task]) -> Result:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: index in self._results or self._waiting)
                if index in self._results:
                    result: Result = self._results.pop(index)
                    return result
                taken = self._waiting.pop()
            self._results[taken] = job(tasks[taken])

    def _feed(
        self, to_helper: IO[bytes], from_helper: IO[bytes], job: bytes, tasks: Sequence[object]
    ) -> None:
        taken = None
        try:
            to_helper.write(job)
            to_helper.flush()
            del job
            pickle.load(from_helper)  # it is ready: a short job must not wait for it to start
            while True:
                with self._changed:
                    if not self._waiting:
                        return
                    taken = self._waiting.pop()
                _send(tasks[taken], to_helper)
                result = pickle.load(from_helper)
                with self._changed:
                    self._results[taken], taken = result, None
                    self._changed.notify()
        except Exception:  # whatever it was, the caller meets it again or does without this helper
            with self._changed:
                if taken is not None:
                    self._waiting.append(taken)
                self._changed.notify()


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    """Do tasks until the pipe closes, which it does however the caller ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the caller's to handle
    try:
        with os.fdopen(0, "rb") as tasks, os.fdopen(os.dup(1), "wb") as results:
            os.dup2(2, 1)  # a library's chatter must not get among the results
            job = pickle.load(tasks)
            _send(None, results)
            while True:
                _send(job(pickle.load(tasks)), results)
    finally:
        os._exit(0)
