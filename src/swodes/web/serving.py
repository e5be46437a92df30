"""Running a server in this process until it is told to stop."""

import asyncio
import contextlib
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable, Coroutine

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
_OPEN_FILES = 4096


def run_until_stopped(serve: Callable[[asyncio.Event], Coroutine[None, None, None]]) -> None:
    """`serve` is given an event that Ctrl-C sets, and should return once it is set."""

    async def main() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        with contextlib.ExitStack() as stack:
            for number in _STOP_SIGNALS:
                usual = signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
                stack.callback(signal.signal, number, usual)
            await serve(stop)

    _allow_more_files()
    asyncio.run(main())


def open_browser(link: str) -> None:
    """In a thread, because some browsers do not return until they close."""
    threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()


def _allow_more_files() -> None:
    """macOS starts a program with room for 256, fewer than a listener's connections."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            with contextlib.suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (_OPEN_FILES, hard))
