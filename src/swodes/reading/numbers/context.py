"""What is known about a plain number when it is read, and the signs that it is no rating at all."""

from dataclasses import dataclass

from swodes.reading.context import CodeContext
from swodes.reading.false_matches import PLACES
from swodes.reading.labels import specialised_skill
from swodes.reading.numbers.plain import NumberGroup
from swodes.reading.words import Words, last_part, word_set
from swodes.text.headers import header_term
from swodes.text.labels import label_before
from swodes.text.tokens import words_in

NEVER_ROLLED = word_set(
    """difficulty difficulties dc tn target range ranges cost costs price credits move moves movement space
    atmosphere"""
)
NAMES_A_ROLL = word_set("roll rolls check checks test tests total totals against vs versus")
NUMBERED = PLACES | word_set("pages pg p pp part table level round step day age")

_UNRATED_ROLES = ("count", "detail", "weapon detail", "power detail", "identity")
_REACHING = word_set("beat beats needs need pass passes successful")
_SUBJECTS = word_set("credits space atmosphere")
_NAMED_DIFFICULTIES = ("easy", "moderate", "heroic")


@dataclass(slots=True)
class NumberContext:
    """A group of numbers with all that would be known of a dice code in its place."""

    group: NumberGroup
    code: CodeContext
    in_block: bool = False  # a stat block's ratings came shortly before
    in_paragraph: bool = False  # and with no empty line between
    is_figure_first: bool = False  # the last statistic's level came before its name
    floor: int = 0  # the level of the last statistic, which its skills are not below

    @property
    def words(self) -> Words:
        return self.code.words

    @property
    def value(self) -> int:
        return self.group.first.value

    @property
    def is_single(self) -> bool:
        return len(self.group.numbers) == 1

    @property
    def has_other_label(self) -> bool:
        """Whether it is the value of a field that holds no rating, such as Move or Crew."""
        label = label_before(self.code.text, self.group.start)
        is_other = label and label.term and label.term.role in _UNRATED_ROLES
        if not label or not is_other:
            return False
        return label.sign == "colon" or not (self.code.label or specialised_skill(self.words))

    @property
    def has_other_header(self) -> bool:
        """Whether it is in a cell or a record's field that holds no rating."""
        header = self.code.cell.headers[0] if self.code.cell and self.code.cell.headers else ""
        if term := header_term(header):
            return term.role in _UNRATED_ROLES and term.key not in ("name", "type")
        return not NEVER_ROLLED.isdisjoint(words_in(header))

    @property
    def is_difficulty(self) -> bool:
        """Whether the words beside it make it the number to beat, as in `Moderate search 15`."""
        before = last_part(self.words.line, (".", "#"))[-4:]
        is_named = any(word.startswith("difficult") or word in _NAMED_DIFFICULTIES for word in before)
        following = [word for word in self.words.after[:2] if word != ")"][:1]
        is_unrolled = self.words.previous in NEVER_ROLLED and not self._ends_specialisation
        return is_named or is_unrolled or not NAMES_A_ROLL.isdisjoint(following)

    @property
    def _ends_specialisation(self) -> bool:
        """Whether the word before it is the subject of a skill, as in `astrogation: wild space 9`."""
        return self.words.previous in _SUBJECTS and self.in_block and bool(specialised_skill(self.words))

    @property
    def is_among_difficulties(self) -> bool:
        """Whether a skill's number is said to be one to reach, as in `search 15 to find it`."""
        sentence = last_part(self.words.line, (".",))
        following = [word for word in self.words.after[:2] if word != ")"][:1]
        is_goal = following in (["to"], ["+"], ["or"]) and self.is_single
        return is_goal or any(word.startswith("difficult") or word in _REACHING for word in sentence[-12:])
