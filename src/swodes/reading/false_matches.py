"""Telling dice codes from what only looks like one: `Bay 3D`, `a 3D hologram`, `security ID`."""

from swodes.reading import labels
from swodes.reading.context import PROSE_WORDS, CodeContext
from swodes.reading.evidence import counts_units
from swodes.reading.headers import by_headers, is_label
from swodes.reading.misprints import is_code_in_sentence
from swodes.reading.words import CodeLabel, opens_field, pattern, phrase, terms_in, word_set
from swodes.text.labels import label_before

PLACES = word_set(
    """bay dock deck room sector cell hangar platform apartment suite model series figure fig map appendix
    section cellblock unit gate pad berth corridor squad episode chapter area zone tower warehouse cabin
    locker vault lab tunnel shaft outpost station page grid handout apt seat scene no mark mk"""
)
# More of a list whose numbers are no codes, as after the Dodge in "Dodge 20, Block 14, Parry 24".
_PLAIN_NUMBERS_AFTER = r"(?:, [A-Za-z]+ [1-9]0)*(?:, [A-Za-z]+ [1-3]?[1-9](?=[,.(\n]|\Z)){2}"
_NAME_AFTER = (
    r"(?:ago|edition|battalion|regiment|company|division|century)\b"
    r"|(?:\w+ )?(?:droid|unit|series)\b(?! (?:rep|prog|eng))"
)
_PICTURE_AFTER = (
    r"(?:- |and # )?(?:(?:tactical|star|colou?r|full|flat) )?"
    r"(?:holo|imag|model|print|render|photo|space(?! transp)\b"
    r"|(?:map|display|chess|projection|graphic|view|picture|screen|video|vid|film|movie|glasse|art|artwork"
    r"|representation|diagram|schematic|layout|recording|simulation|terrain|miniature|grid|plane|puzzle|maze"
    r"|environment|animation|shape|portrait|blueprint|drawing|version|replica|chart|starmap|game"
    r"|sprite|software|token|tile)s?\b)"
)
_PICTURE_BEFORE = (
    r"\b(?:shown|rendered|displayed|projected|drawn|mapped|appears?|modell?ed|think\w*) in(?: full)?\Z"
)
_CAPITAL_PLACES = word_set("Level Floor Block Class Type Table Encounter Act Part")
_BEFORE_A_PLACE = word_set("in at to on of from see and or docking landing")
_PLACE = r"(?:(?P<lead>[A-Za-z]+)\s)?\b(?P<place>[A-Za-z]+)(?P<stop>\.?)[\s*]+\Z"
_DAYS_AND_HOURS = r"d ?[0-9]+ ?h\b"  # from the letter of "4d 11h"
_IDENTIFIER = r"(?i)_?(?:id|uuid|slug|key|img|url|file|type|name|model|room|area|location)"
_NAME_FIELD = r":(?: [A-Z0-9“\"][^\s,;:()]*| of| &)* \Z"  # words with capitals, from a colon up to the code
_LONGEST_NAME = 80  # characters
_ABBREVIATIONS = ("ID", "AD", "OD", "SD", "TD", "BD", "GD", "ZD")
_VAGUE_ROLES = ("weapon", "general", "armour")


def is_false_match(context: CodeContext, *, in_scan: bool) -> bool:
    """Returns whether it is no dice code. One that only its sentence makes a code is marked as a guess."""
    codes = context.group.codes
    if all(match.needs_label for match in codes) and not _stands_for_code(context, in_scan):
        if not is_code_in_sentence(context):
            return True
        for match in codes:
            match.is_guess = True
        return False
    return _is_bare(context) and _is_name(context)


def _is_bare(context: CodeContext) -> bool:
    """Returns whether it has no sign, pips or sides, any of which would make it a dice code."""
    first = context.first
    return bool(first.code and not (first.code.pips or first.sides or first.sign))


def _is_name(context: CodeContext) -> bool:
    words, cell = context.words, context.cell
    if pattern(_DAYS_AND_HOURS).match(context.text, context.first.end - 1):
        return True
    if cell and cell.headers and pattern(_IDENTIFIER).fullmatch(cell.headers[0]):
        return words.is_alone
    if _is_model_number(context):
        return True
    if context.label:
        return not _is_tied(context, context.label) and _is_picture(context)
    return _is_picture(context) or (len(context.group.codes) == 1 and _is_number_of_thing(context))


def _is_model_number(context: CodeContext) -> bool:
    """Returns whether it is part of the name in a field such as `Type: Dunmar 8D Smelting Operator`."""
    if context.label or len(context.group.codes) > 1:
        return False
    text, start = context.text, context.first.start
    field = pattern(_NAME_FIELD).search(text, max(0, start - _LONGEST_NAME), start)
    label = label_before(text, field.start() + 1) if field else None
    if not (label and label.term and label.term.role == "identity") or counts_units(context):
        return False
    # "Type: Thug 3D" may be a whole stat block, and so may a line with more codes.
    if pattern(r" [A-Z]").match(text, context.first.end):
        return not (_is_before_label(context) or pattern(r".*?\b[0-9]+D\b").match(text, context.first.end))
    return label.key in ("model", "craft") and context.words.ends_line


def _is_tied(context: CodeContext, label: CodeLabel) -> bool:
    return context.words.ends_item or context.has_colon or label.term.role not in ("weapon", "general")


def _is_picture(context: CodeContext) -> bool:
    """Returns whether it counts dimensions, as in "a 3D hologram"."""
    words = context.words
    return context.dice in (2, 3) and bool(
        pattern(_PICTURE_AFTER).match(phrase(words.after[:6]))
        or pattern(_PICTURE_BEFORE).search(phrase(words.before[-5:]))
    )


