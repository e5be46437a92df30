"""Finds a block's name in the text before it."""

import re
from typing import NamedTuple

from swodes.reading.blocks.marked import BULLET, HEADING, RULE, TOKEN
from swodes.reading.blocks.vocabulary import SCALE, key_of


class Name(NamedTuple):
    text: str
    start: int  # in the text that was searched
    lead: str = ""  # what stands between the name and the block's first label
    far: bool = False  # there is prose between them
    doubt: str = ""


_MINOR = frozenset(
    ["of", "the", "and", "a", "an", "in", "on", "for", "with", "to", "at", "de", "von", "van", "class", "or"]
)
_GENERIC = re.compile(
    r"(?i)(?:(?:game|d6|weg|base|npc|character|ship|vehicle|species) )*"
    r"(?:stats?|statistics|stat ?block|attributes(?: (?:and|&) skills)?|profile|specifications)(?: \(.*\))?:?"
)
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Lt|Dr|Mr|Ms|St|Mk|Jr|Sr|No))(?<!\b(?:Sgt|Cpl|Col|Gen|Adm|Mrs|Cdr|Pvt|Maj|Cpt))"
    r"(?<!\b(?:Capt|Cmdr|Prof))[.!?][\"”]?\s+"
)
_DASH = re.compile(r" (?:[—–|]|--?) |—")
# "... two dock workers (Dex 2D, ..."
_MENTION = re.compile(
    r"(?i).*\b(?:an?|the|[0-9]+|two|three|four|five|six|some|several) ((?:[\w'’-]+ ){0,2}[\w'’-]+)\Z"
)
_WORD = re.compile(r"\S+")
_QUOTES = "\"“”'‘’("
_FAR = 700


def is_title(line: str, *, strict: bool = False) -> bool:
    """A short line that is not a sentence. A `strict` title has a capital on each main word."""
    head = _DASH.split(line)[0] if len(line) <= 120 else line
    if not 0 < len(head) <= 70 or TOKEN.search(line) or line[-1] in ",;!?-" or ": " in head:
        return False
    words = re.sub(r"\([^()]*\)", "", head).split()
    if not words or not any(c.isalpha() for c in head) or head.count("(") != head.count(")"):
        return False
    if not _capital(words[0]) or words[-1] in _MINOR or _SENTENCE_END.search(head):
        return False
    if all(_capital(word) or word in _MINOR or word in "&/-" for word in words):
        return not (strict and line[-1] == ".") and len(words) <= 10
    return not strict and len(words) <= 6 and line[-1] != "."


def _capital(word: str) -> bool:
    first = word.lstrip(_QUOTES)[:1]
    return first.isalnum() and not first.islower()


def name_before(text: str, *, vehicle: bool = False) -> Name | None:
    """`text` runs up to the block's first label, from the last rating of the block before."""
    return name_on_line(text, vehicle=vehicle) or _name_above(text)


def name_on_line(text: str, *, vehicle: bool = False) -> Name | None:
    """ "Thug: ...", "Ore Sled. Speeder, ...", or a name that runs on from the block before."""
    if vehicle and (name := _before_scale(text)):
        return name
    start = text.rfind("\n") + 1
    line = text[start:].rstrip(" :.,(—–|-\t")
    line = re.sub(r"(?i)[.:] (?:stats|attributes)\Z", "", line)
    if len(line) > 200:
        start, line = start + len(line) - 200, line[-200:]
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(line))]
    # "Thug. Human, age 30. DEX ..." is rare; the nearest sentence is the name far more often.
    sentence = line[ends[-1] :].lstrip(f" \t{BULLET}{HEADING}")
    if not sentence or _GENERIC.fullmatch(sentence) or key_of(sentence) not in ("", "name"):
        return None
    whole = start > 0 or ends[-1] > 0  # otherwise it is the end of the field before
    parted = bool(text[start + len(line) :].strip(" ,"))  # by a colon, stop, dash or bracket
    if (
        text.rstrip().endswith("(")
        and (mention := _MENTION.match(sentence))
        and not is_title(sentence, strict=True)
    ):
        return Name(mention[1], start + len(line) - len(mention[1]))
    if whole and is_title(sentence, strict=not parted):
        return _split(sentence, start + ends[-1])
    head, colon, lead = sentence.partition(": ")
    if whole and colon and is_title(head) and not key_of(head):
        return Name(head, start + ends[-1], lead)
    return _trailing_capitals(line, start)


