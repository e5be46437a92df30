"""Choosing between two readings of a scanned code by what the game allows, and saying when to doubt it."""

import re
from typing import NamedTuple

from swodes.reading.codes import DASHES, LETTERS_FOR_DIGITS, CodeMatch
from swodes.reading.context import Reading
from swodes.reading.drafts import Draft
from swodes.reading.rereadings import Certainty, Rereadings
from swodes.rules.dice import DiceCode
from swodes.rules.skills import STATISTIC_OF
from swodes.text.shown import ShownText
from swodes.text.structure import Span, covers

_MOST_PIPS = 2
_HIGHEST_STATISTIC = DiceCode(6, 0)  # that a person usually has
_USUAL_STATISTIC = DiceCode(2, 0)
_MOST_SKILL_DICE = 7  # that a skill usually has over its statistic
_BLOCK_REACH = 500  # characters from a statistic to the last of its skills

_MANY_PIPS = "a code has at most 2 pips"
_HIGH_STATISTIC = "a person's statistic is seldom over 6D"
_HIGH_SKILL = "a skill is seldom so far above its statistic"
_LOW_SKILL = "a skill is not below its statistic"


class Weighed(NamedTuple):
    """What the readings of a scan say of one finding."""

    readings: tuple[str, ...] = ()
    doubt: str | None = None
    is_certain: bool = True


class _Statistic(NamedTuple):
    code: DiceCode
    draft: Draft
    is_certain: bool


