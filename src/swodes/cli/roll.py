"""`swodes roll`. It is used in the middle of a scene, so it loads as little as it can."""

import os
import random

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
from swodes.rules import rolls
from swodes.rules.difficulty import hardest_beaten, parse_difficulty
from swodes.rules.effort import USUAL_EFFORT, Effort
from swodes.rules.errors import SwodesError
from swodes.rules.house import HouseRules

_COLOURS = {"success": "green", "win": "green", "tie": "yellow"}


@click.command(cls=SignedCommand)
@click.argument("level", required=False)
@click.option("--stress", is_flag=True, help="Use the open-ended die.")
@roll_options
@click.option("--faces", metavar="9,9,3", help="Real dice, in the order thrown; the opponent's come last.")
@click.option("--seed", type=int, metavar="N", help="Make the roll repeatable.")
@click.option("--amount", metavar="CODE", help="Roll a random amount as printed, such as 2D or 2Dx100.")
def roll(
    level: str | None,
    stress: bool,
    vs: str | None,
    against: str | None,
    mods: tuple[str, ...],
    force_point: bool,
    together: int,
    prepare: int,
    rush: bool,
    rules_file: str | None,
    as_json: bool,
    faces: str | None,
    seed: int | None,
    amount: str | None,
) -> None:
    """Roll the die and add a level.

    LEVEL is a number, a dice code, or FILE:skill from a character's file.

    \b
    Examples:
      swodes roll 11 --stress --vs moderate
      swodes roll 4D+2 --mod -1D --against 9
      swodes roll mara.toml:blaster --stress --faces 9,4
      swodes roll --amount 2D
    """
    at_most_one(vs=vs, against=against, amount=amount)
    rules, rng = house_rules(rules_file), random.Random(seed)
    effort = Effort(together, prepare, rush)
    if amount is not None:
        if level and level.isalpha():  # --amount 2D minutes
            amount, level = f"{amount} {level}", None
        if level is not None or stress or mods or force_point or effort != USUAL_EFFORT:
            raise click.UsageError("--amount rolls as printed, with no level, stress or modifier.")
        _amount(amount.strip(), faces, rng, as_json)
        return
    if level is None:
        raise click.UsageError("Give a level, as in: swodes roll 4D+2")
    who = with_effort(parse_roller(level, mods, force_point), effort)
    thrown = None if faces is None else rolls.parse_faces(faces)
    if against is not None:
        _opposed(who, parse_roller(against), stress, thrown, rng, rules, as_json)
        return
    difficulty = None if vs is None else parse_difficulty(vs, rules.difficulties)
    result = rolls.roll(
        who.level,
        stress=stress,
        modifier=who.modifier,
        difficulty=difficulty,
        faces=thrown,
        rng=rng,
        fumbles=rules.fumbles,
    )
    if as_json:
        print_json(_report(who, result, rules))
    else:
        click.echo(f"{_sum(who, result)}\n{_result(result, rules)}")


def _opposed(
    who: Roller,
    other: Roller,
    stress: bool,
    faces: tuple[int, ...] | None,
    rng: random.Random,
    rules: HouseRules,
    as_json: bool,
) -> None:
    from swodes.rules.opposed import describe_lead, opposed_roll

    both = opposed_roll(
        who.level,
        other.level,
        stress=stress,
        modifier=who.modifier,
        against_modifier=other.modifier,
        faces=faces,
        rng=rng,
        ties=rules.ties,
    )
    if as_json:
        outcome = {"win": "success", "lose": "failure", "tie": "tie"}[both.verdict]
        ending = {"difficulty": both.second.total, "margin": both.margin, "outcome": outcome}
        opponent = _report(other, both.second, rules)
        print_json(_report(who, both.first, rules) | ending | {"against": opponent})
        return
    words = {"win": "You win", "lose": "You lose", "tie": "A tie"}[both.verdict]
    if both.verdict != "tie":
        words += f" {describe_lead(both.margin)}"
    click.echo(f"You\n{_sum(who, both.first)}\nOpponent\n{_sum(other, both.second)}")
    click.echo(f"{_styled(words, both.verdict)}: {both.first.total} against {both.second.total}.")


def _amount(text: str, faces: str | None, rng: random.Random, as_json: bool) -> None:
    from swodes.rules.amounts import Amount, roll_amount

    amount = Amount.parse(text)
    try:
        thrown = None if faces is None else rolls.parse_faces(faces)
    except SwodesError as error:
        raise SwodesError("Give the faces of six-sided dice, as in --faces 3,6.") from error
    result = roll_amount(amount, faces=thrown, rng=rng)
    average = int(amount.average) if amount.average.denominator == 1 else float(amount.average)
    if as_json:
        print_json({"amount": str(amount), "faces": result.faces, "total": result.total, "average": average})
        return
    dice = " ".join(f"[{face}]" for face in result.faces)
    if pips := amount.code.pips:
        dice += f" {'+' if pips > 0 else '-'} {abs(pips)}"
    total = f"{result.total:,} {amount.unit}".strip()
    click.echo(f"{amount}: {amount.written(dice)} = {total} (average {average:,})")


def _report(who: Roller, result: rolls.Roll, rules: HouseRules) -> dict[str, object]:
    fields = ("level", "stress", "faces", "die", "modifier", "total", "difficulty", "margin", "outcome")
    return {name: getattr(result, name) for name in fields} | {
        "terms": [{"label": label, "value": value} for label, value in who.terms],
        "beats": hardest_beaten(result.total, rules.difficulties),
    }


def _sum(who: Roller, result: rolls.Roll) -> str:
    faces = (" - " if result.faces[0] == 0 else " + ").join(f"[{face}]" for face in result.faces)
    rows = [(str(result.die), f"{'Stressed die' if result.stress else 'Die'} {faces}")]
    rows += [(f"{value:+}", label) for label, value in ((who.label, who.level), *who.terms)]
    rows.append((f"= {result.total}", "Total"))
    width = max(6, *(len(number) for number, _ in rows))
    return "\n".join(f"{number:>{width}}  {label}" for number, label in rows)


def _result(result: rolls.Roll, rules: HouseRules) -> str:
    hardest = hardest_beaten(result.total, rules.difficulties)
    beats = f"Beats {hardest}." if hardest else "Beats no named difficulty."
    if result.outcome is None or result.margin is None:
        return beats
    names = {number: f"{name} ({number})" for name, number in rules.difficulties.items()}
    target = names.get(result.total - result.margin, result.difficulty)
    by = (
        "exactly meets"
        if result.margin == 0
        else f"{abs(result.margin)} {'over' if result.margin > 0 else 'under'}"
    )
    return f"{_styled(result.outcome.capitalize(), result.outcome)}: {by} {target}. {beats}"


def _styled(words: str, result: str) -> str:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return words
    return click.style(words, fg=_COLOURS.get(result, "red"), bold=True)
