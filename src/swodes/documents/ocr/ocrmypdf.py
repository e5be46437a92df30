"""Running the outside program OCRmyPDF."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from swodes.documents.processes import NO_WINDOW, cores
from swodes.rules.errors import SwodesError

_KEEP_PICTURES = ("--output-type", "pdf", "--optimize", "0")
# At its usual threshold it leaves most sideways pages as they are.
_TURN_PAGES = ("--rotate-pages", "--rotate-pages-threshold", "2")
# Homebrew's and MacPorts', which an app that is started from Finder does not have on its PATH.
_MAC_FOLDERS = ("/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin")


def _environment() -> dict[str, str]:
    """The program needs the longer PATH too, to find Tesseract and Ghostscript."""
    environment = dict(os.environ)
    if sys.platform == "darwin":
        environment["PATH"] = os.pathsep.join([*os.get_exec_path(), *_MAC_FOLDERS])
    return environment


def find_ocrmypdf() -> str | None:
    return shutil.which("ocrmypdf", path=_environment().get("PATH"))


def run_ocrmypdf(
    program: str, data: bytes, textless: Sequence[int], garbled: Sequence[int], *, has_form: bool
) -> bytes:
    # Redoing reads the picture on a page that also has a little real text, but it refuses forms.
    for mode, pages in (("--skip-text" if has_form else "--redo-ocr", textless), ("--force-ocr", garbled)):
        if pages:
            data = _run(program, data, [mode, "--pages", ",".join(map(str, pages))])
    return data


def _run(program: str, data: bytes, options: Sequence[str]) -> bytes:
    try:
        with tempfile.TemporaryDirectory(prefix="swodes-") as folder:
            source, target = Path(folder, "scan.pdf"), Path(folder, "read.pdf")
            source.write_bytes(data)
            run = subprocess.run(
                [program, *_KEEP_PICTURES, *_TURN_PAGES, "--jobs", str(cores()), *options, source, target],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
                # Its own copies of the pages go with the folder, however it ends.
                env=_environment() | {"TMPDIR": folder},
                creationflags=NO_WINDOW,
            )
            if run.returncode == 0:
                return target.read_bytes()
    except OSError as error:
        raise SwodesError(f"OCRmyPDF could not be run ({error.strerror}). Check its installation.") from error
    said = " ".join(run.stderr.decode(errors="replace").split())[-200:] or f"exit status {run.returncode}"
    raise SwodesError(f"OCRmyPDF could not read this PDF ({said}).")
