"""What a label, a list of skills or a sensor's range says about the code beside it."""

import re
from functools import lru_cache
from operator import attrgetter

from swodes.reading.code_groups import CodeGroup
from swodes.reading.context import PROSE_WORDS, CodeContext, Decision, Reading, by_term
from swodes.reading.sentences import change_in
from swodes.reading.words import (
    CodeLabel,
    Words,
    code_label,
    last_part,
    opens_field,
    phrase,
    term_before,
    terms_in,
    word_set,
    words_around,
)
from swodes.rules.scales import SCALE_DICE
from swodes.text.tokens import Tokens
from swodes.text.vocabulary import TERMS, Term

SENSOR_KEYS = ("passive", "scan", "search", "focus", "sensors")
# Labels that name other things too: "Barbed Scales", "scholar: armor", "5D (energy)".
LOOSE_KEYS = frozenset(("scale", "cover", "physical", "energy", "worn armour", "hazard", "scan", "focus"))
UNKNOWN_SKILL = Term("", "skill")

_JOINING = word_set("to on of in per for bonus penalty higher lower more less + x")
_ITEM_END = re.compile(r" ?(?:[,;]|\.\s|\n\s*(?:[A-Z•*':-]|\Z)|\Z)")
_FIELD_END = re.compile(r"\n\s*[0-9]")
_FIRM_ROLES = ("statistic", "skill", "damage", "body", "device")
_SENSOR_RANGE = re.compile(r"# (?:(?:space )?(?:k?m|units?) )?/\Z")
_SPECIALISED = re.compile(r"(?: : [^:]{1,50}| \( [^()]{1,40} \)(?: :)?)\Z")
_SKILL_FIELD = re.compile(r"(?:skills?|except|speciali[sz]ations?) :[^.:]{0,70}:?\Z")
_NOT_SKILLS = word_set("( move speed time duration cost range number size crew roll rate")
_SCALE_NAME = re.compile(rf"\b({'|'.join(SCALE_DICE)})(?: scale)?[ :|(=-]*\Z")


def plain_field(text: str, group: CodeGroup, last: Reading | None) -> Decision | None:
    """Returns the decision for a line or list item that is just one label and its code, as most are."""
    first, start = group.codes[0], group.start
    if first.sides or first.needs_label or first.sign or group.doubt:
        return None
    lead = text[max(0, start - 40) : start]
    edge = max(lead.rfind("\n"), lead.rfind(","))
    found = edge >= 0 and _ends_item(text, lead, group.end) and _whole_item(lead[edge:])
    at = start - len(lead) + edge
    if not found or not _fits_last_code(found[0], last, at):
        return None
    return Decision(*found[0][:5], (at + found[1], at + found[2]), False, found[0].basis)


def _ends_item(text: str, lead: str, end: int) -> bool:
    return bool(_ITEM_END.match(text, end) or (":" in lead[-3:] and _FIELD_END.match(text, end)))


def _fits_last_code(decision: Decision, last: Reading | None, item_start: int) -> bool:
    """Returns whether the code before settles a label that names both a skill and a device."""
    if not decision.term or decision.term.role != "either" or decision.basis == "sensor range":
        return True
    if not last:
        return False
    if decision.kind == "bonus":
        return last.decision.key == "hull"
    return last.decision.is_skill and last.match.end == item_start


@lru_cache(maxsize=4096)
def _whole_item(lead: str) -> tuple[Decision, int, int] | None:
    """Returns the decision and the label's span for a comma or line break, one label and nothing more."""
    item = Tokens(lead).run(1, len(lead))
    has_range = item.words[-2:] == ["#", "/"]
    label = code_label(lead, Tokens(lead).run(1, item.starts[-2]) if has_range else item)
    if not label or label.first:
        return None
    rest = item.words[label.last + 1 :]
    if any(map(str.isalpha, rest)):
        return None
    if has_range:
        decision = _sensor(label.term) if label.term.key in SENSOR_KEYS else None
    else:
        decision = _plain_decision(label.term, rest, lead[0] == ",", lead[label.span[0]].isupper())
    return (decision, *label.span) if decision else None


def _plain_decision(term: Term, rest: list[str], after_comma: bool, has_capital: bool) -> Decision | None:
    # A lower-case word at the start of a line may be the end of a longer label, and so may "Control".
    if rest not in ([], [":"]) or not (after_comma or has_capital) or _may_mislead(term):
        return None
    if term.key == "shields":
        return _as_device(term) if (rest, after_comma) == ([":"], False) else None
    if term.role == "either":
        return by_term(term, cue="skill")
    return by_term(term) if term.role in _FIRM_ROLES or term.key == "total" else None


