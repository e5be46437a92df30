"""Tells a plain number that is the level of a statistic, a skill or a hull, by its label or its list."""

from swodes.reading import labels
from swodes.reading.context import PROSE_WORDS, Decision
from swodes.reading.numbers.bonuses import DEVICE_KEYS
from swodes.reading.numbers.context import NAMES_A_ROLL, NUMBERED, NumberContext
from swodes.reading.words import CodeLabel, opens_field, pattern, phrase, term_before, word_set
from swodes.text.tokens import words_in
from swodes.text.vocabulary import TERMS, term_of

STATISTIC_ROLES = ("statistic", "other statistic", "all")

_LINKING = word_set("of is are at skill rating rated typically usually de von")
_NOT_NAMES = NUMBERED | word_set("of in at to by and or than about")
_ALL_NEXT = r"(?:in|for) (?:everything|all)\b"
_NEXT_SKILL = (
    r"\)?(?:[,;]| and|\n)\s*(?:[-*•] ?)?([^\W\d][^\d,;:.()\n]{2,40})(?:: [^,;\n]{1,40}?)?[ :(]+-?[0-9]"
)


def by_label(context: NumberContext) -> Decision | None:
    """Returns the decision of the label before a number that has no plus sign."""
    label = context.code.label
    if not label or not _is_tied(context, label):
        return None
    if "lieu" in context.words.after[:4]:
        return Decision("level", "in lieu of skill", term=label.term, label=label.span)
    decision = labels.by_label(context.code, label)
    if decision.key == label.term.key and (label.tie != "linked" or label.term.role == "all"):
        decision = decision._replace(label=label.span)
    if decision.kind == "level":
        return decision if _is_level_of(context, label) else None
    is_field = decision.key in DEVICE_KEYS and label.tie != "linked" and context.words.following != "/"
    return decision if is_field and context.is_single else None


def _is_tied(context: NumberContext, label: CodeLabel) -> bool:
    between = context.words.before[label.last + 1 :]
    if label.term.role in ("weapon", "armour", "budget"):
        return False
    if label.tie == "loose":  # a stray comma, as in "hide, 4"
        return between == [","] and label.opens_item and context.in_block and context.words.ends_item
    return NAMES_A_ROLL.isdisjoint(between) and (label.tie != "linked" or not _LINKING.isdisjoint(between))


def _is_level_of(context: NumberContext, label: CodeLabel) -> bool:
    """Returns whether the label says plainly that the number is its level."""
    term, words = label.term, context.words
    if term.role == "general":
        is_limit = term.key == "maximum" and not {"damage", "str", "strength"}.isdisjoint(words.line)
        return is_limit or term.key in ("crew skill", "force skills")
    if term.role in ("damage", "body"):
        is_plain = context.code.has_colon or label.opens_item or not labels.is_loose(term)
        is_plain = is_plain and (words.previous != "(" or words.ends_item)
        return is_plain and (term.key != "hazard" or context.in_block)
    if term.role in STATISTIC_ROLES:
        return _is_statistic(context, label)
    if not context.is_single or words.following == "/":
        return False
    # Outside a stat block or a list, "security 15" is as often a difficulty as a level.
    return _is_in_skills(context) or _opens_skills(context) or "skill" in words.before[label.last :]


def _is_statistic(context: NumberContext, label: CodeLabel) -> bool:
    term, words = label.term, context.words
    if term.role == "all" and term.everyday:  # not "all 18 crew"
        return words.ends_item or words.following == "except"
    is_glued = label.span[1] == context.group.start  # as in "STR-4"
    if context.group.first.sign and (is_glued or words.following in ("damage", "to") or "(" in words.item):
        return False
    return labels.governs(context.code, label) or not labels.is_loose(term)


def in_list(context: NumberContext) -> Decision | None:
    """Returns the decision for a specialisation, a skill that the vocabulary lacks, or `6 Dexterity`."""
    words, unknown = context.words, Decision("level", "skill list", term=labels.UNKNOWN_SKILL)
    if not context.is_single:
        return None
    if _comes_before_all(context):
        return Decision("level", "before all statistics", term=TERMS["all stats"])
    if _comes_before_statistic(context):
        return unknown
    if not _may_end_name(words.previous):
        return None
    if not _ends_skill(context) or not PROSE_WORDS.isdisjoint(
        word for word in words.item[-4:] if word != "a"
    ):
        return None
    if labels.specialised_skill(words):
        return unknown if _is_in_skills(context) or _opens_skills(context) else None
    if context.value < 0 and context.in_block and words.previous == ":":
        return unknown
    is_listed = context.code.follows_skill() or labels.in_skill_field(words) or _opens_skills(context)
    return unknown if is_listed and context.value >= context.floor else None


def _may_end_name(word: str) -> bool:
    return word not in _NOT_NAMES and (word.isalpha() or word in ("'s", ")", ":", "#"))


def _is_in_skills(context: NumberContext) -> bool:
    if context.code.follows_skill() or labels.in_skill_field(context.words):
        return True
    return context.in_block and PROSE_WORDS.isdisjoint(word for word in context.words.item if word != "a")


def _opens_skills(context: NumberContext) -> bool:
    """Returns whether a known skill and its level come next, in the same list."""
    following = pattern(_NEXT_SKILL).match(context.code.text, context.group.end)
    names = words_in(following[1]) if following else []
    found = term_before(names, len(names))
    return bool(found and found[0].role in ("skill", "either")) or names[:1] == ["melee"]


def _ends_skill(context: NumberContext) -> bool:
    words = context.words
    return words.ends_item or words.ends_line or words.following == "(" or opens_field(words.after)


def _comes_before_all(context: NumberContext) -> bool:
    """Returns whether it is such as `6 in everything` or `6 except`."""
    words = context.words
    opens = words.previous in (":", ".", ",", ";")
    return (opens and bool(pattern(_ALL_NEXT).match(phrase(words.after)))) or words.following == "except"


def _comes_before_statistic(context: NumberContext) -> bool:
    """Returns whether it is such as the 6 of `6 Dexterity, 2 Knowledge`."""
    words = context.words
    term = term_of(words.following) if not words.ends_line else None
    is_listed = words.after[1:3] == [",", "#"] or (words.previous == "," and context.code.follows_skill())
    return bool(term and term.role == "statistic" and is_listed)
