"""The fighter that a seat is acting as, with the attack that is being chosen and whom it may be aimed at."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from swodes.rules.chases import LOST, range_at
from swodes.rules.combat.attack import Aim
from swodes.rules.dice import DiceCode
from swodes.rules.errors import SwodesError
from swodes.rules.purposes import DamageRoll
from swodes.rules.terms import most_control, terms, total
from swodes.rules.weapons import is_lightsaber
from swodes.table.core.seat import Seat
from swodes.table.core.state import State
from swodes.table.fight import actions, attack_options, medpacs, roster
from swodes.table.fight.attack_options import AttackOption
from swodes.table.fight.controls import Controls, controls_of
from swodes.table.fight.forecast import Forecast, forecasts
from swodes.table.fight.roster import FighterState
from swodes.table.fight.view import FighterRow, FightView, Squad, by_squad

_MOST_CONTROL_STEPS = 30


@dataclass(frozen=True)
class Draft:
    """What is chosen for an attack and not yet sent."""

    attack_id: str = ""  # the `Controls.attack_id` that it was chosen under
    weapon: str = ""
    settings_of: str = ""  # the weapon that its stun setting, control and zones were chosen for
    aim: Aim | None = None
    zones: Mapping[str, int] = field(default_factory=dict)
    free: bool = False
    sure: bool = False
    count: int | None = None  # how many of a squad are to attack; None for all
    waiting: int = 0  # the modifier of the next roll, whoever makes it; `aim` includes it


@dataclass(frozen=True)
class Target:
    """A squad or a lone fighter to attack."""

    squad: Squad
    front: FighterRow  # the one who takes a single attack

    @property
    def ids(self) -> str:
        """Returns those among whom a squad's attacks on it are shared out."""
        return " ".join(row.id for row in self.squad.members)


@dataclass(frozen=True)
class AttackChoice:
    option: AttackOption
    aim: Aim
    damage: str  # such as "damage 13" or "stun 13/9/6"
    zones: Mapping[str, int]  # of a blast's victims
    control: tuple[int, ...]  # what lightsaber combat can add to damage, from all of it down
    foes: list[FighterRow]  # the likely targets
    others: list[FighterRow]
    odds: Mapping[str, Forecast]  # by target, for the GM alone
    ranges: Mapping[str, str]  # by target, where a chase sets it
    under_fire: frozenset[str]  # those with a hit that is not settled yet
    count: int | None
    waiting: int  # see `Draft`

    @property
    def targets(self) -> list[Target]:
        return self._targets(self.foes)

    @property
    def other_targets(self) -> list[Target]:
        return self._targets(self.others)

    @property
    def chooses_range(self) -> bool:
        """Says whether the range is the attacker's to choose. In a chase the gap sets it."""
        set_by_chase = bool(self.ranges) and all(row.id in self.ranges for row in self.foes)
        return not (self.option.close or set_by_chase)

    def _targets(self, rows: list[FighterRow]) -> list[Target]:
        return [
            Target(squad, min(squad.members, key=lambda row: row.id in self.under_fire))
            for squad in by_squad(rows)
        ]


@dataclass(frozen=True)
class Panel:
    controls: Controls
    row: FighterRow
    attack: AttackChoice | None
    group: int  # how many would act together
    urgent_patients: list[FighterRow]  # those of the party who are down
    other_patients: list[FighterRow]
    has_medpac: bool

    @property
    def attackers(self) -> int:
        """Returns how many of its squad are chosen to attack together."""
        return min(self.attack.count or self.group, self.group) if self.attack else self.group


def panel_view(state: State, seat: Seat, fight: FightView, acting_as: str, draft: Draft) -> Panel | None:
    """The panel of the fighter that was picked, or whose turn it is, or else of the seat's first.

    `fight` is this seat's view: nobody outside it is named.
    """
    fighter = _actor(state, seat, fight, acting_as)
    if fighter is None:
        return None
    controls = fight.controls.get(fighter.id) or controls_of(state, fighter)
    row, able = next(row for row in fight.rows if row.id == fighter.id), not controls.cannot_act
    attack = None
    if able and controls.options and fight.round:
        draft = draft if draft.attack_id == controls.attack_id else Draft(waiting=draft.waiting)
        attack = _attack_choice(state, seat, fight, fighter, controls, draft)
    medic = able and not fighter.is_vehicle
    patients = [one for one in fight.rows if medic and one.aid and one.hidden == row.hidden]
    urgent = [one for one in patients if row.side == "party" and one.party and not one.standing]
    group = len(actions.group_to_act(state, fighter)) if seat.gm else 1
    others = [one for one in patients if one not in urgent]
    has_medpac = bool(patients and medpacs.medpac_of(state, fighter))
    return Panel(controls, row, attack, group, urgent, others, has_medpac)


