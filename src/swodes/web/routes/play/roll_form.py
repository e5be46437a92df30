"""What is typed about a roll: its level, its modifier, and the rest of the tray."""

import re

from swodes.rules.dice import DiceCode, add_codes
from swodes.rules.difficulty import parse_difficulty
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import check_range
from swodes.table.commands.rolling import RollOptions
from swodes.web.request_context import RequestContext

_NUMBER = r"[-+]?[0-9]{1,9}"
# A sign after a space starts a new modifier; one straight after the D is its pips.
_MODIFIER = re.compile(rf"(?P<code>[-+]?[0-9]{{1,9}}[dD]6?(?:[-+][0-9](?![0-9dD]))?)|{_NUMBER}")


def read_roll_options(context: RequestContext) -> RollOptions:
    """What the tray says of the next roll."""
    difficulty = context.text("difficulty")
    return RollOptions(
        stress={"stressed": True, "calm": False}.get(context.text("die")),
        modifier=modifier_of(context.text("modifier")),
        difficulty=parse_difficulty(difficulty, context.view.rules.difficulties) if difficulty else None,
        faces=context.faces(),
        force_point=context.flag("force_point"),
        against=context.text("against"),
        secret=context.flag("secret"),
        secret_difficulty=context.flag("secret_difficulty"),
    )


def modifier_of(text: str) -> int:
    """Numbers and signed dice codes. The codes are added first, so that rounding happens once."""
    text = re.sub(r"([-+])\s+", r"\1", re.sub("[−–]", "-", text))
    if _MODIFIER.sub("", text).strip(" ,"):
        raise SwodesError(f"{quoted(text)} is not a modifier. Write one like +4, -2 or -1D.")
    parts = list(_MODIFIER.finditer(text))
    dice = add_codes(DiceCode.parse(part[0]) for part in parts if part["code"])
    return check_range(dice.bonus + sum(int(part[0]) for part in parts if not part["code"]), "modifier")


def level_of(text: str) -> int:
    text = text.replace("−", "-")
    if re.fullmatch(_NUMBER, text):
        return check_range(int(text), "level")
    if not re.match(r"[0-9]+ ?[dD]", text):
        raise SwodesError("Give a level such as 9, or a dice code such as 4D+2.")
    return DiceCode.parse(text).level
