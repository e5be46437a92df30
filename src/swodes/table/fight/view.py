"""All that a seat may see of the fight. A player's view is made as if the hidden were not there."""

import enum
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from swodes.rules.combat import wounds
from swodes.rules.combat.attack import COVER
from swodes.rules.combat.badges import condition_labels, outward, outward_labels
from swodes.rules.combat.vehicles import scale_named
from swodes.rules.ships import STATIONS
from swodes.table.chases.view import ChaseView, chase_view
from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.fight import medpacs, rolling, roster
from swodes.table.fight.action_view import ActionView, action_views
from swodes.table.fight.controls import Controls, controls_of
from swodes.table.fight.records import Fight, Side
from swodes.table.fight.resolving import defence_actions
from swodes.table.fight.roster import FighterState
from swodes.table.fight.squads import squad_ids
from swodes.table.powers.view import UseView, use_views


class Harm(enum.StrEnum):
    NONE = enum.auto()
    HURT = enum.auto()
    OUT = enum.auto()  # alive, but out of the fight
    GONE = enum.auto()  # dead or destroyed


@dataclass(frozen=True)
class Aid:
    """The first aid, or the repair, that a fighter needs. Players are not told an NPC's medpacs."""

    skill: str
    difficulty: str = ""
    medpacs: int = 0  # that it has had today
    botched: bool = False  # so that no more can help today

    @property
    def needs_medpac(self) -> bool:
        return self.skill == medpacs.FIRST_AID


@dataclass(frozen=True)
class FighterRow:
    id: str
    name: str
    squad: str  # the id of the first of its squad
    sheet_name: str
    side: Side
    party: bool
    is_vehicle: bool
    hidden: bool
    initiative: int | None
    place: str  # aboard what, or of what scale
    sheltered: bool  # inside a closed vehicle
    empty: bool  # a vehicle with nobody in it who can act
    cover_dice: int
    badges: tuple[str, ...]
    harm: Harm
    done: bool
    fallen: bool
    aid: Aid | None
    dying: bool
    timed: bool  # it has something that a round would wear off
    note: str
    portrait: str  # its address, if it has one

    @property
    def harmed(self) -> bool:
        return self.harm is not Harm.NONE

    @property
    def standing(self) -> bool:
        return self.harm in (Harm.NONE, Harm.HURT)

    @property
    def targetable(self) -> bool:
        return self.harm is not Harm.GONE


@dataclass(frozen=True)
class Squad:
    """The rows that are listed as one: several of a stat block with their vehicles, or a lone fighter."""

    rows: tuple[FighterRow, ...]

    @cached_property
    def members(self) -> tuple[FighterRow, ...]:
        """Returns its people or, if it has none, its vehicles."""
        return tuple(row for row in self.rows if not row.is_vehicle) or self.rows

    @property
    def mounts(self) -> tuple[FighterRow, ...]:
        """Returns the vehicles that its people ride."""
        return () if self.members[0].is_vehicle else tuple(row for row in self.rows if row.is_vehicle)

    @property
    def name(self) -> str:
        first, *others = self.members
        return f"{first.sheet_name} ×{1 + len(others)}" if others else first.name

    @property
    def place(self) -> str:
        if self.mounts:
            return f"On {self.mounts[0].sheet_name}"
        return self.rows[0].place if len({row.place for row in self.rows}) == 1 else ""

    @cached_property
    def standing(self) -> tuple[FighterRow, ...]:
        return tuple(row for row in self.members if row.standing)

    @property
    def tally(self) -> str:
        """Returns how it fares, such as "4 of 6 stand, 1 hurt"."""
        hurt = sum(row.harmed for row in self.standing)
        wrecked = sum(not row.standing for row in self.mounts)
        stands = f"{len(self.standing)} of {len(self.members)} stand{'s' if len(self.standing) == 1 else ''}"
        return stands + (f", {hurt} hurt" if hurt else "") + (f", {wrecked} wrecked" if wrecked else "")

    @property
    def next_to_act(self) -> FighterRow:
        return min(self.members, key=lambda row: (not row.standing, row.fallen, row.done))

    def has(self, fighter_id: str) -> bool:
        return any(row.id == fighter_id for row in self.rows)


