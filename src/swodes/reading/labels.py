"""What a label, a list of skills or a sensor's range says about the code beside it."""

import re
from functools import lru_cache

from swodes.reading.code_groups import CodeGroup
from swodes.reading.context import PROSE_WORDS, CodeContext, Decision, Reading, by_term
from swodes.reading.sentences import change_in
from swodes.reading.words import (
    Label,
    Words,
    label_before,
    last_part,
    opens_field,
    pattern,
    phrase,
    term_before,
    terms_in,
    tokens,
    word_set,
    words_around,
)
from swodes.rules.scales import SCALE_DICE
from swodes.text.vocabulary import TERMS, Term

SENSOR_KEYS = ("passive", "scan", "search", "focus", "sensors")
# Labels that name other things too: "Barbed Scales", "scholar: armor", "5D (energy)".
LOOSE_KEYS = frozenset(("scale", "cover", "physical", "energy", "worn armour", "hazard", "scan", "focus"))
UNKNOWN_SKILL = Term("", "skill")

_JOINING = word_set("to on of in per for bonus penalty higher lower more less + x")
_ITEM_END = re.compile(r" *(?:[,;]|\.\s|\r?\n\s*(?:[A-Z•*':-]|\Z)|<br|\Z)")
_FIELD_END = re.compile(r" *\r?\n\s*[0-9]")
_LETTERS = re.compile(r"[^\W\d_](?:[\w /\xa0-]*[^\W\d_])?")
_SENSOR_RANGE = re.compile(r"# (?:(?:space )?(?:k?m|units?) )?/\Z")
_SPECIALISED = re.compile(r"(?: : [^:]{1,50}| \( [^()]{1,40} \)(?: :)?)\Z")
_SKILL_FIELD = re.compile(r"(?:skills?|except|speciali[sz]ations?) :[^.:]{0,70}:?\Z")
_NOT_SKILLS = word_set("# ( move speed time duration cost range number size crew roll rate")
_SCALE_NAME = re.compile(rf"\b({'|'.join(SCALE_DICE)})(?: scale)?[ :|(=-]*\Z")


def plain_field(text: str, group: CodeGroup, last: Reading | None) -> Decision | None:
    """The decision for a line or list item that is just one label and its code, as most are."""
    first, start, end = group.codes[0], group.start, group.end
    if first.sides or first.needs_label or group.signed or group.doubt:
        return None
    lead = text[max(0, start - 40) : start]
    edge = max(lead.rfind("\n"), lead.rfind(","))
    if edge < 0 or not (_ITEM_END.match(text, end) or (":" in lead[-3:] and _FIELD_END.match(text, end))):
        return None
    found = _whole_item(lead[edge + 1 :], lead[edge] == ",")
    if not found:
        return None
    decision, label_start, label_end = found
    if decision.cue == "device: shields" and not (last and last.decision.key == "hull"):
        return None
    is_listed = last and last.decision.is_skill and last.match.end == start - len(lead) + edge
    if decision.cue.startswith("skill") and not is_listed:
        return None
    at = start - len(lead) + edge + 1
    return Decision(*decision[:5], (at + label_start, at + label_end))


@lru_cache(maxsize=4096)
def _whole_item(raw: str, after_comma: bool) -> tuple[Decision, int, int] | None:
    item, letters = tokens(raw), _LETTERS.search(raw)
    has_range = item[-2:] == ["#", "/"]
    label = label_before(item[:-2] if has_range else item)
    if not letters or not label or label.first or tokens(letters[0]) != item[: label.last + 1]:
        return None
    term, rest = label.term, item[label.last + 1 :]
    if has_range:
        return (_sensor(term), *letters.span()) if term.key in SENSOR_KEYS else None
    # A lower-case word at the start of a line may be the end of a longer label, and so may "Control".
    if rest not in ([], [":"]) or not (after_comma or letters[0][0].isupper()):
        return None
    if term.key in ("control", "backup shields") or term.key in LOOSE_KEYS or term.everyday:
        return None
    if term.key == "shields" and rest and not after_comma:
        return by_term(term, on_vehicle=True, cue="device"), *letters.span()
    if term.role == "either" and term.key != "shields":
        return by_term(term, cue="skill"), *letters.span()
    is_firm = term.role in ("statistic", "skill", "damage", "body", "device") or term.key == "total"
    return (by_term(term), *letters.span()) if is_firm else None


