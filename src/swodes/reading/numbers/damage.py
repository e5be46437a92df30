"""Tells a plain number that is damage, as in `blaster pistol (9)`, from a count, as in `grenades (3)`."""

from swodes.reading import labels
from swodes.reading.context import PROSE_WORDS, Decision
from swodes.reading.numbers.context import NUMBERED, NumberContext
from swodes.reading.words import pattern, phrase, terms_in, word_set
from swodes.rules.weapons import weapon_skill_and_type
from swodes.text.tokens import words_in
from swodes.text.vocabulary import TERMS

MAY_BE_COUNT = "It may be the weapon's damage, or how many there are."
MAY_BE_DAMAGE = "It is read as damage, but it may be a number of something else."

_LOWEST = -1  # that of 1D
_MOST_COUNTED = 5  # of grenades and the like, beyond doubt
_USUAL_COUNTS = (6, 7, 8, 10, 12, 20, 24, 25, 30, 40)  # larger ones that may be counts or shots
_LEAST_UNKNOWN = 8  # damage of something that the vocabulary does not know as a weapon
_MOST_CARRIED = 40
_SUPPLY = r"(?i)\b(?:packs?|clips?|ammo|ammunition|cells?|magazines?|shots|rounds|rope|line|cable|medpacs?)\Z"

_DAMAGE = Decision("level", "damage", term=TERMS["damage"], inferred=True)
_HARM = r"(?:[a-z]+ ){0,2}damage\b(?! :| #| (?:points?|control|boxes|chart))|stun\b(?! [:#])"
_NOT_HARM = PROSE_WORDS | word_set("point dice die less more extra additional")
_KIND_OF_HARM = (
    r"(?:[a-z]+ )?(?:stun|fire|acid|energy|cold|ion|electri|poison|venom|neurotoxin|constriction|sting)"
    r"|each\b|on contact|/ round|\( stun|, range"
)
_REPEATED = r"(?:/|per|each) (?:round|ea|each|hit|shot)\b|per [a-z]+ [a-z]+"
_AFTER_SECOND_FIGURE = word_set("( if when while each per against vs on for at with dual linked out")
_BEFORE_BANDS = ("(", ",", ":", "")
_NAME = r"([^,;:.()\n]{2,60}?)\s?[(\[:] ?\Z"
_COUNT_FIRST = r"(?i)[+ ]*(?:[0-9]+|two|three|four|five|six|several|some)\b"


def before_damage(context: NumberContext) -> Decision | None:
    """Returns the decision for the number of `13 damage`, `9 stun` and `13/9/6 energy damage`."""
    words = context.words
    found = pattern(_HARM).match(phrase(words.after))
    if not found or words.ends_field or not _NOT_HARM.isdisjoint(found[0].split()):
        return None
    if context.value < _LOWEST or context.has_other_label or words.previous in NUMBERED:
        return None
    label = context.code.label
    is_next_field = context.code.text[context.group.end + 1].isupper() and label and label.tie == "colon"
    return None if is_next_field and label and label.term.role != "weapon" else _DAMAGE


def is_repeated(context: NumberContext) -> bool:
    """Returns whether it is such as the damage of `Acid: 9/round`, which counts no rounds."""
    return bool(pattern(_REPEATED).match(phrase(context.words.after)))


def as_damage(context: NumberContext) -> Decision | None:
    """Returns the decision for a number after the name of a weapon or an attack, or in a Damage field."""
    values = [number.value for number in context.group.numbers]
    is_span = " to " in context.code.text[context.group.start : context.group.end]
    if values != sorted(values, reverse=True) and not is_span:  # a blast's bands fall, and ranges rise
        return None
    if (values[2:] and context.words.previous in _BEFORE_BANDS) or _is_second_figure(context):
        return _DAMAGE
    start = context.group.start
    named = pattern(_NAME).search(context.code.text, max(0, start - 64), start)
    return _after_name(context, named[1].strip()) if named and any(map(str.isalpha, named[1])) else None


