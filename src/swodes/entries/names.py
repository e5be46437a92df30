"""Finds a block's title in the text before it, and its name in that title."""

import re
from functools import lru_cache
from itertools import chain, takewhile
from typing import NamedTuple

from swodes.entries.excerpt import ANY_FINDING
from swodes.entries.labels import field_key
from swodes.entries.source import Source
from swodes.rules.scales import SCALE_DICE
from swodes.text.structure import Block, Span, covers
from swodes.text.vocabulary import key_of

SCALES = "|".join(SCALE_DICE)
SCALE = re.compile(rf"(?i)\b({SCALES})\b")
# Common in sentences, and rare in lists of skills or belongings.
_COMMON = (
    "the is are was were has have will can if they he she it you his her their who that when as each"
    " le les est il elle qui der die das ist er sie el los es que"
)
PROSE_WORDS = frozenset(_COMMON.split())
_SMALL = "of the and a an in on for with to at de du des la le del der von van class or"
_MINOR = frozenset(_SMALL.split())
_GENERIC = re.compile(
    r"(?i)(?:(?:game|d6|weg|base|npc|character|ship|vehicle|species|combat|core|full|star wars) )*"
    r"(?:stats?|statistics|stat ?block|attributes(?: (?:and|&) skills)?|profile|specifications|typical|sheet"
    r"|attributes? (?:min\w*(?:/| and )max\w*|ranges?|limits)|caracteristi\w+|att?ribut[oe]?s?"
    r"|spielwerte|werte)(?: \(.*\))? ?:?"
)
# A heading over one part of somebody's description.
_SUBSECTION = re.compile(
    r"(?i)(?:role-?playing|gm|combat|using|in play|history|overview|secrets?|tactics|hooks?|plot hooks?|role)"
    r"(?: (?:notes?|tips|hints|tactics))?"
)
_SENTENCE_END = re.compile(
    r"(?=[.!?])(?<!\b[A-Z])(?<!\b(?:Lt|Dr|Mr|Ms|St|Mk|Jr|Sr|No|Co))"
    r"(?<!\b(?:Sgt|Cpl|Col|Gen|Adm|Mrs|Cdr|Pvt|Maj|Cpt|Inc))(?<!\b(?:Capt|Cmdr|Prof))[.!?][\"”]?\s+"
)
_DASH = re.compile(r" (?:[—–|·]|--?) (?![^()]*\))|—(?![^()]*\))")
_NUMBERING = re.compile(
    r"(?:(?:[A-Z]{0,3}[0-9]{1,2}[A-Za-z]?|[A-Z])(?:\.[0-9]{1,2}[a-z]?)+[.):]?|[0-9]{1,2}[A-Za-z]?[.):]"
    r"|[A-Z][0-9]{1,2}[.)]|[A-Z]\)|[IVX]{2,5}\.|[#_][0-9]{1,3}[.:]?|[0-9]{1,2}(?= [—–-] )"
    r"|(?i:npc|pc|character|villain|enemy|creature|appendix|handout)"
    r"(?: [#_]?[0-9A-Z]{1,2})?(?::|(?= [—–-] )))(?: +[—–-])? +(?=\S)"
)
_NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNT_FIRST = re.compile(
    rf"(?i)(?:([0-9]{{1,3}}) ?[x×]|([0-9]{{1,3}}|{'|'.join(_NUMBERS)})(?=.*(?:s|men)\Z)) (?=\D)"
)
_COUNT_LAST = re.compile(r" ?\((?:[x×] ?)?([0-9]{1,3})(?: ?[x×]| total| of them)?\)| [x×] ?([0-9]{1,3})\Z")
_LAST_ASIDE = re.compile(r" \(([^()]*(?:\([^()]*\)[^()]*)*)\)\Z")
# "... two dock workers (Dex 2D, ..."
_MENTION = re.compile(
    rf"(?i).*\b(?:(?:an?|the|some|several) |(?=(?:[0-9]+|{'|'.join(_NUMBERS)}) ))"
    r"((?:[\w'’-]+ ){0,3}[\w'’-]+)\Z"
)
_ASIDE = re.compile(r"(?: \([a-z ]{1,30}\)| [—–] [\w'’()-]+(?: [\w'’()-]+){0,3})\Z")
_WORD = re.compile(r"\S+")
_FAR, _FARTHEST = 300, 8000
_FAR_DOUBT = "It was taken from a title some way above."


