"""Commands on the party and the cast: adding, approving, copying, awarding and raising."""

import re
from collections.abc import Sequence
from dataclasses import replace

from swodes.rules import advancement
from swodes.rules.character import CastMember
from swodes.rules.creation import Plan, create
from swodes.rules.credits import add_credits, credits_text
from swodes.rules.dice import skill_points
from swodes.rules.errors import SwodesError
from swodes.rules.named_vehicles import named_vehicles
from swodes.table.core.feature import clean_up
from swodes.table.core.member import Member
from swodes.table.core.seat import Seat
from swodes.table.core.state import Action, Forbidden, players_too
from swodes.table.fight import member_status
from swodes.table.gear.commands import choose_vehicle
from swodes.table.members.sheet_fields import LONGEST_NAME

MOST_COPIES = 50
MOST_OF_A_PLAYER = 10


def add_member(act: Action, sheet: CastMember, *, party: bool = True, toml: str = "") -> str:
    return import_members(act, [Member.of(sheet, toml=toml)], party=party)[0]


@players_too
def import_members(act: Action, found: Sequence[Member], *, party: bool = True) -> list[str]:
    """Add members, and return their ids. A player's could hold any numbers, so they wait for approval."""
    return _add_members(act, found, party=party, approved=False)


def import_party_and_cast(act: Action, found: Sequence[Member]) -> None:
    """Adds another campaign's members. Its party joins this one, and all the others are hidden."""
    for member in found:
        _add_members(act, [member], party=member.party, approved=False)
    act.label = f"Added {len(found)} from another campaign"


@players_too
def build_character(
    act: Action, plan: Plan, *, override: bool = False, party: bool = True, vehicle_id: str = ""
) -> str:
    """A player's character joins the party at once, unless it has base scores of their own choosing.

    `vehicle_id` is the choice for a vehicle that its template names.
    """
    if override and not act.seat.gm:
        raise Forbidden("Only the GM can allow a character past the budget.")
    plan = replace(plan, name=" ".join(plan.name.split()))
    names = (plan.name, plan.type, plan.species if isinstance(plan.species, str) else "", *plan.skills)
    if any(len(name) > LONGEST_NAME for name in names):
        raise SwodesError(f"A name is past the limit of {LONGEST_NAME} letters.")
    doubted = plan.template and any(
        one.problems and one.character == plan.template for one in act.cast.values()
    )
    problems = ("Check this sheet: its template could not be read for certain.",) if doubted else ()
    member = Member.of(create(plan, act.rules, override=override), problems=problems)
    member_id = _add_members(act, [member], party=party, approved=not plan.has_own_base)[0]
    if plan.template and act.member(member_id).party:
        _settle_vehicle(act, member_id, vehicle_id)
    return member_id


def _settle_vehicle(act: Action, member_id: str, vehicle_id: str) -> None:
    """Brings the chosen vehicle for the first that the equipment names, or else tells the GM of it."""
    character = act.character(member_id)
    if not (named := named_vehicles(character)):
        return
    key, line = next(iter(named.items()))
    if vehicle_id:
        choose_vehicle(act, member_id, key, vehicle_id)
    else:
        act.log(f"{character.name} has {line.name}. Choose its vehicle under Gear on the sheet.", secret=True)


def _add_members(act: Action, found: Sequence[Member], *, party: bool, approved: bool) -> list[str]:
    names, seat = ", ".join(member.name for member in found), act.get(Seat, act.seat.id)
    act.label = f"Added {names}"
    if not seat:
        placed = ((member, party and not member.is_pattern) for member in found)
        return [act.add(replace(member, party=joins, hidden=not joins)) for member, joins in placed]
    waiting = sum(member.brought_by == seat.id for member in act.all(Member).values())
    if (
        any(member.is_pattern for member in found)
        or len(seat.members) + waiting + len(found) > MOST_OF_A_PLAYER
    ):
        raise Forbidden("Ask the GM to add that.")
    added = [act.add(replace(member, party=False, hidden=True, brought_by=seat.id)) for member in found]
    if approved:
        place_members(act, added, "party")
        act.label = f"Added {names}"
    return added


def copy_member(act: Action, member_id: str, count: int) -> list[str]:
    """Add numbered copies to the cast, counting on from any that are there."""
    if not 1 <= count <= MOST_COPIES:
        raise SwodesError(f"Make from 1 to {MOST_COPIES} copies at a time.")
    member = act.member(member_id)
    name = re.sub(r" [0-9]{1,4}$", "", member.name)
    numbered = (re.fullmatch(rf"{re.escape(name)} ([0-9]{{1,4}})", m.name) for m in act.all(Member).values())
    last = max((int(match[1]) for match in numbered if match), default=0)
    copies = [act.add(replace(member, party=False, toml="", brought_by="")) for _ in range(count)]
    for number, copy_id in enumerate(copies, last + 1):
        act.put_sheet(copy_id, replace(member.sheet, name=f"{name} {number}"))
    act.label = f"Made {count} of {name}"
    return copies


