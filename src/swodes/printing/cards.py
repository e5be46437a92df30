"""What goes on the card of a character, a vehicle or a species."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from swodes.printing import wording
from swodes.printing.wording import Pairs, filled, joined
from swodes.rules.character import STATISTICS, CastMember, Character, Skill, Species, Vehicle
from swodes.rules.checks import titled

_ABSENT = "–"
_WOUNDS = ("Stunned", "Wounded", "Twice", "Incap.", "Mortal")
_DAMAGE = ("Ionised", "Light", "Heavy", "Severe")


@dataclass(frozen=True)
class Card:
    name: str
    description: str
    scores: Pairs  # the big numbers, each with its label
    groups: list[Pairs]  # labelled lines, with a rule between groups
    notes: str
    track: tuple[str, ...] = ()  # boxes to tick


def card_of(member: CastMember) -> Card:
    if isinstance(member, Character):
        return _character(member)
    return _vehicle(member) if isinstance(member, Vehicle) else _species(member)


def card_data(member: CastMember) -> dict[str, object]:
    return asdict(card_of(member))


def _character(who: Character) -> Card:
    counts = (
        ("Move", who.move),
        ("Starting skill levels", who.starting_skill_levels),
        ("Skill points", who.skill_points),
        ("Force Points", who.force_points),
        ("Dark Side Points", who.dark_side_points),
        ("Credits", who.credits and f"{who.credits:,}"),
    )
    trained = [
        (titled(name or "other skills"), _skills(wording.skills_under(who, name)))
        for name in (*STATISTICS, None)
    ]
    return Card(
        who.name,
        joined(
            wording.description(who), *(f"{label} {count}" for label, count in counts if count), between=" · "
        ),
        [(name[:3], str(who.statistics.get(name, _ABSENT))) for name in STATISTICS],
        [
            filled([*trained, ("Suggested skills", joined(*who.suggested_skills))]),
            wording.weapons(who) + wording.armour(who),
            filled(
                [
                    *wording.gear(who),
                    ("Gear", joined(*(name for name, text in wording.gear(who) if not text))),
                ]
            ),
            wording.abilities(who) + wording.powers(who),
        ],
        who.notes.strip(),
        () if who.template else _WOUNDS,
    )


def _vehicle(craft: Vehicle) -> Card:
    sensors = (
        joined(sensor.mode, sensor.range, f"{sensor.bonus:+}", between=" ") for sensor in craft.sensors
    )
    details = " · ".join(f"{titled(key)}: {text}" for key, text in craft.details.items())
    return Card(
        craft.name,
        joined(craft.type, craft.scale and f"{titled(craft.scale)} scale", between=" · "),
        [
            ("hull", _ABSENT if craft.hull is None else str(craft.hull)),
            ("shields", _ABSENT if craft.shields is None else f"{craft.shields:+}"),
            ("maneuverability", _ABSENT if craft.maneuverability is None else f"{craft.maneuverability:+}"),
        ],
        [
            filled(
                [
                    ("Skill", craft.skill),
                    ("Crew skills", _skills(craft.crew_skills)),
                    ("Sensors", joined(*sensors)),
                ]
            ),
            wording.weapons(craft),
            filled([("", details), ("Hold", joined(*(name for name, _ in wording.hold(craft))))]),
        ],
        craft.notes.strip(),
        _DAMAGE,
    )


def _species(species: Species) -> Card:
    total = species.statistic_total is not None and f"Statistics total {species.statistic_total}"
    ranges = {name: f"{least}/{most}" for name, (least, most) in species.ranges.items()}
    return Card(
        species.name,
        joined("Species", total, species.move and f"Move {species.move}", between=" · "),
        [(name[:3], ranges.get(name, _ABSENT)) for name in STATISTICS],
        [wording.abilities(species)],
        species.notes.strip(),
    )


def _skills(listed: Iterable[Skill]) -> str:
    return joined(*(f"{wording.skill_name(skill)}\u00a0{skill.level}" for skill in listed))
