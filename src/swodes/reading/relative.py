"""Skills printed as dice above their statistic: `DEXTERITY 3D`, then `Dodge +1D`."""

import re
from dataclasses import replace
from typing import NamedTuple

from swodes.reading.context import Context, around, clean
from swodes.reading.labels import item_before, specialised_skill
from swodes.reading.verdict import SIGN, Reading, Verdict
from swodes.reading.vocabulary import STATISTIC_OF_LABEL, WORD, Label, label_of, statistic_under
from swodes.rules.dice import DiceCode, add_codes
from swodes.rules.skills import FORCE_SKILLS

_ONLY_A_NAME = re.compile(
    r"[\s,;:(•>|-]*+(?:skills?:[\s•-]*)?((?:(?:[\w#'/&-]++|\([^()]{1,40}\)|prog\.):? ?){1,6})\|?\s*"
)
_NEXT_SKILL = re.compile(r"[,;)(.|]|[a-z/() ]{1,40}(?: #|:)")
_LONGEST_NAME = 100
_BLOCK_REACH = 600

_NO_BASE = "It may be a skill above its statistic, but that statistic is not known."
_UNKNOWN_SKILL = "It is read as a skill above the statistic before it, but it may be a bonus."
_FORCE = "A Force skill has no statistic under it, so it is read as these dice alone."


class _Skill(NamedTuple):
    indent: int
    name: str
    dice: DiceCode
    relative: bool


class RelativeSkills:
    """Follows a stat block, and turns each `+1D` that is a skill into the level it comes to."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.statistics: dict[str, Reading] = {}
        self.heading: Reading | None = None
        self.skill: _Skill | None = None
        self.list_end = -1  # of the last code, while the list of skills goes on
        self.grouped = False  # the statistics came together, so the last one is no heading

    def see(self, reading: Reading) -> None:
        printed, verdict = reading.printed, reading.verdict
        goes_on = False
        if verdict.kind == "level" and verdict.label in STATISTIC_OF_LABEL:
            self._open(reading)
            goes_on = True
        elif not printed.code or reading.ignored:
            pass
        elif verdict.cue == SIGN and printed.sign == "+":
            goes_on = self._resolve(reading, printed.code)
        elif verdict.role == "skill" and self.list_end >= 0:
            self.skill = _Skill(self._indent(printed.start), verdict.label, printed.code, relative=False)
            goes_on = True
        self.list_end = printed.end if goes_on else -1

    def _open(self, reading: Reading) -> None:
        name = STATISTIC_OF_LABEL[reading.verdict.label]
        if name in self.statistics:
            self.statistics = {}
        follows = self.heading is not None and self.list_end == self.heading.printed.end
        self.grouped = follows and self.text.find("\n", self.list_end, reading.printed.start) < 0
        self.statistics[name] = self.heading = reading
        self.skill = None

    def _indent(self, offset: int) -> int:
        """That of the line with the skill's name, which is not always the code's."""
        line = self.text[max(0, offset - 120) : offset].rstrip().rpartition("\n")[2]
        return len(line[: len(line) - len(line.lstrip(" \t\xa0*-•>"))].expandtabs(4))

    def _resolve(self, reading: Reading, code: DiceCode) -> bool:
        """Whether the list of skills goes on after this code."""
        printed, name = reading.printed, reading.verdict.label
        listed = self.list_end >= 0 and printed.sign_at - self.list_end < _LONGEST_NAME
        in_block = self.heading is not None and printed.start - self.heading.printed.end < _BLOCK_REACH
        if not (listed or (in_block and statistic_under(name)) or name in FORCE_SKILLS):
            return False
        context = around(self.text, printed.sign_at, printed.end)
        if not (context.ends_line or _NEXT_SKILL.match(context.after)):
            return False
        if name in FORCE_SKILLS and "force skills:" in context.before[-70:]:
            _settle(reading, code, _FORCE)
            return False
        gap = clean(self.text[self.list_end : printed.sign_at]) if listed else ""
        if name not in ("str", "strength") and (named := _ONLY_A_NAME.fullmatch(gap)):
            return self._add_up(reading, code, context, gap, named[1])
        if name and context.line == name and context.ends_line:  # a lone skill, after a break in the list
            reading.verdict = replace(reading.verdict, doubt=_NO_BASE)
        return False

    def _add_up(self, reading: Reading, code: DiceCode, context: Context, gap: str, name: str) -> bool:
        indent = self._indent(reading.printed.sign_at)
        parent = specialised_skill(context) if ":" in item_before(context).rstrip(": ") else None
        if self.skill and (("\n" in gap and indent > self.skill.indent) or parent == self.skill.name):
            _settle(reading, add_codes([self.skill.dice, code]), None)
            return True
        label = label_of(WORD.findall(re.split(r"[:(]", name)[0]))
        known = label is not None and label.role in ("skill", "either")
        if not known and not self._may_be_skill(name, label):
            return False
        self.grouped = self.grouped or ("skill" in gap and len(self.statistics) > 1)
        base = (
            self.statistics.get(statistic_under(label.name if label else "") or "")
            if self.grouped
            else self.heading
        )
        if not base or not base.printed.code:
            reading.verdict = replace(reading.verdict, doubt=_NO_BASE)
            return True
        # A list that gives whole codes may use a sign for something else, and so may an unknown name.
        sure = self.skill.relative if self.skill else known
        doubt = None if sure else _UNKNOWN_SKILL
        if base.verdict.doubt or base.printed.damage:
            doubt = "The statistic that it adds to is doubtful."
        self.skill = _Skill(
            indent, label.name if label else "", add_codes([base.printed.code, code]), relative=True
        )
        _settle(reading, self.skill.dice, doubt)
        return True

    def _may_be_skill(self, name: str, label: Label | None) -> bool:
        if ":" in name or not WORD.search(name):
            return False
        return label is None or (label.role == "weapon" and self.skill is not None and self.skill.relative)


def _settle(reading: Reading, total: DiceCode, doubt: str | None) -> None:
    reading.verdict = Verdict("level", "relative skill", doubt, role="skill")
    reading.printed.code = total
