"""Shared by the cast's tests. All the characters here are invented."""

from swodes.books.cast import cast_data


def cast(text, name="book.md", **options):
    return cast_data(text.encode(), name, **options)


def members(text, name="book.md"):
    return [lifted.member for lifted in cast(text, name).members]


def names(text, name="book.md"):
    return [member.name for member in members(text, name)]


def lifted(text, name="book.md"):
    (only,) = cast(text, name).members
    return only


def clean(text, name="book.md"):
    """The one member of a text that gives nothing to check."""
    only = lifted(text, name)
    assert only.problems == ()
    return only.member


def levels(skills):
    return {skill.name: skill.level for skill in skills}


def statistics(character):
    return list(character.statistics.values())


FOREMAN = """Orsk Tamlin
Type: Dock foreman
DEXTERITY 3D
Blaster 4D, blaster: heavy pistol 5D+1, melee combat (staff) 4D
KNOWLEDGE 2D
Tactics: squads 3D
MECHANICAL 2D+1
Sensors 3D, starship shields 4D
PERCEPTION 3D+1
Search 4D
STRENGTH 4D
TECHNICAL 2D+2
(A) Medicine 1D
Special Abilities:
Force Skills: Control 2D, sense 1D+1
This character is Force-sensitive.
Force Points: 2
Dark Side Points: 1
Character Points: 4
Move: 10
Equipment: Heavy blaster pistol (5D, 3-7/25/50), padded vest (+1D physical, +1 energy), comlink
Capsule: He counts every crate twice.
"""

FREIGHTER = """Mudlark
Craft: Harrow G-2 Hauler
Type: Light freighter
Scale: Starfighter
Skill: Space transports: G-2
Crew: 2
Crew Skill: Sensors 3D, starship shields 4D
Maneuverability: 1D
Space: 4
Hull: 4D
Shields: 1D+2
Sensors:
Passive: 10/0D
Search: 40/2D
Weapons:
Laser Cannon
Fire Arc: Turret
Skill: Starship gunnery
Fire Control: 2D
Space Range: 1-3/12/25
Damage: 4D+1
2 Torpedo Tubes
Fire Arc: Front
Scale: Capital
Fire Control: 1D
Damage: 9D
"""

SPECIES = """VELNISH
Attribute Dice: 13D
DEXTERITY 1D/3D+1
KNOWLEDGE 2D/4D
MECHANCIAL 1D/3D
PERCEPTION 2D/4D
STRENGTH 3D/5D
TECHNICAL 1D/2D
Special Abilities:
Gills: They gain +1D to swimming.
Move: 10/12
"""

CREATURE = """MUD STALKER
Type: Ambush predator
DEXTERITY 3D
PERCEPTION 2D
Sneak 4D
STRENGTH 4D
Special Abilities:
Claws: Do STR+1D damage.
Bite: Does Strength+2 damage.
Venom Spit: Causes 3D stun damage.
Thick Hide: Gives +2D against physical and +1D against energy attacks.
Keen Nose: Gains +1D to search.
Move: 12
"""