def _may_mislead(term: Term) -> bool:
    return term.key in ("control", "backup shields") or is_loose(term)


def is_loose(term: Term) -> bool:
    """Returns whether a label is as often an ordinary word."""
    return term.everyday or term.key in LOOSE_KEYS


def is_idiom(context: CodeContext, label: CodeLabel) -> bool:
    """Returns whether the label is only a word of the sentence, as in "(per 1D)" or "on a scale of 1D"."""
    if label.term.key == "scale":
        return context.words.before[max(0, label.first - 2) : label.first] == ["on", "a"]
    if context.words.previous != "per" or context.follows_skill():
        return False
    return context.text[max(0, context.group.start - 9) : context.group.start].rstrip().endswith("per")


def governs(context: CodeContext, label: CodeLabel) -> bool:
    """Returns whether the label and the code make a field by themselves, so that no other word has a say."""
    words, term = context.words, label.term
    if term.role == "general":
        return False
    if label.opens_item:
        return _opens_and_governs(context, label)
    if label.tie in ("linked", "loose") or is_loose(term) or not _ends_value(words):
        return False
    lead = last_part(words.before[: label.first], "\n,;.:#")[-3:]
    return PROSE_WORDS.isdisjoint(words.item) and not change_in(lead)


def _opens_and_governs(context: CodeContext, label: CodeLabel) -> bool:
    words, role = context.words, label.term.role
    if context.has_colon and context.text.startswith("\n\n", context.group.end):
        return True  # an empty line ends a field, whatever comes next
    if label.tie in ("linked", "loose") and role != "all":
        return False
    is_heading = role in ("statistic", "other statistic", "all")
    return _ends_value(words) or (is_heading and words.following not in _JOINING)


def _ends_value(words: Words) -> bool:
    return words.ends_item or opens_field(words.after)


def by_label(context: CodeContext, label: CodeLabel) -> Decision:
    """Returns what the label before a code means there."""
    term, words = label.term, context.words
    if term.role == "either":
        return _skill_or_device(context, term)
    if _names_specialisation(context, term):
        return Decision("level", "specialisation", term=UNKNOWN_SKILL)
    if term.key == "scale" and _SCALE_NAME.search(phrase(words.before[-5:])) and not is_scale(context):
        return Decision("level", "weapon's scale")
    if term.key in ("physical", "energy") and "damage" in words.line and context.has_colon:
        return Decision("level", "label: damage", "It may be damage, or armour against it.")
    return by_term(_backed_up_weapon(context, label) or term)


def _names_specialisation(context: CodeContext, term: Term) -> bool:
    """Returns whether the label is only a skill's topic, as in "dodge 4D, scholar: armor 5D"."""
    if context.has_colon or not (term.role == "armour" or term.key in LOOSE_KEYS or term.key == "shields"):
        return False
    return context.follows_skill() and bool(specialised_skill(context.words))


def _backed_up_weapon(context: CodeContext, label: CodeLabel) -> Term | None:
    """Returns the weapon that a bare "backup" follows, which is then one more weapon and no shield."""
    term = context.last.decision.term if context.last else None
    return term if term and term.role == "weapon" and context.words.before[label.last] == "backup" else None


def is_scale(context: CodeContext) -> bool:
    """Returns whether it follows the name of a scale, and is that scale's own dice."""
    name, code = _SCALE_NAME.search(phrase(context.words.before[-5:])), context.first.code
    return bool(name and code and code.total_pips == 3 * SCALE_DICE[name[1]])


def _as_skill(term: Term, doubt: str | None = None) -> Decision:
    return by_term(term, cue="skill")._replace(doubt=doubt)


def _as_device(term: Term, doubt: str | None = None) -> Decision:
    return by_term(term, on_vehicle=True, cue="device")._replace(doubt=doubt)


def _skill_or_device(context: CodeContext, term: Term) -> Decision:
    """Returns the decision for `sensors`, `shields` or `search`, each of which is a skill and a device."""
    words = context.words
    own_field = context.has_colon and term.key == "shields"
    if "skill" in last_part(words.item, ":#") or (in_skill_field(words) and not own_field):
        return _as_skill(term)
    if term.key == "shields":
        return _shields(context, term)
    if context.follows_skill():
        return _as_skill(term)
    return _search(context, term) if term.key == "search" else _sensors(context, term)


