"""A book as the lifter sees it: markup gone, and a token standing for each finding.

A token is three private-use characters: its sort, then the finding's index. Patterns match tokens
and never dice, so every number in the cast is the reader's.
"""

import html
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
_ODD = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\uf8ff]")
_PLAIN = {
    "\r\n": "\n",
    **dict.fromkeys("\r\v\f\u2028\u2029", "\n"),
    **dict.fromkeys("\xa0\u2002\u2003\u2009\u202f", " "),
    **dict.fromkeys("\ufeff\u200b", ""),
    **dict.fromkeys("■▪●◦‣►□", BULLET),
    **dict(zip("ﬀﬁﬂﬃﬄ", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
}
_BREAK = re.compile(r"<br ?/?>\n?|</(?:p|li|div)>", re.IGNORECASE)
# In order: a character that must be there for a pattern to be worth trying, the pattern, and what it leaves.
_MARKUP = (
    # A line of the next column has come between the halves of a word.
    ("\xad", r"\xad *\n\n?([A-Z0-9][^\n]{0,60})\n\n?([a-z][^\n]*)", r"\2\n\n\1"),
    ("\xad", r"\xad\s*", ""),
    ("_", rf"__(?<!___)_*(?= ?{CODE})", " "),
    ("", rf"\.\.(?<!\.\.\.)\.*(?= ?{CODE})", " "),
    ("<", r"</?(?i:[biup]|em|strong|span|div|li|ul|ol|font|small|big|center|nowiki)\b[^<>]{0,200}>", ""),
    ("[", r"\[\[(?:File|Image|Category):[^\[\]]{0,300}\]\]", ""),
    ("[", r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]]{0,200})\]\]", r"\1"),
    ("[", r"!\[[^\[\]]{0,200}\]\([^()]{0,300}\)", ""),
    ("[", r"\[([^\[\]]{1,200})\]\([^()\s]{1,300}\)", r"\1"),
    ("[", r"\[https?:[^\s\[\]]{0,300} ([^\[\]]{0,200})\]", r"\1"),
    ("", r"\n *(?:[-_=*~─] ?){3,200} *(?=\n)", f"\n{RULE}"),
    ("`", r"\n *```[a-z]*(?=\n)|`", ""),
    (">", r"\n(?: ?>)+ ?", "\n"),
    ("#", r"\n *#{1,6} +([^\n]*)", f"\n{HEADING}\\1"),
    ("=", r"\n={1,6} ?([^=\n]+)={1,6} *(?=\n)", f"\n{HEADING}\\1"),
    ("*", r"\n\*(?=''')", f"\n{BULLET} "),
    ("*", r"\*\*(?=\S)([^*\n]{1,300})\*\*", r"\1"),
    ("*", r"\*(?<![\w*]\*)(?=[^\s*])([^*\n]{1,200})(?<! )\*(?!\w)", r"\1"),
    ("_", r"_(?<!\w_)_?(?=[^\s_])([^_\n]{1,200})__?(?!\w)", r"\1"),
    ("'", r"''+", ""),
    ("", r"\n( *)(?:[-+–] +|-(?=[A-Za-z])|\*+ *|• *)", f"\n\\1{BULLET} "),
    ("", r"\n:+ *", "\n  "),
    ("*", r"\*(?<= \*)(?=[A-Z0-9])", f"{BULLET} "),
    ("", r"  (?<=[^ \n]  ) *", " "),
)
_ENTITY = re.compile(r"&#?\w{1,8};")


_POINTS_LABEL = re.compile(r"(?i)\bcharacter(?=[ _]?points?\b(?![ :]*[0-9]))")
_TOTAL_LABEL = re.compile(rf"(?i)attribute[ _]?dice(?=\W{{0,3}}{TOTAL})")


class Marked:
    def __init__(self, text: str, findings: Sequence[Finding]) -> None:
        self.findings = findings
        text = _without_odd(text, BULLET)
        pieces, at = ["\n"], 0
        for index, finding in enumerate(findings):
            sort, start = _sort(finding)
            if sort and start >= at:
                high, low = divmod(index, _BASE)
                pieces += (text[at:start], sort, chr(_FIRST + high), chr(_FIRST + low))
                at = finding.end
        self.text = "".join((*pieces, text[at:], "\n"))
        for odd, plain in _PLAIN.items():
            if odd[0] in self.text:
                self.text = self.text.replace(odd, plain)

    def finding(self, token: str) -> Finding:
        return self.findings[(ord(token[1]) - _FIRST) * _BASE + ord(token[2]) - _FIRST]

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
        return " ".join(_without_odd(text, "").split())


def _without_odd(text: str, private: str) -> str:
    """Control characters become spaces. In PDF text, private-use characters are dingbats."""
    return _ODD.sub(lambda odd: private if odd[0] >= LEVEL else " ", text)


def cut(text: str, length: int) -> str:
    """The start of the text, never ending inside a token."""
    split = TOKEN.search(text, max(0, length - TOKEN_LENGTH + 1), length + TOKEN_LENGTH - 1)
    return text[: split.start() if split else length]


def without_markup(text: str) -> str:
    """Headings, rules and bullets stay as one character each, and indentation stays."""
    if "<" in text and _BREAK.search(text):
        rows = (_BREAK.sub("; ", row) if row.startswith("|") else row for row in text.split("\n"))
        text = _BREAK.sub("\n", "\n".join(rows))
    text = _ENTITY.sub(_character, text)
    for sign, pattern, plain in _MARKUP:
        if sign in text:
            text = re.sub(pattern, plain, text)
    return text


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return character if character.isprintable() else " "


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