def _actor(state: State, seat: Seat, fight: FightView, acting_as: str) -> FighterState | None:
    if seat.gm:
        medics = [] if fight.round else [row.id for row in fight.rows if row.standing and not row.is_vehicle]
        wanted = [acting_as, fight.turn, *medics]
    else:
        wanted = [one for one in (acting_as, fight.turn, *fight.controls) if one in fight.controls]
    fighter = next(filter(None, (roster.present(state, one) for one in wanted)), None)
    return roster.pilot_of(state, fighter) if fighter and fighter.is_vehicle else fighter


def _attack_choice(
    state: State, seat: Seat, fight: FightView, fighter: FighterState, controls: Controls, draft: Draft
) -> AttackChoice:
    option = attack_options.find_option(controls.options, draft.weapon) or attack_options.option_of(
        state, fighter
    )
    usual = attack_options.usual_aim(fighter, option)
    aim, zones = draft.aim or replace(usual, modifier=draft.waiting), draft.zones
    if draft.settings_of != option.key:
        aim, zones = replace(aim, stun=usual.stun, control=None), {}
    # A blast may catch a hidden fighter without giving it away.
    targets = [
        row
        for row in fight.rows
        if row.id != fighter.id and row.targetable and (fighter.hidden or option.zones or not row.hidden)
        if not (option.mounted and row.id == fighter.record.aboard)
    ]
    by_id = {one.id: one for one in state.derived(roster.current_fighters)}
    gaps = {row.id: gap for row in targets if (gap := attack_options.gap_to(fighter, by_id[row.id]))}
    foes = [
        row
        for row in targets
        if row.side != fighter.record.side and row.standing
        if not (row.sheltered or row.empty or gaps.get(row.id) == LOST)
    ]
    likely = {row.id for row in foes}
    odds: dict[str, Forecast] = {}
    if seat.gm:
        for zone in range(len(option.zones) or 1):
            aimed_at = [by_id[row.id] for row in targets if not option.zones or zones.get(row.id) == zone]
            in_zone = replace(aim, zone=zone)
            odds |= forecasts(state, fighter, option, in_zone, aimed_at, free=draft.free, sure=draft.sure)
    others = [row for row in targets if row.id not in likely]
    return AttackChoice(
        option=option,
        aim=aim,
        damage=damage_summary(state, fighter, option, aim),
        zones=zones,
        control=_control_steps(state, fighter, option),
        foes=foes,
        others=others,
        odds=odds,
        ranges={
            key: "out of range" if gap == LOST else f"{range_at(gap)} range" for key, gap in gaps.items()
        },
        under_fire=frozenset(action.target for action in fight.actions if action.open),
        count=draft.count,
        waiting=draft.waiting,
    )


def damage_summary(state: State, fighter: FighterState, option: AttackOption, aim: Aim) -> str:
    """Returns the damage that the attack would roll against a target of its own scale, in a few words."""
    damage = DamageRoll(
        option.weapon, option.mounted, aim.stun and option.has_stun_setting, control=aim.control
    )
    situation = attack_options.situation_of(state, fighter)
    try:
        levels = [
            total(terms(fighter.combatant, replace(damage, zone=zone), situation))
            for zone in range(len(option.zones) or 1)
        ]
    except SwodesError:
        return "no damage given"
    return f"{'stun' if damage.stuns else 'damage'} {'/'.join(map(str, levels))}"


def _control_steps(state: State, fighter: FighterState, option: AttackOption) -> tuple[int, ...]:
    situation = attack_options.situation_of(state, fighter)
    most = most_control(fighter.combatant, situation) if is_lightsaber(option.weapon) else 0
    steps = (DiceCode(dice).bonus for dice in reversed(range(min(most, _MOST_CONTROL_STEPS))))
    return (most, *(step for step in steps if step < most)) if most else ()
