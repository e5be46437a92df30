"""What a cell's headers or a record's keys say, and the headers of a table that has lost its lines."""

from functools import lru_cache
from typing import NamedTuple

from swodes.reading.codes import CodeMatch
from swodes.reading.context import NO_COLUMNS, PROSE_WORDS, Decision, by_term
from swodes.reading.labels import UNKNOWN_SKILL
from swodes.reading.sentences import change_in
from swodes.reading.words import CODE_ROLES, last_part, pattern, phrase, term_before, terms_in, word_set
from swodes.text.headers import header_term
from swodes.text.shown import ShownText
from swodes.text.tokens import words_in
from swodes.text.vocabulary import Term

_FIRM = ("statistic", "other statistic", "damage", "body", "device", "armour", "budget")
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
    words = list(filter(str.isalpha, words_in(raw[:120])))
    whole = header_term(raw) or header_term(" ".join(words))
    if whole and (whole.role not in CODE_ROLES or (whole.everyday and whole.key in ("total", "all"))):
        whole = None
    return _Header(words, [term for term in terms_in(words) if not term.everyday], whole)


def is_label(header: str) -> bool:
    """Returns whether the whole of a header is the label of a code."""
    return _header(header).whole is not None


@lru_cache(maxsize=4096)
def by_headers(headers: tuple[str, ...], on_vehicle: bool) -> Decision | None:
    """Returns the decision of the nearest header that gives one, inferred unless it is one whole label."""
    read = list(map(_header, headers))
    if read and "lieu" in read[0].words:
        return Decision("level", "in lieu of skill")
    among_skills = _is_among_skills(read)
    decisions = (_by_words(header, not at, among_skills) for at, header in enumerate(read))
    if decision := _by_whole_header(read, among_skills, on_vehicle) or next(filter(None, decisions), None):
        return decision
    if any(term.key != "value" or among_skills for header in read for term in header.terms):
        return Decision("level", "header: skill", term=UNKNOWN_SKILL)
    return None


def _is_among_skills(read: list[_Header]) -> bool:
    return any(
        "skill" in phrase(header.words) and (at or len(header.words) == 1) for at, header in enumerate(read)
    )


def _by_whole_header(read: list[_Header], among_skills: bool, on_vehicle: bool) -> Decision | None:
    labels = [header.whole for header in read if header.whole]
    term = next((term for term in labels if term.role in (*_FIRM, "either")), None)
    if not term:
        return None
    if term.role != "either" or among_skills or "statistic" in (label.role for label in labels):
        return by_term(term, cue="header")
    return _skill_or_device(term, read, on_vehicle)


def _by_words(header: _Header, is_nearest: bool, among_skills: bool) -> Decision | None:
    """Returns the decision that some words of a header give."""
    if not header.terms:
        is_amount = not _AMOUNTS.isdisjoint(header.words)
        return Decision("amount", "header: an amount", inferred=not is_nearest) if is_amount else None
    if is_nearest and (change := change_in(header.words)):  # "Hull dice lost"
        return Decision("bonus", "header: a change", direction=min(change, 0))
    if firm := _firm_terms(header.terms):
        ends_in_label = is_nearest and term_before(header.words, len(header.words))  # "Ship.Hull"
        decision = by_term(firm[-1], on_vehicle=not among_skills, cue="header")
        return decision._replace(inferred=not (header.whole or among_skills or ends_in_label))
    return _by_weak_words(header, among_skills)


def _by_weak_words(header: _Header, among_skills: bool) -> Decision | None:
    if any(term.key == "maximum" for term in header.terms):
        return Decision("level", "header: maximum")
    telling = [term for term in header.terms if term.role != "general" and term.key != "value"]
    if not telling:
        return None
    decision = by_term(telling[-1], on_vehicle=not among_skills, cue="header")
    return decision._replace(inferred=not (header.whole or among_skills))


def _firm_terms(terms: list[Term]) -> list[Term]:
    return [term for term in terms if term.role in _FIRM or term.key == "shields"]


