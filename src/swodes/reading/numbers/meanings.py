"""Decides what a plain number is in SWODES text: a level, a bonus, points, a total, or none of them.

The labels and headers are those that govern dice codes. A code is nearly always a rating and a number
seldom is, so a number counts only where a label, a list of skills or a plain phrase says that it does.
"""

from swodes.reading import labels
from swodes.reading.classify import Classifier
from swodes.reading.context import BY_SIGN, Decision, Reading
from swodes.reading.evidence import counts_units
from swodes.reading.headers import by_headers, is_label
from swodes.reading.numbers import bonuses, damage, levels
from swodes.reading.numbers.context import NumberContext
from swodes.reading.numbers.plain import NumberGroup
from swodes.reading.words import pattern, phrase
from swodes.rules.dice import LEVEL_OFFSET
from swodes.text.headers import header_term
from swodes.text.labels import label_before
from swodes.text.shown import ShownText
from swodes.text.vocabulary import TERMS

TOO_HIGH = "So high a level is rare."

_HIGHEST_SKILL = 65
_LOWEST_LEVEL, _HIGHEST_LEVEL = -LEVEL_OFFSET, 150
_HIGHEST_ON_A_FORM = 25  # after a row of dots, a higher number is a page in an index
_BLOCK_REACH = 900  # characters after a statistic, a skill or a hull
_ROW_GAP = 80  # characters from one cell or field to the next
_POINTS_FIRST = r"\bSP(?: ?/ ?[A-Z]{2,3}){1,2} ?:? ?\Z"  # as in "SP/FP: 15/1"


class NumberClassifier:
    """Reads a book's plain numbers in order, remembering the last rating as the reader of codes does."""

    def __init__(self, shown: ShownText) -> None:
        self._shown, self._classifier = shown, Classifier(shown)
        self._floor = _LOWEST_LEVEL
        self._block_end: int | None = None  # of the last rating of a stat block

    def decide(self, group: NumberGroup) -> Decision | None:
        """Returns what the numbers of the next group are, or None if they are no ratings."""
        context = self._context(group)
        decision = _as_count(context) or _as_rating(context)
        if decision:
            self._remember(context, decision)
        return decision

    def decide_in_sentence(self, group: NumberGroup) -> Decision | None:
        """Returns the decision for the plain forms `13 damage` and `+4 to sneak`, and for no others."""
        context = self._context(group)
        if counts_units(context.code) or context.has_other_header or context.value > _HIGHEST_LEVEL:
            return None
        if group.first.sign:
            return BY_SIGN if bonuses.adds_to_roll(context) else None
        return None if context.words.following == "points" else damage.before_damage(context)

    def _context(self, group: NumberGroup) -> NumberContext:
        code = self._classifier.context(group.as_codes(), self._shown.cell_at(group.end - 1))
        in_block = self._is_in_block(group.start)
        return NumberContext(
            group=group,
            code=code,
            in_block=in_block,
            in_paragraph=in_block and self._shown.printed.find("\n\n", self._block_end, group.start) < 0,
            is_figure_first=bool(code.last and code.last.decision is levels.BEFORE_STATISTIC),
            floor=self._floor,
        )

    def _is_in_block(self, offset: int) -> bool:
        if self._block_end is None or offset - self._block_end > _BLOCK_REACH:
            return False
        between = [] if self._shown.guessed else self._shown.blocks_in(self._block_end, offset)
        return not any(block.kind in ("heading", "rule") for block in between)

    def _remember(self, context: NumberContext, decision: Decision) -> None:
        self._classifier.remember(Reading(context.code.group.codes[-1], decision))
        is_statistic = decision.is_skill and decision.term and decision.term.role in levels.STATISTIC_ROLES
        if is_statistic:
            self._floor = context.value
        if is_statistic or decision.key == "hull" or (decision.is_skill and context.in_block):
            self._block_end = context.group.end