def is_idiom(context: CodeContext, label: Label) -> bool:
    """Whether the label is only a word of the sentence, as in "(per 1D)" and "on a scale of 1D to 4D"."""
    if label.term.key == "scale":
        return context.words.before[max(0, label.first - 2) : label.first] == ["on", "a"]
    if context.words.previous != "per" or context.follows_skill():
        return False
    return context.text[max(0, context.group.start - 9) : context.group.start].rstrip().endswith("per")


def governs(context: CodeContext, label: Label) -> bool:
    """Whether the label and the code make a field by themselves, so that no other word has a say."""
    words, term = context.words, label.term
    if (
        context.has_colon
        and label.opens_item
        and pattern(r"[ \t]*\r?\n\s*\n").match(context.text, context.group.end)
    ):
        return term.role != "general"  # an empty line ends a field, whatever comes next
    is_heading = label.opens_item and term.role in ("statistic", "other statistic", "all")
    if label.tie in ("linked", "loose") and not (term.role == "all" and is_heading):
        return False
    if not (words.ends_item or opens_field(words.after) or (is_heading and words.following not in _JOINING)):
        return False
    if term.role == "general" or (not label.opens_item and (term.everyday or term.key in LOOSE_KEYS)):
        return False
    return label.opens_item or (
        PROSE_WORDS.isdisjoint(words.item)
        and not change_in(last_part(words.before[: label.first], "\n,;.:#")[-3:])
    )


def by_label(context: CodeContext, label: Label) -> Decision:
    """What the label before a code means there."""
    term, last = label.term, context.last
    if term.role == "either":
        return _skill_or_device(context, term)
    names_a_topic = term.role == "armour" or term.key in LOOSE_KEYS or term.key == "shields"
    if (
        names_a_topic
        and not context.has_colon
        and context.follows_skill()
        and specialised_skill(context.words)
    ):
        return Decision("level", "specialisation", term=UNKNOWN_SKILL)
    if (
        term.key == "scale"
        and _SCALE_NAME.search(phrase(context.words.before[-5:]))
        and not is_scale(context)
    ):
        return Decision("level", "weapon's scale")
    if term.key in ("physical", "energy") and "damage" in context.words.line and context.has_colon:
        return Decision("level", "label: damage", "It may be damage, or armour against it.")
    if (
        context.words.before[label.last] == "backup"
        and last
        and (of := last.decision.term)
        and of.role == "weapon"
    ):
        return by_term(of)
    return by_term(term)


def is_scale(context: CodeContext) -> bool:
    """Whether it follows the name of a scale, and is that scale's own dice."""
    name, code = _SCALE_NAME.search(phrase(context.words.before[-5:])), context.first.code
    return bool(name and code and code.total_pips == 3 * SCALE_DICE[name[1]])


def _skill_or_device(context: CodeContext, term: Term) -> Decision:
    """`sensors`, `shields` and `search` each name a skill, and also a device."""
    words, last_key = context.words, context.last.decision.key if context.last else ""
    skill, device = by_term(term, cue="skill"), by_term(term, on_vehicle=True, cue="device")
    own_field = context.has_colon and term.key == "shields"
    if "skill" in last_part(words.item, ":#") or (in_skill_field(words) and not own_field):
        return skill
    if term.key == "shields":
        # Strength is never the statistic over this skill.
        if (
            last_key == "strength"
            or not context.follows_skill()
            or (own_field and not _last_had_colon(context))
        ):
            return device
        on_ship = any(term.key in ("hull", "maneuverability") for term in terms_in(words.after[:3]))
        if on_ship or not (own_field or (context.gap() or [""])[0] in (",", ";")):
            return device._replace(doubt="It may be the ship's shields, or the skill that works them.")
        return skill
    if context.follows_skill():
        return skill
    if term.key == "search":
        after_mode = last_key in SENSOR_KEYS and context.continues_list()
        if after_mode or "sensors" in last_part(words.before[-8:], ".,"):
            return device
        is_rated = not {"value", "mode", "rating"}.isdisjoint(words.before[-3:])
        return skill._replace(doubt="It may be the skill, or a sensor's mode.") if is_rated else skill
    if context.on_vehicle and (context.has_colon or context.continues_list()):
        return device
    if words.previous in (":", "("):
        return device._replace(doubt="It may be the skill, or a ship's own sensors.")
    return skill


