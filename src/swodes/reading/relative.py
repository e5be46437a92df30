"""Skills printed as dice above their statistic: `DEXTERITY 3D`, then `Dodge +1D`."""

from typing import NamedTuple

from swodes.reading.context import Decision, Reading
from swodes.reading.labels import UNKNOWN_SKILL, specialised_skill
from swodes.reading.words import Words, last_part, pattern, phrase, term_before, words_around
from swodes.rules.dice import DiceCode, add_codes
from swodes.rules.skills import FORCE_SKILLS, STATISTIC_OF
from swodes.text.shown import ShownText
from swodes.text.vocabulary import Term

_ONLY_A_NAME = (
    r"(?:[,;:(•|-] )*+(?:skills? : (?:[•-] )*)?"
    r"((?:(?:[\w#'/]++ |\( [^()]{1,40}\) |(?<=prog )\. )(?:: )?){1,8})(?:\| )?"
)
_NEXT_SKILL = r"[,;)(.|]|[a-z/() ]{1,40} [#:]"
_LONGEST_NAME = 100
_BLOCK_REACH = 600

_NO_BASE = "It may be a skill above its statistic, but that statistic is not known."
_UNKNOWN_SKILL = "It is read as a skill above the statistic before it, but it may be a bonus."
_FORCE = "A Force skill has no statistic under it, so it is read as these dice alone."


class _Skill(NamedTuple):
    indent: int
    key: str
    dice: DiceCode
    relative: bool


