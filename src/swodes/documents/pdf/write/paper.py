"""Paper to lay over a scanned word: in the shade and grain of the paper around it, and over no other ink."""

import io
import random
from typing import NamedTuple

from PIL import Image, ImageChops, ImageFilter

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.write.word_ink import EM, Edges, WordInk, grown, mapped, median_colour, quantiles

_CELL = EM // 3  # pixels over which the paper's shade is averaged
_COARSER = 2  # times the cutting's pixels; that is about as fine as a scan's own
_BARE = b"\xff".ljust(256, b"\0")
_ENOUGH = bytes(96).ljust(256, b"\xff")  # of a cell's pixels, to tell its shade
_NEAR = (b"\xff" * 28).ljust(256, b"\0")  # levels from the usual shade; any further off is art or other paper


class Paper(NamedTuple):
    jpeg: bytes
    mask: Image.Image  # how much each pixel covers
    edges: Edges  # in the cutting


def paper_over(word: WordInk) -> Paper:
    """Returns the picture that hides a word's ink."""
    mask = _cover(word)
    # A viewer stretches a picture to whole pixels, which a clear border keeps from reaching other ink.
    edges = grown(mask, 2 * _COARSER).getbbox() or word.box
    size = (max(1, (edges[2] - edges[0]) // _COARSER), max(1, (edges[3] - edges[1]) // _COARSER))
    bare = _bare_paper(word)
    shade = _shade(word.cutting, bare)
    paper = shade.resize(size, Image.Resampling.BILINEAR, edges)
    target = io.BytesIO()
    _with_grain(paper, _grain(word.cutting, shade, bare), seed=sum(edges)).save(target, "JPEG", quality=85)
    return Paper(target.getvalue(), mask.resize(size, Image.Resampling.BOX, edges), edges)


def _cover(word: WordInk) -> Image.Image:
    """Returns a soft mask over the word and the blur around it, which keeps clear of all other ink."""
    whole = word.own.copy()
    whole.paste(255, word.box)  # with any hairline that is too faint to be a mark
    halo = grown(whole, th.INK_HALO * word.em).filter(ImageFilter.BoxBlur(1))
    spared = grown(word.other, th.INK_CLEARANCE * word.em).filter(ImageFilter.BoxBlur(1))
    return ImageChops.lighter(ImageChops.subtract(halo, spared), grown(word.own, 1))


def _bare_paper(word: WordInk) -> Image.Image:
    """Returns a mask of the word's own paper, well away from ink where there is any such."""
    _, top, _, base = word.box
    inkless = mapped(word.ink, _BARE)
    grey = word.cutting.convert("L")
    line = (0, top, grey.width, base)
    (usual,) = quantiles(grey.crop(line).histogram(inkless.crop(line)), 0.5)
    alike = mapped(ImageChops.difference(grey, Image.new("L", grey.size, usual)), _NEAR)
    clear = ImageChops.subtract(alike, grown(ImageChops.lighter(word.own, word.other), th.INK_HALO * word.em))
    return clear if clear.histogram()[255] > _CELL**2 else alike


def _shade(cutting: Image.Image, bare: Image.Image) -> Image.Image:
    """Returns the cutting as it would be with no ink and no grain."""
    seen = cutting.copy()
    seen.putalpha(bare)
    cells = seen.reduce(_CELL)  # which weighs each pixel by its alpha
    red, green, blue = (round(255 * part) for part in median_colour(cutting, bare))
    shade = Image.new("RGB", cells.size, (red, green, blue))
    shade.paste(cells.convert("RGB"), mask=mapped(cells.getchannel("A"), _ENOUGH))
    return shade.resize(cutting.size, Image.Resampling.BILINEAR)


def _grain(cutting: Image.Image, shade: Image.Image, bare: Image.Image) -> int:
    """Returns by how many levels the bare paper usually differs from its shade."""
    return quantiles(ImageChops.difference(cutting, shade).convert("L").histogram(bare), 0.5)[0]


def _with_grain(paper: Image.Image, grain: int, seed: int) -> Image.Image:
    """Returns the paper with random grain, seeded so that a book always converts to the same file."""
    noise = Image.frombytes("L", paper.size, random.Random(seed).randbytes(paper.width * paper.height))
    spread = bytes(round(level * 6 * grain / 255) % 256 for level in range(256))
    return ImageChops.add(paper, mapped(noise, spread).convert("RGB"), offset=-3 * grain)
