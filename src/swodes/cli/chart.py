"""`swodes level`, `swodes bonus` and `swodes chart`: conversion on the fly."""

import re

import click

from swodes.cli.rolling import SignedCommand
from swodes.rules import dice

_MOST_DICE = 15


def _whole(words: tuple[str, ...]) -> list[str]:
    """`4D + 2`, typed with no quotes, is one code."""
    typed = "\0".join(word.strip() for word in words)
    return re.sub(r"\0?\+\0?(?=[0-9]+(?:\0|\Z))", "+", typed).split("\0")


@click.command(cls=SignedCommand)
@click.argument("codes", metavar="CODE...", nargs=-1, required=True)
def level(codes: tuple[str, ...]) -> None:
    """Convert a skill, a statistic or damage to its level.

    \b
    Example:
      swodes level 4D+2
    """
    click.echo("\n".join(str(dice.level(code)) for code in _whole(codes)))


@click.command(cls=SignedCommand)
@click.argument("codes", metavar="CODE...", nargs=-1, required=True)
def bonus(codes: tuple[str, ...]) -> None:
    """Convert a device or a penalty to its bonus.

    A bonus joins another roll: armour, fire control, shields, cover.

    \b
    Examples:
      swodes bonus 1D+2
      swodes bonus -1D
    """
    click.echo("\n".join(str(dice.bonus(code)) for code in _whole(codes)))


@click.command()
def chart() -> None:
    """Show 1D to 15D, with pips, as levels and as bonuses.

    \b
    Example:
      swodes chart
    """
    click.echo("    |    ".join(["Code   Level  Bonus"] * dice.PIPS_PER_DIE))
    for count in range(1, _MOST_DICE + 1):
        codes = (dice.DiceCode(count, pips) for pips in range(dice.PIPS_PER_DIE))
        click.echo("    |    ".join(f"{code!s:<6} {code.level:>5}  {code.bonus:>+5}" for code in codes))
    click.echo("\nLevel: a skill, a statistic, damage or hull. Bonus: whatever is added to another roll.")
