"""A Cloudflare quick tunnel: running `cloudflared`, and reading the address from its log."""

import asyncio
import logging
import os
import re
from collections.abc import Callable
from pathlib import Path

from swodes.files.programs import find_program
from swodes.rules.errors import SwodesError
from swodes.web.tied_process import tied_process

START_TIMEOUT = 60  # seconds

# The address stands alone in a box. An error names api.trycloudflare.com in a sentence.
_ADDRESS = re.compile(r"\|\s+(https://[a-z0-9-]+\.trycloudflare\.com)\s+\|")
_CONNECTED = re.compile(r"Registered tunnel connection|Connection \S+ registered")
_PROBLEM = re.compile(r"\b(?:ERR|FTL)\b (.*)|^(?!\d{4}-)(.+)")
_CONFIG = Path(__file__).with_name("cloudflared.yml")


def find_cloudflared() -> str | None:
    return find_program("cloudflared")


async def run_tunnel(program: str, origin: str, on_ready: Callable[[str], None]) -> None:
    """Run until cancelled. If cloudflared ends or cannot connect, raise SwodesError and log what it said."""
    # With no --protocol, a quick tunnel tries only QUIC, which some networks block.
    options = ("--config", str(_CONFIG), "--no-autoupdate", "--protocol", "auto", "--url", origin)
    # These variables would set up the user's own tunnel in place of ours.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TUNNEL_")}
    try:
        async with tied_process((program, "tunnel", *options), environment) as process:
            assert process.stdout
            outcome, problem = await _follow_log(process.stdout, on_ready)
    except OSError as error:
        raise SwodesError(f"cloudflared could not be started: {error.strerror}.") from error
    if problem:
        logging.getLogger(__name__).error("cloudflared said: %s", problem[:300])
    raise SwodesError(
        f"cloudflared {outcome}, so the table is not online. Check this computer's internet connection, "
        "then try again." + (" The Campaign page has the details." if problem else "")
    )


async def _follow_log(log: asyncio.StreamReader, on_ready: Callable[[str], None]) -> tuple[str, str]:
    """Reads until the tunnel has ended or has failed to start. Returns which, and its last complaint."""
    address, connected, problem, outcome = "", False, "", "stopped"
    try:
        async with asyncio.timeout(START_TIMEOUT) as starting:
            async for data in log:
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
    return outcome, problem
