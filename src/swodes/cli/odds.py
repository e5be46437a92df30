"""`swodes odds`: exact chances, with those of D6 beside them."""

import sys
from collections.abc import Mapping
from dataclasses import asdict
from decimal import Decimal
from fractions import Fraction

import click

from swodes.cli.rolling import (
    Roller,
    SignedCommand,
    at_most_one,
    house_rules,
    parse_roller,
    print_json,
    roll_options,
    with_effort,
)
from swodes.rules import d6
from swodes.rules.combat.damage import WOUNDS, odds_by_step, result_name, result_odds
from swodes.rules.dice import DiceCode, round_half_up
from swodes.rules.difficulty import parse_difficulty
from swodes.rules.effort import Effort
from swodes.rules.house import HouseRules
from swodes.rules.odds import chance, contest, fumble_chance
from swodes.rules.percent import percent

Chances = Mapping[str, Fraction]

_BAR = 20
_LONGEST_FRACTION = 10**12
_TIES = {"initiator": "A tie goes to you.", "defender": "A tie goes to the opponent.", "tie": "A tie stands."}


@click.command(cls=SignedCommand)
@click.argument("level")
@click.option("--stress/--calm", default=None, help="Use the open-ended die, or not. Damage uses it unasked.")
@roll_options
@click.option("--resist", metavar="LEVEL", help="Take LEVEL as damage, and give the chance of each wound.")
def odds(
    level: str,
    stress: bool | None,
    vs: str | None,
    against: str | None,
    mods: tuple[str, ...],
    force_point: bool,
    together: int,
    prepare: int,
    rush: bool,
    rules_file: str | None,
    as_json: bool,
    resist: str | None,
) -> None:
    """Show the exact chances of a roll.

    LEVEL is a number, a dice code, or FILE:skill from a character's file. Given dice codes, the chances
    in D6 stand beside them, with the wild die for a stressed roll.

    \b
    Examples:
      swodes odds 4D+2 --stress
      swodes odds 13 --vs difficult --mod -1D
      swodes odds 13 --against 9
      swodes odds 5D --resist 3D
    """
    at_most_one(vs=vs, against=against, resist=resist)
    rules = house_rules(rules_file)
    who = with_effort(parse_roller(level, mods, force_point), Effort(together, prepare, rush))
    if stress is None:
        stress = resist is not None and rules.stressed_damage
    opponent = against if resist is None else resist
    other = None if opponent is None else parse_roller(opponent)
    heading, report = (
        _described(who),
        dict[str, object](level=who.level, modifier=who.modifier, stress=stress),
    )
    if other and resist is not None:
        ours, theirs = _wounds(who, other, stress, rules)
        heading += f" as damage, resisted by {_described(other)}"
    elif other:
        ours, theirs = _opposed(who, other, stress)
        heading += f" against {_described(other)}"
    elif vs is not None:
        report["difficulty"] = difficulty = parse_difficulty(vs, rules.difficulties)
        ours, theirs = _difficulty(who, difficulty, stress, rules)
        heading += f" against difficulty {difficulty}"
    else:
        ours, theirs = _bands(who, stress, rules)
    bands = other is None and vs is None
    if as_json:
        in_d6 = _spelt(theirs, bands) if theirs else None
        print_json(report | _spelt(ours, bands) | {"d6": in_d6})
        return
    click.echo(f"{heading[0].upper()}{heading[1:]}, {'stressed' if stress else 'unstressed'}")
    labels = {name: f"{name} ({rules.difficulties[name]})" if bands else _label(name) for name in ours}
    _draw(labels, ours, theirs, "D6, wild die" if stress else "D6")
    if against is not None:
        click.echo(_TIES[rules.ties])


def _bands(who: Roller, stress: bool, rules: HouseRules) -> tuple[Chances, Chances]:
    bands = {name: _difficulty(who, number, stress, rules) for name, number in rules.difficulties.items()}
    return (
        {name: ours["success"] for name, (ours, _) in bands.items()},
        {name: theirs["success"] for name, (_, theirs) in bands.items() if theirs},
    )


def _difficulty(who: Roller, difficulty: int, stress: bool, rules: HouseRules) -> tuple[Chances, Chances]:
    success = chance(who.score, difficulty, stress=stress)
    fumble = fumble_chance(who.score, difficulty, stress=stress) if rules.fumbles else Fraction(0)
    ours = {"success": success, "failure": 1 - success, "fumble": fumble}
    if not (dice := _handful(who)):
        return ours, {}
    success = d6.chance(dice, difficulty, wild=stress, modifier=who.in_d6.flat)
    return ours, {"success": success, "failure": 1 - success}


def _opposed(who: Roller, other: Roller, stress: bool) -> tuple[Chances, Chances]:
    ours = asdict(contest(who.score, other.score, stress=stress))
    mine, theirs = _handful(who), _handful(other)
    return ours, asdict(
        d6.contest(mine, theirs, wild=stress, modifier=who.in_d6.flat)
    ) if mine and theirs else {}


def _wounds(who: Roller, other: Roller, stress: bool, rules: HouseRules) -> tuple[Chances, Chances]:
    ours = result_odds(who.score, other.score, stress=stress, margins=rules.damage_margins)
    mine, theirs = _handful(who), _handful(other)
    if not (mine and theirs):
        return ours, {}
    return ours, odds_by_step(
        lambda margin: d6.lead_at_least(mine, theirs, margin - who.in_d6.flat, wild=stress),
        WOUNDS,
        rules.damage_margins,
    )


def _handful(who: Roller) -> DiceCode | None:
    return d6.handful(*who.in_d6.codes)


def _described(who: Roller) -> str:
    if who.label.startswith("Level"):
        text = f"level {who.level}{who.label.removeprefix('Level')}"
    else:
        text = f"{who.label} {who.level}"
    terms = ", ".join(f"{label} {value:+}" for label, value in who.terms)
    return f"{text} [{terms}: {who.score} in all]" if terms else text


def _label(name: str) -> str:
    return "  of which fumble" if name == "fumble" else result_name(name).capitalize()


def _spelt(chances: Chances, bands: bool) -> dict[str, object]:
    spelt: dict[str, object] = {name: _fraction(value) for name, value in chances.items()}
    return {"bands": spelt} if bands else spelt


def _fraction(value: Fraction) -> str:
    # Near the limits a term has more digits than str() will give of an int.
    above, below = Decimal(value.numerator), Decimal(value.denominator)
    return f"{above}" if below == 1 else f"{above}/{below}"


def _draw(labels: Mapping[str, str], ours: Chances, theirs: Chances, d6_heading: str) -> None:
    full, empty = "█·" if (getattr(sys.stdout, "encoding", None) or "").lower().startswith("utf") else "#."
    exact = {name: str(odds) if odds.denominator <= _LONGEST_FRACTION else "" for name, odds in ours.items()}
    width, exact_width = max(map(len, labels.values())), max(5, *map(len, exact.values()))

    def row(label: str, bar: str, share: str, fraction: str, beside: str) -> None:
        line = f"{label:<{width}}  {bar:<{_BAR}}  {share:>6}  {fraction:<{exact_width}}  "
        click.echo(f"{line}{beside:>{max(6, len(d6_heading))}}".rstrip())

    row("", "", "SWODES", "Exact", d6_heading if theirs else "")
    for name, value in ours.items():
        filled = round_half_up(_BAR * value.numerator, value.denominator)
        beside = percent(theirs[name]) if name in theirs else ""
        row(labels[name], (full * filled).ljust(_BAR, empty), percent(value), exact[name], beside)
