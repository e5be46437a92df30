"""Tells a signed number that joins a roll from one that changes a difficulty, a range or a price."""

from swodes.reading import labels
from swodes.reading.context import BY_SIGN, Decision
from swodes.reading.evidence import counts_units
from swodes.reading.numbers.context import NEVER_ROLLED, NumberContext
from swodes.reading.words import last_part, pattern, phrase, terms_in, word_set

MOST_PIPS = 3  # a bonus so small is printed the same way in D6
DEVICE_KEYS = ("maneuverability", "fire control", "shields", "backup shields", "physical", "energy")

_ADDS_TO = r"(?:(?:bonus|penalty|modifier|pips?) )?(?:to|on|for|from) (?:(?:all|any|the|his|her|their|its) )*"
_ANY_ROLL = word_set("hit attack attacks rolls actions")
_NOT_AFTER_A_BONUS = word_set("outside inside by degrees")
_CLAUSE_ENDS = (",", ";", ".", "#", "\n", ")")


def as_bonus(context: NumberContext) -> Decision | None:
    """Returns the decision for a number with a sign. A few pips count only on a device or a named roll."""
    label = context.code.label
    if sensor := labels.sensor_range(context.code):
        return sensor
    if counts_units(context.code):
        return None
    if (
        label
        and label.tie in ("colon", "tight")
        and label.term.role != "general"
        and label.term.key != "bonus"
    ):
        is_device = label.term.key in DEVICE_KEYS and label.tie == "colon" and context.words.ends_item
        if is_device or not _is_pips(context):
            return BY_SIGN._replace(term=label.term, label=label.span)
    if adds_to_roll(context):
        return BY_SIGN
    is_range = any(not number.sign for number in context.group.numbers)
    if _is_pips(context) or is_range or _is_among_figures(context) or _is_never_rolled(context):
        return None
    return None if context.words.following in _NOT_AFTER_A_BONUS else BY_SIGN


def under_header(context: NumberContext, headed: Decision | None) -> Decision | None:
    """Returns the decision for a signed number that fills a cell."""
    if _is_pips(context) and not (headed and headed.kind == "bonus"):
        return None
    return BY_SIGN._replace(term=headed.term if headed else None)


def adds_to_roll(context: NumberContext) -> bool:
    """Returns whether the words after it name the roll that it joins, as in `+4 to sneak`."""
    after = phrase(context.words.after)
    if not NEVER_ROLLED.isdisjoint(last_part(context.words.before[-2:], _CLAUSE_ENDS)):
        return False
    if context.words.following == "cover":
        return True
    link = pattern(_ADDS_TO).match(after)
    named = _clause(after[link.end() :].split())[:5] if link else []
    return bool(terms_in(named) or not _ANY_ROLL.isdisjoint(named)) and NEVER_ROLLED.isdisjoint(named)


def _is_pips(context: NumberContext) -> bool:
    return 0 < abs(context.value) <= MOST_PIPS


def _is_among_figures(context: NumberContext) -> bool:
    """Returns whether no word stands beside it, as in a column of modifiers or in `skeleton: 1/+10`."""
    words = context.words
    is_paired = words.previous == "/" and words.before[-2:-1] == ["#"]
    is_in_column = (words.opens_line and words.ends_line) or words.before[-1:] == ["#"]
    return is_paired or (is_in_column and not _is_under_bonus(context))


def _is_under_bonus(context: NumberContext) -> bool:
    """Returns whether the words over its column call it a bonus, and not one to a difficulty or to Move."""
    above = [word for word in context.words.before if word.isalpha()]
    headers = [at for at, word in enumerate(above) if word in ("bonus", "increase")]
    return bool(headers) and NEVER_ROLLED.isdisjoint(
        {*above[max(0, headers[-1] - 1) : headers[-1]]} - {"cost"}
    )


def _is_never_rolled(context: NumberContext) -> bool:
    """Returns whether the words on either side make it part of a difficulty, a range or a price."""
    before = last_part(context.words.before[-5:], _CLAUSE_ENDS)
    return (
        not NEVER_ROLLED.isdisjoint((*before, *_clause(context.words.after[:7]))) or context.has_other_label
    )


def _clause(words: list[str]) -> list[str]:
    """Returns the tokens up to the end of their first clause."""
    return last_part(words[::-1], _CLAUSE_ENDS)[::-1]
