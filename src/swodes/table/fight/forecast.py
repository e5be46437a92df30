"""For the GM alone: the exact chances of an attack, and how dangerous an encounter is."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from swodes.rules.combat.attack import Aim, Chances, chances
from swodes.rules.errors import SwodesError
from swodes.table.core.state import State
from swodes.table.fight import attack_options, roster
from swodes.table.fight.attack_options import AttackOption
from swodes.table.fight.resolving import defences_against
from swodes.table.fight.roster import FighterState

_WOUND, _OUT = 2, 3  # steps of harm


@dataclass(frozen=True, eq=False)
class Forecast:
    """The chances of one attack on one target. Targets that are alike share one."""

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
    option: AttackOption,
    aim: Aim,
    targets: Iterable[FighterState],
    *,
    free: bool,
    sure: bool,
) -> dict[str, Forecast]:
    """The forecast for each target, by its id."""
    found, known = {}, dict[object, Forecast]()
    for target in targets:
        defences = defences_against(state, attacker, target, option.close)
        alike = (
            target.record.member,
            target.combatant.condition,
            target.combatant.force_point,
            target.record.cover_dice,
            target.record.gap,
            defences,
        )
        if alike not in known or target.id == attacker.record.aboard:
            try:
                plan = attack_options.plan_attack(state, attacker, option, target, aim, free)
                odds = chances(plan, target.combatant, state.rules, stress=state.stress, defences=defences)
                known[alike] = Forecast(Chances(Fraction(1), odds.results) if sure else odds)
            except SwodesError as error:
                found[target.id] = Forecast(problem=str(error))
                continue
        found[target.id] = known[alike]
    return found


def danger(state: State, encounter_id: str) -> Danger:
    """What each foe could do to each of the party. A closed vehicle stands for those inside it."""
    everyone = [fighter for fighter in roster.in_encounter(state, encounter_id) if not fighter.combatant.gone]
    targets = [one for one in everyone if one.record.side == "party" and not roster.is_sheltered(state, one)]
    kinds: dict[tuple[str, str], list[FighterState]] = {}
    for fighter in roster.turn_order(everyone):
        if fighter.record.side == "foes":
            kinds.setdefault((fighter.record.member, fighter.mount), []).append(fighter)
    rows = (
        (
            first.combatant.sheet.name,
            1 + len(rest),
            tuple(_threat(state, first, target) for target in targets),
        )
        for first, *rest in kinds.values()
    )
    return Danger(tuple(target.name for target in targets), tuple(rows))


def _threat(state: State, foe: FighterState, target: FighterState) -> Threat | None:
    threats = []
    foe = replace(foe, record=replace(foe.record, gap=""))  # the table is for short range, even in a chase
    for option in attack_options.options_of(state, foe):
        with suppress(SwodesError):  # a weapon with no damage threatens nobody
            odds = chances(
                attack_options.plan_attack(state, foe, option, target, Aim()),
                target.combatant,
                state.rules,
                stress=True,
            )
            threats.append(Threat(option.weapon.name, odds.hit, odds.at_least(_WOUND), odds.at_least(_OUT)))
    return max(threats, key=lambda threat: threat.wound, default=None)
