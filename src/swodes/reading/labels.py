"""Reading the label that a code stands beside, or the headers that it stands under."""

import re
from collections.abc import Sequence
from functools import lru_cache

from swodes.reading.context import Context, clean
from swodes.reading.findings import Kind
from swodes.reading.verdict import Verdict
from swodes.reading.vocabulary import LEVEL_ROLES, WEAK_LABELS, WORD, Role, label_of, labels_in

# Words that may stand between a label and its code: "a dodge skill of only 4D".
_LINKS = frozenset(
    """of is are at was be becomes remains equals only just now still currently typically usually normally about
    around approximately roughly effectively effective an a rated rating ratings code codes die dice score value
    level total roll rolls check skill skills attribute attributes each all his her its their""".split()
)
_GENERAL_LINKS = frozenset({"skill", "skills", "attribute", "attributes"})
_TRAILING = " :=(|[-—,.…·'{"
_ITEM_BREAK = re.compile(r"[,;•]|\. ")
_SENTENCE_BREAK = re.compile(r"[.!?•] ")
_ASIDE = re.compile(r" ?\([^()]*\)\Z")
_RANGE_BEFORE = re.compile(r"#(?:,#)? ?(?:k?m|units?)? ?/\Z")
_LEAD_IN = re.compile(
    r"\(?(?:(?:worth )?(?:of|in|for|with) )?(?:(?:his|her|its|their|the|an?) )?((?:[a-z/-]+ ?){1,4})"
)
_ROLL_HEADER = re.compile(
    r"\b(?:roll|time|duration|delay|quantity|qty|cost|price|credits|distance|number|amount|rounds|minutes|hours|days)\b"
)
_FIRM: tuple[Role, ...] = ("statistic", "damage", "body", "device", "armour")


def by_role(label: str, role: Role, on_vehicle: bool, cue: str = "") -> Verdict:
    kind: Kind = "level" if role in LEVEL_ROLES or (role == "either" and not on_vehicle) else "bonus"
    direction = -1 if label == "penalty" else 0
    return Verdict(kind, cue or f"label: {label}", None, direction, role, label)


def label_before(context: Context) -> tuple[str, Role] | None:
    """The label that the code directly follows."""
    before = context.before.rstrip(_TRAILING)
    gap = context.before[len(before) :]
    if (
        "." in gap
        and ".." not in gap
        and not before.endswith(("dam", "dmg", "str", "dex", "mech", "tech", "perc"))
    ):
        return None
    if not before or not (before[-1].isalpha() or before[-1] == ")"):
        return None
    if before[-1] == ")":
        before = _ASIDE.sub("", before)
    words = before.replace("/", " ").replace("(", " ").replace(":", " ").replace(",", " , ").split()[-9:]
    general: tuple[str, Role] | None = None
    while words:
        if not words[-1].isalpha():
            words[-1] = words[-1].strip("'{[|>=.")
        label = label_of(words)
        if words[-1] not in _LINKS or (label and " " in label[0] and label[1] != "general"):
            if label and label[0] in WEAK_LABELS and not _stands_alone(words, context):
                label = None
            if label and "," in gap and label[1] not in ("skill", "weapon"):
                label = None
            return label or general
        if words[-1] == "value" and not label_of(words[:-1]):
            return label  # the skill of that name
        if words[-1] in _GENERAL_LINKS or (label and label[1] == "general"):
            general = general or label
        words.pop()
    return general


def _stands_alone(words: list[str], context: Context) -> bool:
    """Whether the last word opens its item, as "Per" does in "Dex 2D, Per 3D"."""
    if context.before.endswith(":") or len(context.line.split()) <= 2:
        return True
    return (
        len(words) < 2
        or not words[-2].isalpha()
        and (words[-2] != "#" or not context.after[:1].isalpha() or "#" in context.after[:30])
    )


def label_after(context: Context) -> tuple[str, Role] | None:
    """The label that the code directly precedes, as in "2D fire control" and "5D in dodge"."""
    if context.ends_line or not (match := _LEAD_IN.match(context.after)):
        return None
    words = WORD.findall(match[1])
    found = None
    for count in range(1, len(words) + 1):
        label = label_of(words[:count])
        if (
            label
            and label[0] not in WEAK_LABELS
            and (not found or count - label[0].count(" ") <= found[0] + 1)
        ):
            found = count, label
        elif words[count - 1] in (
            "to",
            "and",
            "or",
            "the",
            "for",
            "on",
            "but",
            "when",
            "if",
            "is",
            "at",
            "as",
        ):
            break
    if not found:
        return None
    # A label with a number of its own belongs to that number.
    rest = context.after[match.start(1) :].replace("/", " ").split(" ", found[0])
    if rest[found[0] - 1].endswith(":") or (
        len(rest) > found[0] and rest[found[0]].startswith(("#", "(#", ":"))
    ):
        return None
    return found[1]


