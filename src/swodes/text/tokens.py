"""The tokens of a shown text: words, numbers, dice codes, marks of punctuation and line breaks.

A token's `word` is folded, and is `#` for any number or dice code. A code and the number that it becomes
therefore look alike, so converted text reads the same the second time.
"""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from swodes.text.vocabulary import fold, term_of

_TOKEN = re.compile(
    r"""(?!\ )([A-Za-wyz][a-z]*+(?![\w'’-])  # a plain word, which is quickest to try first
    | [x×]\ ?[2-4](?![0-9,]|\ ?[Dd]\b)
    | [^\W\d_]+(?:-[^\W\d_]+)*(?:['’]s\b|(?<=s)['’](?=\ ))?
    | (?:[-+−–]\ ?)?[0-9]+(?:[.,][0-9]+)?(?:\ ?[DdW]6?(?![a-z]|['’][a-z]{3})(?:\ ?\+\ ?[0-9](?![0-9Dd]))?)?
      (?:\ \[[-+−–]?\w[\w+]{0,6}\])?  # the code that a converted number may keep beside it
    | \n\s* | \.(?:\ ?\.)+ | [-,.;:()\[\]/=|!?•+%×—–−…·])""",
    re.VERBOSE,
)
_MARKS = {"×": "x", "—": "-", "–": "-", "−": "-", "·": "…", "[": "(", "]": ")", "!": ".", "?": "."}
_PART = re.compile(r"['’]s?\Z|[^-'’]+?(?:(?<=[a-z]{2})(?=[A-Z])|(?=[-'’]|\Z))")

# A book is tokenised a stretch at a time, when it is asked for, since most of it is far from any code.
_STRETCH = 96
_BETWEEN_TOKENS = re.compile(r" (?=[^\W\d_]{2})|[\n\t](?!\s)|[:;|]|,(?![0-9])|(?<=[0-9D]) (?=[0-9])|\Z")


class Run(NamedTuple):
    """Tokens in a row, as three lists of one length."""

    words: list[str]
    starts: list[int]
    ends: list[int]


class Tokens:
    """The tokens of one text. Each is made once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._stretches: dict[int, Run] = {}
        self._edges = {0: 0}

    def words(self, start: int, end: int) -> list[str]:
        """Returns the `word` of each token between two offsets."""
        return self.run(start, end).words

    def run(self, start: int, end: int) -> Run:
        """Returns the tokens between two offsets. One that an offset cuts is read as the part inside."""
        words, starts, ends = self._covering(start, min(end, len(self._text)))
        low, high = bisect_right(ends, start), bisect_left(starts, end)
        run = Run(words[low:high], starts[low:high], ends[low:high])
        if run.words and run.starts[0] < start:
            self._cut(run, 0, start, min(end, run.ends[0]))
        if run.words and run.ends[-1] > end:
            self._cut(run, len(run.words) - 1, run.starts[-1], end)
        return run

    def _covering(self, start: int, end: int) -> Run:
        """Returns the tokens of all the stretches that reach between two offsets."""
        words: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for at in range(self._stretch_at(start), self._stretch_at(end - 1) + 1) if start < end else ():
            stretch = self._stretches.get(at) or self._make(at)
            words += stretch.words
            starts += stretch.starts
            ends += stretch.ends
        return Run(words, starts, ends)

    def _cut(self, run: Run, index: int, start: int, end: int) -> None:
        for whole, part in zip(run, _tokenise(self._text[start:end], start), strict=True):
            whole[index : index + 1] = part  # type: ignore[index]

    def _stretch_at(self, offset: int) -> int:
        number = offset // _STRETCH
        return number - (offset < self._edge(number))

    def _edge(self, number: int) -> int:
        """Returns where a stretch starts, which is not inside a token."""
        if number not in self._edges:
            at = number * _STRETCH
            found = _BETWEEN_TOKENS.search(self._text, at, at + _STRETCH)
            self._edges[number] = found.end() if found else at
        return self._edges[number]

    def _make(self, number: int) -> Run:
        start = self._edge(number)
        self._stretches[number] = _tokenise(self._text[start : self._edge(number + 1)], start)
        return self._stretches[number]


def words_in(text: str) -> list[str]:
    """Returns the `word` of each token of a short text, such as a header."""
    return _tokenise(text, 0).words


def _tokenise(text: str, offset: int) -> Run:
    pieces = _TOKEN.split(text)
    edges = list(accumulate(map(len, pieces), initial=offset))
    run = Run(list(map(_word, pieces[1::2])), edges[1:-1:2], edges[2::2])
    while "" in run.words:
        index = run.words.index("")
        start, end = run.starts[index], run.ends[index]
        parts = list(_PART.finditer(text[start - offset : end - offset]))
        run.words[index : index + 1] = [
            "'s" if part[0][0] in "'’" else fold(part[0]) or "?" for part in parts
        ]
        run.starts[index : index + 1] = [start + part.start() for part in parts]
        run.ends[index : index + 1] = [start + part.end() for part in parts]
    return run


@lru_cache(maxsize=32768)
def _word(raw: str) -> str:
    """Returns a token's `word`, or an empty string if it is several, as `Jedi's` and `fireControl` are."""
    if raw[0] in "x×" and raw[-1].isdigit():
        return "twice"
    if raw[0].isalpha():
        return _one_word(raw)
    if raw[0] == "\n":
        return "\n"
    if len(raw) == 1 and not raw.isdigit():
        return _MARKS.get(raw, raw)
    return "…" if raw[0] == "." else "#"


def _one_word(raw: str) -> str:
    if raw.isalpha() and (raw[1:].islower() or raw.isupper() or len(raw) == 1):
        return fold(raw)
    whole = fold(raw).replace("-", "")
    return whole if whole.isalpha() and term_of(whole) else ""
