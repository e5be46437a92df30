"""A process for slow work. PDFium is not thread-safe, and a roll must never wait for a book."""

import asyncio
import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from swodes.documents.document import Progress
from swodes.rules.errors import SwodesError

T = TypeVar("T")

_pipe: Any = None  # in the worker, its end
_last_report = 0.0


class Worker:
    """It starts at its first job and does one at a time. Jobs are module-level functions."""

    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._pipe: Any = None
        self._queue, self._turn = asyncio.Lock(), threading.Lock()
        self._closed = False

    async def run(self, job: Callable[..., T], *args: object, progress: Progress | None = None) -> T:
        loop = asyncio.get_running_loop()

        def tell(done: int, whole: int) -> None:
            if progress:
                loop.call_soon_threadsafe(progress, done, whole)

        async with self._queue:  # waiting here, a job takes up no thread
            result: T = await asyncio.to_thread(self._run, job, args, tell)
        return result

    def close(self) -> None:
        self._closed = True
        self.stop()

    def stop(self) -> None:
        """At once, whatever it is doing. The next job starts it again."""
        if process := self._process:
            self._process = None
            if sys.platform != "win32" and process.pid and process.is_alive():
                with contextlib.suppress(OSError):  # its own group, so that an OCR run ends with it
                    os.killpg(process.pid, signal.SIGKILL)
            process.kill()
            process.join()

    def _run(self, job: object, args: object, tell: Progress) -> Any:
        with self._turn:
            if self._closed:
                raise SwodesError("The table is closing.")
            if not (self._process and self._process.is_alive()):
                self._start()
            try:
                self._pipe.send((job, args))
                while (answer := self._pipe.recv())[0] == "progress":
                    tell(*answer[1])
            except (EOFError, OSError) as error:
                self.stop()
                raise SwodesError("The work stopped short. The file may be damaged, or too large.") from error
        if answer[0] == "refused":
            raise SwodesError(answer[1])
        return answer[1]

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        process.start()
        self._process = process
        theirs.close()
        if self._closed:  # while it was starting
            self.stop()


def report(done: int, whole: int) -> None:
    """For a job to tell how far it is."""
    global _last_report
    if time.monotonic() - _last_report > 0.25:
        _last_report = time.monotonic()
        _pipe.send(("progress", (done, whole)))


def _give_way() -> None:
    """The table gets the processor first."""
    if sys.platform == "win32":
        import ctypes

        this_process, below_normal = ctypes.c_void_p(-1), 0x4000
        ctypes.windll.kernel32.SetPriorityClass(this_process, below_normal)
    else:
        # A group, but not a session: Linux shares the processor evenly between sessions, however nice.
        os.setpgid(0, 0)
        os.nice(10)


def _serve(pipe: Any) -> None:
    global _pipe
    _pipe = pipe
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the table's to handle
    _give_way()
    with contextlib.suppress(EOFError, OSError):  # the table has gone
        while True:
            job, args = pipe.recv()
            try:
                pipe.send(("done", job(*args)))
            except SwodesError as error:
                pipe.send(("refused", str(error)))
            except MemoryError:
                pipe.send(("refused", "The computer ran out of memory. Try a smaller file."))
            except (BrokenPipeError, ConnectionResetError):
                raise
            except Exception:
                traceback.print_exc()
                pipe.send(
                    ("refused", "swodes failed at this. The window that runs the table has the details.")
                )