class Name(NamedTuple):
    text: str = ""
    aside: str = ""  # what the title adds, in brackets or after a dash
    number: int = 1  # how many there are
    doubt: str = ""
    printed: str = ""


class Title(NamedTuple):
    start: int
    end: int
    far: bool = False  # there is prose between it and the block
    stated: bool = False  # the book makes it a heading, or bold
    doubt: str = ""
    spare: str = ""  # a second title, which may be the next block's


def scale_in(words: str) -> str:
    """The scale that the words name, in any language; or an empty string."""
    found = SCALE.search(words)
    return found[1].lower() if found else key if (key := key_of(words)) in SCALE_DICE else ""


def name_in(title: str) -> Name:
    """A title's name, without numbering, asides or a count."""
    text = re.sub(r"\A[^\w#\"“'‘(«]+", "", " ".join(title.replace("•", " ").split())).rstrip(" :#*")[:300]
    printed = re.sub(r"\A[0-9]{1,2}\. ", "", _DASH.split(text)[0]).strip().removesuffix(".")
    text = text[number.end() :] if (number := _NUMBERING.match(text)) else text
    if count := _COUNT_LAST.search(text):
        text = text[: count.start()] + text[count.end() :]
    text, *asides = _DASH.split(text, maxsplit=1)
    text = text.strip().removesuffix(".")
    while aside := _LAST_ASIDE.search(text):
        text, asides = text[: aside.start()], [aside[1], *asides]
    if not count and (count := _COUNT_FIRST.match(text)):
        text = text[count.end() :]
    said = (count[1] or count[2]).lower() if count else "1"
    many = _NUMBERS.index(said) + 2 if said in _NUMBERS else max(1, int(said)) if said.isdigit() else 1
    return Name(text.strip(" ,;|"), ", ".join(asides), many, printed=printed)


@lru_cache(maxsize=1024)
def is_title(line: str, *, strict: bool = False) -> bool:
    """Whether it is a short line that is not a sentence. A `strict` title has a capital on each main word."""
    if not 0 < len(line) <= 120 or line[0].islower():
        return False
    line = line[number.end() :] if (number := _NUMBERING.match(line)) else line
    head = _DASH.split(line)[0]
    if not 0 < len(head) <= 70 or ANY_FINDING.search(line) or line[-1] in ",;!?-" or ": " in head:
        return False
    words = re.sub(r"\([^()]*\)| [x×] ?[0-9]+\Z", "", head).split()
    if not words or not any(c.isalpha() for c in head) or head.count("(") != head.count(")"):
        return False
    if not _capital(words[0]) or words[-1] in _MINOR or _SENTENCE_END.search(head):
        return False
    if all(_capital(word) or word in _MINOR or word in "&/-" for word in words):
        return not (strict and line[-1] == ".") and len(words) <= 10
    return not strict and len(words) <= 6 and line[-1] != "."


def is_generic(title: str) -> bool:
    """Whether it is such as "Game Statistics", which names nobody."""
    return len(title) < 60 and bool(_GENERIC.fullmatch(title.strip(" *\n\t")))


def find_title(source: Source, floor: int, start: int, *, vehicle: bool) -> Title | None:
    """The title of the block whose first label is at `start`. None lies before `floor`."""
    base = max(floor, start - 600)
    if span := title_on_line(source.shape[base:start], vehicle=vehicle):
        return Title(base + span[0], base + span[1])
    return _bold_title(source, floor, start) or _title_above(source, floor, start)


def title_on_line(text: str, *, vehicle: bool = False) -> Span | None:
    """A title as in "Thug: ..." or "Ore Sled. Speeder, ...", or one that runs on from the block before."""
    if text.rstrip(" •").endswith("\n") and not text[-5:].rstrip(" •\n").endswith((",", ";")):
        return None
    if vehicle and text[-3:].rstrip().endswith((",", ";", ".")) and (span := _before_scale(text)):
        return span
    start = text.rfind("\n") + 1
    line = re.sub(r"(?i)[.:] (?:stats|attributes)\Z", "", text[start:].rstrip(" :.,(—–|-\t"))
    at_line_start = start > 0 and len(line) <= 200
    start, line, end = start + max(0, len(line) - 200), line[-200:], start + len(line)
    stop = max((stop.end() for stop in _SENTENCE_END.finditer(line)), default=0)
    sentence = line[stop:].lstrip(" \t•")
    if not sentence or is_generic(sentence) or field_key(sentence):
        return None
    first, whole = end - len(sentence), at_line_start or stop > 0  # else it ends the field before
    parted = bool(text[end:].strip(" ,"))  # by a colon, stop, dash or bracket
    alone = whole and not stop and is_title(sentence, strict=True)
    if text.rstrip().endswith("(") and not alone and (mention := _MENTION.match(sentence)):
        return first + mention.start(1), end
    if whole and is_title(sentence, strict=not parted):
        return first, end
    head, _, lead = sentence.partition(": ")
    if whole and any(map(str.isalpha, lead)) and is_title(head) and not field_key(head):
        return first, first + len(head)
    # The name may be followed by a few words: "Thug (hired)", or "Ila Venn — port clerk".
    aside = _ASIDE.search(line) if parted else None
    at = _trailing_capitals(line)
    at = _trailing_capitals(line[: aside.start()]) if at is None and aside else at
    return None if at is None else (start + at, end)


