"""An action belongs to the moment in which it was tapped, such as one round of a fight.

A phone that is out of touch sends its taps later. Those that are of the moment are then refused.
"""

import functools
from collections.abc import Callable
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from swodes.rules.errors import TooLate
from swodes.table.core.state import Action, Command, State

P = ParamSpec("P")
T = TypeVar("T")


class Moment(NamedTuple):
    mark: str  # differs from that of any other moment, and is sent to every page
    began: str  # such as "round 2 began"


def current_moment(state: State) -> Moment:
    moments = [feature.moment(state) for feature in state.features if feature.moment]
    return Moment(" ".join(one.mark for one in moments), " or ".join(one.began for one in moments))


def of_the_moment(command: Command) -> Command:
    """Marks a command that must not be carried out in a later moment than the one in which it was sent."""
    command.__dict__["of_the_moment"] = True
    return command


def sent_at(mark: str, command: Callable[Concatenate[Action, P], T]) -> Callable[Concatenate[Action, P], T]:
    """Returns the command as sent from a page that showed this moment. With no mark it is sent now."""
    if not (mark and getattr(command, "of_the_moment", False)):
        return command

    @functools.wraps(command)
    def checked(act: Action, /, *args: P.args, **kwargs: P.kwargs) -> T:
        now = current_moment(act)
        if now.mark != mark:
            raise TooLate(
                f"That was not done, as it was tapped before {now.began}. Tap again if you still want it."
            )
        return command(act, *args, **kwargs)

    return checked
