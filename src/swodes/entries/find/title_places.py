"""Finds an entry's title in the text before its first label."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from swodes.entries.excerpt import ANY_RATING
from swodes.entries.rated_text import RatedText
from swodes.entries.terms import SCALE, field_key
from swodes.entries.titles import (
    NUMBERS,
    SENTENCE_END,
    SMALL_WORDS,
    has_capital,
    is_generic,
    is_name,
    may_name,
    member_title,
    shared_words,
)
from swodes.text.structure import Block, Span, covers

FAR_DOUBT = "It was taken from a title some way above."

# These head one part of somebody's description.
_SUBSECTION = re.compile(
    r"(?i)(?:role-?playing|gm|combat|using|in play|history|overview|secrets?|hooks?|plot hooks?|role"
    r"|diet|encounters?|senses)"
    r"|(?:\w+[ -]){0,2}(?:notes?|tips|hints|tactics|behaviou?r|ecology)"
)
# This takes the name from "... two dock workers (Dex 2D, ...".
_MENTION = re.compile(
    rf"(?i).*\b(?:(?:an?|the|some|several) |(?=(?:[0-9]+|{'|'.join(NUMBERS)}) ))"
    r"((?:[\w'’-]+ ){0,3}[\w'’-]+)\Z"
)
_ASIDE = re.compile(r"(?: \([a-z ]{1,30}\)| [—–] [\w'’()-]+(?: [\w'’()-]+){0,3})\Z")
# A paste from a PDF can turn the ornament before a title into a letter.
_ORNAMENT = re.compile(r"[•> \t]*(?:[nsu] (?=[A-Z]))?")
_WEAPON_BELOW = re.compile(r"\s*Fire (?:Arc|Control):")
_NAMES_OF_THINGS = ("armour", "sensors", "shields", "crew skill", "fire control")
_DESCRIBING_KEYS = ("", "notes", "story", "detail", "species")
_ARTICLES = ("", "The ", "A ", "An ")
_PRONOUNS = ("He", "She", "His", "Her", "This", "A", "An")
_LONGEST_LEAD = 200  # characters of a line before a label
_SAME_NAME = 0.9  # of their letters, that two spellings of one name share
_LINE_REACH, _FAR, _LONGEST_DESCRIPTION, _FARTHEST = 600, 300, 2500, 8000


class TitlePlace(NamedTuple):
    start: int
    end: int
    far: bool = False  # there is prose between it and the entry
    stated: bool = False  # the book makes it a heading, or bold
    doubt: str = ""
    spare: str = ""  # a second title, which may be the next entry's


class TitleHints(NamedTuple):
    """What is known of an entry before its title is."""

    is_vehicle: bool = False
    is_creature: bool = False
    is_listing: bool = False  # it is an item or a power
    said: str = ""  # its model and type, whose words its title may share
    is_one_of_many: bool = False  # it shares its heading, or the entry before it is named in bold


def find_title(book: RatedText, floor: int, start: int, hints: TitleHints) -> TitlePlace | None:
    """Returns the place of the title of the entry whose first label is at `start`. It is after `floor`."""
    line = book.line_start(start)
    bold = _bold_opening(book, line, start, hints) if line >= floor else None
    if bold and hints.is_listing:
        return bold
    base = max(floor, start - _LINE_REACH)
    opening = "\n" if base == book.line_start(base) else ""
    span = title_on_line(opening + book.shape[base:start], vehicle=hints.is_vehicle)
    if not span:
        above = bold or _title_above(book, floor, start, hints)
        return above and _with_line_above(book, above, floor, start)
    place = TitlePlace(base - len(opening) + span[0], base - len(opening) + span[1])
    return bold if bold and _is_sentence_about(book, place, bold) else place


def _with_line_above(book: RatedText, title: TitlePlace, floor: int, start: int) -> TitlePlace:
    """Returns a title with the line above it, or that line instead, as the entry's first field suggests."""
    above = next((line for line in book.lines_above(title.start, floor) if line[0] < line[1]), None)
    if not above or title.far or title.start != book.line_start(title.start):
        return title
    upper, lower = _words_of(book, above), book.text[title.start : title.end]
    field = book.text[start : start + _LONGEST_LEAD].partition("\n")[0].partition(": ")[2]
    if _is_same_name(f"{upper} {lower}", field):
        return title._replace(start=_after_ornament(book, above[0]))
    are_two_titles = upper.isupper() and lower.isupper() and not title.spare
    if are_two_titles and len(shared_words(upper, field)) > 1 and not shared_words(lower, field):
        return TitlePlace(_after_ornament(book, above[0]), above[1], spare=lower)
    return title


