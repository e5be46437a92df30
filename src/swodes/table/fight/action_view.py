"""The actions of a round as one seat sees them, with what that seat can still do about each."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from swodes.rules.combat.losses import Part, parts_to_lose
from swodes.rules.combat.vehicles import STATES as DAMAGE_STATES
from swodes.table.core.pending import RollAddress, RollView, roll_view
from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.fight import attack_options, force_points, log_text, results, roster
from swodes.table.fight.controls import defences_left
from swodes.table.fight.records import HARMLESS, FightAction, Slot
from swodes.table.fight.resolving import misses_of
from swodes.table.fight.roster import FighterState
from swodes.table.ships.loss_tables import LossTables, loss_tables

_MOST_IN_FULL = 6  # later ones leave their rolls to the log, unless this seat must answer them


@dataclass(frozen=True)
class ActionView:
    """Its fields from `awaits_player` on are set only for the GM and for the target's own player."""

    id: str
    entry: str  # the id of its line in the log
    headline: str
    verdict: str
    result: str
    leaves: str
    difficulty: str
    rolls: tuple[RollView, ...]
    open: bool
    settled: bool
    hidden: bool
    own: bool  # one of this player's characters made it
    target: str
    target_name: str
    on_vehicle: bool
    misses: str  # the line that stands for it and for the other misses of its squad
    awaits_player: bool = False
    reaction: tuple[str, str] | None = None  # who may still defend, and how
    force_point: bool = False
    results: tuple[str, ...] = ()
    losable: tuple[Part, ...] = ()  # for the GM, where the result costs a vehicle one of its parts
    loss_tables: LossTables | None = None

    @property
    def tone(self) -> Literal["", "good", "bad"]:
        return "" if self.result in HARMLESS else "good" if self.result in ("healed", "stabilised") else "bad"

    @property
    def ready(self) -> bool:
        """Whether it waits only for the GM to accept it."""
        return self.open and bool(self.result) and not self.awaits_player

    @property
    def needs_dice(self) -> bool:
        return any(roll.waiting and roll.mine for roll in self.rolls)

    @property
    def last_die(self) -> RollView | None:
        """Returns the roll of damage or resistance that is all that a hit still waits for."""
        waiting = [roll for roll in self.rolls if roll.waiting]
        return waiting[0] if len(waiting) == 1 and waiting[0].address.slot != "roll" else None


def action_views(
    state: State, seat: Seat, everyone: Mapping[str, FighterState], visible: Collection[str]
) -> tuple[ActionView, ...]:
    """The open actions, then the latest, and a player's own last while points can still mend it."""
    known = {
        action_id: action
        for action_id, action in state.all(FightAction).items()
        if action.target in visible
        if seat.gm or log_text.is_public(action, everyone[action.actor], everyone[action.target])
    }
    latest = max((one.batch for one in known.values() if one.kind not in ("death", "initiative")), default="")
    own_last = {
        action.actor: action_id
        for action_id, action in known.items()
        if not seat.gm and action.kind not in ("harm", "initiative") and everyone[action.actor].run_by(seat)
    }.values()
    under_fire = {one.target for one in known.values() if one.open and one.hit}
    views: list[ActionView] = []
    shared: set[tuple[str, str, bool]] = set()
    for action_id, action in sorted(known.items(), key=lambda pair: not pair[1].open):
        shown = action.open or action.batch == latest
        actor, target = everyone[action.actor], everyone[action.target]
        own_evasion = action.stops and target.is_vehicle and not seat.gm and actor.run_by(seat)
        if shown or action_id in own_last or (own_evasion and action.target in under_fire):
            own = not seat.gm and (actor.run_by(seat) or results.may_roll(state, seat, target))
            brief = len(views) >= _MOST_IN_FULL and bool(action.proposed) and not own
            view = _action_view(state, seat, action_id, action, actor, target, brief)
            if shown or any(roll.may_spend for roll in view.rolls):
                views.append(_mark_repeats(view, action, shared))
    return tuple(views)


