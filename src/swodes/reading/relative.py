"""Skills printed as dice above their statistic: `DEXTERITY 3D`, then `Dodge +1D`."""

import re
from dataclasses import replace

from swodes.reading.context import around, clean
from swodes.reading.labels import item_before, specialised_skill
from swodes.reading.verdict import Reading, Verdict
from swodes.reading.vocabulary import STATISTIC_OF_LABEL, WORD, label_of, statistic_under
from swodes.rules.dice import DiceCode, add_codes

_ONLY_A_NAME = re.compile(r"[\s,;:(•>|-]*(?:skills?:[\s•-]*)?((?:[\w#'/&.()-]+:? ?){1,6})\|? ?")
_NOT_SKILLS = ("statistic", "damage", "body", "device", "armour")
_FORCE_SKILLS = ("control", "sense", "alter")


class RelativeSkills:
    """Follows a stat block, and turns each `+1D` that is a skill into the level it comes to."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.statistics: dict[str, DiceCode] = {}
        self.heading: Reading | None = None
        self.skill: tuple[int, str, DiceCode] | None = None  # the last one's indent, name and dice
        self.end = -1  # of the last code, while the list goes on
        self.grouped = False  # the statistics came together, so the last one is no heading

    def see(self, reading: Reading) -> None:
        printed, verdict = reading.printed, reading.verdict
        if not printed.code or reading.ignored:
            self.end = -1
        elif verdict.role == "statistic" and verdict.kind == "level" and verdict.label in STATISTIC_OF_LABEL:
            name = STATISTIC_OF_LABEL[verdict.label]
            follows = self.heading is not None and self.end == self.heading.printed.end
            if name in self.statistics:
                self.statistics = {}
            self.grouped = follows and "\n" not in self.text[self.end : min(printed.start, self.end + 80)]
            self.statistics[name] = printed.code
            self.heading, self.skill, self.end = reading, None, printed.end
        elif verdict.cue == "sign" and printed.sign == "+":
            self.end = printed.end if self._resolve(reading, printed.code) else -1
        elif verdict.role == "skill" and self.end >= 0:
            self.skill, self.end = (self._indent(printed.start), verdict.label, printed.code), printed.end
        else:
            self.end = -1

    def _indent(self, offset: int) -> int:
        line = self.text[max(0, offset - 120) : offset].rpartition("\n")[2]
        return len(line[: len(line) - len(line.lstrip(" \t\xa0*-•>"))].expandtabs(4))

    def _resolve(self, reading: Reading, code: DiceCode) -> bool:
        printed = reading.printed
        in_block = self.heading is not None and self.end >= 0 and printed.sign_at - self.end < 100
        if not in_block and reading.verdict.label not in _FORCE_SKILLS:
            return False
        context = around(self.text, printed.sign_at, printed.end)
        if not (
            context.ends_line or context.after[0] in ",;)(.|" or re.match(r"[a-z ]{1,30} #", context.after)
        ):
            return False
        if reading.verdict.label in _FORCE_SKILLS and "force skills:" in context.before[-70:]:
            doubt = "A Force skill has no statistic under it, so it is read as these dice alone."
            self._settle(reading, code, doubt)
            return False
        gap = clean(self.text[self.end : printed.sign_at]) if in_block else ""
        named = _ONLY_A_NAME.fullmatch(gap) if len(gap) < 70 else None
        if not named or not self.heading or not self.heading.printed.code:
            return False
        words = WORD.findall(named[1])
        label = label_of(WORD.findall(re.split(r"[:(]", named[1])[0]))
        indent = self._indent(printed.sign_at)
        parent = specialised_skill(context) if ":" in item_before(context).rstrip(": ") else None
        if self.skill and (("\n" in gap and indent > self.skill[0]) or parent == self.skill[1]):
            self._settle(reading, add_codes([self.skill[2], code]), self.heading.verdict.doubt)
            return True
        known = label is not None and label[1] in ("skill", "either")
        if not words or (label and label[1] in _NOT_SKILLS) or (not known and ":" in named[1]):
            return False
        base = self.heading.printed.code
        doubt = self.heading.verdict.doubt and "The statistic that it adds to is doubtful."
        if self.grouped or ("skill" in gap and len(self.statistics) > 1):
            self.grouped = True
            own = statistic_under(label[0]) if label else None
            if own not in self.statistics:
                reading.verdict = replace(
                    reading.verdict, doubt="It may be a skill, but its statistic is not known."
                )
                return True
            base = self.statistics[own]
        elif not known:
            if label and label[1] == "weapon" and not self.skill:
                return False
            if not self.skill:
                doubt = "It is read as a skill above the statistic before it, but it may be a bonus."
        total = add_codes([base, code])
        self.skill = indent, label[0] if label else "", total
        self._settle(reading, total, doubt)
        return True

    def _settle(self, reading: Reading, total: DiceCode, doubt: str | None) -> None:
        reading.verdict = Verdict("level", "relative skill", doubt, role="skill")
        reading.printed.code = total
