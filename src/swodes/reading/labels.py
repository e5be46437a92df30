"""Finding the label that a code stands beside."""

import re

from swodes.reading.context import Context
from swodes.reading.findings import Kind
from swodes.reading.verdict import Verdict
from swodes.reading.vocabulary import (
    LEVEL_ROLES,
    LINKS,
    UNSURE_LABELS,
    WEAK_LABELS,
    WORD,
    Label,
    label_of,
    labels_in,
)

_TRAILING = " :=(|[-—,.…·'{"
_SHORT_FORMS = ("dam", "dmg", "str", "dex", "kno", "mec", "mech", "tec", "tech", "perc", "prog", "ops")
_ITEM_BREAK = re.compile(r"[,;•]|\. ")
_SENTENCE_BREAK = re.compile(r"[.!?•] ")
_ASIDE = re.compile(r" ?\([^()]*\)\Z")
_RANGE_BEFORE = re.compile(r"#(?:,#)? ?(?:k?m|units?)? ?/\Z")
_LEAD_IN = re.compile(r"\(?(?:(?:worth )?(?:of|in|for|with) )?(?:(?:his|her|its|their|the|an?) )?([a-z/ -]+)")
_SPECIALISED = re.compile(r":[^:]{1,50}\Z|\([^()]{1,40}\):?\Z")
_SKILL_FIELD = re.compile(r"(?:skills?|except|speciali[sz]ations?):[^.:]{0,60}:?\Z")
_ATTRIBUTE_DICE = re.compile(r"attributes? ?dice[ :=|]*\Z")
SENSOR_MODES = ("passive", "scan", "search", "focus", "sensors", "sensor")
SENSOR_RANGE = Verdict("bonus", "sensor range", role="device", label="sensor range")
_STOPS = frozenset({"to", "and", "or", "the", "for", "on", "but", "when", "if", "is", "at", "as", "in", "of"})


def by_role(label: Label, on_vehicle: bool = False, cue: str = "label") -> Verdict:
    is_level = label.role in LEVEL_ROLES or (label.role == "either" and not on_vehicle)
    kind: Kind = "level" if is_level else "bonus"
    direction = -1 if label.name == "penalty" else 0
    return Verdict(
        kind, f"{cue}: {label.name}", UNSURE_LABELS.get(label.name), direction, label.role, label.name
    )


def label_before(context: Context) -> Label | None:
    """The label that the code directly follows."""
    before = context.before[-90:].rstrip(_TRAILING)
    gap = context.before[-90:][len(before) :]
    if "." in gap and ".." not in gap and not before.endswith(_SHORT_FORMS):
        return None
    if before.endswith(")"):
        before = _ASIDE.sub("", before)
    if not before[-1:].isalpha():
        return None
    words = before.replace("/", " ").replace("(", " ").replace(":", " ").replace(",", " , ").split()[-9:]
    general = None
    while words:
        words[-1] = words[-1].strip("'{[|>=").removesuffix("'s")
        label = label_of(words)
        if words[-1] == "value" and not label_of(words[:-1]):  # the skill, unless it is "a value of"
            return general if words[-2:-1] in (["a"], ["the"]) else label
        if words[-1] not in LINKS or (label and " " in label.name and label.role != "general"):
            if label and label.name in WEAK_LABELS and not _opens_item(words, context):
                return general
            if label and "," in gap and label.role not in ("skill", "weapon"):
                return None
            return label or general
        if label and label.role == "general":
            general = general or label
        words.pop()
    return general


def _opens_item(words: list[str], context: Context) -> bool:
    """Whether the last word is used as a label, as "Per" is in "Dex 2D, Per 3D"."""
    if context.before.endswith(":") or len(context.line.split()) == 1 or len(words) < 2:
        return True
    if words[-2] == "#":  # "Dex 2D Per 3D", but not "1D per 2D of alter"
        return context.ends_line or not context.after.startswith(("of ", "in "))
    return not words[-2].isalpha() or context.before.endswith(" of")


def label_after(context: Context) -> Label | None:
    """The label that the code directly precedes, as in "2D fire control" and "5D in dodge"."""
    if context.ends_field or not (match := _LEAD_IN.match(context.after)):
        return None
    words = match[1].replace("/", " ").split()
    found, size = None, 0
    for count, word in enumerate(words[:4], 1):
        if word in _STOPS:
            break
        label = label_of(words[:count])
        if (
            label
            and label.role in ("device", "armour")
            and (label.name == "scale" or count > label.name.count(" ") + 1)
        ):
            break  # "3D walker scale" and "4D with scan mode" only mention the device
        if (
            label
            and label.name not in WEAK_LABELS
            and (not found or count - label.name.count(" ") <= size + 1)
        ):
            found, size = (found if found and label.role == "general" else label), count
    # A label with a number of its own belongs to that number.
    if size == len(words) and context.after[match.end() :].startswith(("#", "(#", ":")):
        return None
    return found


def sensor_range(context: Context, on_vehicle: bool) -> Verdict | None:
    """`Scan: 40/2D` is a range, then a bonus."""
    if not (context.before.endswith("/") and _RANGE_BEFORE.search(context.before[-16:])):
        return None
    named = labels_in(context.before[-60:])
    is_sensor = named[-1].name in SENSOR_MODES if named else on_vehicle
    return SENSOR_RANGE if is_sensor or "sensor" in context.before[-60:] else None


def follows_attribute_dice(context: Context) -> bool:
    return "dice" in context.before[-10:] and bool(_ATTRIBUTE_DICE.search(context.before[-30:]))


def item_before(context: Context) -> str:
    """The words of this list item: "blaster: carbine" in "dodge 4D, blaster: carbine 6D"."""
    return _ITEM_BREAK.split(context.line)[-1].strip()


def in_skill_field(context: Context) -> bool:
    return bool(_SKILL_FIELD.search(context.line))


def field_label(context: Context) -> Label | None:
    """The label of the field that the code is somewhere inside: "Damage: 5D in the first round, 3D"."""
    head, colon, value = context.line.rpartition(":")
    if not colon or "." in value or len(value) > 70:
        return None
    return label_of(WORD.findall(head[-40:]))


def specialised_skill(context: Context) -> str | None:
    """The skill that opens this item, as in "blaster: carbine" and "melee combat (staff)"."""
    item = _ITEM_BREAK.split(context.before)[-1]
    if tail := _SPECIALISED.search(item):
        label = label_of(WORD.findall(item[: tail.start()][-50:]))
        if (
            label
            and (label.role in ("skill", "statistic") or label.name == "search")
            and tail[0].count(" ") <= 6
        ):
            return label.name
    return "advanced skill" if "(a)" in item_before(context) else None


def subject(context: Context) -> Label | None:
    """The last label that the sentence named."""
    named = labels_in(_SENTENCE_BREAK.split(context.before)[-1])
    return next((label for label in reversed(named) if label.name not in WEAK_LABELS), None)


def paired_labels(context: Context, count: int) -> list[Label]:
    """One label for each code of "Hull/Shields: 4D/2D"."""
    parts = item_before(context).rstrip(_TRAILING).split("/")[-count:]
    if count < 2 or len(parts) < count:
        return []
    found = [label for part in parts if (label := label_of(WORD.findall(part)))]
    return found if len(found) == count else []
