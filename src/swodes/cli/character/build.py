"""`swodes character new`."""

import sys
from dataclasses import replace
from pathlib import Path

import click

from swodes.cli.character.choices import find_species, find_template, parse_numbers
from swodes.cli.character.common import PATH, file_argument, force_option, rules_option, say, unspent
from swodes.cli.character.dialogue import ask_plan
from swodes.cli.character.show import character_lines
from swodes.cli.rolling import house_rules
from swodes.files.character import write_member
from swodes.files.safe import refuse_existing
from swodes.rules.creation import HUMAN_BASE, Plan, create, draft
from swodes.rules.errors import SwodesError, prefix_errors
from swodes.rules.templates import spread_levels


@click.command()
@file_argument
@click.option("--name", default="", help="Without it, the file's name.")
@click.option("--add", multiple=True, metavar="dex=7,...", help="The points added to each statistic.")
@click.option("--skill", multiple=True, metavar="blaster=7,...", help="The free levels placed in each skill.")
@click.option(
    "--base", multiple=True, metavar="str=6,...", help="Base scores, where they are not a human's 2."
)
@click.option(
    "--species", default="", metavar="NAME|FILE", help="A name, or a species' file from `swodes cast`."
)
@click.option("--template", default="", metavar="NAME|FILE", help="A template in --book, or its file.")
@click.option("--spread", is_flag=True, help="Spread the free levels left over among the template's skills.")
@click.option("--book", type=PATH, metavar="FILE", help="A book from which to lift the species or template.")
@click.option("--type", "role", default="", metavar="TEXT", help="What the character is, such as Smuggler.")
@click.option("--force-sensitive", is_flag=True, help="Begin with two Force Points, not one.")
@click.option("--override", is_flag=True, help="As the GM, allow more than the budget.")
@click.option("--ask/--no-ask", default=None, help="Ask step by step, or never ask.")
@rules_option
@force_option
def new(
    file: Path,
    name: str,
    add: tuple[str, ...],
    skill: tuple[str, ...],
    base: tuple[str, ...],
    species: str,
    template: str,
    spread: bool,
    book: Path | None,
    role: str,
    force_sensitive: bool,
    override: bool,
    ask: bool | None,
    rules_file: str | None,
    force: bool,
) -> None:
    """Build a character.

    Without --add or --skill, at a terminal, it asks step by step. A human has 2 in each statistic and adds
    21 points, at most 7 to one; then places 25 free skill levels, at most 7 in one. A template may
    give more levels.

    \b
    Examples:
      swodes character new mara.toml
      swodes character new mara.toml --add dex=7,mec=7,per=7 --skill blaster=7,dodge=5
      swodes character new grul.toml --base str=6,kno=0 --add str=7
      swodes character new grul.toml --species Orrow --book aliens.pdf
      swodes character new tam.toml --template Smuggler --book rules.pdf --spread
    """
    if spread and not template:
        raise click.UsageError("--spread needs a --template.")
    rules = house_rules(rules_file)
    if not force:
        refuse_existing(file)
    plan = Plan(
        name,
        parse_numbers(base, "--base str=6,kno=0"),
        parse_numbers(add, "--add dex=7,per=4"),
        parse_numbers(skill, "--skill blaster=7,dodge=5"),
        find_species(species, None if template else book),
        role,
        force_sensitive,
        find_template(template, book) if template else None,
    )
    if spread and plan.template:
        plan = replace(plan, skills=spread_levels(plan.template, rules, plan.skills))
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    usual_name = file.stem.replace("_", " ").title()
    if ask or (ask is None and at_terminal and not (add or skill or spread)):
        plan = ask_plan(plan, usual_name, rules, override=override)
    elif not name:
        plan = replace(plan, name=usual_name)
    with prefix_errors(file):
        budget = draft(plan, rules)[1]
        if budget.breaches and not override:
            raise SwodesError(f"{' '.join(budget.breaches)} The GM can allow it with --override.")
        character = create(plan, rules, override=override)
    write_member(file, character, replace=force)
    notes = [f"The GM's override: {breach}" for breach in budget.breaches]
    if isinstance(plan.species, str) and plan.species.lower() not in ("", "human") and not plan.base:
        notes.append(f"The base scores are a human's {HUMAN_BASE}. For others, give --base or --book.")
    if plan.template and budget.levels_left > 0:
        notes.append("To place the free levels, build it again with --skill or --spread, and --force.")
    say(*character_lines(character), *unspent(budget), *notes, f"Wrote {file}.")
