"""A worker keeps an error's type, and leaves no process and no file behind."""

import asyncio
import contextlib
import multiprocessing
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from swodes.library.worker import Worker
from swodes.rules.errors import PasswordNeeded, SwodesError

_CHILD = (
    "import socket, sys, time; held = socket.create_connection(('127.0.0.1', sys.argv[1])); time.sleep(60)"
)


def locked():
    raise PasswordNeeded("It is locked.")


def like_ocr(port):
    """Leave a copy of a book about, and wait for a program that holds a connection while it lives."""
    Path(tempfile.mkdtemp(), "scan.pdf").write_text("secret")
    subprocess.run([sys.executable, "-c", _CHILD, str(port)], check=False)


def run_table(port, folder):
    tempfile.tempdir = folder
    asyncio.run(Worker().run(like_ocr, port))


def assert_all_gone(connection, folder):
    connection.settimeout(20)
    with connection, contextlib.suppress(ConnectionResetError):
        assert connection.recv(1) == b""
    deadline = time.monotonic() + 20
    while list(folder.iterdir()) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not list(folder.iterdir())


def test_an_error_keeps_its_type_and_a_fault_is_logged(caplog):
    async def run():
        with contextlib.closing(Worker()) as worker:
            with pytest.raises(PasswordNeeded, match="It is locked"):
                await worker.run(locked)
            with pytest.raises(SwodesError, match=r"a fault of its own\. [^(]*$"):
                await worker.run(divmod, 1, 0)

    asyncio.run(run())
    assert "Traceback" in caplog.text
    assert "ZeroDivisionError" in caplog.text


def test_a_worker_that_is_stopped_as_it_starts_gives_up_its_job():
    async def run():
        worker = Worker()
        job = asyncio.create_task(worker.run(time.sleep, 60))
        while not worker.is_running:
            await asyncio.sleep(0)
        worker.close()
        with pytest.raises(SwodesError, match="stopped"):
            await job

    asyncio.run(run())


def test_stopping_a_worker_ends_what_it_started(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    async def run(listener):
        worker = Worker()
        job = asyncio.create_task(worker.run(like_ocr, listener.getsockname()[1]))
        connection, _ = await asyncio.to_thread(listener.accept)
        worker.close()
        with pytest.raises(SwodesError):
            await job
        return connection

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        assert_all_gone(asyncio.run(run(listener)), tmp_path)


def test_a_killed_table_leaves_no_process_and_no_copy_of_a_book(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        arguments = (listener.getsockname()[1], str(tmp_path))
        table = multiprocessing.get_context("spawn").Process(target=run_table, args=arguments)
        table.start()
        try:
            connection, _ = listener.accept()
            assert list(tmp_path.rglob("scan.pdf"))
        finally:
            table.kill()
            table.join()
        assert_all_gone(connection, tmp_path)
