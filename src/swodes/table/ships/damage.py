"""What the GM does to a vehicle outright: it loses a part, or is mended at her price."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from swodes.rules.combat import losses
from swodes.rules.combat.badges import outward_labels
from swodes.rules.combat.condition import UNDAMAGED
from swodes.rules.combat.losses import Part
from swodes.rules.combat.vehicles import Damage
from swodes.rules.credits import add_credits, credits_text
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.table.core.state import Action, State
from swodes.table.fight import roster
from swodes.table.fight.resolving import change_condition
from swodes.table.fight.roster import FighterState
from swodes.table.ships.records import RolledLoss

NO_VEHICLE = "That vehicle is no longer there."


@dataclass(frozen=True)
class Price:
    """What the GM asks for a repair, and the character who pays it."""

    credits: int = 0
    payer: str = ""


FREE = Price()


def lose_parts(act: Action, vehicle_id: str, keys: Iterable[str]) -> None:
    """Takes parts from a vehicle. Each key is one of `losses.parts_to_lose`, or a `losses.typed_loss`."""
    keys = list(filter(None, keys))
    if not keys:
        raise SwodesError("Tap what is lost, or type it.")
    act.delete(RolledLoss, any_vehicle(act, vehicle_id).key)
    for key in keys:
        vehicle = any_vehicle(act, vehicle_id)
        sheet = vehicle.combatant.vehicle
        damage = losses.with_loss(sheet, vehicle.combatant.condition.damage, key)
        part = losses.damaged_part(sheet, damage, key)
        assert part
        act.log(
            f"{vehicle.name} is damaged: {part.name.rstrip('.')}.", secret=not _shows(act, vehicle, damage)
        )
        put_damage(act, vehicle, damage)


def mend(act: Action, vehicle_id: str, key: str = "", price: Price = FREE) -> None:
    """Repairs one part with no roll, or with no key the whole vehicle."""
    vehicle = any_vehicle(act, vehicle_id)
    before = vehicle.combatant.condition.damage
    if before == UNDAMAGED:
        raise OutOfDate(f"{vehicle.name} needs no repair.")
    what = f": {require_damaged(vehicle, key).name}" if key else ""
    damage = losses.repaired(before, key) if key else UNDAMAGED
    act.log(f"{vehicle.name} is mended{what}.", secret=not _shows(act, vehicle, damage), milestone=True)
    put_damage(act, vehicle, damage)
    charge(act, vehicle, price)


def charge(act: Action, vehicle: FighterState, price: Price) -> None:
    """Takes the price of a repair from its payer's credits."""
    if not price.credits:
        return
    if price.credits < 0 or not price.payer:
        raise SwodesError("Give a price of 1 credit or more, and say who pays it.")
    payer = act.character(price.payer)
    repairs = f"repairs to {vehicle.name}" if roster.party_knows(act, vehicle) else "repairs"
    act.put_sheet(price.payer, add_credits(payer, -price.credits, f"Paid for {repairs}"))
    text = f"{payer.name} pays {credits_text(price.credits)} for {repairs}."
    act.log(text, secret=not act.member(price.payer).party, milestone=True)


def put_damage(act: Action, vehicle: FighterState, damage: Damage) -> None:
    change_condition(act, vehicle, replace(vehicle.combatant.condition, damage=damage))


def require_damaged(vehicle: FighterState, key: str) -> Part:
    if part := losses.damaged_part(vehicle.combatant.vehicle, vehicle.combatant.condition.damage, key):
        return part
    raise OutOfDate("That needs no repair now.")


def any_vehicle(state: State, vehicle_id: str) -> FighterState:
    """Returns a vehicle of any encounter, or of the party or the cast. It checks no seat."""
    vehicle = roster.find(state, vehicle_id) or roster.of_member(state, vehicle_id)
    if vehicle and vehicle.is_vehicle:
        return vehicle
    raise OutOfDate(NO_VEHICLE)


def _shows(state: State, vehicle: FighterState, damage: Damage) -> bool:
    """Says whether the players would notice the vehicle's damage change to this."""
    if roster.party_knows(state, vehicle):
        return True
    before = vehicle.combatant
    after = replace(before, condition=replace(before.condition, damage=damage))
    in_sight = roster.present(state, vehicle.id) is not None and not vehicle.hidden
    return in_sight and outward_labels(after) != outward_labels(before)