def _is_second_figure(context: NumberContext) -> bool:
    """Returns whether it is the 16 of `Damage: 13 (16 if linked)` or of `STR+4, at most 16`."""
    words, last = context.words, context.code.last
    if words.before[-2:] == ["at", "most"]:
        return not {"damage", "str", "strength"}.isdisjoint(words.line) and words.ends_item
    if words.previous not in (",", "(", "or", "/") or not last:
        return False
    field = labels.field_term(words)
    is_in_field = (field and field.role in ("damage", "body")) or (
        last.decision.key in ("damage", "maximum")
        and not last.decision.inferred
        and context.group.start - last.match.end < 16
    )
    return bool(is_in_field) and (words.ends_item or words.following in _AFTER_SECOND_FIGURE)


def _after_name(context: NumberContext, name: str) -> Decision | None:
    words = context.words
    is_closed = words.ends_item or "scale" in words.after[:3] or is_repeated(context)
    is_harm = context.in_block and bool(pattern(_KIND_OF_HARM).match(phrase(words.after)))
    keys = {term.key for term in terms_in(words_in(name)[-3:]) if term.role in ("weapon", "damage")}
    field = labels.field_term(words) if words.previous == "(" else None
    is_weapon = bool(keys or weapon_skill_and_type(name)[0] or (field and field.key == "weapons"))
    if is_harm or (is_weapon and context.in_block and words.following in ("(", "+")):
        return _DAMAGE
    if not is_closed or pattern(_SUPPLY).search(name):
        return None
    if is_weapon:
        return _DAMAGE if "natural weapon" in keys else _unless_count(context, name)
    if context.group.numbers[1:] and context.value > context.group.numbers[1].value:
        return _DAMAGE
    return _DAMAGE._replace(doubt=MAY_BE_DAMAGE) if _may_be_unknown_weapon(context, name) else None


def _unless_count(context: NumberContext, name: str) -> Decision | None:
    """Returns the decision for the number after a weapon's name, which may count them or their shots."""
    value, is_mounted = context.value, context.code.on_vehicle
    if not context.is_single or value <= 0 or pattern(_COUNT_FIRST).match(name):
        return _DAMAGE
    if not name.lower().endswith("s"):
        holds_shots = not is_mounted and any(term.key == "ranged weapon" for term in terms_in(words_in(name)))
        return _unless_shots(value) if holds_shots else _DAMAGE
    if is_mounted:
        return _DAMAGE._replace(doubt=MAY_BE_COUNT) if value < _LEAST_UNKNOWN else _DAMAGE
    if value <= _MOST_COUNTED or value > _MOST_CARRIED:
        return None
    if value not in _USUAL_COUNTS:
        return _DAMAGE
    is_listed = context.in_block or context.words.line[:1] in (["weapons"], ["equipment"])
    return _DAMAGE._replace(doubt=MAY_BE_COUNT) if is_listed else None


def _unless_shots(value: int) -> Decision | None:
    """Returns the decision for the number after one gun. In `carbine (50)` it is the shots that it holds."""
    if value > _MOST_CARRIED:
        return None
    return _DAMAGE._replace(doubt=MAY_BE_DAMAGE) if value > 20 and value in _USUAL_COUNTS else _DAMAGE


def _may_be_unknown_weapon(context: NumberContext, name: str) -> bool:
    """Returns whether it is such as `DL-9 (13)` in a stat block, and no count or skill."""
    is_plural = name.lower().endswith("s")
    is_listed = context.words.previous == ":" and (context.code.follows_skill() or context.code.on_vehicle)
    is_likely = _LEAST_UNKNOWN <= context.value <= _MOST_CARRIED
    return (
        context.in_block
        and context.is_single
        and is_likely
        and not (is_plural or is_listed or context.code.label)
    )
