"""What `roll` and `odds` share: their options, and who rolls."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

import click

from swodes.rules.dice import LEVEL_OFFSET
from swodes.rules.effort import USUAL_EFFORT, Effort
from swodes.rules.errors import SwodesError, prefix_errors, quoted
from swodes.rules.house import HouseRules
from swodes.rules.limits import check_range
from swodes.rules.notation import Score, looks_like_level, parse_level, parse_modifier

_Function = TypeVar("_Function", bound=Callable[..., None])


class SignedCommand(click.Command):
    """A command whose arguments may be negative, as `-1` and `-1D` are."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A leading space hides the minus from click, which still refuses a mistyped option.
        return super().parse_args(ctx, [f" {word}" if re.match("-[0-9]", word) else word for word in args])


def roll_options(command: _Function) -> _Function:
    options = (
        click.option("--vs", metavar="N|NAME", help="The difficulty: a number, or a name such as moderate."),
        click.option("--against", metavar="LEVEL", help="The opponent's level, for an opposed roll."),
        click.option("--mod", "mods", metavar="N|CODE", multiple=True, help="Add 3, or -1D. May repeat."),
        click.option("--force-point", is_flag=True, help="Count a level L as 2L + 5."),
        click.option("--together", type=int, default=1, metavar="N", help="N work on it, with the roller."),
        click.option("--prepare", type=int, default=0, metavar="N", help="Double the time N times, up to 3."),
        click.option("--rush", is_flag=True, help="Take half the time, with half the dice."),
        click.option("--rules", "rules_file", metavar="FILE", help="A house-rules file."),
        click.option("--json", "as_json", is_flag=True, help="Print JSON."),
    )
    for option in reversed(options):
        command = option(command)
    return command


@dataclass(frozen=True)
class Roller:
    """One side of a roll: a level and what joins it."""

    label: str
    level: int
    terms: tuple[tuple[str, int], ...] = ()
    in_d6: Score = field(default_factory=Score)  # the same roll in D6, where it was given in dice

    @property
    def modifier(self) -> int:
        return sum(value for _, value in self.terms)

    @property
    def score(self) -> int:
        return check_range(self.level + self.modifier, "level with its modifiers")


def parse_roller(text: str, mods: Iterable[str] = (), force_point: bool = False) -> Roller:
    """From a typed level or `FILE:skill`, and the `--mod` options."""
    text, modifiers = text.strip(), [parse_modifier(mod, several=False) for mod in mods]
    modifier = sum(modifiers, Score())
    terms = [("Modifier", each.flat) for each in modifiers if each.flat or not each.codes]
    if dice := modifier.code:
        terms.append((f"Modifier ({'' if dice.negative else '+'}{dice})", dice.bonus))
    if ":" in text or text.lower().endswith(".toml") or not looks_like_level(text):
        label, level, own = _from_character(text, force_point)
        return Roller(label, level, (*own, *terms))
    typed = parse_level(text)
    level = typed.level
    if force_point:
        terms.insert(0, ("Force Point", level + LEVEL_OFFSET))
    if not typed.code:
        return Roller("Level", level, tuple(terms))
    in_d6 = (typed + typed if force_point else typed) + modifier
    label = f"Level ({typed.code}{f' {typed.flat:+}' if typed.flat else ''})"
    return Roller(label, level, tuple(terms), in_d6)


def with_effort(who: Roller, effort: Effort) -> Roller:
    """Returns the roller with helpers, preparing or rushing. A rushed roll has no dice to compare with."""
    if effort == USUAL_EFFORT:
        return who
    from swodes.rules.purposes import Term
    from swodes.rules.terms import effort_terms, with_modifiers

    rolled = tuple(Term(*term) for term in ((who.label, who.level), *who.terms))
    in_d6 = who.in_d6 + Score((effort.dice,)) if who.in_d6.codes and not effort.rushed else Score()
    return replace(who, terms=with_modifiers(rolled, effort_terms(effort))[1:], in_d6=in_d6)


def house_rules(file: str | None) -> HouseRules:
    if file is None:
        return HouseRules()
    from swodes.files.house import read_rules

    return read_rules(Path(file.strip()))


def at_most_one(**options: object) -> None:
    given = [f"--{name}" for name, value in options.items() if value is not None]
    if len(given) > 1:
        raise click.UsageError(f"{' and '.join(given)} cannot be used together. Choose one.")


def print_json(report: object) -> None:
    import json

    click.echo(json.dumps(report, indent=2))


def split_reference(text: str) -> tuple[str, str]:
    """The file and the skill of `FILE:skill`. A drive letter and a specialisation have colons too."""
    colons = [match.start() for match in re.finditer(r":(?![\\/])", text)]
    if not colons:
        if text.lower().endswith(".toml"):
            raise SwodesError(f"{text}: name a skill after the file, as in {text}:blaster.")
        raise SwodesError(
            f"{quoted(text)} is not a level. Give a number, a dice code such as 4D+2, or FILE:skill."
        )
    at = next((place for place in colons if text[:place].lower().endswith(".toml")), colons[0])
    return text[:at], text[at + 1 :].strip()


def _from_character(text: str, force_point: bool) -> tuple[str, int, Iterable[tuple[str, int]]]:
    file, skill = split_reference(text)
    from swodes.files.character import read_character
    from swodes.rules.combat.condition import Combatant
    from swodes.rules.purposes import SkillRoll
    from swodes.rules.terms import terms

    character = read_character(Path(file))
    with prefix_errors(file):
        (label, level), *others = terms(Combatant(character, force_point=force_point), SkillRoll(skill))
    return f"{character.name}: {label}", level, others
