"""What the reader has decided about a code, before it is written."""

from dataclasses import dataclass

from swodes.reading.codes import Printed
from swodes.reading.findings import Kind
from swodes.reading.vocabulary import Role

# Two cues also steer how a code is written.
SIGN = "sign"
ATTRIBUTE_DICE = "attribute dice"


@dataclass(frozen=True, slots=True)
class Verdict:
    kind: Kind
    cue: str
    doubt: str | None = None
    direction: int = 0  # of a bonus: 1 or -1 where words give it, 0 for a rating that gains a plus
    role: Role | None = None  # of the label that decided it
    label: str = ""


@dataclass(slots=True)
class Reading:
    printed: Printed
    verdict: Verdict
    range_from: int = -1  # where the dash of a range starts, for the code after it
    number: int | None = None  # a value that does not come from the printed code alone
    ignored: bool = False
    fixed: bool = False
    negated: bool = False  # the user's corrected code has a minus sign
