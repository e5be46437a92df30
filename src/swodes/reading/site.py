"""Everything that is known about a run of codes when its kind is decided."""

import re
from dataclasses import dataclass

from swodes.reading.codes import Printed
from swodes.reading.context import Context, clean
from swodes.reading.findings import Cell
from swodes.reading.runs import Run
from swodes.reading.verdict import Reading
from swodes.reading.vocabulary import Label

_LIST_GAP = re.compile(r"(?:\([^()]*\))?\)?[,;.]? ?(?:and |[-—•] )?(?:[\w'/&.()#;-]++:? ?){1,6}[,(]? ?")
_AND = re.compile(r"[a-z' -]{0,30}(?:,|,? and|,? or)")
PROSE = re.compile(
    r"(?<!\()\b(?:the|an?|is|are|has|have|to|for|with|by|if|it|he|she|they|rolls?|but|or|his|her|its|their|can|will)\b"
)


@dataclass(slots=True)
class Site:
    text: str
    run: Run
    context: Context
    label: Label | None  # the one that it directly follows
    cell: Cell | None
    last: Reading | None
    on_vehicle: bool  # a vehicle's fields came just before

    @property
    def first(self) -> Printed:
        return self.run.codes[0]

    @property
    def has_colon(self) -> bool:
        return self.context.before.endswith(":")

    @property
    def ends_item(self) -> bool:
        return self.context.ends_line or self.context.after[0] in ",;.)"

    @property
    def dice(self) -> int:
        return self.first.code.dice if self.first.code else 0

    @property
    def is_large(self) -> bool:
        """Whether it is more likely a whole character's worth of dice than one skill's."""
        return self.dice > 17

    @property
    def is_small(self) -> bool:
        """Whether it is a code that a table or a count could use."""
        return self.first.code is not None and self.first.code.dice <= 3

    def gap(self, most: int = 90) -> str | None:
        """The cleaned text since the last code, if that is near."""
        if not self.last or self.run.start - self.last.printed.end > most:
            return None
        return clean(self.text[self.last.printed.end : self.run.start]).replace("\n", " ").strip()

    def continues_list(self) -> bool:
        """Whether only a name stands between the last code and this one."""
        gap = self.gap()
        return gap is not None and bool(_LIST_GAP.fullmatch(gap)) and not PROSE.search(gap)

    def continues_clause(self) -> bool:
        """Whether it is the next of "3D by night and 4D in a storm"."""
        return bool(_AND.fullmatch(self.gap() or ""))

    def follows_skill(self) -> bool:
        return bool(self.last and self.last.verdict.role in ("statistic", "skill") and self.continues_list())