def by_squad(rows: Iterable[FighterRow]) -> list[Squad]:
    """Returns the rows gathered into squads, each where its first row stood."""
    gathered: dict[str, list[FighterRow]] = {}
    for row in rows:
        gathered.setdefault(row.squad, []).append(row)
    return [Squad(tuple(together)) for together in gathered.values()]


@dataclass(frozen=True)
class FightView:
    round: int | None  # None between fights, when the rows are the party
    turn: str
    rows: tuple[FighterRow, ...]
    actions: tuple[ActionView, ...]
    uses: tuple[UseView, ...]  # of Force powers
    controls: Mapping[str, Controls]  # a player's own; the GM's are made one at a time
    chase: ChaseView | None = None

    @property
    def squads(self) -> list[Squad]:
        return by_squad(self.rows)

    @property
    def acting(self) -> FighterRow | None:
        return next((row for row in self.rows if row.id == self.turn), None)

    @property
    def targets(self) -> tuple[tuple[str, str, bool], ...]:
        """Returns the id and name of each one who can be harmed, and whether it is hidden."""
        return tuple((row.id, row.name, row.hidden) for row in self.rows if row.targetable)

    @property
    def question(self) -> str:
        """What the seat must answer before anything else; empty if nothing."""
        if any(one.needs_dice for one in self.actions) or any(use.needs_dice for use in self.uses):
            return "Dice are needed"
        if self.chase and self.chase.needs_dice:
            return "Dice are needed"
        hit = next((one for one in self.actions if one.awaits_player), None) if self.controls else None
        return "" if hit is None else f"{hit.target_name} is hit" if hit.on_vehicle else "You are hit"

    @property
    def my_turn(self) -> bool:
        """Whether a player should act now."""
        return self.turn in self.controls and not self.question

    @property
    def controls_first(self) -> bool:
        """Whether the controls go above the actions. On a player's turn only their own last may lead."""
        own = [one.own for one in self.actions] + [use.mine and use.result != "works" for use in self.uses]
        return self.my_turn and own != [True]


_Listing = tuple[dict[str, FighterState], str, tuple[FighterRow, ...]]  # the fighters, whose turn, the rows


def fight_view(state: State, seat: Seat) -> FightView:
    visible, turn, rows = state.derived(_gm_listing if seat.gm else _public_listing)
    mine = [] if seat.gm else [one for one in roster.turn_order(visible.values()) if one.run_by(seat)]
    controls = {fighter.id: controls_of(state, fighter) for fighter in mine}
    actions, fight = action_views(state, seat, state.derived(_gm_listing)[0], visible), state.get(Fight)
    uses = use_views(state, seat)
    # Ids sort by time, so the newest thing that happened is known whichever kind it is.
    newest = max((*(one.id for one in actions), *(use.id for use in uses)), default="")
    if uses and uses[-1].id == newest:
        actions = tuple(one for one in actions if one.open)
    uses = tuple(use for use in uses if use.waits_for_me or (use.open and use.mine) or use.id == newest)
    return FightView(
        fight.round if fight else None, turn, rows, actions, uses, controls, chase_view(state, seat)
    )


def fight_cue(view: FightView, seat: Seat) -> str:
    """A few words that call this seat to the fight page."""
    if view.question and (view.round or view.actions):
        return view.question
    if seat.gm and any(one.open for one in view.actions):
        return "A result waits"
    return "Your turn" if view.my_turn else f"Round {view.round}" if view.round else ""


