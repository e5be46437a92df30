"""What the character commands share."""

import re
from pathlib import Path

import click

from swodes.rules.creation import Budget

PATH = click.Path(path_type=Path, readable=False)  # our own errors say more than click's

file_argument = click.argument("file", type=PATH)
rules_option = click.option("--rules", "rules_file", metavar="FILE", help="A house-rules file.")
force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


def strip_controls(text: str) -> str:
    """The text on one line, with a space for each control character."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def say(*lines: str, err: bool = False) -> None:
    click.echo("\n".join(map(strip_controls, lines)), err=err)


def unspent(budget: Budget | None) -> list[str]:
    if budget is None:
        return []
    parts = (
        (budget.points_left, budget.points, "statistic points"),
        (budget.levels_left, budget.levels, "free skill levels"),
    )
    shown = " and ".join(f"{left} of {whole} {what}" for left, whole, what in parts if left > 0)
    return [f"Unspent: {shown}."] if shown else []
