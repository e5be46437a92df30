"""Giving scanned pages a text layer, with the outside program ocrmypdf."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pikepdf

from swodes.documents.pdf.source import damage_as_error, open_objects, save
from swodes.rules.errors import SwodesError

_KEEP_PICTURES = ("--output-type", "pdf", "--optimize", "0")
_HOW_TO_GET = (
    "--ocr needs the program ocrmypdf. Install it with `sudo apt install ocrmypdf` on Linux or "
    "`brew install ocrmypdf` on macOS; for Windows, see ocrmypdf.readthedocs.io."
)


def recognise(data: bytes, password: str | None, textless: Sequence[int], garbled: Sequence[int]) -> bytes:
    """The file with these pages, counted from 1, read by OCR. Garbled pages become pictures."""
    program = shutil.which("ocrmypdf")
    if program is None:
        raise SwodesError(_HOW_TO_GET)
    with open_objects(data, password) as pdf, damage_as_error():
        locked = pdf.is_encrypted and bool(pdf.encryption.user_password or password)
        # Redoing reads the picture on a page that also has a little real text, but it refuses forms.
        mode = "--skip-text" if "/AcroForm" in pdf.Root else "--redo-ocr"
        if pdf.is_encrypted:
            data = save(pdf, locked=False)
    for option, pages in ((mode, textless), ("--force-ocr", garbled)):
        if pages:
            data = _run(program, data, [option, "--pages", ",".join(map(str, pages))])
    if not (locked and password):
        return data
    with open_objects(data, None) as pdf, damage_as_error():
        return save(pdf, locked=pikepdf.Encryption(user=password, owner=password))


def _run(program: str, data: bytes, options: Sequence[str]) -> bytes:
    try:
        with tempfile.TemporaryDirectory(prefix="swodes-") as folder:
            source, target = Path(folder, "scan.pdf"), Path(folder, "read.pdf")
            source.write_bytes(data)
            command = [program, *_KEEP_PICTURES, *options, str(source), str(target)]
            run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            if run.returncode == 0:
                return target.read_bytes()
    except OSError as error:
        raise SwodesError(f"ocrmypdf could not be run ({error.strerror}). Check its installation.") from error
    said = " ".join(run.stderr.decode(errors="replace").split())[-200:] or f"exit status {run.returncode}"
    raise SwodesError(f"ocrmypdf could not read this PDF ({said}). Convert it without --ocr.")
