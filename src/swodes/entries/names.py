"""Finds a block's name in the text before it."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from swodes.entries.marked import BULLET, HEADING, RULE, TOKEN
from swodes.entries.vocabulary import SCALE, key_of


class Name(NamedTuple):
    text: str
    start: int  # in the text that was searched
    lead: str = ""  # what stands between the name and the block's first label
    far: bool = False  # there is prose between them
    doubt: str = ""
    spare: str = ""  # a second title, which may be the next block's


_MINOR = frozenset(
    ["of", "the", "and", "a", "an", "in", "on", "for", "with", "to", "at", "de", "von", "van", "class", "or"]
)
_GENERIC = re.compile(
    r"(?i)(?:(?:game|d6|weg|base|npc|character|ship|vehicle|species) )*"
    r"(?:stats?|statistics|stat ?block|attributes(?: (?:and|&) skills)?|profile|specifications"
    r"|attributes? (?:min\w*(?:/| and )max\w*|ranges?|limits))(?: \(.*\))?:?"
)
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Lt|Dr|Mr|Ms|St|Mk|Jr|Sr|No))(?<!\b(?:Sgt|Cpl|Col|Gen|Adm|Mrs|Cdr|Pvt|Maj|Cpt))"
    r"(?<!\b(?:Capt|Cmdr|Prof))[.!?][\"”]?\s+"
)
_COLON = re.compile(r":\s+")
_DASH = re.compile(r" (?:[—–|]|--?) |—")
# "... two dock workers (Dex 2D, ..."
_MENTION = re.compile(
    r"(?i).*\b(?:an?|the|[0-9]+|two|three|four|five|six|some|several) ((?:[\w'’-]+ ){0,2}[\w'’-]+)\Z"
)
_ASIDE = re.compile(r"(?:( \([a-z ]{1,30}\))| [—–] ([\w'’()-]+(?: [\w'’()-]+){0,3}))\Z")
_WORD = re.compile(r"\S+")
_QUOTES = "\"“”'‘’("
_FAR = 300
_FAR_DOUBT = "It was taken from a title some way above."


@lru_cache(maxsize=1024)
def is_title(line: str, *, strict: bool = False) -> bool:
    """A short line that is not a sentence. A `strict` title has a capital on each main word."""
    if not 0 < len(line) <= 120 or line[0].islower():
        return False
    head = _DASH.split(line)[0]
    if not 0 < len(head) <= 70 or TOKEN.search(line) or line[-1] in ",;!?-" or ": " in head:
        return False
    words = (re.sub(r"\([^()]*\)", "", head) if "(" in head else head).split()
    if not words or not any(c.isalpha() for c in head) or head.count("(") != head.count(")"):
        return False
    if not _capital(words[0]) or words[-1] in _MINOR or _SENTENCE_END.search(head):
        return False
    if all(_capital(word) or word in _MINOR or word in "&/-" for word in words):
        return not (strict and line[-1] == ".") and len(words) <= 10
    return not strict and len(words) <= 6 and line[-1] != "."


def is_generic(title: str) -> bool:
    """Such as "Game Statistics", which names nobody."""
    return bool(_GENERIC.fullmatch(title.strip()))


def _capital(word: str) -> bool:
    first = word.lstrip(_QUOTES)[:1]
    return first.isalnum() and not first.islower()


def name_before(text: str, *, vehicle: bool = False) -> Name | None:
    """`text` runs up to the block's first label, from the last rating of the block before."""
    return name_on_line(text, vehicle=vehicle) or _name_above(text)


def name_on_line(text: str, *, vehicle: bool = False) -> Name | None:
    """A name as in "Thug: ..." or "Ore Sled. Speeder, ...", or one that runs on from the block before."""
    if text.endswith("\n") and not text[-3:].rstrip().endswith((",", ";")):
        return None
    if vehicle and text[-3:].rstrip().endswith((",", ";", ".")) and (name := _before_scale(text)):
        return name
    start = text.rfind("\n") + 1
    line = text[start:].rstrip(" :.,(—–|-\t")
    line = re.sub(r"(?i)[.:] (?:stats|attributes)\Z", "", line)
    at_line_start = start > 0 and len(line) <= 200
    if len(line) > 200:
        start, line = start + len(line) - 200, line[-200:]
    ends = [0, *(end.end() for end in _SENTENCE_END.finditer(line))]
    sentence = line[ends[-1] :].lstrip(f" \t{BULLET}{HEADING}")
    if not sentence or _GENERIC.fullmatch(sentence) or key_of(sentence):
        return None
    whole = at_line_start or ends[-1] > 0  # otherwise it is the end of the field before
    parted = bool(text[start + len(line) :].strip(" ,"))  # by a colon, stop, dash or bracket
    if (
        text.rstrip().endswith("(")
        and (mention := _MENTION.match(sentence))
        and not (whole and not ends[-1] and is_title(sentence, strict=True))
    ):
        return Name(mention[1], start + len(line) - len(mention[1]))
    if whole and is_title(sentence, strict=not parted):
        return _split(sentence, start + ends[-1])
    head, colon, lead = sentence.partition(": ")
    if whole and colon and is_title(head) and not key_of(head):
        return Name(head, start + ends[-1], lead)
    if name := _trailing_capitals(line, start):
        return name
    # The name may be followed by a few words: "Thug (hired)", or "Ila Venn — port clerk".
    aside = _ASIDE.search(line) if parted else None
    name = aside and _trailing_capitals(line[: aside.start()], start)
    if not (aside and name):
        return None
    return name._replace(text=name.text + aside[1]) if aside[1] else name._replace(lead=aside[2])


