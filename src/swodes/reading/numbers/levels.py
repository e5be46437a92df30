"""Tells a plain number that is the level of a statistic, a skill or a hull, by its label or its list."""

from swodes.reading import labels
from swodes.reading.context import PROSE_WORDS, Decision
from swodes.reading.numbers.bonuses import DEVICE_KEYS
from swodes.reading.numbers.context import NAMES_A_ROLL, NUMBERED, NumberContext
from swodes.reading.words import CodeLabel, opens_field, pattern, phrase, term_before, word_set
from swodes.text.tokens import words_in
from swodes.text.vocabulary import TERMS, term_of

STATISTIC_ROLES = ("statistic", "other statistic", "all")

BEFORE_STATISTIC = Decision("level", "before a statistic", term=labels.UNKNOWN_SKILL)

_BEFORE_ALL = Decision("level", "before all statistics", term=TERMS["all stats"])
_STATISTICS_REACH = 700  # characters
_OWNING = word_set("has have had with its his her their")
_NOT_AFTER_DAMAGE = word_set(": is are was the")
_FIGURES_FIRST = r" [A-Za-z]{3,10}[,;\s]{1,3}-?[0-9]{1,2} [A-Za-z]{3,10}[,;\s]{1,3}-?[0-9]"
_MORE_SKILLS = r":? [A-Z(][^\d,;.\n]{2,45} -?[0-9]"  # in a list that has lost its commas
_LINKING = word_set("of is are at skill rating rated typically usually de von")
_NOT_NAMES = NUMBERED | word_set("of in at to by and or than about")
_ALL_NEXT = r"(?:in|for) (?:everything|all)\b"
_NEXT_SKILL = (
    r"\)?(?:[,;:]| and| \(|\n)\s*(?:[-*•] ?)?([^\W\d][^\d,;:.()\n]{2,40})"
    r"(?:: [^,;\n]{1,40}?)?[ :(]+(-?[0-9]+)"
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
        return _is_damage_or_body(context, label)
    if term.role in STATISTIC_ROLES:
        return _is_statistic(context, label)
    if not context.is_single or words.following == "/":
        return False
    if "skill" in words.before[label.last :]:
        return True
    # Outside a stat block or a list, "security 15" is as often a difficulty as a level.
    is_listed = _is_in_skills(context) or _opens_skills(context)
    return is_listed and _ends_skill(context) and not context.is_among_difficulties


def _is_damage_or_body(context: NumberContext, label: CodeLabel) -> bool:
    words, has_colon = context.words, context.code.has_colon
    if not (has_colon or label.opens_item or not labels.is_loose(label.term)):
        return False
    if label.term.key == "hazard" and not context.in_block:
        return False
    if words.previous == "(":
        return words.ends_item
    is_whole = words.ends_item or words.ends_line or opens_field(words.after)
    return is_whole or (words.following not in _NOT_AFTER_DAMAGE and not _counts_things(words.following))


def _counts_things(word: str) -> bool:
    return word.endswith("s") and not term_of(word) and word not in ("plus", "vs", "versus", "unless")


def _is_statistic(context: NumberContext, label: CodeLabel) -> bool:
    term, words = label.term, context.words
    if term.role == "all":  # but not "all 18 crew"
        return not term.everyday or words.ends_item or words.following == "except"
    is_glued = label.span[1] == context.group.start  # as in "STR-4"
    if context.group.first.sign and (is_glued or words.following in ("damage", "to") or "(" in words.item):
        return False
    is_owned = not _OWNING.isdisjoint(words.before[max(0, label.first - 2) : label.first])
    if is_owned or label.tie == "linked":  # as in "has a Strength of 13"
        return is_owned and context.code.text[label.span[0]].isupper() and not context.is_among_difficulties
    if labels.is_loose(term) and not labels.governs(context.code, label):
        return False
    is_in_block = context.in_block or _opens_statistics(context, label) or _opens_skills(context)
    return is_in_block and not context.is_among_difficulties


def _opens_statistics(context: NumberContext, label: CodeLabel) -> bool:
    """Returns whether another statistic and its number follow soon. One alone is more often a difficulty."""
    shown, end = context.code.shown, context.group.end
    following = shown.labels(end, min(end + _STATISTICS_REACH, len(shown.printed)))
    others = (one for one in following if one.term and one.term.role in STATISTIC_ROLES)
    return any(one.key != label.term.key and one.sign != "alone" for one in others)


def before_statistic(context: NumberContext) -> Decision | None:
    """Returns the decision for the 6 of `6 Dexterity, 2 Knowledge` or of `6 in everything`."""
    words = context.words
    opens = words.previous in (":", ".", ",", ";", "") or words.opens_line
    if words.following == "except" and not context.code.label:
        return _BEFORE_ALL
    if opens and pattern(_ALL_NEXT).match(phrase(words.after)):
        return _BEFORE_ALL
    term = None if words.ends_line else term_of(words.following)
    if not term or term.role != "statistic":
        return None
    is_first = (
        opens
        and not context.code.label
        and pattern(_FIGURES_FIRST).match(context.code.text, context.group.end)
    )
    return BEFORE_STATISTIC if is_first or context.is_figure_first else None


def in_list(context: NumberContext) -> Decision | None:
    """Returns the decision for a specialisation, a skill that the vocabulary lacks, or `6 Dexterity`."""
    words, unknown = context.words, Decision("level", "skill list", term=labels.UNKNOWN_SKILL)
    if not context.is_single or context.is_among_difficulties:
        return None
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
    is_listed = _follows_skill(context) or labels.in_skill_field(words) or _opens_skills(context)
    return unknown if is_listed and context.value >= context.floor else None


def _may_end_name(word: str) -> bool:
    return word not in _NOT_NAMES and (word.isalpha() or word in ("'s", ")", ":", "#"))


def _follows_skill(context: NumberContext) -> bool:
    """Returns whether it carries on a list of skills, and opens no paragraph after that list's full stop."""
    code = context.code
    if not (code.last and code.follows_skill()):
        return False
    return not pattern(r"\.\s*\n\n").search(code.text, code.last.match.end, context.group.start)


def _is_in_skills(context: NumberContext) -> bool:
    if _follows_skill(context) or labels.in_skill_field(context.words):
        return True
    return context.in_paragraph and PROSE_WORDS.isdisjoint(word for word in context.words.item if word != "a")


def _opens_skills(context: NumberContext) -> bool:
    """Returns whether a known skill and its level come next. Two round numbers are taken for difficulties."""
    following = pattern(_NEXT_SKILL).match(context.code.text, context.group.end)
    if not following or (context.value % 5 == int(following[2]) % 5 == 0 and not context.in_block):
        return False
    names = words_in(following[1])
    found = term_before(names, len(names))
    return bool(found and found[0].role in ("skill", "either")) or names[:1] == ["melee"]


def _ends_skill(context: NumberContext) -> bool:
    words = context.words
    if pattern(_MORE_SKILLS).match(context.code.text, context.group.end):
        return True
    return (
        words.ends_item
        or words.ends_line
        or words.following in ("(", "and", "|", "•", "…")
        or opens_field(words.after)
    )
