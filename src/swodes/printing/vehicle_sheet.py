"""What goes on a vehicle's sheet."""

from dataclasses import dataclass

from swodes.printing import wording
from swodes.rules.character import Vehicle
from swodes.rules.checks import titled
from swodes.rules.combat.vehicles import piloting_skill, scale_of
from swodes.rules.weapons import skill_of

_ABSENT = "–"
_DAMAGE_BOXES = ("Light", "Heavy", "Severe", "Destroyed")


@dataclass(frozen=True)
class PresentDamage:
    """What a vehicle has lost, and the figures that this leaves it."""

    labels: tuple[str, ...]  # such as "Light damage"
    maneuverability: int
    shields: int
    weapons_out: tuple[str, ...] = ()


def vehicle_sheet_data(vehicle: Vehicle, damage: PresentDamage | None) -> dict[str, object]:
    damage = damage or PresentDamage((), vehicle.maneuverability or 0, vehicle.shields or 0)
    scale = scale_of(vehicle)
    crew = wording.joined(*(f"{wording.skill_name(one)} {one.level}" for one in vehicle.crew_skills))
    details = [(titled(label), text) for label, text in vehicle.details.items()]
    return {
        "name": vehicle.name,
        "type": vehicle.type,
        "scale": titled(scale),
        "skill": piloting_skill(vehicle),
        "ratings": [
            ("Hull", _ABSENT if vehicle.hull is None else str(vehicle.hull), ""),
            ("Shields", *_bonus(damage.shields, vehicle.shields)),
            ("Maneuverability", *_bonus(damage.maneuverability, vehicle.maneuverability)),
        ],
        "boxes": [(box, any(label.startswith(box) for label in damage.labels)) for box in _DAMAGE_BOXES],
        "damage": [("", label) for label in damage.labels],
        "weapons": [
            (
                wording.item_name(weapon) + (" (out)" if weapon.name in damage.weapons_out else ""),
                skill_of(weapon, scale),
                wording.damage(weapon),
                wording.weapon_details(weapon, mounted=True),
            )
            for weapon in vehicle.weapons
        ],
        "sensors": [
            (titled(one.mode), wording.joined(f"{one.bonus:+}", one.range and f"range {one.range}"))
            for one in vehicle.sensors
        ],
        "details": wording.filled([*details, ("Crew skills", crew)]),
        "hold": wording.hold(vehicle),
        "notes": [("", line) for line in vehicle.notes.splitlines() if line.strip()],
    }


def _bonus(now: int, whole: int | None) -> tuple[str, str]:
    """Returns the present figure and, where that is not all of it, the whole one."""
    if whole is None:
        return _ABSENT, ""
    return f"{now:+}", f"of {whole:+}" if now != whole else ""
