"""What the roller chooses for one roll: its die, modifier, difficulty, real dice and secrecy."""

from dataclasses import dataclass, replace

from swodes.rules.effort import USUAL_EFFORT, Effort
from swodes.rules.purposes import Terms
from swodes.rules.terms import effort_terms, unless_zero
from swodes.table.core.state import Action, Forbidden, State


@dataclass(frozen=True)
class RollOptions:
    """Whatever makes one roll differ from a plain one."""

    stress: bool | None = None  # None: as the scene is
    modifier: int = 0
    difficulty: int | None = None
    faces: tuple[int, ...] | None = None
    force_point: bool = False
    against: str = ""  # the log entry of the roll that this one opposes
    secret: bool = False
    secret_difficulty: bool = False
    called_modifier: int = 0  # came with the GM's call
    effort: Effort = USUAL_EFFORT

    def terms(self) -> Terms:
        called = unless_zero("The GM's modifier", self.called_modifier)
        return called + unless_zero("Modifier", self.modifier) + effort_terms(self.effort)

    def is_stressed(self, state: State) -> bool:
        return state.stress if self.stress is None else self.stress


PLAIN = RollOptions()


def with_secrecy(act: Action, options: RollOptions) -> RollOptions:
    """Returns the options with what the GM is keeping secret. A player who asks for secrecy is refused."""
    if not act.seat.gm:
        if options.secret or options.secret_difficulty:
            raise Forbidden("Only the GM can roll in secret.")
        return options
    return replace(
        options,
        secret=options.secret or act.secrecy.rolls,
        secret_difficulty=options.secret_difficulty or act.secrecy.difficulties,
    )
