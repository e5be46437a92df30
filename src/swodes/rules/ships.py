"""The stations aboard a vehicle, and the rules of shields and of a jump to hyperspace."""

from typing import Literal

from swodes.rules.character import Vehicle
from swodes.rules.combat import losses, vehicles
from swodes.rules.combat.condition import Combatant
from swodes.rules.combat.damage import result_name
from swodes.rules.combat.vehicles import Damage
from swodes.rules.purposes import Term, Terms
from swodes.rules.terms import total, unless_zero

# Each station, with the word for whoever sits at it. The pages call a station a seat.
STATIONS = {
    "pilot": "Pilot",
    "gunner": "Gunner",
    "shields": "Shields",
    "sensors": "Sensors",
    "navigator": "Navigator",
    "passenger": "Passenger",
}
JUMP_SKILL, JUMP_DIFFICULTY, SHIELDS_DIFFICULTY = "astrogation", "Moderate", "Easy"

_HARDER_JUMP = {"light_damage": 5, "heavy_damage": 10, "severe_damage": 10}
_WORST_MISHAP = -9  # as a margin


def stations_of(vehicle: Vehicle) -> tuple[str, ...]:
    """Returns the stations for which the vehicle has work."""
    has_work = {
        "gunner": bool(vehicle.weapons),
        "shields": bool(vehicle.shields),
        "sensors": bool(vehicle.sensors) or vehicles.is_starship(vehicle),
        "navigator": vehicles.has_hyperdrive(vehicle),
    }
    return tuple(station for station in STATIONS if has_work.get(station, True))


def shields_skill(vehicle: Vehicle) -> str:
    is_capital = vehicles.scale_of(vehicle) in ("capital", "death star")
    return "capital ship shields" if is_capital else "starship shields"


def why_no_jump(ship: Combatant) -> str:
    """Returns why the ship cannot jump, or nothing if it can. A backup serves when the hyperdrive is out."""
    sheet = ship.vehicle
    if not vehicles.has_hyperdrive(sheet):
        return f"{sheet.name} has no hyperdrive."
    if losses.HYPERDRIVE in ship.condition.damage.systems_out and not vehicles.has_backup_hyperdrive(sheet):
        return "The hyperdrive is out."
    return ""


def jump_difficulty(route: Term, damage: Damage, *, in_haste: bool) -> Terms:
    """Returns the difficulty of a jump: that of its route, more for damage, and all doubled in haste."""
    listed = (route, *unless_zero(result_name(damage.state), _HARDER_JUMP.get(damage.state, 0)))
    return (*listed, Term("Haste", total(listed))) if in_haste else listed


def jump_result(margin: int) -> Literal["jump", "mishap", "no jump"]:
    return "jump" if margin >= 0 else "mishap" if margin >= _WORST_MISHAP else "no jump"
