"""Starting the app: once for each folder, and with no terminal to tell of a failure."""

import asyncio
import contextlib
import html
import logging.handlers
import socket
import tempfile
import time
import traceback
import webbrowser
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from swodes.files.safe import file_error, make_private_folder
from swodes.rules.errors import SwodesError
from swodes.web.error_log import FORMAT, keep_errors
from swodes.web.serving import open_browser, run_until_stopped

_WAIT_FOR_OTHER = 30  # seconds for another copy to finish starting, or quitting


def run_app(folder: Path, port: int, *, browser: bool, say: Callable[[str], None]) -> None:
    """Serve the home page until Quit. If the app is running already, bring that one up instead."""
    running = folder / ".running"  # holds its link
    lock = FileLock(folder / ".lock")
    try:
        make_private_folder(folder)
        link = _lock_or_find(lock, running)
    except OSError as error:
        raise file_error(folder, "used", error) from error
    if link:
        say(f"swodes is already running: {link}")
        if browser:
            webbrowser.open(link)
        return

    async def serve(stop: asyncio.Event) -> None:
        from swodes.web.home.server import serving_home  # a second start does without it

        async with serving_home(folder, port, stop) as home:
            with _link_published(running, home.link):
                say(f"Campaigns are kept in {folder}.")
                say(f"Home page (keep the link to yourself): {home.link}")
                say("Press Quit there, or Ctrl-C here, to stop.")
                if browser:
                    open_browser(home.link)
                await stop.wait()

    try:
        with _errors_written_to(folder / "errors.log"):
            run_until_stopped(serve)
    finally:
        lock.release()


def show_failure(error: Exception) -> None:
    """Tell the user in a browser, since a double-clicked app has no terminal."""
    message = str(error) if isinstance(error, SwodesError) else "".join(traceback.format_exception(error))
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>swodes has stopped</title>'
        '<body style="max-width: 44rem; margin: 3rem auto; font: 1.1rem/1.5 sans-serif">'
        f'<h1>swodes has stopped</h1><p style="white-space: pre-wrap">{html.escape(message)}</p>'
    )
    with contextlib.suppress(OSError):
        with tempfile.NamedTemporaryFile(prefix="swodes-error-", suffix=".html", delete=False) as file:
            file.write(page.encode(errors="replace"))
        webbrowser.open(Path(file.name).as_uri())


def _lock_or_find(lock: FileLock, running: Path) -> str:
    """Empty once this copy holds the lock. Otherwise the link of the one that does."""
    deadline = time.monotonic() + _WAIT_FOR_OTHER
    while time.monotonic() < deadline:
        with contextlib.suppress(Timeout):
            lock.acquire(blocking=False)
            running.unlink(missing_ok=True)  # left by a copy that was killed
            return ""
        time.sleep(0.1)
        with contextlib.suppress(OSError):
            address = urlsplit(link := running.read_text(encoding="ascii"))
            if address.port:
                socket.create_connection((address.hostname, address.port), timeout=2).close()
                return link
    raise SwodesError("Another copy of swodes is running but does not answer. End it, then start again.")


@contextlib.contextmanager
def _link_published(running: Path, link: str) -> Iterator[None]:
    try:
        running.touch(mode=0o600)
        running.write_text(link, encoding="ascii")
    except OSError as error:
        raise file_error(running.parent, "used", error) from error
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            running.unlink()


@contextlib.contextmanager
def _errors_written_to(path: Path) -> Iterator[None]:
    keep_errors()
    handler = logging.handlers.RotatingFileHandler(path, "a", 1_000_000, 1, encoding="utf-8", delay=True)
    handler.setLevel(logging.ERROR)
    handler.setFormatter(FORMAT)
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        handler.close()
