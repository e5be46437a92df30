"""Every command, as a real process, through the accidents of a terminal and a disk."""

import errno
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from swodes.cli import COMMANDS
from tests.documents.pdf.making import SHIP, make

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals, terminals and limits")

SWODES = [sys.executable, "-c", "from swodes.cli import main; main()"]
BOOK = "## Zoë 龍\nDEXTERITY 3D\nDodge 4D\nSTRENGTH 2D\n\nThe gizmo is rated 3D.\n"
GEAR = "## Zoë 龍 pistol\nType: Blaster pistol\nCost: 500\nDamage: 4D\n"
PRINTING = [
    "--help",
    "convert book.md",
    "cast book.md",
    "roll 5 --vs 10",
    "odds 4D",
    "level 4D",
    "bonus 1D",
    "chart",
    "character show zoe.toml",
    "catalogue gear.md",
]
PLAY = "play --port 0 --no-browser"
WRITING = [
    "convert book.md -o old --force",
    "cast book.md -o old.pdf --force",
    "character new old.toml --add dex=7 --force",
    "character award zoe.toml --skill-points 3",
    "character sheet zoe.toml -o old.pdf --force",
]


@pytest.fixture(autouse=True)
def folder(run, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("book.md").write_text(BOOK, encoding="utf-8")
    Path("gear.md").write_text(GEAR, encoding="utf-8")
    assert run("character", "new", "zoe.toml", "--name", "Zoë 龍", "--add", "dex=7").exit_code == 0
    for name in ("old", "old.pdf", "old.toml"):
        Path(name).write_text("mine")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def start(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options):
    return subprocess.Popen(
        [*SWODES, *command.split()], stdin=subprocess.PIPE, stdout=stdout, stderr=stderr, **options
    )


def ended(process):
    """Its exit status, output and messages."""
    try:
        output, said = process.communicate(timeout=60)
    finally:
        process.kill()
    assert not re.search(b"Traceback|Exception", said or b"")
    return process.returncode, output, said


def test_every_command_is_tried():
    assert {command.split()[0] for command in (*PRINTING, PLAY)} >= set(COMMANDS) - {"app"}  # in tests/app


@pytest.mark.parametrize("command", [*PRINTING, PLAY])
def test_a_closed_pipe_ends_it_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    status, _, said = ended(start(command, stdout=writing))
    os.close(writing)
    assert status == 1
    assert b"Error" not in said


@pytest.mark.parametrize("command", ["--help", "convert book.md", "chart"])
def test_output_to_a_full_disk_is_an_error(command):
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    with Path("/dev/full").open("wb") as full:
        status, _, said = ended(start(command, stdout=full))
    assert status == 1
    assert b"the disk is full" in said


@pytest.mark.parametrize("command", PRINTING)
def test_an_old_terminal_with_no_colour(command):
    import pty

    screen, terminal = pty.openpty()
    plain = os.environ | {"NO_COLOR": "1", "TERM": "xterm", "PYTHONIOENCODING": "iso8859-5"}
    process = start(command, stdout=terminal, stderr=terminal, env=plain)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how Linux says that the terminal has closed
        while block := os.read(screen, 4096):
            shown += block
    os.close(screen)
    assert ended(process)[0] == 0
    assert shown.strip() and shown.isascii() and b"\x1b" not in shown
    assert (b"Zoe ?" in shown) == command.endswith((".md", ".toml"))


def test_a_console_with_no_minus_sign_gets_a_hyphen_and_a_pipe_gets_the_bytes():
    Path("book.md").write_text("The gizmo is rated 3D, or −1D in fog.", encoding="utf-8")
    _, output, said = ended(start("convert book.md", env=os.environ | {"PYTHONIOENCODING": "cp1252"}))
    assert "−4".encode() in output
    assert b"or -1D in fog" in said


def test_ctrl_c_in_a_batch_leaves_only_whole_files():
    Path("long.pdf").write_bytes(make(*[SHIP] * 300))
    before = contents()
    process = start("convert book.md long.pdf")
    next(line for line in process.stderr if line.startswith(b"Wrote"))
    process.send_signal(signal.SIGINT)
    status, _, said = ended(process)
    assert (status, said.strip()) == (1, b"Aborted!")
    assert contents().keys() - before.keys() == {Path("book.swodes.md")}


def test_ctrl_c_at_a_question_writes_nothing():
    before = contents()
    process = start("character new mara.toml --ask")
    process.stdout.read(1)
    process.send_signal(signal.SIGINT)
    process.wait(60)
    assert ended(process)[0] == 1
    assert contents() == before


@pytest.mark.parametrize("command", WRITING)
def test_a_disk_that_fills_leaves_the_old_file_whole(command):
    import resource

    before = contents()
    process = start(command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)))
    status, _, said = ended(process)
    assert status == 1
    assert re.search(rb"(old|zoe)\S*: cannot be written: it is too large for this disk", said)
    assert contents() == before


@pytest.mark.parametrize("command", [*WRITING, "cast book.md -o new/", "convert book.md -o new/", PLAY])
@pytest.mark.parametrize(
    ("code", "cause"), [(errno.EACCES, "permission is denied"), (errno.EROFS, "read-only")]
)
def test_a_read_only_folder_is_named_as_the_cause(run, monkeypatch, command, code, cause):
    """The refusal is staged, since permissions do not bind the root user of a container."""
    before, opening = contents(), Path.open

    def refuse(path, *_, **__):
        raise OSError(code, os.strerror(code), str(path))

    def only_to_read(path, mode="r", *more, **options):
        return opening(path, mode, *more, **options) if "r" in mode else refuse(path)

    monkeypatch.setattr(Path, "open", only_to_read)
    monkeypatch.setattr(Path, "mkdir", refuse)
    result = run(*command.split())
    assert result.exit_code == 1
    assert cause in result.stderr
    assert contents() == before


def test_a_read_only_file_is_not_replaced(run, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)
    assert "not read-only" in run("convert", "book.md", "-o", "old", "--force").stderr
    assert Path("old").read_text() == "mine"


def test_ctrl_c_while_a_library_loads(run, monkeypatch):
    def interrupted(*_, **__):
        raise ImportError from KeyboardInterrupt()

    monkeypatch.setattr("swodes.books.convert.open_document", interrupted)
    assert run("convert", "book.md").stderr.strip() == "Aborted!"
