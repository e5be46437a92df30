"""A Cloudflare quick tunnel: running `cloudflared`, and reading the address from its log."""

import asyncio
import contextlib
import re
import subprocess
import sys
from collections.abc import Callable

from swodes.files.programs import find_program
from swodes.rules.errors import SwodesError

START_TIMEOUT = 60  # seconds

# The address stands alone in a box. An error names api.trycloudflare.com in a sentence.
_ADDRESS = re.compile(r"\|\s+(https://[a-z0-9-]+\.trycloudflare\.com)\s+\|")
_CONNECTED = re.compile(r"Registered tunnel connection|Connection \S+ registered")
_PROBLEM = re.compile(r"\b(?:ERR|FTL)\b (.*)|^(?!\d{4}-)(.+)")
_NO_WINDOW = 0
if sys.platform == "win32":
    _NO_WINDOW = subprocess.CREATE_NO_WINDOW


def find_cloudflared() -> str | None:
    return find_program("cloudflared")


async def run_tunnel(program: str, origin: str, on_ready: Callable[[str], None]) -> None:
    """Run until cancelled. If cloudflared ends or cannot connect, raise SwodesError with what it said."""
    try:
        process = await asyncio.create_subprocess_exec(
            *(program, "tunnel", "--no-autoupdate", "--url", origin),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            creationflags=_NO_WINDOW,
            limit=2**20,
        )
    except OSError as error:
        raise SwodesError(f"cloudflared could not be started: {error.strerror}.") from error
    assert process.stdout
    address, connected, problem, outcome = "", False, "", "stopped"
    try:
        async with asyncio.timeout(START_TIMEOUT) as starting:
            async for data in process.stdout:
                line = data.decode(errors="replace").strip()
                if match := _PROBLEM.search(line):
                    problem = match[1] or match[2]
                if starting.when():
                    address = match[1] if (match := _ADDRESS.search(line)) else address
                    connected = connected or bool(_CONNECTED.search(line))
                    if address and connected:
                        starting.reschedule(None)
                        on_ready(address)
    except TimeoutError:
        outcome = f"did not connect in {START_TIMEOUT} seconds"
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    said = f" It said: {problem[:300]}" if problem else ""
    raise SwodesError(f"cloudflared {outcome}, so the table is not online.{said}")
