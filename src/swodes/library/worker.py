"""A process for slow work. PDFium is not thread-safe, and a roll must never wait for a book."""

import asyncio
import contextlib
import gc
import logging
import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from swodes.documents.document import Progress
from swodes.files.safe import file_error
from swodes.library import windows_job
from swodes.rules import errors
from swodes.rules.errors import SwodesError, WorkStopped

T = TypeVar("T")

OWN_FAULT = "swodes failed at this, through a fault of its own. It has noted the details for a bug report."

_REPORT_GAP = 0.25  # seconds

_pipe: Any = None  # in the worker, its end
_last_report = 0.0


class Worker:
    """It starts at its first job and does one at a time. Jobs are module-level functions."""

    def __init__(self) -> None:
        self._running: tuple[BaseProcess, str] | None = None  # with its temporary folder
        self._pipe: Any = None
        self._thread = ThreadPoolExecutor(1, "worker")  # its own, so that a long job holds up no other
        self._closed = False

    async def run(self, job: Callable[..., T], *args: object, progress: Progress | None = None) -> T:
        """The job's result. A `SwodesError` that it raises is raised here, with its type."""
        loop = asyncio.get_running_loop()

        def tell(done: int, whole: int) -> None:
            if progress:
                loop.call_soon_threadsafe(progress, done, whole)

        result: T = await loop.run_in_executor(self._thread, self._run, job, args, tell)
        return result

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def close(self) -> None:
        """Stop it for good."""
        self._closed = True
        self.stop()

    def stop(self) -> None:
        """End the process at once, with any that it started. The next job starts it again."""
        running, self._running = self._running, None
        if running:
            process, folder = running
            if sys.platform != "win32" and process.pid:
                with contextlib.suppress(OSError):
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            # Not waited for here: a process that holds a large book takes a while to go.
            threading.Thread(target=_clear_up, args=(process, folder)).start()

    def _run(self, job: object, args: object, tell: Progress) -> Any:
        if self._closed:
            raise WorkStopped("The work was stopped.")
        running = self._running
        try:
            if not (running and running[0].is_alive()):
                self._start()
            self._pipe.send((job, args))
            while (answer := self._pipe.recv())[0] == "progress":
                tell(*answer[1:])
        except (EOFError, OSError) as error:
            self.stop()
            raise WorkStopped("The work stopped short. The file may be damaged, or too large.") from error
        if answer[0] == "refused":
            raise answer[1]
        if answer[0] == "failed":
            logging.getLogger("swodes").error("%s", answer[1])
            raise SwodesError(OWN_FAULT)
        return answer[1]

    def _start(self) -> None:
        self.stop()
        context = multiprocessing.get_context("spawn")
        try:
            folder = tempfile.mkdtemp(prefix="swodes-")
        except OSError as error:
            raise file_error("The temporary folder", "written", error) from error
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs, folder), daemon=True)
        process.start()
        self._running = (process, folder)
        theirs.close()
        if self._closed:  # while it was starting
            self.stop()
        # On Windows, a process that ends before it has taken its end of the pipe leaves that open for ever.
        if self._pipe not in wait([self._pipe, process.sentinel]):
            raise EOFError
        self._pipe.recv()


def report(done: int, whole: int) -> None:
    """Tell the table, from inside a job, how far it has come."""
    global _last_report
    if _pipe and time.monotonic() - _last_report > _REPORT_GAP:
        _last_report = time.monotonic()
        _pipe.send(("progress", done, whole))


def _clear_up(process: BaseProcess, folder: str) -> None:
    process.join()
    for _ in range(20):  # Windows keeps a file until the last process that has it open has gone
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.lexists(folder):
            return
        time.sleep(0.1)


def _serve(pipe: Any, folder: str) -> None:
    global _pipe
    _pipe = pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the table's to handle
    multiprocessing.current_process().daemon = False  # a daemon may not start processes of its own
    tempfile.tempdir = os.environ["TMPDIR"] = os.environ["TEMP"] = os.environ["TMP"] = folder
    gc.set_threshold(500_000)  # a book is many objects and no garbage, so frequent sweeps only cost time
    _lead_process_group()
    watch = threading.Thread(target=_end_with_table, args=(folder,), daemon=True)
    watch.start()
    with contextlib.suppress(EOFError, OSError):  # the table has gone
        pipe.send("started")
        while True:
            job, args = pipe.recv()
            pipe.send(_answer(job, args))
    watch.join()


def _answer(job: Callable[..., object], args: tuple[object, ...]) -> tuple[object, ...]:
    try:
        return "done", job(*args)
    except SwodesError as error:
        # Another module's error may take arguments that do not survive pickling.
        kind = next(kind for kind in type(error).__mro__ if kind.__module__ == errors.__name__)
        return "refused", kind(str(error))
    except MemoryError:
        return "refused", WorkStopped("The computer ran out of memory. Try a smaller file.")
    except Exception:
        return "failed", traceback.format_exc()


def _lead_process_group() -> None:
    """Tie every process that this one starts to it, and let the table have the processor first."""
    if sys.platform == "win32":
        import ctypes

        windows, this_process = ctypes.windll.kernel32, ctypes.c_void_p(-1)
        windows.SetPriorityClass(this_process, 0x4000)  # BELOW_NORMAL_PRIORITY_CLASS
        with contextlib.suppress(OSError):
            windows_job.end_with_this_process(os.getpid())
    else:
        # A group, but not a session: Linux shares the processor evenly between sessions, however nice.
        os.setpgid(0, 0)
        os.nice(10)


def _end_with_table(folder: str) -> None:
    """Wait until the table has gone, even by a kill; then leave no process and no copy of a book behind."""
    if table := multiprocessing.parent_process():
        table.join()
    shutil.rmtree(folder, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(0)