def _is_same_name(one: str, other: str) -> bool:
    """Returns whether two names have the same words, with at most a misspelt letter or so."""
    one, other = one.lower(), other.lower()
    return len(one.split()) == len(other.split()) and SequenceMatcher(None, one, other).ratio() > _SAME_NAME


def _is_sentence_about(book: RatedText, place: TitlePlace, bold: TitlePlace) -> bool:
    """Returns whether what looks like a title is a short sentence that has or follows the name in bold."""
    if place.start >= bold.end:
        return book.shape[place.end] == "." and not is_name(book.shape[place.start : place.end])
    return book.shape[bold.end : place.end].rpartition(")")[2].strip()[:1].islower()


def title_on_line(text: str, *, vehicle: bool = False) -> Span | None:
    """Returns the span of a title as in "Thug: ..." or "Ore Sled. Speeder, ...", at the end of the text."""
    if text.rstrip(" •").endswith("\n") and not text[-5:].rstrip(" •\n").endswith((",", ";")):
        return None
    if vehicle and text[-3:].rstrip().endswith((",", ";", ".")) and (span := _before_scale(text)):
        return span
    start = text.rfind("\n") + 1
    line = re.sub(r"(?i)[.:] (?:stats|attributes)\Z", "", text[start:].rstrip(" :.,(—–|-\t"))
    end, is_whole = start + len(line), start > 0 and len(line) <= _LONGEST_LEAD
    line = line[-_LONGEST_LEAD:]
    span = _name_in_line(line, text[end:].strip(" ,"), is_whole=is_whole)
    return span and (end - len(line) + span[0], end - len(line) + span[1])


def _name_in_line(line: str, parting: str, *, is_whole: bool) -> Span | None:
    """Returns the span of a name in a line's last sentence. The marks in `parting` follow it."""
    stop = max((stop.end() for stop in SENTENCE_END.finditer(line)), default=0)
    sentence = line[stop:].lstrip(" \t•")
    first = len(line) - len(sentence)
    if not sentence or is_generic(sentence) or field_key(sentence):
        return None
    if parting.endswith("(") and (mention := _mention(sentence, has_line=is_whole and not stop)):
        return first + mention.start(1), len(line)
    length = _name_length(sentence, bool(parting)) if is_whole or stop else 0
    return (first, first + length) if length else _closing_name(line, bool(parting))


def _mention(sentence: str, *, has_line: bool) -> re.Match[str] | None:
    return None if has_line and is_name(sentence) else _MENTION.match(sentence)


def is_subheading(words: str) -> bool:
    """Returns whether a heading is over one part of an entry, as "Statistics" and "Background" are."""
    return bool(is_generic(words) or field_key(words) or _SUBSECTION.fullmatch(words))


def _heads_part(words: str, hints: TitleHints) -> bool:
    """Returns whether a heading is a subheading. An item may be called "Body Armor" or "Sensor"."""
    return is_subheading(words) and not (hints.is_listing and field_key(words) in _NAMES_OF_THINGS)


def _name_length(sentence: str, is_parted: bool) -> int:
    """Returns the length of the name that opens a sentence, or 0. `is_parted` says that a mark ends it."""
    if may_name(sentence) if is_parted else is_name(sentence):
        return len(sentence)
    head, _, lead = sentence.partition(": ")
    return len(head) if any(map(str.isalpha, lead)) and may_name(head) and not field_key(head) else 0


def _closing_name(line: str, is_parted: bool) -> Span | None:
    """Returns the span of a name at the end of a line, perhaps with an aside as in "Thug (hired)"."""
    at = _trailing_capitals(line)
    if at is None and is_parted and (aside := _ASIDE.search(line)):
        at = _trailing_capitals(line[: aside.start()])
    return None if at is None else (at, len(line))


