"""Building a character by question and answer. A wrong answer is explained and asked again."""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import click

from swodes.cli.character.choices import find_species, parse_numbers
from swodes.cli.character.common import say, strip_controls
from swodes.cli.character.show import character_lines
from swodes.rules import skills
from swodes.rules.advancement import skill_to_raise
from swodes.rules.character import STATISTICS, Character
from swodes.rules.checks import titled
from swodes.rules.creation import Plan, draft, statistic_named
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.house import HouseRules
from swodes.rules.templates import spread_levels

_SKILL_HELP = (
    "Type a skill and the levels to add to it, such as: blaster 5",
    "  blaster: heavy pistol 2   a specialisation",
    "  sabacc (perception) 3     a custom skill",
    "  blaster 0, dex 6          take levels back, or change a statistic's points",
    "  ?                         list the usual skills",
)


def ask_plan(plan: Plan, usual_name: str, rules: HouseRules, *, override: bool) -> Plan:
    """Ask for whatever the plan does not yet say."""
    say("Enter takes the answer in [brackets]. Ctrl-C leaves without writing anything.", "")
    name = plan.name.strip() or click.prompt("Name", strip_controls(usual_name)).strip() or usual_name
    added = {statistic_named(statistic): points for statistic, points in plan.added.items()}
    dialogue = _Dialogue(replace(plan, name=name, added=added), rules, override)
    if plan.template:
        dialogue.ask_template_skills(plan.template)
    else:
        dialogue.ask_species()
        dialogue.ask_statistics()
        dialogue.ask_skills()
    say("")
    return dialogue.plan


@dataclass
class _Dialogue:
    plan: Plan
    rules: HouseRules
    override: bool

    def ask_species(self) -> None:
        if not self.plan.species and not self.plan.base:
            self._ask(
                "Species (a name, or its file)",
                "Human",
                lambda answer: replace(self.plan, species=find_species(answer)),
            )
        species = self.plan.species
        if isinstance(species, str) and species.lower() != "human" and not self.plan.base:
            self._ask(
                "Base scores that are not 2, such as str 6, kno 0",
                "",
                lambda answer: replace(self.plan, base=parse_numbers([answer], "str 6, kno 0")),
            )
        if not self.plan.type:
            self._ask("Type, such as Smuggler", "", lambda answer: replace(self.plan, type=answer))
        if not self.plan.force_sensitive:
            self.plan = replace(self.plan, force_sensitive=click.confirm("Force-sensitive?"))

    def ask_statistics(self) -> None:
        say("", f"Add {draft(self.plan, self.rules)[1].points} points to the six statistics.")
        for statistic in STATISTICS:
            self._ask_statistic(statistic)
        say(*character_lines(draft(self.plan, self.rules)[0])[:-1])

    def _ask_statistic(self, statistic: str) -> None:
        character, budget = draft(self.plan, self.rules)
        if statistic in self.plan.added or (budget.points_left <= 0 and not self.override):
            return
        most = max(0, min(budget.most_added[statistic], budget.points_left))

        def added(answer: str) -> Plan:
            try:
                return replace(self.plan, added={**self.plan.added, statistic: int(answer)})
            except ValueError:
                raise SwodesError(f"{quoted(answer)} is not a whole number. Give 0 to {most}.") from None

        level = character.statistics[statistic]
        self._ask(f"({budget.points_left} left) {titled(statistic)} is {level}. Add 0 to {most}", "0", added)

    def ask_template_skills(self, template: Character) -> None:
        say("", *character_lines(template)[:-1], "")
        spread = spread_levels(template, self.rules, self.plan.skills)
        listed = ", ".join(f"{name} +{levels}" for name, levels in spread.items())
        say(*textwrap.wrap(f"The free skill levels could go to: {listed}." if spread else "", 79))
        if spread and click.confirm("Take those?", default=True):
            self.plan = replace(self.plan, skills=spread)
            if draft(self.plan, self.rules)[1].levels_left <= 0:
                return
        self.ask_skills()

    def ask_skills(self) -> None:
        levels, cap = draft(self.plan, self.rules)[1].levels, self.rules.starting_skill_cap
        say("", f"Place {levels} free skill levels, at most {cap} in one skill.", *_SKILL_HELP)
        while True:
            budget = draft(self.plan, self.rules)[1]
            points = f", and {budget.points_left} for statistics" if budget.points_left else ""
            answer = self._ask(
                f"({budget.levels_left} left{points}) Skill, or Enter to finish", "", self._placed
            )
            if answer == "?":
                for statistic, names in skills.SKILLS.items():
                    say(
                        *textwrap.wrap(f"{titled(statistic)}: {', '.join(names)}", 79, subsequent_indent="  ")
                    )
            elif answer:
                self._tell_levels(parse_numbers([answer], ""))
            elif max(budget.levels_left, budget.points_left) <= 0 or click.confirm(
                "Finish with some unspent?", default=True
            ):
                return

    def _tell_levels(self, names: Iterable[str]) -> None:
        character = draft(self.plan, self.rules)[0]
        for name in names:
            if statistic := skills.usual_statistic(name):
                say(f"  {titled(statistic)} is now {character.statistics[statistic]}.")
            else:
                skill = skill_to_raise(character, name)
                say(f"  {titled(skill.name)} is now {skill.level}.")

    def _placed(self, answer: str) -> Plan:
        added, placed = dict(self.plan.added), dict(self.plan.skills)
        for name, number in parse_numbers([] if answer == "?" else [answer], "blaster 5").items():
            if statistic := skills.usual_statistic(name):
                added[statistic] = number
                continue
            character = draft(replace(self.plan, skills=placed), self.rules)[0]
            wanted = skill_to_raise(character, name).name
            # A skill named again keeps its first spelling, which may say what statistic it is under.
            placed[next((old for old in placed if skill_to_raise(character, old).name == wanted), name)] = (
                number
            )
        return replace(self.plan, added=added, skills=placed)

    def _ask(self, question: str, default: str, change: Callable[[str], Plan]) -> str:
        while True:
            answer: str = click.prompt(question, default, show_default=bool(default)).strip()
            try:
                plan = change(answer)
                known = draft(self.plan, self.rules)[1].breaches
                breaches = [breach for breach in draft(plan, self.rules)[1].breaches if breach not in known]
            except SwodesError as error:
                say(f"  {error}")
                continue
            for breach in breaches:
                say(f"  {breach}{' The GM allows it.' if self.override else ''}")
            if self.override or not breaches:
                self.plan = plan
                return answer
