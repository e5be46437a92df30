"""What a cell's headers or a record's keys say, and the headers of a table that has lost its lines."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from swodes.reading.codes import CodeMatch
from swodes.reading.context import NO_COLUMNS, PROSE_WORDS, Decision, by_term
from swodes.reading.labels import UNKNOWN_SKILL
from swodes.reading.sentences import change_in
from swodes.reading.words import last_part, pattern, phrase, term_before, terms_in, tokens, word_set
from swodes.text.vocabulary import Term

_FIRM = ("statistic", "other statistic", "damage", "body", "device", "armour", "budget")
_FILLERS = ("code", "rating", "dice", "die", "score")
_AMOUNTS = word_set(
    """roll time duration delay quantity qty cost price credits distance number amount count difficulty
    random rounds minutes hours days"""
)
_CODE = r"[0-9][Dd](?![a-z])(?![+0-9]*/[0-9]+[Dd])"  # "5D/4D" counts once
_ROLL_ROWS = (
    r"[^\n0-9.,]{0,30}\n\s{0,9}(?:[^0-9\n.]{1,40}\n\s{0,9}){0,4}"
    r"(?:\| *)?([0-9])(?:[-–][0-9]+)?(?![\w/+,%]|\.[0-9]| (?:hour|day|week|min|round|meter))"
)
_MOST_ROWS = 40
_TABLE_REACH = 400


class _Header(NamedTuple):
    words: list[str]
    terms: list[Term]
    whole: Term | None  # where the header is one label and nothing more


@lru_cache(maxsize=4096)
def _header(raw: str) -> _Header:
    words = [word for word in tokens(raw[:120]) if word.isalpha()]
    bare = [word for word in tokens(re.sub(r"\([^()]*\)", "", raw[:120])) if word.isalpha()]
    names = (bare, [word for word in bare if word not in _FILLERS])
    whole = next(
        (found[0] for name in names if (found := term_before(name, len(name))) and not found[1]), None
    )
    if whole and whole.everyday and whole.key in ("total", "all"):
        whole = None
    return _Header(words, [term for term in terms_in(words) if not term.everyday], whole)


def is_label(header: str) -> bool:
    """Whether the whole of a header is the label of a code."""
    return _header(header).whole is not None


def by_headers(headers: Sequence[str], on_vehicle: bool) -> Decision | None:
    """The decision of the nearest header that gives one. It is inferred unless a whole header is a label."""
    read = [_header(header) for header in headers]
    if read and "lieu" in read[0].words:
        return Decision("level", "in lieu of skill")
    among_skills = any(
        "skill" in phrase(header.words) and (at or len(header.words) == 1) for at, header in enumerate(read)
    )
    for header in read:
        if header.whole and header.whole.role == "either":
            return _skill_or_device(header.whole, read, among_skills, on_vehicle)
        if header.whole and header.whole.role in _FIRM:
            return by_term(header.whole, cue="header")
    for at, header in enumerate(read):
        firm = [term for term in header.terms if term.role in _FIRM or term.key == "shields"]
        telling = firm or [term for term in header.terms if term.role != "general" and term.key != "value"]
        if not at and header.terms and (change := change_in(header.words)):  # "Hull dice lost"
            return Decision("bonus", "header: a change", direction=min(change, 0))
        if not header.terms and not _AMOUNTS.isdisjoint(header.words):
            return Decision("amount", "header: an amount", inferred=bool(at))
        if not firm and any(term.key == "maximum" for term in header.terms):
            return Decision("level", "header: maximum")
        if telling:
            decision = by_term(telling[-1], on_vehicle=not among_skills, cue="header")
            ends_in_label = not at and firm and term_before(header.words, len(header.words))  # "Ship.Hull"
            return decision._replace(inferred=not (header.whole or among_skills or ends_in_label))
    if any(term.key != "value" or among_skills for header in read for term in header.terms):
        return Decision("level", "header: skill", term=UNKNOWN_SKILL)
    return None


def _skill_or_device(term: Term, read: list[_Header], among_skills: bool, on_vehicle: bool) -> Decision:
    under_statistic = any(header.whole and header.whole.role == "statistic" for header in read)
    if among_skills or under_statistic:
        return by_term(term, cue="header")
    if term.key == "search":
        on_vehicle = on_vehicle or any("sensor" in phrase(header.words) for header in read)
    decision = by_term(term, on_vehicle=on_vehicle or term.key == "shields", cue="header")
    if term.key == "sensors" and not on_vehicle:
        return decision._replace(doubt="It may be the skill, or a ship's own sensors.")
    return decision


def heads_roll_table(text: str, match: CodeMatch) -> bool:
    """Whether the code is the heading of a column of results that starts near its lowest roll."""
    rows = pattern(_ROLL_ROWS).match(text, match.end)
    return bool(rows and match.code and not match.code.pips and 0 < int(rows[1]) <= match.code.dice <= 3)


def by_column(text: str, offset: int) -> Decision | None:
    """The decision of the label over a code, where its row has a code for each label of a line above."""
    floor = max(0, offset - 2000)
    start = text.rfind("\n", floor, offset) + 1
    row = text[start : start + 200].partition("\n")[0]
    if not start or not _is_row(row):
        return None
    above = [line for line in text[floor:start].split("\n")[-_MOST_ROWS:] if line.strip()]
    while above and (any(map(str.isdigit, above[-1])) or not any(map(str.isalpha, above[-1]))):
        if not _is_row(above.pop()):
            return None
    if not above or not _is_row(above[-1]) or above[-1].rstrip().endswith("."):
        return None
    header = above.pop()
    if above and is_label(f"{above[-1]} {header}"):
        header = f"{above.pop()} {header}"  # "Fire" over "Control"
    terms = [term for term in terms_in(tokens(header)) if _heads_codes(term)]
    index = len(pattern(_CODE).findall(text, start, offset))
    fits = (
        len(terms) == len(pattern(_CODE).findall(row)) > index and len(header.split()) <= 4 * len(terms) + 3
    )
    if not fits:
        return None
    decision = by_term(terms[index], on_vehicle=True, cue="column")
    if decision.kind == "level" and (change := change_in(tokens(header))):
        return Decision("bonus", "column: a change", NO_COLUMNS, min(change, 0))
    if decision.kind == "budget":  # a total is converted only where its header can be renamed
        return Decision("budget", "column: dice")
    # Labels stacked one to a line may be a header row, read downwards.
    is_stacked = len(terms) == 1 and above and is_label(above[-1])
    return decision._replace(doubt=NO_COLUMNS) if is_stacked else decision


def by_words_above(text: str, offset: int) -> Decision | None:
    """The decision of the words that head a run of rows, if no sentence comes between them and the code."""
    rows = last_part(tokens(text, max(0, offset - _TABLE_REACH), offset), PROSE_WORDS | {"."})
    if ("\n" not in rows and "#" not in rows) or rows[-1] in "(=" or rows.count(":") > 1:
        return None
    terms = [term for term in terms_in(rows) if term.role in _FIRM or term.key == "shields"]
    heading = rows[: rows.index("#")] if "#" in rows else rows
    if change := change_in(heading):
        return Decision("bonus", "column: a change", NO_COLUMNS, change, inferred=True)
    if terms and terms[-1].key != "total":
        return by_term(terms[-1], on_vehicle=True, cue="column")._replace(inferred=True)
    if not _AMOUNTS.difference(("roll", "difficulty", "cost")).isdisjoint(rows):
        return Decision("amount", "column: an amount", inferred=True)
    return None


def _is_row(line: str) -> bool:
    return len(line) < 160 and ":" not in line and ", " not in line and ". " not in line.rstrip()


def _heads_codes(term: Term) -> bool:
    everyday = term.everyday and term.key not in ("perception", "hull")
    return not everyday and term.role not in ("weapon", "general") and term.key != "scale"
