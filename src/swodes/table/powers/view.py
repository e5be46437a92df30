"""What a seat sees of Force powers: a character's list, and the uses that are in play."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from swodes.library.records import CatalogueItem
from swodes.rules.character import Character, Power
from swodes.rules.combat.condition import KeptPower
from swodes.rules.difficulty import DIFFICULTIES
from swodes.rules.powers import (
    LIGHTSABER_COMBAT_ID,
    is_lightsaber_combat,
    missing_requirements,
    power_key,
    powers_of,
    too_many_powers,
)
from swodes.table.books.catalogue import catalogue
from swodes.table.core import dice
from swodes.table.core.member import Member
from swodes.table.core.pending import RollAddress, RollView, roll_view
from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.fight import roster
from swodes.table.fight.member_status import marked_members
from swodes.table.fight.roster import FighterState
from swodes.table.gear.view import is_open, shop_of
from swodes.table.powers.records import DarkSideOffer, PowerResult, PowerUse
from swodes.table.powers.settling import find_roll

_DIFFICULTY_NAME = re.compile(rf"\b(?:{'|'.join(DIFFICULTIES)})\b", re.IGNORECASE)


@dataclass(frozen=True)
class PowerRow:
    id: str  # empty for one that is kept up though it has left the sheet
    power: Power
    up: bool
    missing: tuple[str, ...] = ()  # the required powers that the sheet lacks

    @property
    def is_on_sheet(self) -> bool:
        """Whether it is one of the sheet's rows, and so can be removed."""
        return self.id not in ("", LIGHTSABER_COMBAT_ID)

    @property
    def foremost(self) -> bool:
        """Whether a fight should keep it in plain view."""
        return self.up or is_lightsaber_combat(self.power.name)


@dataclass(frozen=True)
class PowerList:
    """One user's powers."""

    user: str
    rows: tuple[PowerRow, ...]
    force_skills: tuple[str, ...]  # to choose from, for a power that names no rolls
    too_many: str = ""  # a warning, where one of the party knows more than are due


@dataclass(frozen=True)
class StepView:
    shown: RollView
    needs_difficulty: bool
    text: str  # the book's words on its difficulty, for the GM
    named: tuple[str, ...]  # the difficulties that those words name, or else all


@dataclass(frozen=True)
class UseView:
    id: str
    entry: str  # the id of its line in the log
    user: str
    user_name: str
    name: str
    steps: tuple[StepView, ...]
    result: PowerResult  # empty too where it is secret
    open: bool
    kept_up: bool
    mine: bool
    waits_for_me: bool  # this seat is the one to answer it
    secret: bool
    next_skill: str  # the roll that its user may make now, where they are made one a round
    warnings: tuple[str, ...]

    @property
    def needs_difficulty(self) -> bool:
        return any(step.needs_difficulty for step in self.steps)

    @property
    def needs_dice(self) -> bool:
        return self.mine and any(step.shown.waiting for step in self.steps)

    @property
    def in_play(self) -> bool:
        """Whether this seat may still want to do something about it."""
        return self.mine and (self.open or any(step.shown.may_spend for step in self.steps))


@dataclass(frozen=True)
class PowersView:
    uses: tuple[UseView, ...] = ()
    kept: Mapping[str, tuple[KeptPower, ...]] = field(default_factory=dict)  # by member id
    for_party: Mapping[str, Power] = field(default_factory=dict)  # see `book_powers`
    for_cast: Mapping[str, Power] = field(default_factory=dict)  # for the GM alone
    dark_side: Mapping[str, DarkSideOffer] = field(default_factory=dict)  # for the GM alone

    def of(self, member_id: str, member: Member) -> PowerList | None:
        """The list for a sheet. It is made only when asked for, since the GM may have thousands."""
        in_books = self.for_party if member.party else self.for_cast
        kept = self.kept.get(member_id, ())
        listed = _list(member_id, member.character, kept, in_books) if member.character else None
        if listed and member.character and member.party:
            return replace(listed, too_many=too_many_powers(member.character))
        return listed


def powers_view(state: State, seat: Seat) -> PowersView:
    users = (user for user in marked_members(state).values() if seat.runs(user.key))
    kept = {user.key: powers for user in users if (powers := user.combatant.condition.powers)}
    for_cast = book_powers(state, party=False) if seat.gm else {}
    return PowersView(
        uses=use_views(state, seat),
        kept=kept,
        for_party=book_powers(state, party=True),
        for_cast=for_cast,
        dark_side=state.all(DarkSideOffer) if seat.gm else {},
    )