def _capital(word: str) -> bool:
    first = word.lstrip("\"“”'‘’(«")[:1]
    return first.isalnum() and not first.islower()


def _before_scale(text: str) -> Span | None:
    """A vehicle in one sentence gives its scale and crew skills first, perhaps over several lines."""
    closed, text = text.rstrip().endswith("."), text.rstrip().removesuffix(".")
    start = max(0, len(text) - 400)
    ends = [*_SENTENCE_END.finditer(text, start), *re.compile(r":\s+").finditer(text, start)]
    for end in sorted(ends, key=lambda end: -end.start()):
        lead = text[end.end() :]
        if _SENTENCE_END.search(lead) or "\n\n" in lead:
            break
        scale = SCALE.match(lead, 6 * lead.startswith("Scale "))
        in_prose = re.search(r"\n.*: ", lead) or (closed and scale and lead[scale.end() :][:1] == " ")
        if scale and not in_prose and (span := title_on_line(text[: end.start()])):
            return span
    return None


def _trailing_capitals(line: str) -> int | None:
    """Where the words with capitals at the end of a line start, if they make a title."""
    words = list(_WORD.finditer(line))
    shouted, first = line.rsplit(" ", 1)[-1].isupper() and line[-3:].isalpha(), len(words)
    while first:
        word = words[first - 1][0]
        fits = not (shouted and any(c.islower() for c in word))
        closes = word[-1] in ":;)" and (first < len(words) or word[0] != "(")
        if not (fits and (word in _MINOR or _capital(word))) or closes or ANY_FINDING.search(word):
            break
        if word[-1] == "," and not word[:-1].isalpha():
            break
        first -= 1
    while first < len(words) and (words[first][0] in _MINOR or not any(map(str.isalpha, words[first][0]))):
        first += 1
    titled = first < len(words) and is_title(line[words[first].start() :], strict=True)
    return words[first].start() if titled else None


def _bold_title(source: Source, floor: int, start: int) -> Title | None:
    """The bold words that open the line in which the block starts."""
    line = source.shape.rfind("\n", max(0, floor - 1), start) + 1
    if not line or not source.structure.bold:
        return None
    line += len(source.shape[line:start]) - len(source.shape[line:start].lstrip(" •"))
    end = source.bold_end(line)
    words = source.shape[line:end].strip(" .:")
    if end > start or not is_title(words) or field_key(words) or is_generic(words):
        return None
    return Title(line, end, stated=True)


def _title_above(source: Source, floor: int, start: int) -> Title | None:
    """Of the short lines just above, the one most like a name; failing that, a title further up."""
    shape, heading, near = source.shape, _heading_over(source, floor, start), list[Span]()
    between, end = 0, shape.rfind("\n", floor, start)
    top = max(floor, start - _FARTHEST, heading.end if heading else 0)
    while end > top and (at := shape.rfind("\n", top, end) + 1):
        line, span, end = shape[at:end].strip(), (at, end), at - 1
        words = line.lstrip("•> ")
        if not near and len(line) > 50 and line[0].islower() and ":" not in line:  # as most prose is
            between += len(line)
        elif not words or words.isdigit() or _is_subheading(source, at, words):
            if near and not line and not _is_bulleted(source, shape.rfind("\n", 0, max(0, end)) + 1):
                break
        elif field_key(words.partition(":")[0]) not in ("", "notes", "story", "detail", "species"):
            break  # a field of the block before, so any title further up is that block's
        elif not between and len(near) < 3 and is_title(words.removesuffix(":").rstrip()):
            near.append(span)
        elif near:
            break
        elif (
            (bold := _bold_title(source, floor, span[1]))
            and between < _FAR
            and _outranks(source, bold, heading)
        ):
            return bold
        elif not heading and is_title(words, strict=True) and _stands_apart(source, span):
            return Title(*span, far=True, doubt=_FAR_DOUBT if between > _FAR else "")
        else:
            between += len(line)
    if near and not (heading and _is_subtitle(source, heading, near[0])):
        return _best(source, near)
    if not heading:
        return None
    # A scene's heading is not the name of whoever is described somewhere under it.
    lead, name = shape[heading.end : start], name_in(shape[heading.start : heading.end]).text
    known = any(word in lead for word in name.split() if word[2:] and word != "The")
    stranger = between > _FAR and not known and not re.match(r"\s*(?:He|She|His|Her|This|An?)\b", lead)
    return Title(heading.start, heading.end, between > 0, True, _FAR_DOUBT if stranger else "")


