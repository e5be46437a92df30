"""Finds the checks that are a table's row or a record, with a skill and a difficulty."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from swodes.entries.checks.words import NUMBER, skills_at
from swodes.entries.results import PrintedCheck
from swodes.entries.terms import DIFFICULTY
from swodes.text.shown import ShownText
from swodes.text.structure import Block, Span, covers
from swodes.text.vocabulary import key_of, plain_words

_KEYS = {"dc": "difficulty", "tn": "difficulty", "diff": "difficulty", "check": "skill", "roll": "skill"}
_DIFFICULTY = re.compile(rf"(?i)(?P<name>{DIFFICULTY})?\W*(?P<number>{NUMBER})?\W*")
_OTHER_SKILL = re.compile(r"[\w /-]{3,30}")


def checks_in_rows(shown: ShownText, listed: Sequence[Span]) -> Iterator[PrintedCheck]:
    """Yields a check for each such row that is no weapon, and lies in none of the `listed` origins."""
    for row in _rows(shown):
        is_check = "skill" in row and "difficulty" in row and "damage" not in row
        if not is_check or covers(listed, shown.origin(row["skill"].start)):
            continue
        if check := _read_row(shown, row["skill"], row["difficulty"]):
            yield check


def _rows(shown: ShownText) -> list[dict[str, Block]]:
    """Returns the cells of each row, and the fields of each record, by their keys."""
    rows: dict[object, dict[str, Block]] = {}
    for block in shown.blocks:
        if block.kind in ("cell", "field") and block.headers:
            header = block.column_header if block.kind == "cell" else block.headers[0]
            row = rows.setdefault((block.table, block.row, block.path[:-1]), {})
            row.setdefault(_key(header), block)
    return list(rows.values())


@lru_cache(maxsize=1024)
def _key(header: str) -> str:
    """Returns the key of a header, or of its last word, as in `checkDifficulty`."""
    words = plain_words(header.partition("(")[0].rstrip("* ")).lower()
    return _KEYS.get(words) or key_of(words) or key_of(words.rpartition(" ")[2])


def _read_row(shown: ShownText, skill: Block, difficulty: Block) -> PrintedCheck | None:
    words = shown.words(skill.start, skill.end).replace("_", " ")
    skills = skills_at(words, 0)
    given = _DIFFICULTY.fullmatch(shown.words(difficulty.start, difficulty.end))
    if not given or not any(given.groups()) or not (skills or _OTHER_SKILL.fullmatch(words)):
        return None
    names = skills.names if skills else (words.lower(),)
    start, end = shown.origin_span(difficulty.start, difficulty.end)
    return PrintedCheck(
        skill=names[0],
        difficulty=plain_words(given["name"]).lower() if given["name"] else int(given["number"]),
        start=start,
        end=end,
        alternatives=names[1:],
        number=int(given["number"]) if given["name"] and given["number"] else None,
    )