class RelativeSkills:
    """Follows a stat block, and turns each `+1D` that is a skill into the level it comes to."""

    def __init__(self, shown: ShownText) -> None:
        self.shown, self.text = shown, shown.printed
        self.statistics: dict[str, Reading] = {}
        self.heading: Reading | None = None
        self.skill: _Skill | None = None
        self.whole_skill: Reading | None = None  # the last skill, if it was printed as a whole code
        self.list_end = -1  # of the last code, while the list of skills goes on
        self.grouped = False  # the statistics came together, so the last one is no heading

    def follow(self, reading: Reading) -> None:
        """Takes in the next code of the book, and changes its decision if it is a relative skill."""
        self.list_end = reading.match.end if self._continues_list(reading) else -1

    def _continues_list(self, reading: Reading) -> bool:
        match, decision = reading.match, reading.decision
        if decision.kind == "level" and decision.term and decision.term.role == "statistic":
            self._open(reading)
            return True
        if not match.code or reading.ignored:
            return False
        if decision.basis == "sign" and match.sign == "+":
            return self._resolve(reading, match.code)
        if self.list_end >= 0 and decision.is_skill:
            self.whole_skill = reading
            return True
        return False

    def _open(self, reading: Reading) -> None:
        if reading.decision.key in self.statistics:
            self.statistics = {}
        follows = self.heading is not None and self.list_end == self.heading.match.end
        self.grouped = follows and self.text.find("\n", self.list_end, reading.match.start) < 0
        self.statistics[reading.decision.key] = self.heading = reading
        self.skill = self.whole_skill = None

    def _indent(self, offset: int) -> int:
        """Returns the indent, with any bullet, of the line that has the name of the skill before a code."""
        lead = self.text[max(0, offset - 120) : offset]
        line = lead.rstrip().rpartition("\n")[2]
        start = offset - len(lead) + len(lead.rstrip()) - len(line)
        bullet = line[: len(line) - len(line.lstrip(" \t*-•>"))]
        return self.shown.indent(start + len(line) - len(line.lstrip())) + len(bullet.lstrip().expandtabs(4))

    def _resolve(self, reading: Reading, code: DiceCode) -> bool:
        """Adds up the code if it is a skill, and returns whether the list of skills goes on after it."""
        match, key = reading.match, reading.decision.key
        listed = self.list_end >= 0 and match.sign_at - self.list_end < _LONGEST_NAME
        words = self._words_of_skill(reading, listed)
        if not words:
            return False
        if key in FORCE_SKILLS and "force skills :" in phrase(words.before):
            _make_level(reading, code, _FORCE)
            return False
        gap = self.shown.tokens.words(self.list_end, match.sign_at) if listed else []
        if named := pattern(_ONLY_A_NAME).fullmatch(f"{phrase(gap)} "):
            name = named[1].split()
            return self._add_to_skill(reading, code, words, gap) or self._add_up(reading, code, gap, name)
        if key and _has_own_line(words):
            reading.decision = reading.decision._replace(doubt=_NO_BASE)  # a lone skill, after a break
        return False

    def _words_of_skill(self, reading: Reading, listed: bool) -> Words | None:
        """Returns the words around a signed code, if it stands where a skill's would."""
        match, key = reading.match, reading.decision.key
        in_block = self.heading is not None and match.start - self.heading.match.end < _BLOCK_REACH
        if key == "strength" or not (listed or (in_block and key in STATISTIC_OF) or key in FORCE_SKILLS):
            return None
        words = words_around(self.shown, match.sign_at, match.end, reach=80)
        return words if words.ends_line or pattern(_NEXT_SKILL).match(phrase(words.after)) else None

    def _add_to_skill(self, reading: Reading, code: DiceCode, words: Words, gap: list[str]) -> bool:
        """Adds the code to the last skill if it is a specialisation of it, and returns whether it is."""
        if (whole := self.whole_skill) and whole.match.code:
            self.skill = _Skill(self._indent(whole.match.start), whole.decision.key, whole.match.code, False)
            self.whole_skill = None
        if not self.skill:
            return False
        parent = specialised_skill(words) if ":" in words.item[:-1] else None
        is_indented = "\n" in gap and self._indent(reading.match.sign_at) > self.skill.indent
        if is_indented or (parent and parent.key == self.skill.key):
            _make_level(reading, add_codes([self.skill.dice, code]), None)
            return True
        return False

    def _add_up(self, reading: Reading, code: DiceCode, gap: list[str], name: list[str]) -> bool:
        """Adds the code to its statistic if its name may be a skill's, and returns whether it may."""
        head = last_part(name[::-1], ":(")[::-1]
        term = found[0] if (found := term_before(head, len(head))) else None
        known = term is not None and term.role in ("skill", "either")
        if not known and not self._may_be_skill(name, term):
            return False
        key = term.key if term else ""
        base = self._statistic_under(key, gap)
        if not base or not base.match.code:
            reading.decision = reading.decision._replace(doubt=_NO_BASE)
            return True
        doubt, total = self._doubt(base, known), add_codes([base.match.code, code])
        self.skill = _Skill(self._indent(reading.match.sign_at), key, total, relative=True)
        _make_level(reading, total, doubt)
        return True

    def _statistic_under(self, skill: str, gap: list[str]) -> Reading | None:
        self.grouped = self.grouped or ("skill" in phrase(gap) and len(self.statistics) > 1)
        return self.statistics.get(STATISTIC_OF.get(skill, "")) if self.grouped else self.heading

    def _doubt(self, base: Reading, known: bool) -> str | None:
        if base.decision.doubt or base.match.damage:
            return "The statistic that it adds to is doubtful."
        # A list that gives whole codes may use a sign for something else, and so may an unknown name.
        is_sure = self.skill.relative if self.skill else known
        return None if is_sure else _UNKNOWN_SKILL

    def _may_be_skill(self, name: list[str], term: Term | None) -> bool:
        if ":" in name or not any(map(str.isalpha, name)):
            return False
        return term is None or (term.role == "weapon" and self.skill is not None and self.skill.relative)


def _has_own_line(words: Words) -> bool:
    """Returns whether a label and the code are all of their line."""
    label = term_before(words.line, len(words.line))
    return words.ends_line and label is not None and not label[1]


def _make_level(reading: Reading, total: DiceCode, doubt: str | None) -> None:
    old = reading.decision
    is_named = old.term is not None and old.term.role in ("skill", "either")
    term, label = (old.term, old.label) if is_named else (UNKNOWN_SKILL, None)
    reading.decision = Decision("level", "relative skill", doubt, 0, term, label)
    reading.match.code = total
