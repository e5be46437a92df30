"""A deed as one seat sees it, with what that seat can still do about it."""

from dataclasses import dataclass

from swodes.table.fight import dice, log_text, results, roster
from swodes.table.fight.controls import defences_left
from swodes.table.fight.records import FightAction, Slot
from swodes.table.fight.roster import FighterState
from swodes.table.records.rolls import LoggedRoll
from swodes.table.records.seats import Seat
from swodes.table.state import State


@dataclass(frozen=True)
class Roll:
    slot: Slot
    throw: LoggedRoll
    waiting: bool
    mine: bool
    may_spend: bool


@dataclass(frozen=True)
class Card:
    """A deed. Its fields from `awaits_player` on are the GM's, or those of the target's own player."""

    id: str
    headline: str
    verdict: str
    result: str
    leaves: str
    difficulty: str
    rolls: tuple[Roll, ...]
    open: bool
    settled: bool
    hidden: bool
    target: str
    target_name: str
    awaits_player: bool = False
    reaction: tuple[str, str] | None = None  # who may still defend, and how
    force_point: bool = False
    results: tuple[str, ...] = ()


def card_of(
    state: State, seat: Seat, deed_id: str, deed: FightAction, actor: FighterState, target: FighterState
) -> Card:
    slots = tuple(log_text.rolls_of(deed)) if seat.gm else log_text.open_slots(deed, actor, target)
    rolls = []
    for slot in slots:
        roller, throw = (target if slot == "resistance" else actor), deed.rolls[slot]
        mine = results.owns_roll(state, seat, deed, slot, roller)
        may_spend = mine and _could_help(deed, slot) and not results.why_not_spend(state, deed, slot, roller)
        rolls.append(Roll(slot, throw, dice.waiting(throw) and not deed.result, mine, may_spend))
    answering = deed.open and deed.hit and results.may_roll(state, seat, target)
    result = deed.result or deed.proposed
    return Card(
        deed_id,
        log_text.headline(deed, actor, target, gm=seat.gm),
        log_text.verdict(deed),
        result,
        deed.leaves if deed.result else results.leaves(target, result) if result else "",
        log_text.difficulty_text(deed) if "roll" in slots else "",
        tuple(rolls),
        deed.open,
        bool(deed.result),
        seat.gm and (actor.hidden or target.hidden),
        target.id,
        target.name,
        answering and results.awaits_player(state, deed, target),
        _reaction(state, seat, deed, target) if answering and not actor.hidden else None,
        answering and not results.why_no_force_point(state, target),
        results.results_for(deed, target) if seat.gm and not deed.result else (),
    )


def _could_help(deed: FightAction, slot: Slot) -> bool:
    if slot == "roll":
        return deed.proposed in ("miss", "no_help", "stabilised", "done")
    return deed.proposed not in (
        ("", "none") if slot == "resistance" else ("", "killed", "destroyed", "knocked_out")
    )


def _reaction(state: State, seat: Seat, deed: FightAction, target: FighterState) -> tuple[str, str] | None:
    if not deed.plan or "roll" not in deed.rolls or deed.ruled_a_hit:
        return None
    defender = roster.pilot_of(state, target) if target.vehicle else target
    left = state.derived(defences_left, defender.id) if defender.run_by(seat) else {}
    deflects = defender.who.lightsaber_combat and "parry" in left
    name = "evade" if target.vehicle else "parry" if deed.plan.close or deflects else "dodge"
    return (defender.id, name) if name in left else None
