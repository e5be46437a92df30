"""Building a character with a live budget, and spending skill points with the cost shown first."""

import contextlib

from starlette.responses import Response

from swodes.rules import skills
from swodes.rules.advancement import Purchase, price
from swodes.rules.character import STATISTICS, Character, Species
from swodes.rules.creation import Plan, draft
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.named_vehicles import named_vehicles
from swodes.rules.templates import spread_levels, suggested_skills
from swodes.table.gear.view import vehicle_choices
from swodes.table.members import commands as members
from swodes.table.members.view import hidden_patterns, templates
from swodes.web.request_context import RequestContext, go_to
from swodes.web.routing import Routes, Who

routes = Routes()

_OTHER_SKILLS = range(3)  # rows for specialisations and custom skills


@routes.get("/cast/new", Who.SEATED)
def builder(context: RequestContext) -> Response:
    """The page asks for itself again at each change, with its fields in the query."""
    rules, problem, template = context.view.rules, "", _template(context)
    untouched = template and "name" not in context.fields
    spread = spread_levels(template, rules) if template and untouched else {}
    try:
        character, budget = draft(
            Plan("", skills=spread, template=template) if untouched else _plan(context), rules
        )
    except SwodesError as error:
        problem = str(error)
        try:  # most often a skill's name, half typed
            character, budget = draft(_plan(context, others=False), rules)
        except SwodesError:
            character, budget = draft(Plan("", template=template), rules)
    vehicle = next(iter(named_vehicles(template).values()), None) if template else None
    return context.page(
        "members/builder.html",
        character=character,
        levels={skill.name: skill.level for skill in character.skills},
        budget=budget,
        problems=[problem] if problem else budget.breaches,
        usual=skills.SKILLS,
        others=_OTHER_SKILLS,
        templates=context.see(templates),
        hidden=context.see(hidden_patterns),
        vehicle=vehicle,
        vehicles=context.see(vehicle_choices, vehicle) if vehicle else {},
        template_id=context.text("template"),
        template=template,
        suggested=suggested_skills(template) if template else {},
        typed={_field_name(name): levels for name, levels in spread.items()} or context.fields,
        field_name=_field_name,
    )


@routes.post("/cast/new", Who.SEATED)
def build(context: RequestContext) -> Response:
    party, override = not context.flag("npc"), context.flag("override")
    member_id = context.do(
        members.build_character,
        _plan(context),
        override=override,
        party=party,
        vehicle_id=context.text("vehicle"),
    )
    return go_to(f"/cast/{member_id}" if context.seat.gm else "/")


def _template(context: RequestContext) -> Character | None:
    if not context.text("template"):
        return None
    if found := context.see(templates).get(context.text("template")):
        return found.character
    raise OutOfDate("That template is no longer on offer.")


def _field_name(skill: str) -> str:
    """A template's custom skill could have the name of another field."""
    return skill if skill in skills.STATISTIC_OF else f"skill {skill}"


def _plan(context: RequestContext, *, others: bool = True) -> Plan:
    template, name = _template(context), context.text("name")
    placed = {skill: levels for skill in skills.STATISTIC_OF if (levels := context.number(skill))}
    for skill in suggested_skills(template) if template else ():
        if levels := context.number(_field_name(skill)):
            placed[skill] = levels
    for row in _OTHER_SKILLS if others else ():
        if skill := context.text(f"other_{row}"):
            placed[skill] = placed.get(skill, 0) + (context.number(f"levels_{row}") or 0)
    if template:
        return Plan(name, skills=placed, template=template, force_sensitive=context.flag("force_sensitive"))
    species: Species | str = context.view.species.get(context.text("species")) or context.text("species_name")
    bases = {one: context.number(f"base_{one}") for one in STATISTICS if isinstance(species, str)}
    return Plan(
        name,
        base={one: base for one, base in bases.items() if base is not None},
        added={one: context.number(one) or 0 for one in STATISTICS},
        skills=placed,
        species=species,
        type=context.text("type"),
        force_sensitive=context.flag("force_sensitive"),
    )


@routes.get("/cast/{member}/raise", Who.SEATED)
def prices(context: RequestContext) -> Response:
    member, rules = context.view.member(context.text("member")), context.view.rules
    if not (character := member.character):
        raise SwodesError(f"{member.name} has no skill points to spend.")
    offers: dict[str, list[Purchase]] = {"Skills": [], "Statistics": []}
    for name in (*sorted(skill.name for skill in character.skills), *character.statistics):
        with contextlib.suppress(SwodesError):  # at the limit on levels
            offers["Statistics" if name in STATISTICS else "Skills"].append(price(character, name, rules))
    quote, problem = None, ""
    if context.text("skill"):
        try:
            quote = price(character, context.text("skill"), rules, context.number("to"))
        except SwodesError as error:
            problem = str(error)
    return context.page(
        "members/raise.html",
        id=context.text("member"),
        character=character,
        offers=offers,
        quote=quote,
        problem=problem,
        asked={name: context.text(name) for name in ("skill", "to")},
    )


@routes.post("/cast/{member}/raise", Who.SEATED)
def buy(context: RequestContext) -> str:
    cost = (
        int(context.text("cost"))
        if context.text("cost").isdecimal() and len(context.text("cost")) < 18
        else 0
    )
    return context.do(
        members.raise_skill,
        context.text("member"),
        context.text("skill"),
        context.number("to") or 0,
        cost,
        free=context.flag("free"),
    )
