"""Reading one page's ink again: its codes, then what its layer dropped, then other words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from swodes.documents.ocr.second_reading import choice
from swodes.documents.ocr.second_reading.layer_lines import LayerLine, ems_of, layer_lines
from swodes.documents.ocr.second_reading.line_ink import PagePicture
from swodes.documents.ocr.second_reading.line_reader import (
    QUICK_HEIGHT,
    QUICKEST_HEIGHT,
    CountingReader,
    LineReader,
    Sighting,
)
from swodes.documents.ocr.second_reading.spelling import (
    count_codes,
    differs_in_one_place,
    gist,
    is_number,
    tidied,
)
from swodes.documents.ocr.second_reading.stray_ink import Stray, TextFrame, find_strays
from swodes.documents.ocr.second_reading.stray_reader import StrayReader
from swodes.documents.ocr.second_reading.stretches import Stretch, joined_stretches, shared_out
from swodes.documents.ocr.second_reading.wanted import (
    Need,
    WantedWord,
    is_about_the_game,
    may_be_code,
    may_lack_its_d,
    wanted_words,
)
from swodes.documents.pdf.extract.mends import AddedLine, InkWord, Mend, Mends
from swodes.documents.pdf.extract.pages import ExtractedPage
from swodes.documents.pdf.layout.lines import by_angle
from swodes.reading.rereadings import Certainty

# These are widths, in the model's pixels, of what it reads of one page. Every code is read, even past them.
_BUDGET = 10_000
_LEAST_FOR_WORDS = 1000  # that are no numbers
_FOR_EACH_MISTAKE = 400  # more, so that the reading goes on while it shows the layer to be bad
_MOST_FOR_STRAYS = 8000
_MANY_NUMBERS = 130  # on a page; more are read smaller, to stay near the budget
_LEGIBLE = 0.6  # the mean chance of the letters of a word that can be read
_TOUCHING = 0.4  # ems; stray ink that is nearer to a word's box may be a part of that word
_NEIGHBOUR = 0.8  # ems; a word that is nearer to stray ink is read with it
_BARS = frozenset("|/\\![]Il")  # what OCR makes of an upright rule
_WIDEST_WORD = 1.3  # times the usual width of its letters
_SHORTEST_IN_PROSE = 0.9  # ems; less stray ink is no code, and in prose is not worth reading


class PageReader:
    def __init__(
        self, page: ExtractedPage, picture: PagePicture, lines: list[LayerLine], reader: CountingReader
    ) -> None:
        self._page, self._picture, self._lines, self._reader = page, picture, lines, reader
        self._line_readers: dict[int, LineReader] = {}
        self._words: dict[tuple[int, int], InkWord] = {}  # by line and word
        self._misplaced: set[int] = set()  # the lines whose boxes have been found to be off their ink
        self._unchecked: set[int] = set()  # those of them among whose words some stray ink lies
        self._has_unread = False

    def read(self) -> tuple[Mends, bool]:
        """Returns the page's mends, and whether it has print that could not be read."""
        wanted = wanted_words([[word.text for word in line.words] for line in self._lines])
        self._drop_rules()
        numbers = [word for word in wanted if word.need is Need.NUMBER]
        self._read_words(numbers, QUICKEST_HEIGHT if len(numbers) > _MANY_NUMBERS else QUICK_HEIGHT)
        added = self._read_strays()
        limit = max(_BUDGET, self._reader.spent + _LEAST_FOR_WORDS)
        for word in wanted:
            if self._reader.spent < limit and (word.line, word.word) not in self._words:
                self._read_words([word])
                limit += _FOR_EACH_MISTAKE * self._was_misread(word)
        self._has_unread |= any(self._lacks_code(line, added) for line in sorted(self._unchecked))
        mends = [self._mend(line, word) for line, word in sorted(self._words)]
        return Mends(mends, added), self._has_unread

    def _drop_rules(self) -> None:
        """Takes a table's upright rules out of the layer, so that the gaps between its cells show."""
        for at, line in enumerate(self._lines):
            for index, word in enumerate(line.words):
                if set(word.text) <= _BARS and self._line_reader(at).is_rule(index):
                    self._words[at, index] = InkWord("", "", Certainty.CLEAR, *line.boxes[index])

    def _lacks_code(self, at: int, added: Sequence[AddedLine]) -> bool:
        """Returns whether a line that is read whole has more codes than were found in it word by word."""
        line, reader = self._lines[at], self._line_reader(at)
        found = [word.text for (number, _), word in self._words.items() if number == at]
        for each in added:
            if abs(line.base_at(each.words[0].left) - each.base) < line.size / 2:
                found += [word.text for word in each.words if reader.holds(word.left, word.right)]
        return count_codes(reader.whole()) > count_codes(" ".join(found))

    def _was_misread(self, word: WantedWord) -> bool:
        return gist(self._words[word.line, word.word].text) != gist(
            self._lines[word.line].words[word.word].text
        )

    def _line_reader(self, line: int) -> LineReader:
        if line not in self._line_readers:
            self._line_readers[line] = LineReader(self._picture, self._lines[line], self._reader)
        return self._line_readers[line]

    def _read_words(self, wanted: Sequence[WantedWord], height: float = QUICK_HEIGHT) -> None:
        unread = [each for each in wanted if (each.line, each.word) not in self._words]
        cuttings = [self._line_reader(each.line).cutting_of(each.word, height) for each in unread]
        for each, letters in zip(unread, self._reader.read_words(cuttings), strict=True):
            line = self._line_reader(each.line)
            chosen, seen = self._settle(line, each, Sighting(letters, *line.sides(each.word)))
            chosen = choice.without_silent_loss(
                line.words[each.word], chosen, is_finding=each.need is Need.NUMBER
            )
            if each.may_end_paragraph and letters.text.rstrip().endswith("."):
                chosen = chosen._replace(text=re.sub(r",\Z", ".", chosen.text))
            self._words[each.line, each.word] = InkWord(*chosen, seen.left, seen.right)
            if each.is_rating and not is_number(chosen.text) and len(chosen.text) > 1:
                self._has_unread |= seen.letters.score < _LEGIBLE

    def _settle(
        self, line: LineReader, wanted: WantedWord, quick: Sighting
    ) -> tuple[choice.Choice, Sighting]:
        """Returns the choice for a word, and the reading that says best where its ink is."""
        layer, own_layer = line.words[wanted.word], self._page.own_layer
        if label := choice.as_label(layer, wanted.labels, quick.letters):
            return label, quick
        is_whole = _is_whole(line, wanted, quick.letters.text.strip())
        is_garbled = wanted.need is Need.NUMBER and may_be_code(layer) and not is_number(layer)
        if is_whole and not is_garbled and choice.confirms(layer, quick.letters):
            return choice.agreed(layer, quick.letters), quick
        may_be_number = wanted.need is Need.NUMBER or is_number(layer) or is_number(quick.letters.text)
        if not may_be_number and choice.is_same_word(layer, quick.letters):
            return choice.choose_word(layer, quick.letters, own_layer=own_layer), quick
        # Where only a figure differs, the box is on the right ink, and the neighbours need not be read.
        is_on_ink = is_number(quick.letters.text) and differs_in_one_place(layer, quick.letters.text)
        close = line.closely(wanted.word) if is_on_ink and is_whole else line.among_neighbours(wanted.word)
        if close is None:
            return choice.Choice(layer, quick.letters.text.strip(), Certainty.UNSURE), quick
        slack = _TOUCHING * self._lines[wanted.line].size
        if max(abs(close.left - quick.left), abs(close.right - quick.right)) > slack and may_be_number:
            # The quick reading was of other ink.
            quick = line.alone(close.left, close.right, QUICK_HEIGHT)
        if abs(close.left - self._lines[wanted.line].boxes[wanted.word][0]) > slack:
            self._misplaced.add(wanted.line)
        if any(map(is_number, (layer, quick.letters.text, close.letters.text))):
            return choice.choose_number(layer, quick.letters, close.letters, own_layer=own_layer), close
        return choice.choose_word(layer, close.letters, own_layer=own_layer), close

    def _mend(self, line: int, word: int) -> Mend:
        (run, start, end), found = self._lines[line].words[word], self._words[line, word]
        following = [
            *self._lines[line].words[word + 1 :],
            *(each.words[0] for each in self._lines[line + 1 :][:1]),
        ]
        is_in_sentence = bool(following) and following[0].text[0].islower()
        text, other = (tidied(each, is_in_sentence=is_in_sentence) for each in (found.text, found.other))
        found = replace(found, text=text, other=other)
        return Mend(run.lefts[start], run.base_at(run.lefts[start]), run.text[start:end], found)

    def _read_strays(self) -> list[AddedLine]:
        """Returns the print that the layer lacks, and mends the words of which it has only a part."""
        angle = by_angle([run for line in self._lines for run in line.runs])[0][0].angle
        lines = [line for line in self._lines if line.angle == angle]
        longer = sorted(lines, key=lambda line: len(line.text))[len(lines) // 2 :]
        frame = TextFrame(
            angle, median(line.runs[0].slope for line in longer), median(line.size for line in longer)
        )
        typed = layer_lines([run for run in self._page.runs if not run.scanned and run.angle == angle])
        covered = [line.box(*box) for line in (*lines, *typed) for box in line.boxes]
        found = find_strays(self._picture, covered, frame)
        strays = [rest for stray in found if (rest := self._without_words(stray, frame))]
        stretches = joined_stretches((self._with_neighbours(stray, frame) for stray in strays), frame)
        limit = self._reader.spent + _MOST_FOR_STRAYS
        read, has_unread = StrayReader(self._picture, lines, frame, self._reader).read(stretches, limit)
        self._has_unread |= has_unread
        added = []
        for stretch, whole in read:
            self._read_words([WantedWord(Need.GARBLED, *key) for key in stretch.boxes])
            mended, new = shared_out(whole, stretch.boxes, self._words)
            self._words |= mended
            added += new
        return added

    def _lines_level_with(self, stray: Stray, frame: TextFrame) -> Iterator[tuple[int, LayerLine]]:
        for at, line in enumerate(self._lines):
            if line.angle == frame.angle and abs(line.base_at(stray.left) - stray.base) <= frame.size / 2:
                yield at, line

    def _with_neighbours(self, stray: Stray, frame: TextFrame) -> Stretch:
        """Returns the stretch of some stray ink and of the layer's words beside it."""
        left, right, reach, boxes = stray.left, stray.right, _NEIGHBOUR * frame.size, {}
        for at, line in self._lines_level_with(stray, frame):
            for word, box in enumerate(line.boxes):
                known = self._words.get((at, word))
                start, end = (known.left, known.right) if known else box
                if start < stray.right + reach and end > stray.left - reach and (not known or known.text):
                    boxes[at, word] = start, end
                    start, end = (start, end) if known else self._line_reader(at).sides(word)
                    left, right = min(left, start), max(right, end)
        return Stretch(stray, left, right, boxes)

    def _without_words(self, stray: Stray, frame: TextFrame) -> Stray | None:
        """Returns stray ink less what belongs to the words beside it, whose boxes may cover only a part."""
        left, right, reach = stray.left, stray.right, _TOUCHING * frame.size
        for at, line in self._lines_level_with(stray, frame):
            if _is_slip_in_prose(stray, line):
                return None
            if at in self._misplaced and self._line_reader(at).holds(stray.left, stray.right):
                # Its boxes do not say which ink is its own, except that none lies past its last word.
                self._read_words([WantedWord(Need.GARBLED, at, len(line.words) - 1)])
                left = max(left, self._words[at, len(line.words) - 1].right)
                if stray.left < left - reach:
                    self._unchecked.add(at)
                continue
            for ink in self._words_between(at, stray.left - reach, stray.right + reach, frame.size):
                left = max(left, ink.right) if ink.left < left + reach else left
                right = min(right, ink.left) if ink.right > right - reach else right
        if (left, right) != (stray.left, stray.right) and right - left < reach:
            return None
        return stray._replace(left=left, right=right, base=stray.base + frame.slope * (left - stray.left))

    def _words_between(self, line: int, left: float, right: float, size: float) -> Iterator[InkWord]:
        """Yields the words in a stretch of a line as read again, less any with more ink than letters."""
        size = max(size, self._lines[line].size)
        for word, (start, end) in enumerate(self._lines[line].boxes):
            if start < right and end > left and any(map(str.isalnum, self._lines[line].words[word].text)):
                self._read_words([WantedWord(Need.GARBLED, line, word)])
                ink = self._words[line, word]
                if ink.right - ink.left < (_WIDEST_WORD * ems_of(ink.text) + _TOUCHING) * size:
                    yield ink


def _is_whole(line: LineReader, wanted: WantedWord, reading: str) -> bool:
    """Returns whether a word's box has all its ink. A number's D or pips may lie in the next word's box."""
    if may_lack_its_d(reading) and line.words[wanted.word][-1].isalnum():
        return False
    return wanted.need is not Need.NUMBER or not line.runs_on(wanted.word)


def _is_slip_in_prose(stray: Stray, line: LayerLine) -> bool:
    """Returns whether stray ink is only a letter of a line that has nothing of the game."""
    reach = _TOUCHING * line.size
    is_inside = line.left - reach < stray.left and stray.right < line.right + reach
    is_short = stray.right - stray.left < _SHORTEST_IN_PROSE * line.size
    return is_inside and is_short and not is_about_the_game(line.text)