def _before_scale(text: str) -> Name | None:
    """A vehicle in one sentence gives its scale and crew skills first, perhaps over several lines."""
    start = max(0, len(text) - 400)
    ends = [*_SENTENCE_END.finditer(text, start), *re.compile(r":\s+").finditer(text, start)]
    for end in sorted(ends, key=lambda end: -end.start()):
        lead = text[end.end() :]
        if _SENTENCE_END.search(lead) or "\n\n" in lead:
            break
        if SCALE.match(lead) and lead.rstrip().endswith((",", ";")) and not re.search(r"\n.*: ", lead):
            name = name_on_line(text[: end.start()])
            if name:
                return name._replace(lead=" ".join(f"{name.lead} {lead}".split()))
    return None


def _trailing_capitals(line: str, start: int) -> Name | None:
    words = list(_WORD.finditer(line))
    shouted, first = line.rsplit(" ", 1)[-1].isupper() and line[-3:].isalpha(), len(words)
    while first:
        word = words[first - 1][0]
        fits = not any(c.islower() for c in word) if shouted else word in _MINOR or _capital(word)
        closes = word[-1] in ":;)" and (first < len(words) or word[0] != "(")
        if not (fits and (word in _MINOR or _capital(word))) or closes or TOKEN.search(word):
            break
        if word[-1] == "," and not word[:-1].isalpha():
            break
        first -= 1
    while first < len(words) and (words[first][0] in _MINOR or not any(map(str.isalpha, words[first][0]))):
        first += 1
    if first == len(words) or not is_title(name := line[words[first].start() :], strict=True):
        return None
    return Name(name, start + words[first].start())


def _split(title: str, start: int) -> Name:
    name, *rest = _DASH.split(title.strip(" :#"), maxsplit=1)
    name = re.sub(r"^[0-9]{1,2}\. ", "", name)
    return Name(name.strip().removesuffix("."), start, "".join(rest))


def _name_above(text: str) -> Name | None:
    lines = [(line.start(), line[0].strip()) for line in re.finditer(r"\n[^\n]*(?=\n)", text)]
    lines = [(at + 1, line) for at, line in lines]
    near: list[tuple[int, str]] = []
    between = 0
    for index in range(len(lines) - 1, -1, -1):
        at, line = lines[index]
        words = line.lstrip(f"{HEADING}{BULLET}{RULE} ")
        if not words or words.isdigit() or _GENERIC.fullmatch(words):
            if near and not line and not _heading_above(lines, index):
                break
        elif line[0] == HEADING and not TOKEN.search(line):
            if not near or not is_title(near[0][1].lstrip(f"{BULLET} "), strict=True):
                return _named(text, at, line)._replace(far=between > 0)
            break
        elif not between and len(near) < 3 and is_title(words.removesuffix(":")):
            near.append((at, line))
        elif near:
            break
        elif line[0] != BULLET and is_title(words, strict=True) and _stands_apart(lines, index):
            doubt = "It was taken from a title some way above." if between > _FAR else ""
            return _split(words, at)._replace(far=True, doubt=doubt)
        else:
            between += len(line)
    return _best(text, near) if near else None


def _heading_above(lines: list[tuple[int, str]], index: int) -> bool:
    return index > 0 and lines[index - 1][1].startswith(HEADING)


def _stands_apart(lines: list[tuple[int, str]], index: int) -> bool:
    """Not a short line in the middle of a paragraph."""
    above = lines[index - 1][1] if index else ""
    below = lines[index + 1][1] if index + 1 < len(lines) else ""
    return not below[:1].islower() and (not above or above[-1] in '.!?)”"' or ":" in above or above.isupper())


def _best(text: str, near: list[tuple[int, str]]) -> Name:
    """Of several short lines, the nearest first, the one that looks most like a name."""
    (at, line), above = near[0], near[1] if len(near) > 1 else (0, "")
    if above[1].startswith(BULLET) and above[1].isupper() and line.isupper():
        if not line.startswith(BULLET):
            return Name(f"{above[1][1:].strip()} {line}", above[0])
        doubt = f"Two titles stand together here; it may be {above[1][1:].strip()}."
        return _named(text, at, line)._replace(start=above[0], doubt=doubt)
    titles = (found for found in near if is_title(found[1].strip(f"{BULLET} :"), strict=True))
    return _named(text, *next(titles, near[0]))


def _named(text: str, at: int, line: str) -> Name:
    name = _split(line.lstrip(f"{HEADING}{BULLET} "), at)
    rest = (below.strip(f"{HEADING}{BULLET}{RULE} ") for below in text[at:].split("\n")[1:])
    lead = [name.lead, *(below for below in rest if not _GENERIC.fullmatch(below))]
    return name._replace(lead="\n".join(filter(None, lead)))