def _shields(context: CodeContext, term: Term) -> Decision:
    # Strength is never the statistic over this skill.
    if not (context.last and context.follows_skill()) or context.last.decision.key == "strength":
        return _as_device(term)
    if context.has_colon and not _last_had_colon(context):
        return _as_device(term)
    next_keys = set(map(attrgetter("key"), terms_in(context.words.after[:3])))
    is_listed = context.has_colon or phrase(context.gap() or ()).startswith((",", ";"))
    if is_listed and next_keys.isdisjoint(("hull", "maneuverability")):
        return _as_skill(term)
    return _as_device(term, "It may be the ship's shields, or the skill that works them.")


def _search(context: CodeContext, term: Term) -> Decision:
    before = context.words.before
    after_mode = context.last and context.last.decision.key in SENSOR_KEYS and context.continues_list()
    if after_mode or "sensors" in last_part(before[-8:], ".,"):
        return _as_device(term)
    is_rated = not {"value", "mode", "rating"}.isdisjoint(before[-3:])
    return _as_skill(term, "It may be the skill, or a sensor's mode." if is_rated else None)


def _sensors(context: CodeContext, term: Term) -> Decision:
    if context.on_vehicle and (context.has_colon or context.continues_list()):
        return _as_device(term)
    if context.words.previous in (":", "("):
        return _as_device(term, "It may be the skill, or a ship's own sensors.")
    return _as_skill(term)


def _last_had_colon(context: CodeContext) -> bool:
    """Returns whether this is a list that puts a colon after every skill."""
    start = context.last.match.start if context.last else 0
    line = words_around(context.shown, start, start, reach=30).line
    return line[-1:] == [":"] and line[-2:-1] not in (["skill"], ["skills"])


def _sensor(term: Term) -> Decision:
    return Decision("bonus", "sensor range", term=term, basis="sensor range")


def sensor_range(context: CodeContext) -> Decision | None:
    """Returns the decision for the code of `Scan: 40/2D`, which is a range and then a bonus."""
    before = context.words.before
    if context.words.previous != "/" or not _SENSOR_RANGE.search(phrase(before[-5:])):
        return None
    named = terms_in(before[-12:])
    if not named:
        after_level = context.last and context.last.decision.kind == "level"
        return _sensor(TERMS["sensors"]) if context.on_vehicle and not after_level else None
    if named[-1].key in SENSOR_KEYS:
        return _sensor(named[-1])
    return _sensor(TERMS["sensors"]) if "sensors" in (term.key for term in named) else None


def in_skill_field(words: Words) -> bool:
    return ":" in words.line and bool(_SKILL_FIELD.search(phrase(words.line)))


def specialised_skill(words: Words) -> Term | None:
    """Returns the skill that opens this item, as in "blaster: carbine" and "melee combat (staff)"."""
    item = phrase(last_part(words.before, ",;•."))
    if (tail := _SPECIALISED.search(item)) and tail[0].count(" ") <= 9:
        head = item[: tail.start()].split()
        found = term_before(head, len(head))
        if found and (found[0].role in ("skill", "statistic") or found[0].key == "search"):
            return found[0]
    return UNKNOWN_SKILL if "( a )" in phrase(words.item) else None


def in_skill_list(context: CodeContext) -> Decision | None:
    """Returns the decision for a specialisation, or for a skill that the vocabulary lacks."""
    words = context.words
    if not _may_name_skill(words.before[-4:]):
        return None
    if specialised_skill(words) and PROSE_WORDS.isdisjoint(last_part(words.before[-10:], ":,")[-8:-1]):
        return Decision("level", "specialisation", term=UNKNOWN_SKILL)
    if context.follows_skill() or (in_skill_field(words) and PROSE_WORDS.isdisjoint(words.item)):
        return Decision("level", "skill list", term=UNKNOWN_SKILL)
    return None


def _may_name_skill(words: list[str]) -> bool:
    name = [word for word in words if word not in "\n:-="]
    return bool(name) and name[-1] not in _NOT_SKILLS and name[-2:] != ["#", "#"]


def field_term(words: Words) -> Term | None:
    """Returns the label of the field that holds the code: "Damage: 5D in the first round, 3D"."""
    line = words.line
    value = last_part(line, ":")
    if len(value) == len(line) or "." in value or len(value) > 16:
        return None
    found = term_before(line, len(line) - len(value) - 1)
    return found[0] if found else None


def paired_terms(words: Words, count: int) -> list[Term]:
    """Returns one label for each code of "Hull/Shields: 4D/2D"."""
    if count < 2 or "/" not in words.item:
        return []
    parts = [part.split() for part in phrase(words.item).rstrip(" :=(|-").split("/")[-count:]]
    found = [term[0] for part in parts if (term := term_before(part, len(part)))]
    return found if len(found) == count else []
