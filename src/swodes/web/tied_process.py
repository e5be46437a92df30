"""Runs an outside program that cannot outlive this process, even if this one is killed."""

import asyncio
import contextlib
import subprocess
import sys
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Mapping, Sequence
from typing import Any

from swodes.documents.processes import NO_WINDOW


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
            _put_in_job_that_ends_with_us(process.pid, stack)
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


if sys.platform == "win32":
    import ctypes
    import struct

    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000
    _SET_QUOTA_AND_TERMINATE = 0x0101

    def _put_in_job_that_ends_with_us(pid: int, stack: contextlib.AsyncExitStack) -> None:
        """Only this process holds the job's handle, so Windows ends the program when this one ends."""
        windows = ctypes.WinDLL("kernel32", use_last_error=True)
        windows.CreateJobObjectW.restype = windows.OpenProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(windows.CreateJobObjectW(None, None))
        process = ctypes.c_void_p(windows.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
        for handle in (job, process):
            stack.callback(windows.CloseHandle, handle)
        limits = struct.pack("16xI124x", _KILL_ON_JOB_CLOSE)
        if not (
            windows.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
            and windows.AssignProcessToJobObject(job, process)
        ):
            raise ctypes.WinError(ctypes.get_last_error())
