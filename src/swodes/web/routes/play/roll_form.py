"""The form that sets up the next roll: its die, modifier, difficulty, real dice and secrecy."""

from swodes.rules.difficulty import parse_difficulty
from swodes.rules.effort import Effort
from swodes.rules.notation import parse_modifier
from swodes.table.core.pending import RollAddress
from swodes.table.rolls.options import RollOptions
from swodes.web.request_context import RequestContext


def read_roll_options(context: RequestContext) -> RollOptions:
    difficulty = context.text("difficulty")
    return RollOptions(
        stress={"stressed": True, "calm": False}.get(context.text("die")),
        modifier=parse_modifier(context.text("modifier")).bonus,
        difficulty=parse_difficulty(difficulty, context.view.rules.difficulties) if difficulty else None,
        faces=context.faces(),
        force_point=context.flag("force_point"),
        against=context.text("against"),
        secret=context.flag("secret"),
        secret_difficulty=context.flag("secret_difficulty"),
        effort=read_effort(context),
    )


def read_effort(context: RequestContext) -> Effort:
    """Reads how many work together, and the time taken: "rushed", or how often it is doubled."""
    together, rushed = context.number("together"), context.text("time") == "rushed"
    return Effort(1 if together is None else together, 0 if rushed else context.number("time") or 0, rushed)


def read_address(context: RequestContext) -> RollAddress:
    """Reads which of the rolls in play a request is about."""
    return RollAddress(context.text("kind"), context.text("id"), context.text("slot"), context.number("seen"))