def _last_had_colon(context: CodeContext) -> bool:
    """Whether this is a list that puts a colon after every skill."""
    start = context.last.match.start if context.last else 0
    line = words_around(context.text, start, start, reach=30).line
    return line[-1:] == [":"] and line[-2:-1] not in (["skill"], ["skills"])


def _sensor(term: Term) -> Decision:
    return Decision("bonus", "sensor range", term=term)


def sensor_range(context: CodeContext) -> Decision | None:
    """`Scan: 40/2D` is a range, then a bonus."""
    before = context.words.before
    if context.words.previous != "/" or not _SENSOR_RANGE.search(phrase(before[-5:])):
        return None
    named = terms_in(before[-12:])
    if named and named[-1].key in SENSOR_KEYS:
        return _sensor(named[-1])
    after_level = context.last is not None and context.last.decision.kind == "level"
    on_sensors = any(term.key == "sensors" for term in named) or (
        context.on_vehicle and not named and not after_level
    )
    return _sensor(TERMS["sensors"]) if on_sensors else None


def in_skill_field(words: Words) -> bool:
    return ":" in words.line and bool(_SKILL_FIELD.search(phrase(words.line)))


def specialised_skill(words: Words) -> Term | None:
    """The skill that opens this item, as in "blaster: carbine" and "melee combat (staff)"."""
    item = phrase(last_part(words.before, ",;•."))
    if (tail := _SPECIALISED.search(item)) and tail[0].count(" ") <= 9:
        head = item[: tail.start()].split()
        found = term_before(head, len(head))
        if found and (found[0].role in ("skill", "statistic") or found[0].key == "search"):
            return found[0]
    return UNKNOWN_SKILL if "( a )" in phrase(words.item) else None


def in_skill_list(context: CodeContext) -> Decision | None:
    """The decision for a specialisation, or for a skill that the vocabulary lacks."""
    words = context.words
    name = [token for token in words.before[-4:] if token not in "\n:-="]
    if not name or name[-1] in _NOT_SKILLS - {"#"} or name[-2:] == ["#", "#"]:
        return None
    if specialised_skill(words) and PROSE_WORDS.isdisjoint(last_part(words.before[-10:], ":,")[-8:-1] or ()):
        return Decision("level", "specialisation", term=UNKNOWN_SKILL)
    if context.follows_skill() or (in_skill_field(words) and PROSE_WORDS.isdisjoint(words.item)):
        return Decision("level", "skill list", term=UNKNOWN_SKILL)
    return None


def field_term(words: Words) -> Term | None:
    """The label of the field that the code is somewhere inside: "Damage: 5D in the first round, 3D"."""
    line = words.line
    value = last_part(line, ":")
    if len(value) == len(line) or "." in value or len(value) > 16:
        return None
    found = term_before(line, len(line) - len(value) - 1)
    return found[0] if found else None


def paired_terms(words: Words, count: int) -> list[Term]:
    """One label for each code of "Hull/Shields: 4D/2D"."""
    if count < 2 or "/" not in words.item:
        return []
    parts = [part.split() for part in phrase(words.item).rstrip(" :=(|-").split("/")[-count:]]
    found = [term[0] for part in parts if (term := term_before(part, len(part)))]
    return found if len(found) == count else []
