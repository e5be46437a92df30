"""Campaigns to harm, and the ways to harm them: a kill, a changed byte and a disk that is nearly full."""

import contextlib
import hashlib
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from swodes.table.core.seat import GM
from swodes.table.core.storage.stored_files import in_parts
from swodes.table.features import open_campaign
from swodes.table.journal.records import Handout
from swodes.table.rolls import commands as rolling
from tests.table.party import add, character, new_campaign

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and permissions")


def opened(path):
    return contextlib.closing(open_campaign(path))


def played(path):
    """Makes a campaign with a character and three rolls, and returns its path."""
    with contextlib.closing(new_campaign(path)) as campaign:
        add(campaign, character())
        roll(campaign, 3)
    return path


def roll(campaign, times=1):
    for _ in range(times):
        campaign.do(GM, None, rolling.roll_level, 3)


def snapshot(path):
    with opened(path) as campaign:
        assert campaign.snapshot() == campaign.replayed()
        return campaign.snapshot()


def add_file(campaign, size, *, is_book=False):
    """Stores random bytes that a handout needs. Returns the file's id and the bytes."""
    data = random.Random(name := campaign.new_id()).randbytes(size)
    file = hashlib.sha256(data).hexdigest() if is_book else name
    campaign.store.files.write(file, in_parts(data))
    campaign.do(GM, None, lambda act: act.add(Handout("Map", "", file)))
    return file, data


def in_another_process(script, *words):
    command = [sys.executable, "-c", f"import os, pathlib, sys\nif True:{script}", *map(str, words)]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def change_bytes(path, old, new):
    """Changes a file in place, from another process, so that a table which has it open keeps its lock."""
    script = """
        with open(sys.argv[1], "r+b") as file:
            data = file.read()
            assert bytes.fromhex(sys.argv[2]) in data
            file.seek(0)
            file.write(data.replace(*map(bytes.fromhex, sys.argv[2:])))
    """
    in_another_process(script, path, old.hex(), new.hex()).check_returncode()


@contextlib.contextmanager
def small_disk(folder, megabytes):
    folder.mkdir()
    mounting = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
    if sys.platform != "linux" or subprocess.run(mounting, capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("a small disk needs root on Linux")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def leave_free(disk, size):
    """Fills the small disk until only so many bytes are free."""
    (disk / "filler").unlink(missing_ok=True)
    (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - size))
