"""Building a character with a live budget, and spending skill points with the cost shown first."""

import contextlib

from starlette.responses import Response

from swodes.rules import skills
from swodes.rules.advancement import Purchase, price
from swodes.rules.character import STATISTICS, Species
from swodes.rules.creation import Plan, draft
from swodes.rules.errors import SwodesError
from swodes.table import members
from swodes.web.routing import Routes, Who
from swodes.web.visit import Visit, go_to

routes = Routes()

_OTHER_SKILLS = range(3)  # rows for specialisations and custom skills


@routes.get("/cast/new", Who.SEATED)
def builder(visit: Visit) -> Response:
    """The page asks for itself again at each change, with its fields in the query."""
    rules, problem = visit.view.rules, ""
    try:
        character, budget = draft(_plan(visit), rules)
    except SwodesError as error:
        problem = str(error)
        try:  # most often a skill's name, half typed
            character, budget = draft(_plan(visit, others=False), rules)
        except SwodesError:
            character, budget = draft(Plan(""), rules)
    return visit.page(
        "builder.html",
        character=character,
        levels={skill.name: skill.level for skill in character.skills},
        budget=budget,
        problems=[problem] if problem else budget.breaches,
        usual=skills.SKILLS,
        others=_OTHER_SKILLS,
    )


@routes.post("/cast/new", Who.SEATED)
def build(visit: Visit) -> Response:
    party, override = not visit.flag("npc"), visit.flag("override")
    member_id = visit.do(members.build_character, _plan(visit), override=override, party=party)
    return go_to(f"/cast/{member_id}" if visit.seat.gm else "/")


def _plan(visit: Visit, *, others: bool = True) -> Plan:
    placed = {name: levels for name in skills.STATISTIC_OF if (levels := visit.number(name))}
    for row in _OTHER_SKILLS if others else ():
        if name := visit.text(f"other_{row}")[:120]:
            placed[name] = placed.get(name, 0) + (visit.number(f"levels_{row}") or 0)
    species: Species | str = visit.view.species.get(visit.text("species")) or visit.text("species_name")[:120]
    bases = {name: visit.number(f"base_{name}") for name in STATISTICS if isinstance(species, str)}
    return Plan(
        " ".join(visit.text("name").split())[:120],
        base={name: base for name, base in bases.items() if base is not None},
        added={name: visit.number(name) or 0 for name in STATISTICS},
        skills=placed,
        species=species,
        type=visit.text("type")[:120],
        force_sensitive=visit.flag("force_sensitive"),
    )


@routes.get("/cast/{member}/raise", Who.SEATED)
def prices(visit: Visit) -> Response:
    member, rules = visit.view.member(visit.text("member")), visit.view.rules
    if not (character := member.character):
        raise SwodesError(f"{member.name} has no skill points to spend.")
    offers: dict[str, list[Purchase]] = {"Skills": [], "Statistics": []}
    for name in (*sorted(skill.name for skill in character.skills), *character.statistics):
        with contextlib.suppress(SwodesError):  # at the limit on levels
            offers["Statistics" if name in STATISTICS else "Skills"].append(price(character, name, rules))
    quote, problem = None, ""
    if visit.text("skill"):
        try:
            quote = price(character, visit.text("skill"), rules, visit.number("to"))
        except SwodesError as error:
            problem = str(error)
    return visit.page(
        "raise.html",
        id=visit.text("member"),
        character=character,
        offers=offers,
        quote=quote,
        problem=problem,
        asked={name: visit.text(name) for name in ("skill", "to")},
    )


@routes.post("/cast/{member}/raise", Who.SEATED)
def buy(visit: Visit) -> str:
    cost = int(visit.text("cost")) if visit.text("cost").isdecimal() and len(visit.text("cost")) < 18 else 0
    return visit.do(
        members.raise_skill,
        visit.text("member"),
        visit.text("skill"),
        visit.number("to") or 0,
        cost,
        free=visit.flag("free"),
    )
