"""Telling dice codes from what only looks like one: `Bay 3D`, `a 3D hologram`, `security ID`."""

from swodes.reading import labels
from swodes.reading.codes import D_AS_ZERO
from swodes.reading.context import PROSE_WORDS, CodeContext
from swodes.reading.evidence import counts_units
from swodes.reading.headers import by_headers, is_label
from swodes.reading.words import opens_field, pattern, phrase, terms_in, word_set
from swodes.text.structure import Block

_PLACES = word_set(
    """bay dock deck room sector cell hangar platform apartment suite model series figure fig map appendix
    section cellblock unit gate pad berth corridor squad episode chapter area zone tower warehouse cabin
    locker vault lab tunnel shaft outpost station page grid handout apt seat scene no mark mk"""
)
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
_IDENTIFIER = r"(?i)_?(?:id|uuid|slug|key|img|url|file|type|name|model|room|area|location)"
_ABBREVIATIONS = ("ID", "AD", "OD", "SD", "TD", "BD", "GD", "ZD")
_VAGUE_ROLES = ("weapon", "general", "armour")


def is_false_match(context: CodeContext, block: Block | None, *, in_scan: bool) -> bool:
    is_odd = all(match.needs_label for match in context.group.codes)
    return (is_odd and not _stands_for_code(context, in_scan)) or _is_name(context, block)


def _is_name(context: CodeContext, block: Block | None) -> bool:
    first, words, label, text = context.first, context.words, context.label, context.text
    if not first.code or first.code.pips or first.sides or context.group.signed:
        return False
    if text[first.end - 1] == "d" and pattern(r" ?[0-9]+ ?h\b").match(text, first.end):  # days, in "4d 11h"
        return True
    if context.cell and context.cell.headers and pattern(_IDENTIFIER).fullmatch(context.cell.headers[0]):
        return not words.before and not words.after
    if label and (words.ends_item or context.has_colon or label.term.role not in ("weapon", "general")):
        return False
    before, after = phrase(words.before[-5:]), phrase(words.after[:6])
    if first.code.dice in (2, 3) and (
        pattern(_PICTURE_AFTER).match(after) or pattern(_PICTURE_BEFORE).search(before)
    ):
        return True
    if label or len(context.group.codes) > 1:
        return False
    if pattern(r"\. +[A-Z]").match(text, first.end):  # "2D. The Guard Room"
        opens_heading = block and block.kind == "heading" and block.start == first.start
        if opens_heading or (words.opens_line and words.previous in ("", ".")):
            return True
    if not _follows_place(context) and not pattern(_NAME_AFTER).match(after):
        return False
    named = [term for term in terms_in(words.after[:3]) if not term.everyday]
    if counts_units(context) or (
        named and words.following.isalpha() and words.following not in PROSE_WORDS | {"and"}
    ):
        return False
    return not (words.ends_item and labels.in_skill_list(context))


def _follows_place(context: CodeContext) -> bool:
    """Whether it is the number of a place or model, as in "Bay 3D" but not "power cell 2D"."""
    start, before = context.first.start, context.words.before[-3:]
    if _PLACES.isdisjoint(before) and _CAPITAL_PLACES.isdisjoint(map(str.title, before)):
        return False
    found = pattern(_PLACE).search(context.text, max(0, start - 30), start)
    if not found or (found["stop"] and found["place"].lower() not in ("fig", "apt", "no", "mk")):
        return False
    if found["place"] in _CAPITAL_PLACES:
        return (found["lead"] or "").lower() != "skill"
    is_named = found["place"][0].isupper() or found["stop"] or found["lead"] in (None, *_BEFORE_A_PLACE)
    return bool(is_named) and found["place"].lower() in _PLACES and found["place"] + found["stop"] != "no"


def _stands_for_code(context: CodeContext, in_scan: bool) -> bool:
    """Whether something as odd as `SD`, `3W` or `3 D` stands where only a dice code would."""
    first, words, label = context.first, context.words, context.label
    printed, role = context.text[first.start : first.end], label.term.role if label else None
    if first.damage == D_AS_ZERO:  # a plain number, so only a stat block's own fields will do
        if not label or label.term.key == "speed" or (label.tie not in ("colon", "tight") and not in_scan):
            return False
        in_field = context.has_colon and role in ("body", "damage", "device", "either")
        in_list = (
            role in ("skill", "either") and context.follows_skill() and (in_scan or ":" not in words.item)
        )
        return role == "statistic" or in_field or in_list
    if context.cell and not words.before and not words.after:
        decision = by_headers(list(filter(is_label, context.cell.headers)), on_vehicle=False)
        return bool(decision and not (decision.term and decision.term.role in _VAGUE_ROLES))
    if labels.sensor_range(context) or (label and label.term.key == "total" and not label.term.everyday):
        return True
    if (
        first.damage
        and not words.ends_field
        and pattern(r"(?:stun )?damage\b(?! :)").match(phrase(words.after))
    ):
        return True
    ends_item = words.ends_item or words.ends_line or words.following in ("(", "/")
    if label is None:
        if first.damage and printed not in _ABBREVIATIONS and counts_units(context):
            return True
        return bool(
            first.damage and ends_item and (in_scan or printed != "ID") and labels.in_skill_list(context)
        )
    if printed in _ABBREVIATIONS:
        return _abbreviation_is_code(context, printed, ends_item)
    if printed.endswith("W") and (context.dice > 20 or role == "armour"):
        return False  # watts
    return role != "general" and (ends_item or role != "weapon")


def _abbreviation_is_code(context: CodeContext, printed: str, ends_item: bool) -> bool:
    """Whether `ID` or `SD` after a label is a misread code, and not a card or a Star Destroyer."""
    words, label = context.words, context.label
    if not label or words.previous == ",":
        return False
    if label.term.role in _VAGUE_ROLES:
        return label.term.role == "weapon" and words.previous == "(" and printed != "ID" and ends_item
    if words.opens_line and not (context.has_colon or words.ends_item or words.ends_line):
        return False
    in_list = PROSE_WORDS.isdisjoint(words.item) and (label.opens_item or context.follows_skill())
    if label.term.role in ("skill", "either") and not in_list:
        return False
    next_field = pattern(r"[a-z /]{1,30}(?:: )?(?:#|[ilos]d\b)").match(phrase(words.after))
    return ends_item or opens_field(words.after) or bool(next_field)
