"""Time and memory of converting a PDF, beside two libraries only reading it; and OCR on one core and on two.

python -m benchmarks.pdf [PAGES | FILE.pdf]
python -m benchmarks.pdf ocr [PAGES]
python -m benchmarks.pdf check [PAGES]
"""

import io
import json
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import pypdfium2
from PIL import Image
from reportlab.lib.colors import HexColor
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from swodes.documents.pdf import open_pdf

_WORDS = (
    "the crew finds a sealed hatch behind old cargo while patrols sweep every landing bay and nobody in town "
    "will say who paid for that missing freighter or why its pilot left before dawn"
)
_SKILLS = {
    "DEXTERITY": ("Blaster", "dodge", "melee combat"),
    "KNOWLEDGE": ("Languages", "streetwise", "survival"),
    "MECHANICAL": ("Astrogation", "space transports"),
    "PERCEPTION": ("Bargain", "con", "sneak"),
    "STRENGTH": ("Brawling", "stamina"),
    "TECHNICAL": ("First aid", "security"),
}
_LINES, _LEADING, _WIDTH, _SIZE = 56, 11.5, 246, 9

# Each runs in a process of its own, imports included, so that its peak memory is its own.
_CONVERT = "import swodes; swodes.convert_file(source, target)"
_PLUMBER = """
import pdfplumber
with pdfplumber.open(source) as book:
    for page in book.pages:
        page.extract_text()
        page.close()
"""
_PDFIUM = """
import pypdfium2
for page in pypdfium2.PdfDocument(source):
    text = page.get_textpage()
    for index in range(text.count_chars()):
        text.get_charbox(index)
"""
_OCR = """
import os, swodes
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:{cores}])
assert swodes.convert_file(source, target, ocr=True).findings
"""
_OPEN = """
import swodes.documents.ocr, swodes.documents.pdf
if not {with_ocr}:
    swodes.documents.ocr.is_available = lambda: False
swodes.documents.pdf.open_pdf(pathlib.Path(source).read_bytes())
"""
_MEASURED = """
import json, os, pathlib, resource, sys
source, target = sys.argv[1:]
{work}
status = pathlib.Path("/proc/self/status")
if status.exists():  # Linux's getrusage also counts the parent from before the fork
    peak = int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024
else:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps([sum(os.times()[:4]), peak / 1e6]))
"""


class Cost(NamedTuple):
    seconds: float  # of CPU, for the whole process and its helpers
    megabytes: float  # at the main process's peak
    wall: float  # seconds by the clock


def _code(rng: random.Random) -> str:
    return f"{rng.randint(2, 7)}D{rng.choice(('', '', '+1', '+2'))}"


def _section(rng: random.Random) -> list[tuple[str, str]]:
    """A scene and its stat block, as lines with their fonts."""
    words = _WORDS.split()
    paragraphs = [("Bold", f"The {rng.choice(words).title()} {rng.choice(words).title()}")]
    for _ in range(4):
        prose = " ".join(rng.choices(words, k=rng.randint(40, 80))).capitalize()
        paragraphs.append(("Plain", f"{prose}. The trap does {_code(rng)} damage."))
    for statistic, skills in _SKILLS.items():
        paragraphs.append(("Bold", f"{statistic} {_code(rng)}"))
        paragraphs.append(("Plain", ", ".join(f"{skill} {_code(rng)}" for skill in skills)))
    paragraphs.append(("Plain", f"Character Points: {rng.randint(1, 12)}"))
    return [(font, line) for font, text in paragraphs for line in simpleSplit(text, font, _SIZE, _WIDTH)]


