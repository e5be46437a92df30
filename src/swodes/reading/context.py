r"""The words around a code, cleaned so that a cue need not know about markup or PDF damage.

Cleaned text is lower case with single spaces, and every number or dice code in it is `#`. A code and the
number that it becomes look alike, so converted text reads the same the second time.
"""

import re
from dataclasses import dataclass
from functools import cache

REACH = 140
_LONGEST_LEADER = 400

SPACE = r"(?:[^\S\n-\r]|&nbsp;|&[#]160;)"
# What may stand between a label and its number without parting them.
PADDING = r"(?:[\s*_'\"`\xad]|&nbsp;|&[#]160;|</?[A-Za-z][^<>]{0,60}>|\[/?[biu]\])"

_BREAK_TAG = re.compile(r"</?(?:br|p|li|div|tr|h[1-6])\b[^<>]{0,60}>")
_TAG = re.compile(r"</?[a-z][^<>]{0,80}>")
_FORUM_TAG = re.compile(r"\[/?(?:[biu]|size|color)(?:=[^\]]{1,20})?\]")
_ENTITY = re.compile(r"&(?:nbsp|ensp|emsp|thinsp|#160|#xa0);")
_SPLIT_WORD = re.compile(r"\xad\s*|&shy;|(?<=[a-z])-[ \r]*\n\s*(?=[a-z])")
# "[0-9]+" would scan several times slower.
_NUMBER = re.compile(
    r"[0-9][0-9]*(?: ?[dw]6?(?![a-z])(?: ?\+ ?[0-9](?![0-9d]))?)?(?: \[[-+]?\w[\w+]{0,6}\])?"
)
_SIGN = re.compile(r"[-+] ?#")
_NEXT_LABEL = re.compile(r"\n[^\n:.#]{1,30}:")
_CARRIES_ON = re.compile(r"\s{1,20}[a-z]")
_MARKUP = ("*", "`", "'''", "''", "[[", "]]", "#", '"')
_SPELLINGS = {"−": "-", "–": "-", "‑": "-", "’": "'", "×": "x", "œ": "oe", "“": "", "”": "", "\u200b": ""}
_SPELLINGS |= {"ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff", "ﬃ": "ffi", "ﬄ": "ffl", "\ufeff": ""}
_ODD_LETTER = re.compile(f"[{''.join(_SPELLINGS)}]")


@cache
def pattern(source: str) -> re.Pattern[str]:
    """A long pattern, compiled on first use: most texts meet only a few."""
    return re.compile(source)


@dataclass(slots=True)
class Context:
    before: str
    after: str
    line: str  # the part of `before` on the code's own line, or on the last line above that has words
    opens_line: bool
    ends_line: bool
    ends_field: bool  # it ends its line, and the next line does not carry its sentence on


def clean(raw: str) -> str:
    """Cleaned text, with its line breaks kept."""
    text = raw.lower()
    if "<" in text:
        text = _TAG.sub("", _BREAK_TAG.sub("\n", text))
    if "[" in text:
        text = _FORUM_TAG.sub("", text)
    if "&" in text:
        text = _ENTITY.sub(" ", text)
    text = text.replace("\r", "\n").replace("_", " ").replace("\n>", "\n")
    if "\xad" in text or "&shy;" in text or "-\n" in text or "- \n" in text:
        text = _SPLIT_WORD.sub("", text)
    for mark in _MARKUP:
        if mark[0] in text:
            text = text.replace(mark, "")
    if not text.isascii():
        text = _ODD_LETTER.sub(lambda odd: _SPELLINGS[odd[0]], text)
    lines = filter(None, map(" ".join, map(str.split, f"|{text}|".split("\n"))))
    text = _NUMBER.sub("#", "\n".join(lines))[1:-1]
    return _SIGN.sub("#", text) if "+" in text or "-" in text else text


def around(
    text: str, start: int, end: int, floor: int = 0, ceiling: int | None = None, reach: int = REACH
) -> Context:
    """The context of `text[start:end]`, looking no further than `floor` and `ceiling`."""
    leader = ""
    if text.count(".", max(floor, start - 7), start) > 2:  # a row of dots, of any length, leads from a label
        left = max(floor, start - _LONGEST_LEADER)
        start, leader = left + len(text[left:start].rstrip(". \xa0")), "..."
    before = clean(text[max(floor, start - reach) : start] + leader)
    after = clean(text[end : min(end + REACH // 2, len(text) if ceiling is None else ceiling)])
    ends_line = not after.strip() or after.lstrip(" ").startswith("\n")
    ends_field = ends_line and not (after.strip() and _CARRIES_ON.match(text, end))
    # A new sentence or the next field says nothing about this code. Numbers below it may be its column.
    if ends_field and after.strip()[:1].isalpha():
        after = ""
    elif "\n" in after and (label := _NEXT_LABEL.search(after)):
        after = after[: label.start() + 1]
    trimmed = before.strip()
    return Context(
        before=trimmed.replace("\n", " "),
        after=after.strip().replace("\n", " "),
        line=trimmed[trimmed.rfind("\n") + 1 :],
        opens_line=not trimmed or before.rstrip(" ").endswith("\n"),
        ends_line=ends_line,
        ends_field=ends_field or not after.strip(),
    )
