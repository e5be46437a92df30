"""Telling dice codes from what only looks like one: `Bay 3D`, `a 3D hologram`, `security ID`."""

import re

from swodes.reading import cues, labels
from swodes.reading.codes import D_AS_ZERO
from swodes.reading.headers import by_headers, is_label
from swodes.reading.site import PROSE, Site
from swodes.reading.unlabelled import in_skill_list

_ABBREVIATIONS = ("ID", "AD", "OD", "SD", "TD", "BD", "GD", "ZD")
_NEXT_FIELD = re.compile(r"[a-z /]{1,30}:? ?(?:#|[ilos]d\b)")
_DAMAGE_NEXT = re.compile(r"(?:\w+ )?damage\b(?!:)")
_CAPITAL_PLACE = re.compile(
    r"(?<![Ss]kill )\b(?:Level|Floor|Block|Class|Type|Table|Encounter|Act|Part)[ \xa0]\Z"
)
_IDENTIFIER = re.compile(r"(?i)_?(?:id|uuid|slug|key|img|url|file|type|name|model|room|area|location)")
_HEADING_NEXT = re.compile(r"\. +[A-Z]")  # "2D. The Guard Room"
_HOURS_NEXT = re.compile(r" ?[0-9]+ ?h\b")


def is_name(site: Site) -> bool:
    first, context, label = site.first, site.context, site.label
    if not first.code or first.code.pips or first.sides or site.run.signed:
        return False
    if site.text[first.end - 1] == "d" and _HOURS_NEXT.match(site.text, first.end):  # days, in "4d 11h"
        return True
    if site.cell and site.cell.headers and _IDENTIFIER.fullmatch(site.cell.headers[0]):
        return not context.before and not context.after
    if label and (site.ends_item or site.has_colon or label.role not in ("weapon", "general")):
        return False
    if first.code.dice in (2, 3) and cues.first_cue(cues.PICTURES, context):
        return True
    if label or len(site.run.codes) > 1 or labels.label_after(context) or _DAMAGE_NEXT.match(context.after):
        return False
    if context.opens_line and context.before[-1:] in ".!?" and _HEADING_NEXT.match(site.text, first.end):
        return True
    named = _CAPITAL_PLACE.search(site.text, max(0, first.start - 10), first.start)
    if not (named or cues.first_cue(cues.NAMES, context)) or cues.first_cue(cues.AMOUNTS, context):
        return False
    return not (site.ends_item and in_skill_list(site))


def stands_for_code(site: Site, *, in_scan: bool) -> bool:
    """Whether something as odd as `SD`, `3W` or `3 D` stands where only a dice code would."""
    first, context, label = site.first, site.context, site.label
    printed = site.text[first.start : first.end]
    if first.damage == D_AS_ZERO:  # a plain number, so only a stat block's own fields will do
        role = label.role if label else None
        in_field = site.has_colon and role in ("body", "damage", "device", "either")
        return role == "statistic" or in_field or (role in ("skill", "either") and site.follows_skill())
    if site.cell and not context.before and not context.after:
        headers = [header for header in site.cell.headers if is_label(header)]
        verdict = by_headers(headers, on_vehicle=False)
        return bool(verdict and verdict.role not in ("weapon", "general", "armour"))
    if labels.sensor_range(context, on_vehicle=False) or labels.follows_attribute_dice(context):
        return True
    if first.damage and not context.ends_field and re.match(r"(?:stun )?damage\b(?!:)", context.after):
        return True
    ends_item = site.ends_item or context.after[0] in "(/"
    if label is None:
        if first.damage and printed not in _ABBREVIATIONS and cues.first_cue(cues.AMOUNTS, context):
            return True
        return bool(first.damage and ends_item and (in_scan or printed != "ID") and in_skill_list(site))
    if printed in _ABBREVIATIONS:
        if label.role == "weapon" and context.before.endswith("(") and printed != "ID":
            return ends_item
        if label.role in ("weapon", "general", "armour") or context.before.endswith(","):
            return False
        if context.opens_line and not (site.has_colon or site.ends_item):
            return False
        item = labels.item_before(context)
        if label.role in ("skill", "either") and (
            PROSE.search(item) or not (item.startswith(label.name) or site.follows_skill())
        ):
            return False
        return ends_item or bool(_NEXT_FIELD.match(context.after))
    if printed.endswith("W") and first.code and (first.code.dice > 20 or label.role == "armour"):
        return False  # watts
    return label.role != "general" and (ends_item or label.role != "weapon")