def row_of(
    state: State, fighter: FighterState, *, gm: bool, squad: str = "", defences: tuple[str, ...] = ()
) -> FighterRow:
    """Returns a fighter's row. `defences` are the badges of its standing dodges and parries."""
    figures = gm or not rolling.is_npc(state, fighter)
    combatant = fighter.combatant if figures else outward(fighter.combatant)
    record, turn, condition, out = fighter.record, fighter.turn, combatant.condition, combatant.out
    badges = condition_labels(combatant, turn.declared) if figures else outward_labels(combatant)
    if not out:
        flags = (
            ("Fallen", turn.fallen),
            ("Has the surprise", turn.ambush and figures),
            ("Force Point", combatant.force_point),
            (COVER[record.cover_dice], record.cover_dice),
        )
        badges += [*defences, *(words for words, holds in flags if holds)]
    return FighterRow(
        id=fighter.id,
        name=fighter.name,
        squad=squad or fighter.id,
        sheet_name=combatant.sheet.name,
        side=record.side,
        party=fighter.party,
        is_vehicle=fighter.is_vehicle,
        hidden=fighter.hidden,
        initiative=record.initiative,
        place=_place(state, fighter, gm),
        sheltered=roster.is_sheltered(state, fighter),
        empty=roster.is_empty(state, fighter),
        cover_dice=record.cover_dice,
        badges=tuple(badges),
        harm=Harm.GONE
        if combatant.gone
        else Harm.OUT
        if out
        else Harm.HURT
        if condition.harmed
        else Harm.NONE,
        done=turn.done,
        fallen=turn.fallen,
        aid=_aid(fighter, figures),
        dying=condition.wounds.dying,
        timed=bool(condition.effects) or combatant.force_point,
        note=condition.note if gm or fighter.party else "",
        portrait=state.member(record.member).portrait_address,
    )


def _aid(patient: FighterState, figures: bool) -> Aid | None:
    condition = patient.combatant.condition
    difficulty = wounds.first_aid_difficulty(condition.wounds, condition.medpacs)
    if not difficulty:
        return None
    skill = medpacs.treatment_for(patient)
    return (
        Aid(skill, difficulty, condition.medpacs, bool(condition.botched_medpac)) if figures else Aid(skill)
    )


def _place(state: State, fighter: FighterState, gm: bool) -> str:
    vehicle, combatant = roster.vehicle_of(state, fighter), fighter.combatant
    if vehicle and not fighter.is_vehicle:
        return f"{STATIONS[fighter.record.station]} of {vehicle.name}"
    if not vehicle and combatant.scale == "character":
        return ""
    assumed = gm and not scale_named(combatant.sheet.scale)
    return f"{combatant.scale.title()} scale{' (assumed)' if assumed else ''}"


def _gm_listing(state: State) -> _Listing:
    return _listing(state, state.derived(roster.current_fighters), gm=True)


def _public_listing(state: State) -> _Listing:
    return _listing(
        state, [one for one in state.derived(roster.current_fighters) if not one.hidden], gm=False
    )


def _listing(state: State, fighters: list[FighterState], *, gm: bool) -> _Listing:
    by_id, order = {fighter.id: fighter for fighter in fighters}, roster.turn_order(fighters)
    defences: dict[str, tuple[str, ...]] = {}
    for action in state.derived(defence_actions):
        if action.proposed and (gm or not action.secret):
            badge = f"{action.label} {action.rolls['roll'].total}"
            defences[action.target] = (*defences.get(action.target, ()), badge)
    listed = []
    for fighter in order:  # a vehicle stands just before its pilot
        vehicle = by_id.get(fighter.record.aboard) if fighter.record.pilot else None
        listed += [vehicle, fighter] if vehicle else [fighter]
    squads = squad_ids(fighters)
    rows = tuple(
        row_of(state, one, gm=gm, squad=squads[one.id], defences=defences.get(one.id, ())) for one in listed
    )
    empty = {row.id for row in rows if row.empty}
    turn = roster.whose_turn(one for one in order if one.id not in empty) if state.get(Fight) else None
    return by_id, turn.id if turn else "", rows
