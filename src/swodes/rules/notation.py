"""Levels and modifiers as people type them: `9`, `4D+2`, `-1D +3`, or a sum such as `4D+2+1D`."""

import re
from dataclasses import dataclass

from swodes.rules.dice import DiceCode, add_codes
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import check_range

_MINUS = str.maketrans("−–", "--")
_TERM = re.compile(
    r"(?P<gap>[\s,]*)(?P<sign>[-+]?)(?P<space>\s*)(?P<size>[0-9]+)(?P<die>\s*[DdWw]6?(?![0-9]))?"
)


@dataclass(frozen=True)
class Score:
    """A typed level or modifier, as dice codes and a plain number. Dice are added before they convert."""

    codes: tuple[DiceCode, ...] = ()
    flat: int = 0

    @property
    def code(self) -> DiceCode | None:
        return add_codes(self.codes) if self.codes else None

    @property
    def level(self) -> int:
        return check_range((self.code.level if self.code else 0) + self.flat, "level")

    @property
    def bonus(self) -> int:
        return check_range((self.code.bonus if self.code else 0) + self.flat, "modifier")

    def __add__(self, other: "Score") -> "Score":
        return Score(self.codes + other.codes, self.flat + other.flat)


def looks_like_level(text: str) -> bool:
    """Whether the text starts as a number or a dice code does, and not as a skill's name."""
    return bool(re.match(r"\s*[-+−–]?\s*[0-9]", text))


def parse_level(text: str) -> Score:
    """A number, a dice code, or a sum of them. A number that follows a code is its pips."""
    terms = _match_terms(text)
    if not terms or any(not term["sign"] for term in terms[1:]):
        raise SwodesError(f"{quoted(text)} is not a dice code or a level. Write one like 4D+2, or 9.")
    if not terms[0]["die"]:  # 9+1D is a SWODES level with a bonus
        return Score(flat=_add_terms(terms, "level", loose_pips=True).bonus)
    return _add_terms(terms, "level", loose_pips=True)


def parse_modifier(text: str, *, several: bool = True) -> Score:
    """Numbers and dice codes. `-1D+1` is one code; where `several` may be listed, `-1D +1` is two."""
    terms = _match_terms(text)
    if terms is None:
        raise SwodesError(f"{quoted(text)} is not a modifier. Write one like +4, -2 or -1D.")
    return _add_terms(terms, "modifier", loose_pips=not several)


def _match_terms(text: str) -> list[re.Match[str]] | None:
    """None unless the whole text is terms."""
    text, at = " ".join(text.translate(_MINUS).split()).strip(" ,"), 0
    terms: list[re.Match[str]] = []
    while at < len(text):
        term = _TERM.match(text, at)
        if not term or (terms and not term["gap"] and not term["sign"]):
            return None
        terms.append(term)
        at = term.end()
    return terms


def _add_terms(terms: list[re.Match[str]], what: str, *, loose_pips: bool) -> Score:
    codes: list[str] = []
    flat, after_dice = 0, False
    for term in terms:
        # "+1D + 2" is spaced evenly, as one code is; "+1D +2" is two modifiers.
        joined = loose_pips or not term["gap"] or (term["space"] and "," not in term["gap"])
        if term["die"]:
            codes.append(f"{term['sign']}{term['size']}D")
        elif after_dice and term["sign"] and joined:
            codes[-1] += term["sign"] + term["size"]
        else:
            size = term["size"].lstrip("0")[:9] or "0"  # cut, as int() refuses thousands of digits
            flat += check_range(int(term["sign"] + size), what)
        after_dice = bool(term["die"])
    return Score(tuple(map(DiceCode.parse, codes)), flat)