def _before_scale(text: str) -> Span | None:
    """Returns the title of a vehicle in one sentence, which gives its scale and crew skills first."""
    is_closed, text = text.rstrip().endswith("."), text.rstrip().removesuffix(".")
    start = max(0, len(text) - 400)
    ends = [*SENTENCE_END.finditer(text, start), *re.compile(r":\s+").finditer(text, start)]
    for end in sorted(ends, key=lambda end: -end.start()):
        lead = text[end.end() :]
        if SENTENCE_END.search(lead) or "\n\n" in lead:
            break
        if _opens_with_scale(lead, is_closed) and (span := title_on_line(text[: end.start()])):
            return span
    return None


def _opens_with_scale(lead: str, is_closed: bool) -> bool:
    scale = SCALE.match(lead.removeprefix("Scale "))
    if not scale or ": " in lead.partition("\n")[2]:
        return False
    return not (is_closed and scale.string[scale.end() :].startswith(" "))


def _trailing_capitals(line: str) -> int | None:
    """Returns where the words with capitals at the end of a line start, if they make a name."""
    words = line.split(" ")
    is_shouted = words[-1].isupper() and line[-3:].isalpha()
    first = len(words)
    while first and _may_be_in_name(words[first - 1], is_shouted, is_last=first == len(words)):
        first -= 1
    while first < len(words) and (words[first] in SMALL_WORDS or not any(map(str.isalpha, words[first]))):
        first += 1
    name = " ".join(words[first:])
    return len(line) - len(name) if is_name(name) else None


def _may_be_in_name(word: str, is_shouted: bool, *, is_last: bool) -> bool:
    if not (word in SMALL_WORDS or has_capital(word)) or ANY_RATING.search(word):
        return False
    if is_shouted and word != word.upper():
        return False
    if word[-1] == ",":
        return word[:-1].isalpha()
    return word[-1] not in ":;)" or (is_last and word[0] == "(")


def _bold_opening(book: RatedText, line: int, limit: int, hints: TitleHints) -> TitlePlace | None:
    """Returns the place of a name in bold that opens a line, perhaps after an article."""
    if not book.shown.bold:
        return None
    line = _after_ornament(book, line)
    starts = (line + len(article) for article in _ARTICLES if book.shape.startswith(article, line))
    start = next((at for at in starts if book.shown.bold_end(at) > at), line)
    end = book.shown.bold_end(start)
    words = book.shape[start:end].strip(" .:")
    if start > line:  # after an article a name needs no capital, as in "The dune hulk is slow"
        words = words[:1].upper() + words[1:]
    if end > limit or not may_name(words) or _heads_part(words, hints):
        return None
    return TitlePlace(start, end, stated=True)


def _title_above(book: RatedText, floor: int, start: int, hints: TitleHints) -> TitlePlace | None:
    """Returns the short line just above that is most like a name or, failing that, a title further up."""
    heading = _heading_over(book, floor, start, hints)
    top = max(floor, start - _FARTHEST, heading.end if heading else 0)
    near = _near_titles(book, _own_lines_above(book, start, top, hints))
    if near and not (heading and _is_subtitle(book, heading, near[0])):
        return _best(book, near, hints)
    if not near and (found := _title_over_prose(book, _prose_above(book, start, top, hints), heading, hints)):
        return found
    if not heading:
        return None
    prose = 0 if near else sum(end - first for first, end in _prose_above(book, start, top, hints))
    doubt = FAR_DOUBT if prose > _FAR and not _is_about(book, heading, start) else ""
    return TitlePlace(heading.start, heading.end, far=prose > 0, stated=True, doubt=doubt)


def _may_be_title(book: RatedText, line: Span) -> bool:
    words = _words_of(book, line).removesuffix(":").rstrip()
    return may_name(words) and not (words.endswith(".") and book.is_wrapped(line[0] - 1))


def _prose_above(book: RatedText, start: int, top: int, hints: TitleHints) -> Iterator[Span]:
    return (line for line in _own_lines_above(book, start, top, hints) if not _is_passed_over(book, line))


