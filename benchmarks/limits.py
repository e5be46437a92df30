"""Input past each limit, given to the command line under a 2 GB memory cap: `python -m benchmarks.limits`."""

import resource
import subprocess
import tempfile
import time
import zipfile
from pathlib import Path

import pikepdf

from benchmarks.peers import SWODES
from swodes.books.archive import MOST_BOOKS
from swodes.documents.office.old_workbook import MOST_XLS
from swodes.documents.rtf import MOST_RTF
from swodes.rules.limits import MB, MOST_NESTING, MOST_PAGES, MOST_PDF, MOST_TEXT, MOST_UNPACKED
from tests.documents.samples import docx, epub, ods, paragraph, unzipped, xls, zipped

CAP = 2 * 1024**3


def _long_text(path):
    path.write_bytes(b"blaster 4D\n" * (MOST_TEXT // 11 + 1))


def _large_pdf(path):
    with path.open("wb") as file:
        file.write(b"%PDF-1.7\n")
        file.truncate(MOST_PDF + 1)


def _long_pdf(path):
    with pikepdf.new() as pdf:
        for _ in range(MOST_PAGES + 1):
            pdf.add_blank_page()
        pdf.save(path)


def _zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in unzipped(docx(paragraph("Hull: 4D"))).items():
            archive.writestr(name, data)
        with archive.open("word/media/zeros.bin", "w") as part:
            for _ in range(MOST_UNPACKED // MB + 1):
                part.write(bytes(MB))


def _large_rtf(path):
    with path.open("wb") as file:
        file.write(rb"{\rtf1 ")
        file.truncate(MOST_RTF + 1)


def _large_xls(path):
    path.write_bytes(xls([["Hull", "4D"]]) + bytes(MOST_XLS))


def _long_epub(path):
    path.write_bytes(epub(*["blaster 4D " * (MOST_TEXT // 20)] * 2))


def _repeated_ods(path):
    cell = '<table:table-cell table:number-columns-repeated="99999999"><text:p>4D</text:p></table:table-cell>'
    path.write_bytes(ods(f"<table:table><table:table-row>{cell}</table:table-row></table:table>"))


def _many_books(path):
    path.write_bytes(zipped({f"{number}.txt": "Hull: 4D" for number in range(MOST_BOOKS + 1)}))


def _long_json(path):
    path.write_bytes(b'[{"name": "a", "type": "npc", "system": {}}' + b", 1" * (MOST_TEXT // 3) + b"]")


def _nested(opening, closing=""):
    return lambda path: path.write_text(opening * 500 * MOST_NESTING + closing * 500 * MOST_NESTING)


FILES = {
    "long.txt": _long_text,
    "large.pdf": _large_pdf,
    "long.pdf": _long_pdf,
    "bomb.docx": _zip_bomb,
    "large.rtf": _large_rtf,
    "large.xls": _large_xls,
    "long.epub": _long_epub,
    "repeated.ods": _repeated_ods,
    "many.zip": _many_books,
    "long.json": _long_json,
    "deep.rtf": lambda path: path.write_text(r"{\rtf1" + "{" * 500 * MOST_NESTING),
    "deep.json": _nested("[", "]"),
    "deep.yaml": _nested("{a: ", "}"),
    "deep.html": _nested("<div>", "</div>"),
}
COMMANDS = (["level", "1000D"], ["roll", "10001"], ["odds", "5", "--vs", "10001"])


def _refusal(words, folder):
    """The seconds that the refusal took, and its message."""
    start = time.perf_counter()
    run = subprocess.run(
        [SWODES, *words],
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
    )
    assert run.returncode == 1 and "limit" in run.stderr and run.stderr.count("\n") == 1, (words, run.stderr)
    return time.perf_counter() - start, run.stderr.strip()


def refusals():
    with tempfile.TemporaryDirectory() as folder:
        for name, make in FILES.items():
            make(Path(folder, name))
        commands = [*COMMANDS, *([job, name] for name in FILES for job in ("convert", "cast", "catalogue"))]
        results = [_refusal(words, folder) for words in commands]
        assert sorted(path.name for path in Path(folder).iterdir()) == sorted(FILES)
    return results


if __name__ == "__main__":
    for seconds, message in refusals():
        print(f"{seconds:5.2f} s  {message}")