def use_views(state: State, seat: Seat) -> tuple[UseView, ...]:
    """The uses in play that this seat may see, oldest first."""
    return tuple(filter(None, (_use_view(state, seat, *pair) for pair in state.all(PowerUse).items())))


def fighter_powers(state: State, fighter: FighterState) -> PowerList | None:
    sheet, kept = fighter.combatant.sheet, fighter.combatant.condition.powers
    if not isinstance(sheet, Character):
        return None
    return _list(fighter.id, sheet, kept, book_powers(state, party=fighter.party))


def book_powers(state: State, *, party: bool) -> Mapping[str, Power]:
    """The books' powers by `power_key`; for the party, only those that players may browse."""
    return state.derived(_open_powers if party else _all_powers)


def _all_powers(state: State) -> dict[str, Power]:
    return _by_key(catalogue(state).values())


def _open_powers(state: State) -> dict[str, Power]:
    shop = shop_of(state)
    return _by_key(item for item in catalogue(state).values() if item.power and is_open(shop, item))


def _by_key(items: Iterable[CatalogueItem]) -> dict[str, Power]:
    """Of two with one name, the first book's holds."""
    powers = [item.power for item in items if item.power and item.power.rolls]
    return {power_key(power.name): power for power in reversed(powers)}


def _list(
    user_id: str, character: Character, kept: tuple[KeptPower, ...], in_books: Mapping[str, Power]
) -> PowerList | None:
    powers, up = powers_of(character, in_books), {power_key(power.name): power for power in kept}
    rows = [
        PowerRow(
            row_id,
            power,
            up.pop(power_key(power.name), None) is not None,
            missing_requirements(power, powers.values()),
        )
        for row_id, power in powers.items()
    ]
    rows += [PowerRow("", Power(power.name), True) for power in up.values()]
    force_skills = tuple(skill.name for skill in character.skills if skill.kind == "force")
    return PowerList(user_id, tuple(rows), force_skills) if rows else None


def _use_view(state: State, seat: Seat, use_id: str, use: PowerUse) -> UseView | None:
    user = roster.of_key(state, use.user)
    # An NPC that has hidden since it used the power must not be named again.
    if user is None or (not seat.gm and (use.secret or user.hidden)):
        return None
    mine, masked = user.run_by(seat), use.secret_difficulty and not seat.gm
    steps = tuple(_step_view(state, seat, use_id, use, place) for place in range(len(use.rolls)))
    # Dice and points are left to a player who has the character, and only difficulties to the GM.
    played = seat.gm and any(map(user.run_by, state.all(Seat).values()))
    answerable = any(step.shown.waiting or step.shown.may_spend for step in steps)
    asks_the_gm = seat.gm and any(step.needs_difficulty for step in steps)
    return UseView(
        id=use_id,
        entry=use.entry,
        user=use.user,
        user_name=user.name,
        name=use.name,
        steps=steps,
        result="" if masked else use.result,
        open=use.open,
        kept_up=use.kept_up and (mine or use.result == "works") and not masked,
        mine=mine,
        waits_for_me=asks_the_gm or (mine and not played and answerable),
        secret=use.secret,
        next_skill=use.next_skill if mine and not any(map(dice.waiting, use.rolls)) else "",
        warnings=use.warnings if mine else (),
    )


def _step_view(state: State, seat: Seat, use_id: str, use: PowerUse, place: int) -> StepView:
    step, roll = use.steps[place], use.rolls[place]
    address = RollAddress(PowerUse.KIND, use_id, str(place))
    pending = find_roll(state, seat, use_id, address.slot)
    succeeds = (roll if seat.gm else roll.as_players_see()).outcome == "success"
    may_spend = pending is not None and not succeeds and not pending.why_not_spend(state.rules)
    text = step.text if seat.gm else ""
    named = {name.title() for name in _DIFFICULTY_NAME.findall(text)} or DIFFICULTIES
    return StepView(
        shown=roll_view(
            seat, address, roll, open=not use.ruled, mine=pending is not None, may_spend=may_spend
        ),
        needs_difficulty=use.open and step.difficulty is None,
        text=text,
        named=tuple(name for name in DIFFICULTIES if name in named),
    )
