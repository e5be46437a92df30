"""A book as the lifter sees it: a token standing for each finding.

A token is three private-use characters: its sort, then the finding's index. Patterns match tokens
and never dice, so every number in the cast is the reader's.
"""

import re
from collections.abc import Sequence

from swodes.reading.findings import Finding

LEVEL, BONUS, POINTS, TOTAL, OTHER = "\ue000\ue001\ue002\ue003\ue004"
INDEX = ".."  # a class of characters this wide would be slow to compile
TOKEN = re.compile(f"[{LEVEL}-{OTHER}]{INDEX}")
CODE = f"[{LEVEL}{BONUS}]{INDEX}"
TOKEN_LENGTH = 3
# Each starts a line.
HEADING, RULE, BULLET = "\x01", "\x02", "•"

_FIRST, _BASE = 0xE100, 0xF900 - 0xE100
_FEW = 20
_ORDINARY = bytes(range(32, 127)) + b"\n"
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PLAIN = {
    "\r\n": "\n",
    **dict.fromkeys("\r\v\f\u2028\u2029", "\n"),
    **dict.fromkeys("\xa0\u2002\u2003\u2009\u202f", " "),
    **dict.fromkeys("\ufeff\u200b", ""),
    **dict.fromkeys("■▪●◦‣►□", BULLET),
    **dict(zip("ﬀﬁﬂﬃﬄ", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
}
_POINTS_LABEL = re.compile(r"(?i)\bcharacter(?=[ _]?points?\b(?![ :]*[0-9]))")
_TOTAL_LABEL = re.compile(rf"(?i)attribute[ _]?dice(?=\W{{0,3}}{TOTAL})")


class Marked:
    def __init__(self, text: str, findings: Sequence[Finding]) -> None:
        self._findings: dict[str, Finding] = {}
        text = _without_odd(text, BULLET)
        pieces, at = ["\n"], 0
        for index, finding in enumerate(findings):
            sort, start = _sort(finding)
            if sort and start >= at:
                high, low = divmod(index, _BASE)
                token = sort + chr(_FIRST + high) + chr(_FIRST + low)
                self._findings[token] = finding
                pieces += (text[at:start], token)
                at = finding.end
        self.text = "".join((*pieces, text[at:], "\n"))
        for odd, plain in _PLAIN.items():
            if odd[0] in self.text:
                self.text = self.text.replace(odd, plain)

    def finding(self, token: str) -> Finding:
        return self._findings[token]

    def first(self, text: str) -> Finding | None:
        token = TOKEN.search(text)
        return self.finding(token[0]) if token else None

    def shown(self, text: str) -> str:
        """As the user reads it: converted, and on one line."""
        if "oint" in text or "OINT" in text or TOTAL in text:
            text = _TOTAL_LABEL.sub("Statistic Total", _POINTS_LABEL.sub("Skill", text))
        if text.isprintable():
            return " ".join(text.split())
        text = TOKEN.sub(lambda token: _replacement(token[0][0], self.finding(token[0])), text)
        return " ".join((text if text.isprintable() else _without_odd(text, "")).split())


def _without_odd(text: str, private: str) -> str:
    """Control characters become spaces. In PDF text, private-use characters are dingbats."""
    # Deleting bytes is many times quicker than searching a whole book for a class of characters.
    rare = set(text.encode(errors="surrogatepass").translate(None, _ORDINARY).decode(errors="surrogatepass"))
    odd = {c: private for c in rare if LEVEL <= c <= "\uf8ff"}
    odd |= {c: " " for c in rare if "\ud800" <= c < LEVEL or _CONTROLS.match(c)}
    if len(odd) > _FEW:
        return text.translate(str.maketrans(odd))
    for character, plain in odd.items():
        text = text.replace(character, plain)
    return text


def cut(text: str, length: int) -> str:
    """The start of the text, never ending inside a token."""
    split = TOKEN.search(text, max(0, length - TOKEN_LENGTH + 1), length + TOKEN_LENGTH - 1)
    return text[: split.start() if split else length]


def _replacement(sort: str, finding: Finding) -> str:
    if sort in (POINTS, TOTAL):
        return "-".join(edit.text for edit in finding.edits if edit.text[-1:].isdigit())
    return finding.replacement.replace("**", "")


def _sort(finding: Finding) -> tuple[str, int]:
    """The sort of a finding's token, or none, and where the token starts."""
    if finding.cue == "ignored":
        return "", finding.start
    if finding.kind in ("level", "bonus"):
        return LEVEL if finding.kind == "level" else BONUS, finding.start
    if finding.kind == "amount" or not finding.edits:
        return OTHER, finding.start
    # These findings take in their label, which must stay in the text to be found as one.
    numbers = [edit for edit in finding.edits if edit.text[-1:].isdigit()]
    if not numbers:
        return OTHER if finding.value is not None else "", finding.start
    if numbers[-1].end < finding.end:  # "2 Character Points" is prose
        return OTHER, finding.start
    return POINTS if finding.kind == "points" else TOTAL, numbers[0].start
