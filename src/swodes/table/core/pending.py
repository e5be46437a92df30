"""A roll that can still change: it awaits real dice, takes skill points, or is amended by the GM.

The log, a fight's actions and a power's steps all hold such rolls. Each feature says how to find one of its
own and how to put it back, and the commands here serve them all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from swodes.rules.errors import OutOfDate, SwodesError, TooLate
from swodes.rules.house import HouseRules
from swodes.table.core import dice
from swodes.table.core.log import LoggedRoll
from swodes.table.core.moments import of_the_moment
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, Forbidden, State, players_too


class RollAddress(NamedTuple):
    """Where a roll is held."""

    kind: str  # of the record that holds it
    id: str
    slot: str = ""  # which of that record's rolls it is
    seen: int | None = None  # how many dice and spends it had on the sender's page


class Payer(Protocol):
    """Whoever pays for the skill points on a roll."""

    def why_not_pay(self, rules: HouseRules) -> str: ...

    def pay(self, act: Action, points: int, reason: str) -> None: ...


@dataclass(frozen=True)
class PendingRoll:
    roll: LoggedRoll
    put: Callable[[Action, LoggedRoll], None]  # stores the changed roll, and carries on whatever hangs on it
    payer: Payer | None = None
    spend_limit: int = 0

    def why_not_spend(self, rules: HouseRules) -> str:
        """Returns why skill points cannot be spent on it, or nothing if they can."""
        if dice.waiting(self.roll):
            return "Points are spent after the roll."
        if 0 < self.spend_limit <= self.roll.spends:
            return f"That roll has had all the points it can take: {self.spend_limit} spends."
        if self.payer and (refusal := self.payer.why_not_pay(rules)):
            return refusal
        return "" if self.payer and self.spend_limit else "Skill points cannot help that roll."


# Given a record's id and a slot, it returns the roll there if it can still change and is that seat's.
RollFinder = Callable[[State, Seat, str, str], PendingRoll | None]


@dataclass(frozen=True)
class RollView:
    """A roll in play, as one seat sees it."""

    address: RollAddress
    roll: LoggedRoll
    fallen: bool  # all its dice have, so it has a total
    waiting: bool  # for real dice
    mine: bool
    may_spend: bool
    repeated: bool = False  # the page shows the same dice further up


def roll_view(
    seat: Seat, address: RollAddress, roll: LoggedRoll, *, open: bool, mine: bool, may_spend: bool = False
) -> RollView:
    """Returns a roll as the seat may see it. An `open` one may still be given dice."""
    fallen = not dice.waiting(roll)
    if not seat.gm:
        roll = (roll if fallen else replace(roll, total=0)).as_players_see()
    address = address._replace(seen=_progress(roll))
    return RollView(address, roll, fallen, waiting=open and not fallen, mine=mine, may_spend=may_spend)


@players_too
def give_faces(act: Action, address: RollAddress, faces: Sequence[int] | None) -> None:
    """Gives real dice to a roll that waits for them. With None, the server rolls what is left."""
    pending = _find(act, address)
    roll = pending.roll
    if not dice.waiting(roll):
        raise OutOfDate("That roll is over.")
    act.label = f"Dice for {roll.who}'s {roll.label.lower()}"
    pending.put(act, dice.rolled(roll, act.rng) if faces is None else dice.with_faces(roll, faces))


@players_too
@of_the_moment
def spend(act: Action, address: RollAddress) -> None:
    """Spends skill points on a roll, once."""
    pending, rules = _find(act, address), act.rules
    if refusal := pending.why_not_spend(rules):
        raise SwodesError(refusal)
    assert pending.payer
    roll = pending.roll
    pending.payer.pay(act, rules.spend_cost, f"Spent on a roll: {roll.label.lower()}")
    act.label = f"{roll.who} spends {rules.spend_cost} skill points on {roll.label.lower()}"
    pending.put(act, dice.with_spend(roll, rules))


def amend(
    act: Action,
    address: RollAddress,
    *,
    modifier: int = 0,
    difficulty: int | None = None,
    secret: bool = False,
    secret_difficulty: bool = False,
) -> None:
    """Overrules a roll's total, difficulty or secrecy. Its dice stay as they fell."""
    pending = _find(act, address)
    roll = replace(pending.roll, secret=secret)
    if roll.sides == 10:
        ruling = [("The GM's ruling", modifier)] if modifier else []
        roll = dice.against(dice.with_terms(roll, (*roll.terms, *ruling)), difficulty, act.rules)
        roll = replace(roll, secret_difficulty=secret_difficulty and difficulty is not None)
    act.label = f"Amended {roll.who}'s {roll.label}"
    pending.put(act, roll)


def _find(act: Action, address: RollAddress) -> PendingRoll:
    finders = {kind.KIND: find for feature in act.features for kind, find in feature.rolls.items()}
    find = finders.get(address.kind)
    pending = find(act, act.seat, address.id, address.slot) if find else None
    if pending is None:
        raise (
            OutOfDate("That roll is over.")
            if act.seat.gm
            else Forbidden("That roll is over, or is not yours.")
        )
    # A tap repeated on a page that did not answer must not count as a second die or a second spend.
    if address.seen not in (None, _progress(pending.roll)):
        raise TooLate(
            "That was not done, as the roll had changed already. Look at it, and tap again if need be."
        )
    return pending


def _progress(roll: LoggedRoll) -> int:
    return len(roll.faces) + roll.spends