def _skill_or_device(term: Term, read: list[_Header], on_vehicle: bool) -> Decision:
    if term.key == "search":
        on_vehicle = on_vehicle or any("sensor" in phrase(header.words) for header in read)
    decision = by_term(term, on_vehicle=on_vehicle or term.key == "shields", cue="header")
    if term.key == "sensors" and not on_vehicle:
        return decision._replace(doubt="It may be the skill, or a ship's own sensors.")
    return decision


def heads_roll_table(text: str, match: CodeMatch) -> bool:
    """Returns whether the code is the heading of a column of results that starts near its lowest roll."""
    rows = pattern(_ROLL_ROWS).match(text, match.end)
    return bool(rows and match.code and not match.code.pips and 0 < int(rows[1]) <= match.code.dice <= 3)


def by_column(text: str, offset: int) -> Decision | None:
    """Returns the decision of the label over a code, if its row has a code for each label of a line above."""
    floor = max(0, offset - 2000)
    start = text.rfind("\n", floor, offset) + 1
    row = text[start : start + 200].partition("\n")[0]
    above = _lines_to_header(text[floor:start]) if start and _is_row(row) else []
    if not above:
        return None
    header = above.pop()
    if above and is_label(f"{above[-1]} {header}"):
        header = f"{above.pop()} {header}"  # "Fire" over "Control"
    terms = list(filter(_heads_codes, terms_in(words_in(header))))
    index = len(pattern(_CODE).findall(text, start, offset))
    if not len(terms) == len(pattern(_CODE).findall(row)) > index or len(header.split()) > 4 * len(terms) + 3:
        return None
    # Labels stacked one to a line may be a header row, read downwards.
    is_stacked = len(terms) == 1 and any(map(is_label, above[-1:]))
    return _by_column_label(terms[index], header, is_stacked)._replace(basis="column")


def _lines_to_header(text: str) -> list[str]:
    """Returns the last lines of a text, less the rows of numbers at its end, if a header ends them."""
    above = list(filter(str.strip, text.split("\n")[-_MOST_ROWS:]))
    while above and _is_row(above[-1]):
        if not any(map(str.isdigit, above[-1])) and any(map(str.isalpha, above[-1])):
            return [] if above[-1].rstrip().endswith(".") else above
        above.pop()
    return []


def _by_column_label(term: Term, header: str, is_stacked: bool) -> Decision:
    decision = by_term(term, on_vehicle=True, cue="column")
    if decision.kind == "level" and (change := change_in(words_in(header))):
        return Decision("bonus", "column: a change", NO_COLUMNS, min(change, 0))
    if decision.kind == "budget":  # a total is converted only where its header can be renamed
        return Decision("budget", "column: dice")
    return decision._replace(doubt=NO_COLUMNS) if is_stacked else decision


def by_words_above(shown: ShownText, offset: int) -> Decision | None:
    """Returns the decision of the words that head a run of rows, if no sentence comes before the code."""
    rows = last_part(shown.tokens.words(max(0, offset - _TABLE_REACH), offset), PROSE_WORDS | {"."})
    if {"\n", "#"}.isdisjoint(rows) or rows[-1] in "(=" or rows.count(":") > 1:
        return None
    terms = _firm_terms(terms_in(rows))
    if change := change_in(rows[: rows.index("#")] if "#" in rows else rows):
        decision = Decision("bonus", "column: a change", NO_COLUMNS, change)
    elif terms and terms[-1].key != "total":
        decision = by_term(terms[-1], on_vehicle=True, cue="column")
    elif not _AMOUNTS.difference(("roll", "difficulty", "cost")).isdisjoint(rows):
        decision = Decision("amount", "column: an amount")
    else:
        return None
    return decision._replace(inferred=True, basis="column")


def _is_row(line: str) -> bool:
    return len(line) < 160 and ":" not in line and ", " not in line and ". " not in line.rstrip()


def _heads_codes(term: Term) -> bool:
    everyday = term.everyday and term.key not in ("perception", "hull")
    return not everyday and term.role not in ("weapon", "general") and term.key != "scale"