def _is_subheading(source: Source, at: int, words: str) -> bool:
    return source.marks.get(at) == "heading" or is_generic(words) or bool(_SUBSECTION.fullmatch(words))


def _heading_over(source: Source, floor: int, start: int) -> Block | None:
    """The nearest heading that is not one such as "Statistics" or "Background", or a neighbour of one."""
    headings = source.headings_in(max(floor, start - _FARTHEST), start)
    top, deepest = min((heading.depth for heading in headings), default=0), 99
    for heading in reversed(headings):
        words = source.shape[heading.start : heading.end].strip(" :")
        if is_generic(words) or field_key(words) or _SUBSECTION.fullmatch(words):
            deepest = min(deepest, max(top, heading.depth - (not _comes_again(source, heading))))
        elif heading.depth <= deepest:
            number = len(code[0]) if (code := re.match(r"[#±¤]++\. ", words)) else 0  # "5D. The Ore Sled"
            named = not ANY_FINDING.search(words, number)
            return heading._replace(start=heading.start + number) if named else None
    return None


def _comes_again(source: Source, heading: Block) -> bool:
    """Whether it is repeated before any higher heading, as when "Statistics" is level with the names."""
    later = source.headings_in(heading.end, heading.end + _FARTHEST)
    titles = (
        source.shape[one.start : one.end] for one in takewhile(lambda h: h.depth >= heading.depth, later)
    )
    return source.shape[heading.start : heading.end] in titles


def _outranks(source: Source, bold: Title, heading: Block | None) -> bool:
    """Whether the bold words that open a paragraph are a name, and not a label or the heading again."""
    words = source.shape[bold.start : bold.end + 1].split()
    above = source.shape[heading.start : heading.end].split() if heading else []
    described = len(words) > 1 or source.shape.startswith((" —", " ("), bold.end)
    return words[-1][-1] not in ".:" and (not heading or (described and set(words).isdisjoint(above)))


def _is_subtitle(source: Source, heading: Block, line: Span) -> bool:
    """Whether a short line only describes whoever the heading names."""
    start, end = line
    if source.bold_end(start) > start:
        return False
    italic = covers(source.structure.italic, source.origin(start)) and start - heading.end < 3
    return (
        italic
        or _is_bulleted(source, start)
        or not is_title(source.shape[start:end].strip(" :"), strict=True)
    )


def _is_bulleted(source: Source, line: int) -> bool:
    return source.shape[line : line + 1] == "•" or source.marks.get(line) == "item"


def _stands_apart(source: Source, line: Span) -> bool:
    """Whether it is not an item of a list, or a short line in the middle of a paragraph."""
    shape = source.shape
    above = shape[shape.rfind("\n", 0, line[0] - 1) + 1 : line[0]].strip()
    finished = not above or above[-1] in '.!?)”"' or ":" in above or is_title(above, strict=True)
    return finished and not (_is_bulleted(source, line[0]) or shape[line[1] + 1 : line[1] + 2].islower())


def _best(source: Source, near: list[Span]) -> Title:
    lines = [source.text[start:end].strip("•> \t") for start, end in near]
    # PDF text sets a dingbat before a title, and may part a title from its block.
    if len(near) > 1 and _is_bulleted(source, near[1][0]) and lines[0].isupper() and lines[1].isupper():
        if "\n\n" in source.shape[near[1][1] : near[0][0]] and _is_bulleted(source, near[0][0]):
            return Title(*near[1], spare=lines[0])
        return Title(near[1][0], near[0][1])
    strict = (span for span, line in zip(near, lines, strict=True) if is_title(line.strip(" :"), strict=True))
    bold = (span for span in near if source.bold_end(span[0]) > span[0])
    return Title(*next(chain(bold, strict), near[0]))