def make_book(pages: int, seed: int = 1) -> bytes:
    """Two columns in embedded fonts, with a running head, a tinted panel and its own picture on each page."""
    pdfmetrics.registerFont(TTFont("Plain", "Vera.ttf"))
    pdfmetrics.registerFont(TTFont("Bold", "VeraBd.ttf"))
    rng, target = random.Random(seed), io.BytesIO()
    canvas = Canvas(target, pagesize=(612, 792), invariant=True)
    lines: list[tuple[str, str]] = []
    for page in range(1, pages + 1):
        art = io.BytesIO()
        Image.frombytes("RGB", (60, 6), rng.randbytes(1080)).resize((1500, 150)).save(art, "JPEG")
        canvas.drawImage(ImageReader(art), 0, 0, 612, 60)
        canvas.setFillColor(HexColor("#e3ecf5"))
        canvas.rect(312, 300, _WIDTH + 8, 207, stroke=0, fill=1)
        canvas.setFillColor(HexColor("#222222"))
        canvas.setFont("Bold", _SIZE)
        canvas.drawString(50, 755, f"The Long Haul {page}")
        while len(lines) < 2 * _LINES:
            lines += _section(rng)
        for at, (font, line) in enumerate(lines[: 2 * _LINES]):
            canvas.setFont(font, _SIZE)
            canvas.drawString(50 + 266 * (at // _LINES), 716 - _LEADING * (at % _LINES), line)
        del lines[: 2 * _LINES]
        canvas.showPage()
    canvas.save()
    return target.getvalue()


def _measure(work: str, data: bytes) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "book.pdf")
        source.write_bytes(data)
        command = [sys.executable, "-c", _MEASURED.format(work=work), source, Path(folder, "out.pdf")]
        start = time.perf_counter()
        run = subprocess.run(command, check=True, stdout=subprocess.PIPE)
        return Cost(*json.loads(run.stdout), time.perf_counter() - start)


def measure_swodes(data: bytes) -> Cost:
    """Reading, converting and writing."""
    return _measure(_CONVERT, data)


def measure_pdfplumber(data: bytes) -> Cost:
    """Only reading the text."""
    return _measure(_PLUMBER, data)


def beside_pypdfium2(data: bytes, turns: int = 5) -> tuple[float, float]:
    """Seconds by the clock to convert on every core, and for pypdfium2 to read every character's box."""
    times = [(_measure(_CONVERT, data).wall, _measure(_PDFIUM, data).wall) for _ in range(turns)]
    return min(ours for ours, _ in times), min(theirs for _, theirs in times)


def make_scan(pages: int) -> bytes:
    """The book's pages as grey pictures at 150 dpi."""
    target = io.BytesIO()
    first, *rest = (
        page.render(scale=150 / 72).to_pil().convert("L") for page in pypdfium2.PdfDocument(make_book(pages))
    )
    first.save(target, "PDF", save_all=True, append_images=rest, resolution=150)
    return target.getvalue()


def ocr_on_one_core_and_two(pages: int = 20) -> tuple[float, float]:
    """Seconds by the clock to convert a scan that has no text. Only on Linux."""
    data = make_scan(pages)
    one, two = (_measure(_OCR.format(cores=cores), data).wall for cores in (1, 2))
    return one, two


def second_reading(pages: int = 10) -> float:
    """Seconds of CPU that checking a scan's layer adds to each page, loading the model included."""
    data = open_pdf(make_scan(pages), ocr=True).data
    twice, once = (_measure(_OPEN.format(with_ocr=each), data).seconds for each in (True, False))
    return (twice - once) / pages


def main(wanted: str = "50", pages: str = "20") -> None:
    if wanted == "check":
        print(f"{second_reading(int(pages)):.2f} s of CPU a page")
        return
    if wanted == "ocr":
        one, two = ocr_on_one_core_and_two(int(pages))
        print(f"{one:.1f} s on one core{two:7.1f} s on two{one / two:6.2f} times as fast")
        return
    book = make_book(int(wanted)) if wanted.isdigit() else Path(wanted).read_bytes()
    ours, theirs = measure_swodes(book), measure_pdfplumber(book)
    for name, cost in (("swodes", ours), ("pdfplumber", theirs)):
        print(f"{name:<12}{cost.seconds:7.2f} s of CPU{cost.megabytes:7.0f} MB")
    print(f"ratio       {ours.seconds / theirs.seconds:7.2f}")
    wall, peer = beside_pypdfium2(book)
    print(f"by the clock{wall:7.2f} s, pypdfium2 {peer:.2f} s, ratio {wall / peer:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