def _own_lines_above(book: RatedText, start: int, top: int, hints: TitleHints) -> Iterator[Span]:
    """Yields the lines above an entry, up to a field of the entry before it."""
    for line in book.lines_above(start, top):
        label, colon, _ = book.shape[line[0] : min(line[1], line[0] + 60)].lstrip("•> ").partition(":")
        key = field_key(label.strip()) if colon or label[:1].isupper() else ""
        may_be_name = hints.is_listing and not colon and key in _NAMES_OF_THINGS
        if key not in _DESCRIBING_KEYS and not may_be_name and not _is_passed_over(book, line):
            return
        yield line


def _after_ornament(book: RatedText, line: int) -> int:
    found = _ORNAMENT.match(book.shape, line)
    return found.end() if found else line


def _words_of(book: RatedText, line: Span) -> str:
    return book.shape[_after_ornament(book, line[0]) : line[1]].strip()


def _is_passed_over(book: RatedText, line: Span) -> bool:
    """Returns whether a line is empty, a page number or a subheading, none of which parts a title off."""
    words = book.shape[line[0] : line[1]].strip("•> ")
    if not words or words.isdigit() or book.marks.get(line[0]) == "heading":
        return True
    return len(words) < 60 and (is_generic(words) or bool(_SUBSECTION.fullmatch(words)))


def _near_titles(book: RatedText, lines: Iterable[Span]) -> list[Span]:
    """Returns up to three lines that could be titles and stand directly above the entry, nearest first."""
    near: list[Span] = []
    for line in lines:
        if _is_passed_over(book, line):
            is_blank = not book.shape[line[0] : line[1]].strip()
            if near and is_blank and not _is_bulleted(book, book.line_start(max(0, line[0] - 1))):
                break
        elif len(near) < 3 and _may_be_title(book, line):
            near.append(line)
        else:
            break
    return near


def _title_over_prose(
    book: RatedText, lines: Iterable[Span], heading: Block | None, hints: TitleHints
) -> TitlePlace | None:
    """Returns the place of a title that has a description between it and the entry."""
    prose, paragraphs = 0, 0
    for line in lines:
        opens_paragraph = _opens_paragraph(book, line)
        bold = _bold_opening(book, *line, hints) if opens_paragraph else None
        if bold and _is_close(prose, paragraphs, heading) and _outranks(book, bold, heading, hints):
            return bold
        if not heading and _stands_apart(book, line):
            return TitlePlace(*line, far=True, doubt=FAR_DOUBT if prose > _FAR else "")
        prose += line[1] - line[0]
        paragraphs += opens_paragraph and not _follows_full_line(book, line)
    return None


def _is_close(prose: int, paragraphs: int, heading: Block | None) -> bool:
    """Returns whether a bold name may have so many characters and whole paragraphs after it."""
    return prose < _FAR or (paragraphs < (1 if heading else 3) and prose < _LONGEST_DESCRIPTION)


def _opens_paragraph(book: RatedText, line: Span) -> bool:
    return not (line[0] and book.is_wrapped(line[0] - 1)) if book.shown.bold else False


def _follows_full_line(book: RatedText, line: Span) -> bool:
    return line[0] > 0 and bool(book.shown.is_full(line[0] - 1))


def _is_about(book: RatedText, heading: Block, start: int) -> bool:
    """Returns whether the prose under a heading is about whoever it names, which a scene's is not."""
    lead, name = book.shape[heading.end : start], member_title(book.shape[heading.start : heading.end]).name
    is_mentioned = any(word in lead for word in name.split() if word[2:] and word != "The")
    return is_mentioned or lead.lstrip().partition(" ")[0].rstrip(",") in _PRONOUNS


def _heading_over(book: RatedText, floor: int, start: int, hints: TitleHints) -> Block | None:
    """Returns the nearest heading that is no subheading, and no neighbour of one."""
    headings = book.headings_in(max(floor, start - _FARTHEST), start)
    top, deepest = min((heading.depth for heading in headings), default=0), 99
    for heading in reversed(headings):
        words = book.shape[heading.start : heading.end].strip(" :")
        if _WEAPON_BELOW.match(book.shape, heading.end, start):
            return None  # It names a weapon of the craft before.
        if _heads_part(words, hints):
            deepest = min(deepest, max(top, heading.depth - (not _comes_again(book, heading))))
        elif heading.depth <= deepest:
            number = len(code[0]) if (code := re.match(r"[#±¤]++\. ", words)) else 0  # "5D. The Ore Sled"
            return (
                None if ANY_RATING.search(words, number) else heading._replace(start=heading.start + number)
            )
    return None