class ScanJudge:
    """Goes through a book's codes in order, and remembers the statistics of the stat block that it is in."""

    def __init__(self, shown: ShownText, rereadings: Rereadings) -> None:
        self._shown, self._rereadings = shown, rereadings
        self._statistics: dict[str, _Statistic] = {}

    def weigh_code(self, reading: Reading) -> Weighed:
        """Returns a code's readings and doubt. It takes the other reading where the game allows only that."""
        match = reading.match
        if not covers(self._shown.scanned, match.start):
            return Weighed()
        span = self._shown.origin_span(match.start, match.end)
        certainty = self._rereadings.certainty(span)
        if certainty is None:
            objection = self._objection(reading, match.code)
            doubt = objection and f"The scan was read only once, and {objection}."
            return Weighed((), doubt, is_certain=False)
        if certainty > Certainty.UNSURE and match.damage == LETTERS_FOR_DIGITS and not match.is_guess:
            match.damage = ""  # in many typefaces, no reading can tell a 1 from an I
        chosen = _spelt(match, self._shown.printed[match.start : match.end])
        other, rival = self._other_code(span, chosen)
        if self._rereadings.is_recovered(span) and (objection := self._objection_to_size(reading)):
            doubt = f"The scan's own text lacks this code, which was read as {chosen}."
            return Weighed((chosen, other), f"{doubt} Check it, since {objection}.", is_certain=False)
        if certainty is Certainty.CLEAR or not match.code:
            return Weighed((chosen, other))
        return self._weigh_unclear(reading, (chosen, other), rival, certainty)

    def _other_code(self, span: Span, chosen: str) -> tuple[str, DiceCode | None]:
        version = self._rereadings.other_reading(span, is_code=True)
        if not version:
            return chosen, None
        printed = " ".join(version.text[slice(*version.span)].split())
        return (_spelt(version.code, printed), version.code.code) if version.code else (printed, None)

    def _weigh_unclear(
        self, reading: Reading, readings: tuple[str, str], rival: DiceCode | None, certainty: Certainty
    ) -> Weighed:
        chosen, other = readings
        objection = self._objection(reading, reading.match.code)
        is_rival_allowed = rival is not None and not self._objection(reading, rival)
        doubt = None
        if objection and is_rival_allowed and certainty is Certainty.UNSURE:
            reading.match.code, readings = rival, (other, chosen)
            doubt = f"{_either(other, chosen)} The first was taken, since {objection}."
        elif objection:
            doubt = f"{_either(chosen, other)} Check it, since {objection}."
        elif certainty is Certainty.UNSURE and (rival is None or is_rival_allowed):
            doubt = _either(chosen, other)
        return Weighed(readings, doubt, is_certain=False)

    def weigh_points(self, span: Span) -> Weighed:
        """Returns the readings of a finding that is no code, such as a number of Character Points."""
        origins = self._shown.origin_span(*span)
        certainty = self._rereadings.certainty(origins)
        if certainty is None:
            return Weighed()
        version = self._rereadings.other_reading(origins, is_code=False)
        chosen = _number_or_words(self._shown.printed[slice(*span)])
        other = _number_or_words(version.text[slice(*version.span)]) if version else chosen
        return Weighed((chosen, other), _either(chosen, other) if certainty is Certainty.UNSURE else None)

    def follow(self, reading: Reading, draft: Draft, weighed: Weighed) -> None:
        """Remembers a statistic, or doubts an unclear one that turns out to be above a skill of its own."""
        if not self._shown.scanned:
            return
        code, key = reading.match.code, reading.decision.key
        if code and _is_statistic(reading):
            if key in self._statistics:
                self._statistics = {}
            self._statistics[key] = _Statistic(code, draft, weighed.is_certain or reading.fixed)
        elif (base := self._statistic_above(reading, code)) and base.draft.readings and not base.is_certain:
            chosen, other = base.draft.readings
            base.draft.doubt = base.draft.doubt or f"{_either(chosen, other)} Check it, since {_LOW_SKILL}."

    def _objection(self, reading: Reading, code: DiceCode | None) -> str | None:
        """Returns what the game has against a code in this place, if anything."""
        if code is None or reading.decision.kind not in ("level", "bonus"):
            return None
        if code.pips > _MOST_PIPS:
            return _MANY_PIPS
        # A creature may be of any Strength, and has no Knowledge.
        is_person = reading.decision.key != "strength" or self._statistic_near("knowledge", reading)
        if _is_statistic(reading) and is_person and code.bonus > _HIGHEST_STATISTIC.bonus:
            return _HIGH_STATISTIC
        return _LOW_SKILL if self._statistic_above(reading, code) else None

    def _objection_to_size(self, reading: Reading) -> str | None:
        """Returns why a code is too high to trust, as it is where a stroke beside it was read as a 1."""
        code = reading.match.code
        if code is None or not (reading.decision.is_skill or _is_statistic(reading)):
            return None
        base = self._statistic_near(STATISTIC_OF.get(reading.decision.key, ""), reading)
        usual = base.code if base else _USUAL_STATISTIC
        if code.dice <= usual.dice + _MOST_SKILL_DICE:
            return None
        return _HIGH_STATISTIC if _is_statistic(reading) else _HIGH_SKILL

    def _statistic_above(self, reading: Reading, code: DiceCode | None) -> _Statistic | None:
        """Returns the statistic of a skill, if this code would be below it."""
        if code is None or not reading.decision.is_skill or reading.match.sign:
            return None
        base = self._statistic_near(STATISTIC_OF.get(reading.decision.key, ""), reading)
        return base if base and (code.dice, code.pips) < (base.code.dice, base.code.pips) else None

    def _statistic_near(self, key: str, reading: Reading) -> _Statistic | None:
        found = self._statistics.get(key)
        return found if found and reading.match.start - found.draft.end < _BLOCK_REACH else None


def _is_statistic(reading: Reading) -> bool:
    decision = reading.decision
    return decision.kind == "level" and decision.term is not None and decision.term.role == "statistic"


def _spelt(match: CodeMatch, printed: str) -> str:
    """Returns a code as a fix would give it, or as it is printed if it is too damaged for that."""
    return f"{'-' * (match.sign == '-')}{match.code}" if match.code else printed


def _number_or_words(text: str) -> str:
    number = re.search(rf"[0-9]+(?:[{DASHES}][0-9]+)?", text)
    return number[0] if number else " ".join(text.split())


def _either(chosen: str, other: str) -> str:
    if other in (chosen, ""):
        return f"The scan seems to have {chosen}, but its ink is unclear."
    return f"The scan was read as {chosen} and as {other}."
