"""All that a seat may see of the fight. A player's view is made as if the hidden were not there."""

from collections.abc import Mapping
from dataclasses import dataclass

from swodes.rules.combat import wounds
from swodes.rules.combat.attack import COVER
from swodes.rules.combat.badges import condition_labels
from swodes.rules.combat.vehicles import scale_named
from swodes.table.fight import log_text, roster
from swodes.table.fight.cards import Card, card_of
from swodes.table.fight.controls import Controls, controls_of
from swodes.table.fight.records import Fight, FightAction, Side
from swodes.table.fight.roster import FighterState
from swodes.table.records.seats import Seat
from swodes.table.state import State


@dataclass(frozen=True)
class Row:
    id: str
    name: str
    side: Side
    party: bool
    vehicle: bool
    hidden: bool
    initiative: int | None
    place: str  # aboard what, or of what scale
    aboard: bool
    cover_dice: int
    badges: tuple[str, ...]
    harm: int  # 0 unharmed, 1 hurt, 2 out of the fight, 3 gone
    done: bool
    aid: str | None  # the difficulty of first aid
    dying: bool
    timed: bool  # it has something that a round would wear off
    note: str


@dataclass(frozen=True)
class FightView:
    round: int | None  # None between fights, when the rows are the party
    turn: str
    rows: tuple[Row, ...]
    cards: tuple[Card, ...]
    controls: Mapping[str, Controls]  # a player's own; the GM's are made one at a time


_Stage = tuple[dict[str, FighterState], str, tuple[Row, ...]]


def fight_view(state: State, seat: Seat) -> FightView:
    everyone, turn, rows = state.derived(_gm_stage if seat.gm else _open_stage)
    mine = [] if seat.gm else [one for one in roster.takes_turns(everyone.values()) if one.run_by(seat)]
    controls = {figure.id: controls_of(state, figure) for figure in mine}
    fight = state.get(Fight)
    return FightView(fight.round if fight else None, turn, rows, _cards(state, seat, everyone), controls)


def fight_cue(view: FightView, seat: Seat) -> str:
    """A few words that call this seat to the fight page."""
    if any(roll.waiting and roll.mine for card in view.cards for roll in card.rolls):
        return "Dice are needed"
    if seat.gm and any(card.open for card in view.cards):
        return "A result waits"
    if any(card.awaits_player for card in view.cards):
        return "You are hit"
    if view.turn in view.controls:
        return "Your turn"
    return f"Round {view.round}" if view.round else ""


def row_of(state: State, figure: FighterState, *, gm: bool, guards: tuple[str, ...] = ()) -> Row:
    fighter, who, turn = figure.fighter, figure.who, figure.turn
    badges = condition_labels(who, turn.declared)
    harm = 3 if who.gone else 2 if who.out else 1 if condition_labels(who) else 0
    if not who.out:
        flags = (
            ("Fallen", turn.fallen),
            ("Force Point", who.force_point),
            ("Lightsaber combat", who.lightsaber_combat),
            (COVER[fighter.cover_dice], fighter.cover_dice),
        )
        badges += [*guards, *(words for words, holds in flags if holds)]
    craft, place = roster.craft_of(state, figure), ""
    if craft and not figure.vehicle:
        place = f"{'Pilot' if fighter.pilot else 'Gunner'} of {craft.name}"
    elif figure.vehicle or who.scale != "character":
        place = f"{who.scale.title()} scale" + (
            " (assumed)" if gm and not scale_named(who.sheet.scale) else ""
        )
    return Row(
        figure.id,
        figure.name,
        fighter.side,
        figure.party,
        figure.vehicle,
        figure.hidden,
        fighter.initiative,
        place,
        bool(craft and not figure.vehicle and not craft.who.out),
        fighter.cover_dice,
        tuple(badges),
        harm,
        turn.done,
        None if figure.vehicle else wounds.first_aid_difficulty(who.condition.wounds),
        who.condition.wounds.dying,
        bool(who.condition.effects) or who.force_point,
        who.condition.note if gm or figure.party else "",
    )


def _gm_stage(state: State) -> _Stage:
    return _stage(state, roster.on_stage(state), gm=True)


def _open_stage(state: State) -> _Stage:
    return _stage(state, [figure for figure in roster.on_stage(state) if not figure.hidden], gm=False)


def _stage(state: State, everyone: list[FighterState], *, gm: bool) -> _Stage:
    by_id, order = {figure.id: figure for figure in everyone}, roster.takes_turns(everyone)
    guards: dict[str, tuple[str, ...]] = {}
    for deed in state.all(FightAction).values():
        if deed.stops and deed.proposed:
            guards[deed.target] = (*guards.get(deed.target, ()), f"{deed.label} {deed.rolls['roll'].total}")
    listing = []
    for figure in order:  # a vehicle stands just before its pilot
        craft = by_id.get(figure.fighter.aboard) if figure.fighter.pilot else None
        listing += [craft, figure] if craft else [figure]
    rows = tuple(row_of(state, figure, gm=gm, guards=guards.get(figure.id, ())) for figure in listing)
    turn = roster.whose_turn(order) if state.get(Fight) else None
    return by_id, turn.id if turn else "", rows


def _cards(state: State, seat: Seat, visible: Mapping[str, FighterState]) -> tuple[Card, ...]:
    """What waits for someone, the latest action, and a player's own last roll while points can mend it."""
    everyone = state.derived(_gm_stage)[0]
    known = {
        deed_id: deed
        for deed_id, deed in state.all(FightAction).items()
        if deed.target in visible
        if seat.gm or log_text.open_slots(deed, everyone[deed.actor], everyone[deed.target])
    }
    latest = max(
        (deed.batch for deed in known.values() if deed.kind not in ("death", "initiative")), default=""
    )
    own_last = {
        deed.actor: deed_id
        for deed_id, deed in known.items()
        if not seat.gm and deed.kind != "harm" and everyone[deed.actor].run_by(seat)
    }
    cards = []
    for deed_id, deed in known.items():
        shown = deed.open or deed.batch == latest
        if shown or (deed_id in own_last.values() and deed.kind != "initiative"):
            card = card_of(state, seat, deed_id, deed, everyone[deed.actor], everyone[deed.target])
            if shown or any(roll.may_spend for roll in card.rolls):
                cards.append(card)
    return tuple(sorted(cards, key=lambda card: not card.open))