def _action_view(
    state: State,
    seat: Seat,
    action_id: str,
    action: FightAction,
    actor: FighterState,
    target: FighterState,
    brief: bool,
) -> ActionView:
    slots = tuple(log_text.rolls_of(action)) if seat.gm else log_text.public_slots(action, actor, target)
    rolls = tuple(
        _roll_view(state, seat, action_id, action, slot, target if slot == "resistance" else actor)
        for slot in (() if brief else slots)
    )
    shows_difficulty = "roll" in slots and not brief and (seat.gm or not action.secret_difficulty)
    answering = action.open and action.hit and results.may_roll(state, seat, target)
    result = action.result or action.proposed
    leaves = action.leaves if action.result else results.leaves(target, result) if result else ""
    losable = _losable(target, result, leaves) if seat.gm else ()
    misses = state.derived(misses_of, action.volley) if action.missed_in_volley else []
    return ActionView(
        id=action_id,
        entry=action.volley if action.missed_in_volley else action.entry,
        headline=log_text.headline(action, actor, target, gm=seat.gm),
        verdict=log_text.verdict(action),
        result=result,
        leaves=leaves if seat.gm else log_text.public_leaves(target, result, leaves),
        difficulty=log_text.difficulty_text(action) if shows_difficulty else "",
        rolls=rolls,
        open=action.open,
        settled=bool(action.result),
        hidden=seat.gm and (log_text.is_unseen(action, actor) or target.hidden),
        own=not seat.gm and action.kind != "harm" and actor.run_by(seat),
        target=target.id,
        target_name=target.name,
        on_vehicle=target.is_vehicle,
        misses=log_text.misses_text(misses, gm=seat.gm),
        awaits_player=answering and results.awaits_player(state, action, target),
        reaction=_reaction(state, seat, action, target) if answering and not actor.hidden else None,
        force_point=answering and not force_points.why_no_force_point(state, target),
        results=results.results_for(action, target) if seat.gm and not action.result else (),
        losable=losable,
        loss_tables=loss_tables(state, target) if losable else None,
    )


def _losable(target: FighterState, result: str, leaves: str) -> tuple[Part, ...]:
    if result not in DAMAGE_STATES[1:-1] or leaves == "destroyed" or target.combatant.gone:
        return ()
    return tuple(parts_to_lose(target.combatant.vehicle, target.combatant.condition.damage))


def _roll_view(
    state: State, seat: Seat, action_id: str, action: FightAction, slot: Slot, roller: FighterState
) -> RollView:
    mine = results.owns_roll(state, seat, action, slot, roller)
    pending = results.pending_roll(state, action_id, action, slot, roller)
    may_spend = mine and _could_help(action, slot) and not pending.why_not_spend(state.rules)
    address = RollAddress(FightAction.KIND, action_id, slot)
    return roll_view(seat, address, pending.roll, open=not action.result, mine=mine, may_spend=may_spend)


def _mark_repeats(view: ActionView, action: FightAction, seen: set[tuple[str, str, bool]]) -> ActionView:
    """Mark the shared rolls that `seen` holds already, and add the rest. Each is asked for only once."""
    if view.settled or not action.shared_dice("damage"):
        return view
    rolls = []
    for roll in view.rolls:
        slot = roll.address.slot
        key = ("" if slot == "resistance" else action.shared_dice("damage"), slot, roll.may_spend)
        rolls.append(
            replace(roll, repeated=True, mine=False, may_spend=False) if key[0] and key in seen else roll
        )
        seen.add(key)
    return replace(view, rolls=tuple(rolls))


def _could_help(action: FightAction, slot: Slot) -> bool:
    """Whether a higher total for this roll could give its roller a better result."""
    if slot == "roll":
        return action.proposed in ("miss", "no_help", "stabilised", "done")
    best = ("none",) if slot == "resistance" else ("killed", "destroyed", "knocked_out")
    return action.proposed not in ("", *best)


def _reaction(state: State, seat: Seat, action: FightAction, target: FighterState) -> tuple[str, str] | None:
    """Who can still defend against this attack, and with what."""
    if not action.plan or "roll" not in action.rolls or action.ruled_a_hit or action.surprise:
        return None
    defender = roster.pilot_of(state, target) if target.is_vehicle else target
    left = state.derived(defences_left, defender.id) if defender.run_by(seat) else {}
    parries = not target.is_vehicle and (action.plan.close or attack_options.can_deflect(defender))
    names = ["parry"] * parries + ([] if action.plan.close else ["evade", "dodge"])
    return next(((defender.id, name) for name in names if name in left), None)