def _before_scale(text: str) -> Name | None:
    """A vehicle in one sentence gives its scale and crew skills first, perhaps over several lines."""
    closed, text = text.rstrip().endswith("."), text.rstrip().removesuffix(".")
    start = max(0, len(text) - 400)
    ends = [*_SENTENCE_END.finditer(text, start), *_COLON.finditer(text, start)]
    for end in sorted(ends, key=lambda end: -end.start()):
        lead = text[end.end() :]
        if _SENTENCE_END.search(lead) or "\n\n" in lead:
            break
        scale = SCALE.match(lead, 6 * lead.startswith("Scale "))
        if scale and not re.search(r"\n.*: ", lead) and not (closed and lead[scale.end() :][:1] == " "):
            name = name_on_line(text[: end.start()])
            if name:
                return name._replace(lead=" ".join(f"{name.lead} {lead}".split()))
    return None


def _trailing_capitals(line: str, start: int) -> Name | None:
    words = list(_WORD.finditer(line))
    shouted, first = line.rsplit(" ", 1)[-1].isupper() and line[-3:].isalpha(), len(words)
    while first:
        word = words[first - 1][0]
        fits = not (shouted and any(c.islower() for c in word))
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
    """Of the short lines just above, the one most like a name; failing that, a title further up."""
    raw = text.split("\n")
    starts = accumulate(len(line) + 1 for line in raw)
    lines = list(zip(starts, map(str.strip, raw[1:-1]), strict=False))
    near: list[tuple[int, str]] = []
    between = 0
    for index in range(len(lines) - 1, -1, -1):
        at, line = lines[index]
        if not near and len(line) > 50 and line[0].islower() and ":" not in line:  # as most prose is
            between += len(line)
            continue
        words = line.lstrip(f"{HEADING}{BULLET}{RULE} ")
        if not words or words.isdigit() or is_generic(words):
            if near and not line and not lines[max(0, index - 1)][1].startswith((HEADING, BULLET)):
                break
        elif line[0] == HEADING and not TOKEN.search(line):
            if not near or not is_title(near[0][1].lstrip(f"{BULLET} "), strict=True):
                name = _named(text, at, line)
                # A scene's heading is not the name of whoever is described somewhere under it.
                stranger = between > _FAR and not any(
                    word in name.lead for word in name.text.split() if word[3:]
                )
                return name._replace(far=between > 0, doubt=_FAR_DOUBT if stranger else "")
            break
        elif (":" in words or len(words) < 20) and key_of(words.partition(":")[0][:30]) not in (
            "",
            "notes",
            "detail",
            "species",
        ):
            break  # a field of the block before, so any title further up is that block's
        elif not between and len(near) < 3 and is_title(words.removesuffix(":")):
            near.append((at, line))
        elif near:
            break
        elif line[0] != BULLET and is_title(words, strict=True) and _stands_apart(lines, index):
            return _split(words, at)._replace(far=True, doubt=_FAR_DOUBT if between > _FAR else "")
        else:
            between += len(line)
    return _best(text, near) if near else None


def _stands_apart(lines: list[tuple[int, str]], index: int) -> bool:
    """Not a short line in the middle of a paragraph."""
    above = lines[index - 1][1] if index else ""
    below = lines[index + 1][1] if index + 1 < len(lines) else ""
    finished = not above or above[-1] in '.!?)”"' or ":" in above or is_title(above, strict=True)
    return finished and not below[:1].islower()


def _best(text: str, near: list[tuple[int, str]]) -> Name:
    (at, line), (above_at, above) = near[0], near[1] if len(near) > 1 else (0, "")
    # PDF text sets a dingbat before a title, and may part a title from its block.
    if above.startswith(BULLET) and above.isupper() and line.isupper():
        first, second = above[1:].strip(), line.lstrip(f"{BULLET} ")
        if "\n\n" in text[above_at:at] and line.startswith(BULLET):
            return Name(first, above_at, spare=second)
        return Name(f"{first} {second}", above_at)
    titles = (found for found in near if is_title(found[1].strip(f"{BULLET} :"), strict=True))
    return _named(text, *next(titles, near[0]))


def _named(text: str, at: int, line: str) -> Name:
    name = _split(line.lstrip(f"{HEADING}{BULLET} "), at)
    rest = (below.strip(f"{HEADING}{BULLET}{RULE} ") for below in text[at:].split("\n")[1:])
    lead = [name.lead, *(below for below in rest if not _GENERIC.fullmatch(below))]
    return name._replace(lead="\n".join(filter(None, lead)))
