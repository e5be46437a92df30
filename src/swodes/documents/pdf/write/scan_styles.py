"""Judges the type of a scan's words from their ink: its family, size, width, weight and colour.

One short word says little of its type, so words that look alike or stand together share theirs.
"""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median
from typing import NamedTuple

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.geometry import Colour
from swodes.documents.pdf.write.fonts import Face, standard_font, standard_widths
from swodes.documents.pdf.write.text_style import TextStyle, rgb
from swodes.documents.pdf.write.word_ink import WordInk, strokes_of

# How thick the upright strokes of each font are, in ems.
_STEMS = {"Times-Roman": 0.084, "Times-Bold": 0.139, "Helvetica": 0.084, "Helvetica-Bold": 0.14}


class Sample(NamedTuple):
    """What can be measured of one word's type."""

    text: str
    size: float  # in points, as is its width
    width: float
    stem: float  # the thickness of its upright strokes, in ems
    hairline: float  # and of its level ones, as a share of that
    colour: Colour
    paper: Colour
    depth: float  # how near its colour comes to the strongest ink of its page, up to 1

    @property
    def weight(self) -> float:
        """How thick its strokes were printed. Blur makes a thin one as much paler as it makes it wider."""
        return self.stem * self.depth

    def deepened(self, times: float) -> Colour:
        """Returns its colour so many times further from its paper's, up to the page's strongest ink."""
        times = max(1, min(times, 1 / self.depth))
        pairs = zip(self.colour, self.paper, strict=True)
        red, green, blue = (max(0, min(1, paper + (ink - paper) * times)) for ink, paper in pairs)
        return red, green, blue


def sample_of(text: str, found: WordInk, unit: float, extremes: tuple[float, float]) -> Sample:
    """Measures a word. `unit` is points to a pixel, and `extremes` its page's darkest and lightest shade."""
    stem, hairline = strokes_of(found)
    # Coloured ink is at its strongest in only one of red, green and blue.
    ink, paper = max(zip(found.colour, found.paper, strict=True), key=lambda pair: abs(pair[0] - pair[1]))
    contrast, strongest = abs(ink - paper), abs(extremes[ink > paper] - paper)
    depth = max(th.PALEST_INK, contrast / strongest) if contrast < strongest else 1
    size, width = found.em * unit, (found.box[2] - found.box[0]) * unit
    return Sample(text, size, width, stem, hairline / stem if stem else 1, found.colour, found.paper, depth)


def styles_of(samples: Sequence[Sample]) -> list[TextStyle]:
    """Returns the type of each of a page's words, which come in reading order."""
    sizes = _evened([sample.size for sample in samples], th.SAME_SIZE)
    stems = _evened([sample.stem for sample in samples], th.SAME_STEM)
    # Ink spreads into the paper, so light letters on a dark panel are thinner than dark ones of their type.
    groups: dict[tuple[str, bool], list[int]] = defaultdict(list)
    for at, (sample, family) in enumerate(zip(samples, _families(samples), strict=True)):
        groups[family, sum(sample.colour) > sum(sample.paper)].append(at)
    styles = {}
    for (family, _), group in groups.items():
        stretch = median(_stretch(samples[at], sizes[at], family) for at in group)
        stretch = min(max(stretch, th.NARROWEST_ON_SCAN), th.WIDEST_ON_SCAN)
        bolds = _bolds([samples[at].weight / max(1, stretch) for at in group])
        for at, bold in zip(group, bolds, strict=True):
            font = standard_font(family, bold=bold, italic=False)
            styles[at] = _style(samples[at], font, sizes[at], stretch, stems[at])
    return [styles[at] for at in range(len(samples))]


def _families(samples: Sequence[Sample]) -> list[str]:
    """Returns each word's family: that of the plain passages around it if they agree, or else its page's."""
    hairlines = [sample.hairline for sample in samples]
    of_page = _family(median(hairlines))
    plain = [_plain_family(hairlines, at) for at in range(len(samples))]
    families = []
    for at in range(len(samples)):
        before, after = (next(filter(None, side), of_page) for side in (plain[at::-1], plain[at:]))
        families.append(before if before == after else of_page)
    return families


def _plain_family(hairlines: Sequence[float], at: int) -> str | None:
    """Returns the family of the passage around a word, if its ink leaves no doubt."""
    start = max(0, min(at - th.PASSAGE_WORDS // 2, len(hairlines) - th.PASSAGE_WORDS))
    hairline = median(hairlines[start : start + th.PASSAGE_WORDS])
    return _family(hairline) if abs(hairline - th.SERIF_HAIRLINE) > th.UNSURE_HAIRLINE else None


def _family(hairline: float) -> str:
    return "Times" if hairline < th.SERIF_HAIRLINE else "Helvetica"


def _bolds(weights: Sequence[float]) -> list[bool]:
    """Returns which words are bold. They are all alike, unless they fall into a light and a heavy set."""
    ordered = sorted(weights)

    def parting(at: int) -> float:
        return at * (len(ordered) - at) * (fmean(ordered[at:]) - fmean(ordered[:at])) ** 2

    if cut := max(range(1, len(ordered)), key=parting, default=0):
        light, heavy = median(ordered[:cut]), median(ordered[cut:])
        if heavy > th.BOLD_RATIO * light and light < th.BOLD_STEM and heavy > th.LIGHTEST_BOLD:
            return [weight >= ordered[cut] for weight in weights]
    return [median(weights) > th.BOLD_STEM] * len(weights)


def _style(sample: Sample, font: str, size: float, stretch: float, stem: float) -> TextStyle:
    """Returns a font's type, made to look as heavy as ink whose upright strokes are `stem` ems thick."""
    own = _STEMS[font] * stretch
    # Printing and scanning spread the ink, so hairlines may need an outline, and other strokes more colour.
    spread = min(stem - own, th.MOST_SPREAD)
    if font.startswith("Times") and spread > th.LEAST_SPREAD:
        outline = f"2 Tr 1 j {rgb(sample.colour)} RG {spread * size:.2f} w"
        return TextStyle(Face("", font), size, sample.colour, stretch, outline=outline)
    # Sharp strokes look stronger than blurred ones, so half of the difference is enough.
    return TextStyle(Face("", font), size, sample.deepened((1 + stem / own) / 2), stretch)


def _evened(measures: Sequence[float], share: float) -> list[float]:
    """Returns each measure as the median of those that differ from it by no more than a share."""
    return [median(other for other in measures if abs(other - one) <= share * one) for one in measures]


def _stretch(sample: Sample, size: float, family: str) -> float:
    """Returns how many times wider a word is printed than a family would set it."""
    widths = standard_widths(standard_font(family, bold=False, italic=False))
    ems = sum(widths.get(code, 0) for code in sample.text.encode("cp1252", "replace"))
    return sample.width / (max(ems - th.SIDE_BEARINGS, th.SIDE_BEARINGS) * size)
