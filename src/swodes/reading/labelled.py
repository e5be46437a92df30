"""A code that directly follows a label, and the cases where the label is not the whole story."""

import re
from dataclasses import replace

from swodes.reading import cues, labels
from swodes.reading.context import around
from swodes.reading.headers import by_headers
from swodes.reading.site import Site
from swodes.reading.unlabelled import by_cue
from swodes.reading.verdict import Verdict
from swodes.reading.vocabulary import Label
from swodes.rules.scales import SCALE_DICE

_BONUS_TO = re.compile(r"\b(bonus|penalty|modifier) (?:to|on) [a-z' ]+ (?:of|is)\Z")
_DAMAGE_FIELD_NEXT = re.compile(r"damage(?::| #| str| of)")
_VEHICLE_FIELD_NEXT = re.compile(r"[,;.]? ?(?:hull|body|maneuver)")
_SCALE_NAME = re.compile(rf"\b({'|'.join(SCALE_DICE)})[ -]scale\W*\Z")
_SKILL_NAMED = re.compile(r"\bskills?\b[a-z ]*\Z")
_SENSOR_BLOCK = re.compile(r"\bsensors\b[^.,]*\bsearch\W*\Z")


def by_label(site: Site, label: Label) -> Verdict:
    context = site.context
    verdict = _skill_or_device(site, label) if label.role == "either" else labels.by_role(label)
    if site.has_colon:
        return _with_colon(site, label, verdict)
    names_a_topic = label.role == "armour" or label.name in ("cover", "shield", "scan", "focus")
    if names_a_topic and labels.specialised_skill(context) and site.follows_skill():
        return Verdict("level", "specialisation", role="skill")
    if label.name == "scale" and (size := _SCALE_NAME.search(context.before[-30:])):
        code = site.first.code
        if not code or code.total_pips != 3 * SCALE_DICE[size[1]]:
            return Verdict("level", "weapon's scale", role="damage")
    if bonus := _BONUS_TO.search(context.before[-60:]):
        return Verdict("bonus", "bonus of", direction=-1 if bonus[1] == "penalty" else 1)
    if label.role == "weapon" and site.is_small and "," in context.before[-2:] and cues.COUNTED.fits(context):
        return by_cue(cues.COUNTED, site)
    bare = context.before.endswith(label.name) and verdict.kind == "level"
    if bare and site.is_small and not site.follows_skill() and cues.CHANGED.fits(context):
        return by_cue(cues.CHANGED, site)
    if label.role != "statistic" and not context.ends_field and context.after[0].isalpha():
        return _by_what_follows(site, label, verdict) or verdict
    return verdict


def _with_colon(site: Site, label: Label, verdict: Verdict) -> Verdict:
    line = site.context.line
    if verdict.kind == "level" and line.count(" ") > 3 and cues.DICE_ADDED.fits(site.context):
        return by_cue(cues.DICE_ADDED, site)
    if label.name in ("physical", "energy") and "damage" in line and "armo" not in line:
        return Verdict("level", "label: damage", "It may be damage, or armour against it.", role="damage")
    if label.name == "backup" and site.last and site.last.verdict.role == "weapon":
        return Verdict("level", "label: weapon", role="weapon")
    return verdict


def _by_what_follows(site: Site, label: Label, verdict: Verdict) -> Verdict | None:
    """In "laser cannon 2D fire control" the label before is only the name of the thing."""
    context = site.context
    if cues.DAMAGE.fits(context) and not _DAMAGE_FIELD_NEXT.match(context.after):
        doubt = "The words before it and after it disagree." if label.role == "device" else None
        return Verdict("level", cues.DAMAGE.name, doubt, role="damage")
    if verdict.kind != "level":
        return None
    after = labels.label_after(context)
    if after and after.role in ("device", "armour") and after.name not in ("physical", "energy"):
        return labels.by_role(after)
    cue = cues.first_cue(cues.JOINS, context) if label.role != "damage" else None
    return by_cue(cue, site) if cue else None


def _skill_or_device(site: Site, label: Label) -> Verdict:
    """`sensors`, `shields` and `search` each name a skill, and also a device."""
    name, context = label.name, site.context
    if (
        site.cell
        and site.cell.headers
        and (verdict := by_headers((name, *site.cell.headers), site.on_vehicle))
    ):
        return verdict
    skill = Verdict("level", f"skill: {name}", role="skill", label=name)
    device = Verdict("bonus", f"device: {name}", role="device", label=name)
    own_field = site.has_colon and name == "shields"
    if _SKILL_NAMED.search(labels.item_before(context)) or (labels.in_skill_field(context) and not own_field):
        return skill
    if name == "shields":
        after_strength = site.last and site.last.verdict.label in ("strength", "str")  # never its statistic
        if after_strength or not site.follows_skill() or (site.has_colon and not _last_had_colon(site)):
            return device
        if _VEHICLE_FIELD_NEXT.match(context.after) or not (site.has_colon or (site.gap() or "")[:1] in ",;"):
            return replace(device, doubt="It may be the ship's shields, or the skill that works them.")
        return skill
    if site.follows_skill():
        return skill
    if name == "search":
        after_mode = site.last and site.last.verdict.label in ("passive", "scan", "sensor range")
        in_block = (after_mode and site.continues_list()) or _SENSOR_BLOCK.search(context.before[-50:])
        return device if in_block else skill
    if site.on_vehicle and (site.has_colon or site.continues_list()):
        return device
    if context.before.endswith((":", "(")):
        return replace(device, doubt="It may be the skill, or a ship's own sensors.")
    return skill


def _last_had_colon(site: Site) -> bool:
    """Whether this is a list that puts a colon after every skill."""
    start = site.last.printed.start if site.last else 0
    line = around(site.text, start, start).line
    return line.endswith(":") and not line.endswith(("skill:", "skills:"))