def sensor_range(context: Context) -> Verdict | None:
    """`Scan: 40/2D` is a range, then a bonus."""
    match = context.before.endswith("/") and _RANGE_BEFORE.search(context.before[-16:])
    if not match:
        return None
    if any(
        label in ("passive", "scan", "search", "focus", "sensors", "sensor")
        for label, _ in labels_in(context.before[-60:])
    ):
        return Verdict("bonus", "sensor range", role="device", label="sensors")
    return None


def item_before(context: Context) -> str:
    """The words of this list item: "blaster: carbine" in "dodge 4D, blaster: carbine 6D"."""
    return _ITEM_BREAK.split(context.line)[-1].strip()


def specialised_skill(context: Context) -> str | None:
    """The skill that opens this item, as in "blaster: carbine" and "melee combat (staff)"."""
    item = _ITEM_BREAK.split(context.before)[-1]
    head = re.search(r"([a-z /-]+?) ?(?::[^:]{1,50}|\([^()]{1,40}\):?)\Z", item[-90:])
    label = label_of(WORD.findall(head[1])) if head else None
    if (
        label
        and (label[1] in ("skill", "statistic") or label[0] in ("search", "skills"))
        and len(item.rpartition(":")[2].split()) <= 6
    ):
        return label[0]
    return "advanced skill" if "(a)" in item_before(context) else None


def subject(context: Context) -> tuple[str, Role] | None:
    """The last label that the sentence named."""
    labels = labels_in(_SENTENCE_BREAK.split(context.before)[-1][-110:])
    named = [label for label in labels if label[0] not in WEAK_LABELS]
    return named[-1] if named else None


def paired_labels(context: Context, count: int) -> list[tuple[str, Role]]:
    """One label for each code of "Hull/Shields: 4D/2D"."""
    parts = item_before(context).rstrip(_TRAILING).split("/")[-count:]
    labels = [label for part in parts if (label := label_of(WORD.findall(part)))]
    return labels if len(labels) == count else []


@lru_cache(maxsize=4096)
def _header(raw: str) -> tuple[str, list[tuple[str, Role]], bool]:
    """A header's words, its labels, and whether it is exactly one label."""
    cleaned = clean(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", raw[:120]))
    words = [
        word
        for word in WORD.findall(_ASIDE.sub("", cleaned.strip()))
        if word not in ("code", "rating", "dice")
    ]
    labels = labels_in(cleaned)
    whole = label_of(words)
    return cleaned, labels, bool(whole and whole[0].count(" ") + 1 == len(words))


def is_label(raw: str) -> bool:
    return _header(raw)[2]


def by_headers(headers: Sequence[str], on_vehicle: bool) -> Verdict | None:
    """What a cell's headers say. A header that is exactly a firm label outranks a name that only holds one."""
    read = [_header(header) for header in headers]
    if read and re.search(r"attribute dice|statistic total", read[0][0]):
        return Verdict("budget", "attribute dice")
    exact = [labels[0] for _, labels, whole in read if whole and labels]
    among_skills = any(re.search(r"skill|\bcrew", words) for words, _, _ in read[1:])
    for label, role in exact:
        if role == "either":
            aboard = label != "search" or on_vehicle or any("sensor" in words for words, _, _ in read)
            if label != "shields" and not on_vehicle and label != "search":
                aboard = not any(other == "statistic" for _, other in exact) and not among_skills
            return by_role(label, role, aboard and not among_skills, f"header: {label}")
        if role in _FIRM:
            return by_role(label, role, False, f"header: {label}")
    for words, labels, _ in read:
        if _ROLL_HEADER.search(words) and not any(role in _FIRM for _, role in labels):
            return Verdict("amount", "header: an amount")
        if re.search(r"\bmax(?:imum)?\b", words) and not labels:
            return Verdict("level", "header: maximum")
        if telling := [label for label in labels if label[1] != "general" and label[0] != "value"]:
            label, role = next((each for each in reversed(telling) if each[1] in _FIRM), telling[-1])
            return by_role(label, role, not among_skills, f"header: {label}")
    if any(labels for _, labels, _ in read):
        return Verdict("level", "header: skill", role="skill")
    return None