def _comes_again(book: RatedText, heading: Block) -> bool:
    """Returns whether it is repeated before any higher heading, as when it is level with the names."""
    later = takewhile(
        lambda one: one.depth >= heading.depth, book.headings_in(heading.end, heading.end + _FARTHEST)
    )
    return book.shape[heading.start : heading.end] in (book.shape[one.start : one.end] for one in later)


def _outranks(book: RatedText, bold: TitlePlace, heading: Block | None, hints: TitleHints) -> bool:
    """Returns whether the bold words that open a paragraph are a name, and no label or the heading again."""
    words = book.shape[bold.start : bold.end + 1].split()
    if words[-1].endswith(":") and not (hints.is_listing or hints.is_creature):
        return False
    if not heading:
        return True
    if not set(book.shape[heading.start : heading.end].split()).isdisjoint(words):
        return hints.is_one_of_many
    is_described = len(words) > 1 or book.shape.startswith((" —", " ("), bold.end)
    return hints.is_one_of_many or (is_described and (hints.is_creature or words[-1][-1] not in ".:"))


def _is_subtitle(book: RatedText, heading: Block, line: Span) -> bool:
    """Returns whether a short line only describes whoever the heading names."""
    start = line[0]
    if book.shown.bold_end(start) > start:
        return False
    is_italic = covers(book.shown.italic, start) and not book.shape[heading.end : start].strip()
    return is_italic or _is_bulleted(book, start) or not is_name(_words_of(book, line).strip(" :"))


def _is_bulleted(book: RatedText, line: int) -> bool:
    return book.shape[line : line + 1] == "•" or book.marks.get(line) == "item"


def _stands_apart(book: RatedText, line: Span) -> bool:
    """Returns whether a line is a name, and neither an item of a list nor in the middle of a paragraph."""
    if not is_name(_words_of(book, line)):
        return False
    above = book.shape[book.line_start(max(0, line[0] - 1)) : line[0]].strip()
    is_finished = not above or above[-1] in '.!?)”"' or ":" in above or is_name(above)
    is_item = _is_bulleted(book, line[0]) and not _words_of(book, line).isupper()
    return is_finished and not (is_item or book.shape[line[1] + 1 : line[1] + 2].islower())


def _best(book: RatedText, near: list[Span], hints: TitleHints) -> TitlePlace:
    """Returns the title among the lines just above an entry, which are given nearest first."""
    near = [(_after_ornament(book, start), end) for start, end in near]
    if len(near) > 1 and (pair := _title_of_two_lines(book, near[1], near[0], hints)):
        return pair
    for start, end in near:
        if (bold_end := book.shown.bold_end(start)) > start:
            return TitlePlace(start, min(end, bold_end) if hints.is_listing else end)
    names = (span for span in near if hints.is_listing or is_name(book.text[span[0] : span[1]].strip(" :")))
    return TitlePlace(*next(names, near[0]))


def _title_of_two_lines(book: RatedText, upper: Span, lower: Span, hints: TitleHints) -> TitlePlace | None:
    """Returns the title in two lines of capitals. PDF text may wrap one, or part it from its entry."""
    first, second = _words_of(book, upper), _words_of(book, lower)
    if not (first.isupper() and second.isupper()):
        return None
    marks = _is_bulleted(book, book.line_start(upper[0])), _is_bulleted(book, book.line_start(lower[0]))
    if all(marks) and ("\n\n" in book.shape[upper[1] : lower[0]] or shared_words(first, second)):
        is_lower = len(shared_words(second, hints.said)) > len(shared_words(first, hints.said))
        return TitlePlace(*lower) if is_lower else TitlePlace(*upper, spare=second)
    may_be_wrapped = hints.is_listing and book.shown.guessed and not marks[1]
    is_one = marks[0] or (may_be_wrapped and not _is_heading_of(first, second))
    return TitlePlace(upper[0], lower[1]) if is_one else None


def _is_heading_of(upper: str, lower: str) -> bool:
    return bool(shared_words(upper, lower) or field_key(upper))
