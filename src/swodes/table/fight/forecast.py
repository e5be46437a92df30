"""For the GM alone: the exact chances of an attack, and how dangerous an encounter is."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from swodes.rules.combat.attack import Aim, Chances, chances
from swodes.rules.errors import SwodesError
from swodes.table.fight import attack_options, roster
from swodes.table.fight.attack_options import AttackOption
from swodes.table.fight.records import FightAction
from swodes.table.fight.resolving import defences
from swodes.table.fight.roster import FighterState
from swodes.table.state import State

_WOUND, _OUT = 2, 3  # steps of harm


@dataclass(frozen=True, eq=False)
class Forecast:
    """Targets that stand alike share one."""

    chances: Chances | None = None
    problem: str = ""  # why the attack cannot be made


@dataclass(frozen=True)
class Threat:
    """One attack with the weapon most likely to wound, at short range, stressed, with no dodge."""

    weapon: str
    hit: Fraction
    wound: Fraction  # or worse, the chance to hit included
    out: Fraction


@dataclass(frozen=True)
class Danger:
    targets: tuple[str, ...]
    rows: tuple[tuple[str, int, tuple[Threat | None, ...]], ...]  # each foe, how many, and its threats


def forecasts(
    state: State,
    attacker: FighterState,
    arm: AttackOption,
    aim: Aim,
    targets: Iterable[FighterState],
    *,
    free: bool,
    sure: bool,
) -> dict[str, Forecast]:
    found, known = {}, dict[object, Forecast]()
    defended = {deed.target for deed in state.all(FightAction).values() if deed.stops}
    for target in targets:
        guarded = tuple(defences(state, target.id, arm.close)) if target.id in defended else ()
        alike = (
            target.fighter.member,
            target.who.condition,
            target.who.force_point,
            target.fighter.cover_dice,
            guarded,
        )
        if alike not in known or target.id == attacker.fighter.aboard:
            try:
                plan = attack_options.plan_attack(state, attacker, arm, target, aim, free)
                odds = chances(plan, target.who, state.rules, stress=state.stress, defences=guarded)
                known[alike] = Forecast(Chances(Fraction(1), odds.results) if sure else odds)
            except SwodesError as error:
                found[target.id] = Forecast(problem=str(error))
                continue
        found[target.id] = known[alike]
    return found


def danger(state: State, encounter_id: str) -> Danger:
    """Those aboard a vehicle are reached through it."""
    everyone = [figure for figure in roster.figures(state, encounter_id) if not figure.who.gone]
    targets = [one for one in everyone if one.fighter.side == "party" and not one.fighter.aboard]
    kinds: dict[tuple[str, str], list[FighterState]] = {}
    for figure in roster.takes_turns(everyone):
        if figure.fighter.side == "foes":
            kinds.setdefault((figure.fighter.member, figure.fighter.aboard), []).append(figure)
    rows = (
        (first.who.sheet.name, 1 + len(rest), tuple(_threat(state, first, target) for target in targets))
        for first, *rest in kinds.values()
    )
    return Danger(tuple(target.name for target in targets), tuple(rows))


def _threat(state: State, foe: FighterState, target: FighterState) -> Threat | None:
    threats = []
    for arm in attack_options.arms_of(state, foe):
        with suppress(SwodesError):  # a weapon with no damage threatens nobody
            odds = chances(
                attack_options.plan_attack(state, foe, arm, target, Aim()),
                target.who,
                state.rules,
                stress=True,
            )
            threats.append(Threat(arm.weapon.name, odds.hit, odds.at_least(_WOUND), odds.at_least(_OUT)))
    return max(threats, key=lambda threat: threat.wound, default=None)
