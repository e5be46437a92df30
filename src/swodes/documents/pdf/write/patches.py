"""From edits of the text to patches on a page: whole words to cover, and the letters to set in their place.

A patch takes in the punctuation that touches a code, so that it moves up with the number.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from swodes.documents.pdf import thresholds as th
from swodes.documents.pdf.extract.text_run import TextRun
from swodes.documents.pdf.layout.transcript import RunPart, Transcript, lines_of
from swodes.reading.doubt_marks import printed_code
from swodes.reading.findings import Edit, Finding
from swodes.reading.writing import SHOWN_ORIGINAL

# Only letters that every font can spell are set again, and no row of leading dots or note mark.
_SPELT = r"(?!\.\.\.\.)[!-\]_-~¡-¬®-ÿ–—‘’“”…−]"
_BEFORE = re.compile(rf"(?:(?<!\.\.){_SPELT}){{0,12}}\Z")
_AFTER = re.compile(rf"(?:{_SPELT}){{0,20}}")
_LABEL = re.compile(r" points?\b[:.,;)]*(?!\S)", re.IGNORECASE)


class Letter(NamedTuple):
    text: str
    offset: int  # of the character whose look it takes
    finding: Finding | None = None  # None for one that is only moved
    original: bool = False  # part of the old code, shown beside the number
    drawn_only: bool = False  # an inferred number's old code, which is small and no part of the text


@dataclass(slots=True)
class Patch:
    parts: list[RunPart]  # what it covers, all on one line
    letters: list[Letter]  # none, where the rest of a split code is only rubbed out
    numbered: list[RunPart]  # the words in it that a number replaces
    findings: list[Finding]

    @property
    def page(self) -> int:
        return self.parts[0].page

    @property
    def run(self) -> TextRun:
        """The one that it starts in."""
        return self.parts[0].run

    @property
    def width(self) -> float:
        first, last = self.parts[0], self.parts[-1]
        return last.run.rights[last.end - 1] - first.run.lefts[first.start]

    @property
    def shows_original(self) -> bool:
        """Whether the user asked for the old code beside a number in it."""
        edits = (edit for finding in self.findings for edit in finding.edits)
        return any(SHOWN_ORIGINAL.search(edit.text) for edit in edits)

    @property
    def text(self) -> str:
        return "".join(letter.text for letter in self.letters if not letter.drawn_only)

    @property
    def recorded_text(self) -> str:
        """Its text for the page's record. Text has no amber frame, so a doubt's code follows its numbers."""
        letters = [letter for letter in self.letters if not letter.drawn_only]
        figures = [at for at, letter in enumerate(letters) if letter.finding and letter.text.isdigit()]
        codes = [finding.code or finding.original for finding in self.findings if finding.doubt]
        if not (codes and figures) or self.shows_original:
            return self.text
        end = figures[-1] + 1
        return f"{self.text[:end]} [{', '.join(codes)}?]{self.text[end:]}"


@dataclass(slots=True)
class _Stretch:
    start: int
    end: int
    edits: list[tuple[Edit, Finding]] = field(default_factory=list)


def patches_of(transcript: Transcript, findings: Sequence[Finding]) -> Iterator[Patch]:
    for stretch in _stretches(transcript, findings):
        numbers = [
            _words(transcript.text, edit) for edit, _ in stretch.edits if any(map(str.isdigit, edit.text))
        ]
        owners = list({finding.id: finding for _, finding in stretch.edits}.values())
        patches = []
        for parts in lines_of(transcript, stretch.start, stretch.end):
            low, high = parts[0].offset, parts[-1].offset + parts[-1].end - parts[-1].start
            span = (max(low, numbers[0][0]), min(high, numbers[-1][1])) if numbers else (0, 0)
            patches.append(Patch(parts, [], list(transcript.parts(*span)), owners))
        if patches:
            # A code that is split over lines is set whole, in the longer of its parts.
            roomiest = max(
                patches, key=lambda patch: patch.width * (th.FIRST_LINE_BIAS if patch is patches[0] else 1)
            )
            roomiest.letters = _letters(transcript.text, stretch)
        yield from patches


def _words(text: str, edit: Edit) -> tuple[int, int]:
    """Returns the edit's span, grown to whole words."""
    start, end = edit.start, edit.end
    if text[start:end].isspace():  # a number is put in before the next word
        start = end
    if before := _BEFORE.search(text, max(0, start - 12), start):
        start = before.start()
    after = _AFTER.match(text, end)
    return start, after.end() if after else end


def _stretches(transcript: Transcript, findings: Sequence[Finding]) -> list[_Stretch]:
    stretches: list[_Stretch] = []
    for finding in findings:
        for edit in finding.edits:
            start, end = _words(transcript.text, edit)
            # A renamed word brings the rest of its label along.
            if edit.text.isalpha() and (rest := _LABEL.match(transcript.text, end)):
                end = rest.end() if len(lines_of(transcript, start, rest.end())) == 1 else end
            last = stretches[-1] if stretches else None
            # A label and its number are set together, so that a shorter label leaves no hole between them.
            if last and (
                start <= last.end
                or edit.start < last.end
                or (
                    last.edits[-1][1] is finding
                    and start - last.end < th.LABEL_REACH
                    and "\t" not in transcript.text[last.end : start]
                    and len(lines_of(transcript, last.start, end)) == 1
                )
            ):
                last.end = max(last.end, end)
            else:
                stretches.append(last := _Stretch(start, end))
            last.edits.append((edit, finding))
    return stretches


def _letters(text: str, stretch: _Stretch) -> list[Letter]:
    letters, at = [], stretch.start
    for edit, finding in stretch.edits:
        letters += [Letter(text[offset], offset) for offset in range(at, edit.start)]
        if at < edit.start > finding.start and letters[-1].text in "+-−–" and edit.text[:1].isdigit():
            letters[-1] = letters[-1]._replace(finding=finding)  # its printed sign is marked with it
        shown = SHOWN_ORIGINAL.search(edit.text)
        plain = shown.start() if shown else len(edit.text)
        # A sign is often borrowed from another font, so the number looks like the code's first figure.
        like = next((offset for offset in range(edit.start, edit.end) if text[offset].isalnum()), edit.end)
        letters += [Letter(letter, like, finding, index >= plain) for index, letter in enumerate(edit.text)]
        if not shown and (code := inferred_code(text, edit, finding)):
            letters += [Letter(letter, like, finding, True, True) for letter in f" {code}"]
        at = edit.end
    letters += [Letter(text[offset], offset) for offset in range(at, stretch.end)]
    return [
        letter._replace(text=" ") if letter.text.isspace() else letter
        for before, letter in pairwise([Letter(" ", 0), *letters])
        if not (letter.text.isspace() and before.text.isspace())
    ]


def inferred_code(text: str, edit: Edit, finding: Finding) -> str:
    """Returns the code to show beside an edit that writes an inferred number, or else nothing."""
    is_number = edit == finding.edits[-1] and edit.text[-1:].isdigit()
    return printed_code(text, finding) if finding.inferred and is_number else ""
