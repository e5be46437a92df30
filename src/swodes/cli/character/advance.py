"""`swodes character award` and `raise`."""

from pathlib import Path

import click

from swodes.cli.character.common import file_argument, rules_option, say
from swodes.cli.rolling import house_rules
from swodes.files.character import read_character, update_file
from swodes.files.character_lock import lock_characters
from swodes.rules import advancement, dice
from swodes.rules.advancement import skill_points_text
from swodes.rules.character import Character
from swodes.rules.credits import add_credits, credits_text
from swodes.rules.errors import SwodesError, prefix_errors

_MOST_STEPS_SHOWN = 30


@click.command()
@file_argument
@click.option("--skill-points", type=int, metavar="N", help="The skill points to give.")
@click.option(
    "--character-points", type=int, metavar="N", help="An award from a D6 book: 3 skill points each."
)
@click.option("--credits", "amount", type=int, metavar="N", help="The credits to give, or with -N to pay.")
@click.option("--reason", metavar="TEXT", help="What the ledger will say.")
@click.option("--override", is_flag=True, help="As the GM, take points back with a negative number.")
def award(
    file: Path,
    skill_points: int | None,
    character_points: int | None,
    amount: int | None,
    reason: str | None,
    override: bool,
) -> None:
    """Give skill points or credits.

    \b
    Examples:
      swodes character award mara.toml --skill-points 12
      swodes character award mara.toml --character-points 4 --reason "The wreck"
      swodes character award mara.toml --credits -500 --reason "Docking fees"
    """
    if sum(given is not None for given in (skill_points, character_points, amount)) != 1:
        raise click.UsageError("Give either --skill-points N or --character-points N, or else --credits N.")
    if amount is not None:
        _change_credits(file, amount, reason)
        return
    points, words = skill_points or 0, reason or "Award"
    if character_points:
        points = dice.skill_points(abs(character_points)) * (1 if character_points > 0 else -1)
        words += f" ({character_points} Character Point{'' if abs(character_points) == 1 else 's'})"
    if points == 0 or (points < 0 and not override):
        raise SwodesError("An award is 1 point or more. The GM can take points back by adding --override.")
    with lock_characters(file):
        before = read_character(file)
        with prefix_errors(file):
            after = advancement.award(before, points, words)
        _save(file, before, after)
    change = "gains" if points > 0 else "loses"
    say(f"{after.name} {change} {skill_points_text(abs(points))}, and now has {after.skill_points:,}.")


def _change_credits(file: Path, amount: int, reason: str | None) -> None:
    if not amount:
        raise SwodesError("Give 1 credit or more, or a negative number to pay.")
    with lock_characters(file):
        before = read_character(file)
        with prefix_errors(file):
            after = add_credits(before, amount, reason or ("Received" if amount > 0 else "Paid"))
        update_file(file, after)
    change = "gains" if amount > 0 else "pays"
    say(f"{after.name} {change} {credits_text(abs(amount))}, and now has {after.credits:,}.")


@click.command("raise")
@file_argument
@click.argument("words", metavar="SKILL", nargs=-1, required=True)
@click.option("--to", type=int, metavar="LEVEL", help="The level to reach. Without it, one higher.")
@click.option("--dry-run", is_flag=True, help="Show the cost and change nothing.")
@click.option("--override", is_flag=True, help="As the GM, let the balance go below zero.")
@click.option("--free", is_flag=True, help="As the GM, give the levels at no cost.")
@rules_option
def raise_(
    file: Path,
    words: tuple[str, ...],
    to: int | None,
    dry_run: bool,
    override: bool,
    free: bool,
    rules_file: str | None,
) -> None:
    """Spend skill points on a skill or a statistic.

    A new custom skill says what it is: "sabacc (perception)", "(A) cybernetics" or "farsight (Force)".

    \b
    Examples:
      swodes character raise mara.toml dodge --to 9
      swodes character raise mara.toml "blaster: heavy pistol"
      swodes character raise mara.toml strength --dry-run
    """
    if len(words) > 1 and words[-1].isdigit():
        raise click.UsageError(f"Give the level as --to {words[-1]}.")
    name, rules = " ".join(words), house_rules(rules_file)
    with lock_characters(file):
        before = after = read_character(file)
        with prefix_errors(file):
            purchase = advancement.price(before, name, rules, to)
            if not dry_run:
                after = advancement.buy(before, name, rules, to, override=override, free=free)
        if not dry_run:
            _save(file, before, after)
    steps = [
        f"  {purchase.name} {'learned at' if purchase.was is None and not rank else f'{step.level - 1} to'} "
        f"{step.level}: {skill_points_text(step.cost)}"
        for rank, step in enumerate(purchase.steps)
    ]
    say(*(steps if len(steps) <= _MOST_STEPS_SHOWN else [*steps[:3], "  ...", steps[-1]]))
    cost, balance = (
        skill_points_text(0 if free else purchase.cost),
        f"{after.name} has {after.skill_points:,}",
    )
    if dry_run:
        say(f"That would cost {cost}. {balance}. Nothing was changed.")
    else:
        followed = " Its skills rose with it." if purchase.kind == "statistic" else ""
        say(f"{purchase.reason} for {cost}.{followed} {balance} left.")


def _save(file: Path, before: Character, after: Character) -> None:
    update_file(file, after)
    if before.ledger and (gap := advancement.unexplained(before)):
        say(
            f"{file}: skill_points had been changed by {gap:+} by hand. The ledger now records that.",
            err=True,
        )