def place_member(act: Action, member_id: str, place: str) -> None:
    """Move a member into the `party`, or into the cast as `known` or `hidden`.

    Moving one that a player brought into the party approves it, and that player runs it.
    """
    member = act.member(member_id)
    if place not in ("party", "known", "hidden") or (place == "party" and member.is_pattern):
        raise SwodesError(f"{member.name} cannot be moved there.")
    if place == "party":
        member_status.join_party(act, member_id)
    act.put(member_id, replace(member, party=place == "party", hidden=place == "hidden", brought_by=""))
    if member.party:
        clean_up(act)
    act.label = f"{member.name} is {'in the party' if place == 'party' else place}"
    if place == "party" and (seat := act.get(Seat, member.brought_by)):
        act.put(seat.id, replace(seat, members=(*seat.members, member_id)))
        act.log(f"{seat.name} brings {member.name} to the party.")


def place_members(act: Action, member_ids: Sequence[str], place: str) -> None:
    for member_id in _chosen(member_ids):
        place_member(act, member_id, place)
    if len(member_ids) > 1:
        act.label = f"{len(member_ids)} of the cast are {'in the party' if place == 'party' else place}"


def remove_member(act: Action, member_id: str) -> None:
    member = act.member(member_id)
    act.delete(Member, member_id)
    clean_up(act)
    act.label = f"Removed {member.name}"
    if seat := act.get(Seat, member.brought_by):
        act.log(f"The GM turns down what {seat.name} brought.")


def remove_members(act: Action, member_ids: Sequence[str]) -> str:
    chosen = _chosen(member_ids)
    for member_id in chosen:
        remove_member(act, member_id)
    if len(chosen) > 1:
        act.label = f"Removed {len(chosen)} of the cast"
    return f"{act.label}."


def _chosen(member_ids: Sequence[str]) -> list[str]:
    if not member_ids:
        raise SwodesError("Tick someone first.")
    return list(dict.fromkeys(member_ids))


def clear_problems(act: Action, member_id: str) -> None:
    member = act.member(member_id)
    act.put(member_id, replace(member, problems=()))
    act.label = f"Checked {member.name}"


def award_points(act: Action, member_ids: Sequence[str], amount: int, currency: str, reason: str = "") -> str:
    """`currency` is `skill`, `character` or `credits`. The log names Character Points' skill points too."""
    if not member_ids or amount < 1:
        raise SwodesError("Choose who gets the award, and give 1 or more.")
    if currency not in ("skill", "character", "credits"):
        raise SwodesError("Say whether the award is in skill points, Character Points or credits.")
    points = skill_points(amount) if currency == "character" else amount
    given = credits_text(amount) if currency == "credits" else advancement.skill_points_text(points)
    if currency == "character":
        given += f" ({amount} Character Point{'' if amount == 1 else 's'})"
    add = add_credits if currency == "credits" else advancement.award
    members = {member_id: act.member(member_id) for member_id in member_ids}
    for member_id in members:
        act.put_sheet(member_id, add(act.character(member_id), points, reason or "Award"))
    names = ", ".join(member.name for member in members.values())
    text = f"{given}{' each' if len(members) > 1 else ''} to {names}" + (f": {reason}" if reason else ".")
    act.log(text, secret=not all(member.party for member in members.values()), milestone=True)
    return text


@players_too
def raise_skill(act: Action, member_id: str, name: str, to: int, cost: int, *, free: bool = False) -> str:
    """Buy a raise. `cost` is what the buyer was shown. If the price has moved since, nothing is bought."""
    act.must_run(member_id)
    if free and not act.seat.gm:
        raise Forbidden("Only the GM can give a raise for nothing.")
    character = act.character(member_id)
    purchase = advancement.price(character, name, act.rules, to)
    if purchase.cost != cost:
        raise SwodesError(f"That now costs {advancement.skill_points_text(purchase.cost)}, not {cost}.")
    act.put_sheet(member_id, advancement.buy(character, name, act.rules, to, free=free))
    paid = "as the GM's gift" if free else f"for {advancement.skill_points_text(cost)}"
    text = f"{character.name} {purchase.reason[0].lower()}{purchase.reason[1:]} {paid}."
    act.log(text, secret=not act.member(member_id).party, milestone=True)
    return text