def _as_count(context: NumberContext) -> Decision | None:
    """Returns the decision for skill points, or for a species' statistic total."""
    keys = _own_keys(context)
    if "statistic total" in keys:
        return Decision("budget", "statistic total", term=TERMS["attribute dice"])
    start, after = context.group.start, context.words.after
    is_paired = pattern(_POINTS_FIRST).search(context.code.text, max(0, start - 16), start)
    comes_first = phrase(after[:2]) == "skill points" and after[2:3] != [":"] and not context.has_other_label
    if "skill points" in keys or is_paired or comes_first:
        return Decision("points", "skill points", term=TERMS["skill points"])
    return None


def _own_keys(context: NumberContext) -> list[str]:
    """Returns the keys of the nearest headers over the number, or of the label before it."""
    cell = context.code.cell
    if cell and cell.headers and context.code.fills_cell:
        return [term.key for header in cell.headers[:2] if (term := header_term(header))]
    label = label_before(context.code.text, context.group.start)
    return [label.key] if label else []


def _as_rating(context: NumberContext) -> Decision | None:
    if any(abs(number.value) > _HIGHEST_LEVEL for number in context.group.numbers):
        return None
    if context.has_other_header:
        return None
    if context.code.fills_cell:
        return _by_header(context)
    if context.group.first.sign == "+":
        return bonuses.as_bonus(context)
    decision = _as_level(context) if context.value >= _LOWEST_LEVEL else None
    return decision or (bonuses.as_bonus(context) if context.group.first.sign else None)


def _as_level(context: NumberContext) -> Decision | None:
    if context.has_other_label or (context.words.previous == "…" and context.value > _HIGHEST_ON_A_FORM):
        return None
    if decision := _opens_cell(context) or damage.before_damage(context):
        return decision
    if context.is_difficulty or (counts_units(context.code) and not damage.is_repeated(context)):
        return None
    decision = levels.before_statistic(context) or levels.by_label(context) or damage.as_damage(context)
    decision = decision or levels.in_list(context)
    is_too_high = decision and decision.is_skill and context.value > _HIGHEST_SKILL
    return decision._replace(doubt=TOO_HIGH) if decision and is_too_high else decision


def _opens_cell(context: NumberContext) -> Decision | None:
    """Returns the decision for the level that a cell opens with, before words such as `9 (walker scale)`."""
    cell = context.code.cell
    if not cell or context.words.before or not cell.headers or not is_label(cell.headers[0]):
        return None
    headed = by_headers(cell.headers, context.code.on_vehicle)
    is_rated = headed and headed.term and headed.term.role in ("statistic", "damage", "body")
    return headed if is_rated and (damage.is_repeated(context) or not counts_units(context.code)) else None


def _by_header(context: NumberContext) -> Decision | None:
    """Returns the decision for a number that fills a cell of a table, or the field of a record."""
    if sensor := labels.sensor_range(context.code):
        return sensor
    headers = context.code.cell.headers if context.code.cell else ()
    headed = by_headers(headers, context.code.on_vehicle)
    if context.group.first.sign == "+":
        return bonuses.under_header(context, headed)
    if headed and _states_rating(context, headed, headers):
        is_device = headed.key in bonuses.DEVICE_KEYS and context.words.following != "/"
        return headed if headed.kind == "level" or is_device else None
    if _LOWEST_LEVEL <= context.value < 0 and _is_among_skills(context):
        return Decision("level", "among skills", term=labels.UNKNOWN_SKILL)
    return bonuses.under_header(context, headed) if context.value < 0 else None


def _states_rating(context: NumberContext, headed: Decision, headers: tuple[str, ...]) -> bool:
    """Returns whether headers that would explain a dice code are plain enough to explain a number."""
    if headed.kind not in ("level", "bonus"):
        return False
    if headed.term and headed.key and headed.term.role != "weapon" and not headed.inferred:
        return True
    return (
        _is_among_skills(context) or any(map(is_label, headers[1:])) or not (headed.term or headed.inferred)
    )


def _is_among_skills(context: NumberContext) -> bool:
    last = context.code.last
    return bool(last and last.decision.is_skill and context.group.start - last.match.end < _ROW_GAP)
