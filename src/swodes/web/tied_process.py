"""Runs an outside program that cannot outlive this process, even if this one is killed."""

import asyncio
import contextlib
import subprocess
import sys
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from swodes.documents.processes import NO_WINDOW
from swodes.library import windows_job


@contextlib.asynccontextmanager
async def tied_process(command: Sequence[str], environment: Mapping[str, str]) -> AsyncIterator[Process]:
    """Starts the program, with all that it prints in `stdout`, and ends it afterwards. Raises OSError."""
    async with contextlib.AsyncExitStack() as stack:
        options: dict[str, Any] = {"creationflags": NO_WINDOW}
        if sys.platform != "win32":
            options["process_group"] = await stack.enter_async_context(_group_that_ends_with_us())
        process = await asyncio.create_subprocess_exec(
            *command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            limit=2**20,
            **options,
        )
        stack.push_async_callback(_end, process)
        if sys.platform == "win32":
            windows_job.end_with_this_process(process.pid)
        yield process


async def _end(process: Process) -> None:
    with contextlib.suppress(ProcessLookupError):
        process.kill()
    await process.wait()


@contextlib.asynccontextmanager
async def _group_that_ends_with_us() -> AsyncIterator[int]:
    """Starts a shell that kills its process group once our pipe to it closes, and gives that group."""
    shell = await asyncio.create_subprocess_exec(
        "/bin/sh", "-c", "read line; kill -s KILL 0", stdin=subprocess.PIPE, process_group=0
    )
    try:
        yield shell.pid
    finally:
        assert shell.stdin
        shell.stdin.close()
        await shell.wait()