def _is_number_of_thing(context: CodeContext) -> bool:
    """Returns whether it numbers a section, place or model."""
    words = context.words
    if _numbers_section(context):
        return True
    if not _follows_place(context) and not pattern(_NAME_AFTER).match(phrase(words.after[:6])):
        return False
    if counts_units(context) or _is_before_label(context):
        return False
    return not (words.ends_item and labels.in_skill_list(context))


def _numbers_section(context: CodeContext) -> bool:
    """Returns whether it is such as the number of "2D. The Guard Room"."""
    if not pattern(r"\. [A-Z]").match(context.text, context.first.end):
        return False
    # A line with a code in it is never guessed to be a heading.
    block = None if context.shown.guessed else context.shown.block_at(context.first.start)
    if block and block.kind == "heading" and block.start == context.first.start:
        return True
    return context.words.opens_line and context.words.previous in ("", ".")


def _is_before_label(context: CodeContext) -> bool:
    following = context.words.following
    is_named = any(not term.everyday for term in terms_in(context.words.after[:3]))
    return is_named and following.isalpha() and following != "and" and following not in PROSE_WORDS


def _follows_place(context: CodeContext) -> bool:
    """Returns whether it is the number of a place or model, as in "Bay 3D" but not "power cell 2D"."""
    start, before = context.first.start, context.words.before[-3:]
    if PLACES.isdisjoint(before) and _CAPITAL_PLACES.isdisjoint(map(str.title, before)):
        return False
    found = pattern(_PLACE).search(context.text, max(0, start - 30), start)
    if not found:
        return False
    lead, place = found["lead"] or "", found["place"]
    if found["stop"]:
        return place.lower() in ("fig", "apt", "no", "mk")
    if place in _CAPITAL_PLACES:
        return lead.lower() != "skill"
    is_named = place[0].isupper() or lead in ("", *_BEFORE_A_PLACE)
    return is_named and place.lower() in PLACES and place != "no"


def _stands_for_code(context: CodeContext, in_scan: bool) -> bool:
    """Returns whether something as odd as `SD`, `3W` or `3 D` stands where only a dice code would."""
    words, label = context.words, context.label
    if context.first.lost_letter:
        return label is not None and _round_number_is_code(context, label, in_scan)
    if context.cell and words.is_alone:
        return _is_under_label(context.cell.headers)
    if _is_range_total_or_damage(context):
        return True
    ends_item = words.ends_item or words.ends_line or words.following in ("(", "/")
    if label:
        return _is_code_after_label(context, label, ends_item)
    return bool(context.first.damage) and _is_code_with_no_label(context, ends_item, in_scan)


def _round_number_is_code(context: CodeContext, label: CodeLabel, in_scan: bool) -> bool:
    """Returns whether a plain number such as 40 is the value of a stat block's own field."""
    role = label.term.role
    if label.term.key == "speed" or (label.tie not in ("colon", "tight") and not in_scan):
        return False
    if role != "statistic" and pattern(_PLAIN_NUMBERS_AFTER).match(context.text, context.first.end):
        return False
    if role == "statistic" or (context.has_colon and role in ("body", "damage", "device", "either")):
        return True
    is_listed = role in ("skill", "either") and context.follows_skill()
    return is_listed and (in_scan or ":" not in context.words.item)


def _is_under_label(headers: tuple[str, ...]) -> bool:
    decision = by_headers(tuple(filter(is_label, headers)), False)
    return bool(decision and not (decision.term and decision.term.role in _VAGUE_ROLES))


def _is_range_total_or_damage(context: CodeContext) -> bool:
    words, label = context.words, context.label
    if labels.sensor_range(context) or (label and label.term.key == "total" and not label.term.everyday):
        return True
    names_damage = pattern(r"(?:stun )?damage\b(?! :)").match(phrase(words.after))
    return bool(context.first.damage and not words.ends_field and names_damage)


def _is_code_with_no_label(context: CodeContext, ends_item: bool, in_scan: bool) -> bool:
    if context.printed not in _ABBREVIATIONS and counts_units(context):
        return True
    return ends_item and (in_scan or context.printed != "ID") and bool(labels.in_skill_list(context))


def _is_code_after_label(context: CodeContext, label: CodeLabel, ends_item: bool) -> bool:
    role = label.term.role
    if context.printed in _ABBREVIATIONS:
        return context.words.previous != "," and _abbreviation_is_code(context, label, ends_item)
    if context.printed.endswith("W") and (context.dice > 20 or role == "armour"):
        return False  # watts
    return role != "general" and (ends_item or role != "weapon")


def _abbreviation_is_code(context: CodeContext, label: CodeLabel, ends_item: bool) -> bool:
    """Returns whether `ID` or `SD` after a label is a misread code, and not a card or a Star Destroyer."""
    words, role = context.words, label.term.role
    if role in _VAGUE_ROLES:
        return role == "weapon" and words.previous == "(" and context.printed != "ID" and ends_item
    if not _stands_in_list(context, label):
        return False
    next_field = pattern(r"[a-z /]{1,30}(?:: )?(?:#|[ilos]d\b)").match(phrase(words.after))
    return ends_item or opens_field(words.after) or bool(next_field)


def _stands_in_list(context: CodeContext, label: CodeLabel) -> bool:
    words = context.words
    if words.opens_line and not (context.has_colon or words.ends_item or words.ends_line):
        return False
    if label.term.role not in ("skill", "either"):
        return True
    return PROSE_WORDS.isdisjoint(words.item) and (label.opens_item or context.follows_skill())
