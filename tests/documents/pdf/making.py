"""Small PDFs made to order, and ways of looking at them."""

import io
import subprocess

import pdfplumber
import pikepdf
import pypdfium2 as pdfium
from PIL import Image, ImageChops, ImageDraw
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from swodes.books.convert import read_book
from tests.programs import need

WIDTH, HEIGHT = 500, 400
SCALE = 2
pdfmetrics.registerFont(TTFont("Vera", "Vera.ttf"))

GUARD = ["DEXTERITY 3D+2", "Blaster 5D, dodge 4D+1.", "STRENGTH 2D", "Brawling 3D", "Character Points: 5"]
SHIP = ["Maneuverability: 3D", "Hull: 4D", "Shields: 1D", "Fire Control: 2D", "Damage: 5D"]


def make(*pages, **options):
    """Each page is a function that draws on a canvas, or a list of lines."""
    target = io.BytesIO()
    canvas = Canvas(target, pagesize=(WIDTH, HEIGHT), invariant=True, **options)
    for page in pages:
        page(canvas) if callable(page) else column(canvas, page)
        canvas.showPage()
    canvas.save()
    return target.getvalue()


def column(canvas, lines, x=40, y=320, font="Helvetica", size=10):
    canvas.setFont(font, size)
    for at, line in enumerate(lines):
        canvas.drawString(x, y - 1.25 * size * at, line)


def across(canvas, rows, xs, y=320):
    """Draw row by row, as a table is drawn."""
    for at, row in enumerate(rows):
        for x, cell in zip(xs, row, strict=True):
            column(canvas, [cell], x, y - 12.5 * at)


def altered(data, change, **options):
    target = io.BytesIO()
    with pikepdf.open(io.BytesIO(data)) as pdf:
        change(pdf)
        pdf.save(target, **options)
    return target.getvalue()


def layer_off(data):
    def switch(pdf):
        shown = pdf.Root.OCProperties.D
        shown.OFF, shown.ON = shown.ON, pikepdf.Array()

    return altered(data, switch)


def book(data, **options):
    return read_book(data, "book.pdf", **options)


def lines(data, **options):
    return [line.strip() for line in book(data, **options).document.text.splitlines() if line.strip()]


def with_pdfium(data, page=1, scale=SCALE):
    pages = pdfium.PdfDocument(data)
    try:
        pages.init_forms()
        return pages[page - 1].render(scale=scale).to_pil().convert("RGB")
    finally:
        pages.close()


def with_poppler(data, page=1):
    command = [need("pdftoppm"), "-cropbox", "-r", str(72 * SCALE), "-f", str(page), "-l", str(page), "-"]
    return Image.open(io.BytesIO(subprocess.run(command, input=data, capture_output=True, check=True).stdout))


def pixels(box, picture, grown=0):
    width, height = picture.size
    left, top = box.left * width, box.top * height
    edges = left - grown, top - grown, left + box.width * width + grown, top + box.height * height + grown
    return tuple(map(round, edges))


def changed(before, after, besides=(), by=0):
    """The box round the pixels that differ, leaving out some boxes."""
    difference = ImageChops.difference(before, after).convert("L").point(lambda level: 255 * (level > by))
    for box in besides:
        ImageDraw.Draw(difference).rectangle(box, fill=0)
    return difference.getbbox()


def drawn(data, page=1):
    """The letters that the layer sets, each with its font, size, colour and sides."""

    def only_layer(pdf):
        for each in pdf.pages:
            forms = [name for name in each.Resources.get("/XObject", {}) if name.startswith("/Swodes")]
            each.Contents = pdf.make_stream(" ".join(f"{name} Do" for name in forms).encode())

    with pdfplumber.open(io.BytesIO(altered(data, only_layer))) as pdf:
        return pdf.pages[page - 1].chars


def spelt(letters):
    return "".join(letter["text"] for letter in letters)
