"""Commands on the party and the cast: adding, copying, awarding and raising."""

import re
from collections.abc import Sequence
from dataclasses import replace

from swodes.rules import advancement
from swodes.rules.character import CastMember
from swodes.rules.creation import Plan, create
from swodes.rules.dice import skill_points
from swodes.rules.errors import SwodesError
from swodes.table.commands.rolling import strike_from_call
from swodes.table.commands.seats import unseat
from swodes.table.fight import member_status
from swodes.table.records.members import Member
from swodes.table.records.rolls import Call, ForcePoint
from swodes.table.records.seats import Seat
from swodes.table.state import Action, Forbidden, players_too

MOST_COPIES = 50
MOST_OF_A_PLAYER = 10


def add_member(act: Action, sheet: CastMember, *, party: bool = True, toml: str = "") -> str:
    return import_members(act, [Member.of(sheet, toml=toml)], party=party)[0]


@players_too
def import_members(act: Action, found: Sequence[Member], *, party: bool = True) -> list[str]:
    """What a player brings joins the party, and is theirs."""
    seat = act.get(Seat, act.seat.id)
    if seat and (
        any(member.species for member in found) or len(seat.members) + len(found) > MOST_OF_A_PLAYER
    ):
        raise Forbidden("Ask the GM to add that.")
    added = []
    for member in found:
        in_party = (party or not act.seat.gm) and not member.species
        added.append(act.add(replace(member, party=in_party, hidden=not in_party)))
    names = ", ".join(member.name for member in found)
    act.label = f"Added {names}"
    if seat:
        act.put(seat.id, replace(seat, members=(*seat.members, *added)))
        act.log(f"{seat.name} brings {names} to the party.")
    return added


@players_too
def build_character(act: Action, plan: Plan, *, override: bool = False, party: bool = True) -> str:
    if override and not act.seat.gm:
        raise Forbidden("Only the GM can allow a character past the budget.")
    return add_member(act, create(plan, act.rules, override=override), party=party)


def copy_member(act: Action, member_id: str, count: int) -> list[str]:
    """Numbered copies in the cast, going on from any that are there."""
    if not 1 <= count <= MOST_COPIES:
        raise SwodesError(f"Make from 1 to {MOST_COPIES} copies at a time.")
    member = act.member(member_id)
    name = re.sub(r" [0-9]{1,4}$", "", member.name)
    numbered = (re.fullmatch(rf"{re.escape(name)} ([0-9]{{1,4}})", m.name) for m in act.all(Member).values())
    last = max((int(match[1]) for match in numbered if match), default=0)
    copies = [act.add(replace(member, party=False, toml="")) for _ in range(count)]
    for number, copy_id in enumerate(copies, last + 1):
        act.put_sheet(copy_id, replace(member.sheet, name=f"{name} {number}"))
    act.label = f"Made {count} of {name}"
    return copies


def place_member(act: Action, member_id: str, place: str) -> None:
    """In the `party`, or in the cast as `known` or `hidden`."""
    member = act.member(member_id)
    if place not in ("party", "known", "hidden") or (place == "party" and member.species):
        raise SwodesError(f"{member.name} cannot be moved there.")
    if place != "party":
        _leave_party(act, member_id)
    else:
        member_status.join_party(act, member_id)
    act.put(member_id, replace(member, party=place == "party", hidden=place == "hidden"))
    act.label = f"{member.name} is {'in the party' if place == 'party' else place}"


def remove_member(act: Action, member_id: str) -> None:
    name = act.member(member_id).name
    member_status.forget(act, member_id)
    _leave_party(act, member_id)
    act.delete(ForcePoint, member_id)
    act.delete(Member, member_id)
    act.label = f"Removed {name}"


def clear_problems(act: Action, member_id: str) -> None:
    member = act.member(member_id)
    act.put(member_id, replace(member, problems=()))
    act.label = f"Checked {member.name}"


def award_points(act: Action, member_ids: Sequence[str], amount: int, currency: str, reason: str = "") -> str:
    """`currency` is `skill` or `character`, and the log names both when they differ."""
    if not member_ids or amount < 1:
        raise SwodesError("Choose who gets the award, and give 1 point or more.")
    if currency not in ("skill", "character"):
        raise SwodesError("Say whether the award is in skill points or in Character Points.")
    points = skill_points(amount) if currency == "character" else amount
    given = advancement.skill_points_text(points)
    if currency == "character":
        given += f" ({amount} Character Point{'' if amount == 1 else 's'})"
    members = {member_id: act.member(member_id) for member_id in member_ids}
    for member_id in members:
        act.put_sheet(member_id, advancement.award(act.character(member_id), points, reason or "Award"))
    names = ", ".join(member.name for member in members.values())
    text = f"{given}{' each' if len(members) > 1 else ''} to {names}" + (f": {reason}" if reason else ".")
    act.log(text, secret=not all(member.party for member in members.values()))
    return text


@players_too
def raise_skill(act: Action, member_id: str, name: str, to: int, cost: int, *, free: bool = False) -> str:
    """`cost` is what the buyer was shown. If the price has moved since, nothing is bought."""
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
    act.log(text, secret=not act.member(member_id).party)
    return text


def _leave_party(act: Action, member_id: str) -> None:
    unseat(act, member_id)
    member_status.leave_party(act, member_id)
    for call_id in act.all(Call):
        strike_from_call(act, call_id, member_id)
