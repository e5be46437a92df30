"""The one model of a character, a vehicle and a species, whether lifted, built or in play.

Every number is a SWODES number. A `source` is the D6 code that an imported number came from.
A `cost` is in credits, for one item. A row's `id` is used only at the table: see `character_rows`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

STATISTICS = ("dexterity", "knowledge", "mechanical", "perception", "strength", "technical")

MOST_POINTS = 1_000_000_000
MOST_CREDITS = 1_000_000_000_000

SkillKind = Literal["skill", "specialisation", "advanced", "force"]

_CLAUSE = re.compile(r"([,;.]\s+|\s+(?=\()|^)((?:[^,;.\s]|[,;.](?!\s)|\s(?!\())+)")
_PROTECTION_WORD = re.compile(
    r"[-+]?[0-9]+|adds?|against|all|and|armou?r|attacks|bonus|damage|dex(terity)?|energy|for|from|game|gives"
    r"|notes|penalty|physical|protection|provides|related|resist|skills|str(ength)?|to|versus|vs"
)


@dataclass(frozen=True)
class Skill:
    """A specialisation is named `skill: speciality`, and its `parent` is that skill."""

    name: str  # lower case
    level: int
    statistic: str | None = None
    kind: SkillKind = "skill"
    parent: str | None = None
    source: str = ""
    prerequisites: tuple[str, ...] = ()  # of an advanced skill; empty: the usual ones


@dataclass(frozen=True)
class Weapon:
    name: str
    damage: int | None = None  # a level; with `adds_strength`, a bonus to Strength
    adds_strength: bool = False
    maximum: int | None = None  # the cap on melee damage, a level
    stun: int | None = None  # the level of its stun setting, where that is given
    blast: tuple[int, ...] = ()  # every band's level, the innermost first
    damage_type: Literal["physical", "energy"] = "energy"
    skill: str = ""
    bonus: int = 0  # joins the attack roll
    fire_control: int | None = None  # a bonus
    fire_control_level: int | None = None  # fire control "in lieu of skill"
    scale: str = ""  # empty: that of its carrier
    ranges: str = ""
    notes: str = ""
    source: str = ""
    stun_adds_strength: bool = False  # `stun` is a bonus to Strength
    cost: int | None = None
    quantity: int = 1
    id: str = field(default="", compare=False, repr=False)

    @property
    def stun_only(self) -> bool:
        """Whether it has no ordinary damage. Its `blast` bands, if any, then stun too."""
        return self.damage is None and self.stun is not None


@dataclass(frozen=True)
class Armour:
    name: str
    physical: int = 0
    energy: int = 0
    dexterity: int = 0  # zero or negative
    notes: str = ""
    source: str = ""
    cost: int | None = None
    stowed: bool = False  # owned but not worn, so it joins no roll
    quantity: int = 1  # only one is worn
    id: str = field(default="", compare=False, repr=False)

    def beyond_figures(self, text: str) -> str:
        """A description of it, without the clauses that only repeat its bonuses."""
        figures, kept = {self.physical, self.energy, self.dexterity}, ""
        for gap, clause in _CLAUSE.findall(text):
            words = re.findall(r"[-+]?[0-9]+|[^\W\d]+", clause.lower().replace("−", "-"))
            numbers = {int(word) for word in words if re.fullmatch(r"[-+]?[0-9]{1,9}", word)}
            if not (numbers and numbers <= figures and all(map(_PROTECTION_WORD.fullmatch, words))):
                kept += (gap if kept else "") + re.sub(
                    rf"^(\+{self.physical} physical|\+{self.energy} energy) ", "", clause
                )
        return kept.strip(" .,;")


@dataclass(frozen=True)
class Gear:
    name: str
    bonus: int = 0
    skills: tuple[str, ...] = ()  # the skills or statistics whose rolls the bonus joins
    notes: str = ""
    cost: int | None = None
    stowed: bool = False  # owned but not in use, so it joins no roll
    quantity: int = 1  # the bonus counts once
    id: str = field(default="", compare=False, repr=False)


Item = Weapon | Armour | Gear


@dataclass(frozen=True)
class Hold:
    """What a vehicle carries. Nothing in it joins a roll."""

    weapons: tuple[Weapon, ...] = ()
    armour: tuple[Armour, ...] = ()
    gear: tuple[Gear, ...] = ()


@dataclass(frozen=True)
class Ability:
    name: str
    text: str = ""
    id: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class PowerRoll:
    skill: str  # control, sense or alter
    difficulty: int | str | None = None  # a number or a lower-case name; None where it depends on the case
    text: str = ""  # the difficulty as the book words it


@dataclass(frozen=True)
class Power:
    """A Force power. One that a stat block only names has nothing but its name."""

    name: str
    rolls: tuple[PowerRoll, ...] = ()
    kept_up: bool = False  # it may be kept up
    requires: tuple[str, ...] = ()  # the names of other powers
    dark_side: str = ""  # the book's warning, where using it earns a Dark Side Point
    description: str = ""
    id: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class LedgerEntry:
    points: int  # positive for an award, negative for a purchase
    reason: str
    raised: str = ""  # the skill or statistic that a purchase raised
    was: int | None = None  # its level before; None where the purchase began a new skill
    to: int | None = None


@dataclass(frozen=True)
class CreditEntry:
    credits: int  # positive for income, negative for a payment
    reason: str


@dataclass(frozen=True)
class Creation:
    """The budget of statistics that a built character was given."""

    base: Mapping[str, int]
    points: int  # to add to the base scores
    maximums: Mapping[str, int] = field(default_factory=dict)  # a species' own, in place of the cap of 7
    overridden: bool = False  # the GM let the character pass the budget
    given: Mapping[str, int] = field(default_factory=dict)  # the levels of the skills that its template had
    skill_levels: int | None = None  # its template's free skill levels, in place of the usual ones


@dataclass(frozen=True)
class Character:
    """A person, creature or droid. A creature has only some of the statistics."""

    name: str
    statistics: Mapping[str, int]
    skills: tuple[Skill, ...] = ()
    type: str = ""
    species: str = ""
    scale: str = "character"
    weapons: tuple[Weapon, ...] = ()
    armour: tuple[Armour, ...] = ()
    gear: tuple[Gear, ...] = ()
    abilities: tuple[Ability, ...] = ()
    skill_points: int = 0
    force_points: int = 0
    dark_side_points: int = 0
    force_sensitive: bool = False
    move: str = ""
    notes: str = ""
    ledger: tuple[LedgerEntry, ...] = ()  # adds up to `skill_points`
    creation: Creation | None = None  # None: converted, and so held to no budget
    powers: tuple[Power, ...] = ()
    credits: int = 0
    credit_ledger: tuple[CreditEntry, ...] = ()  # adds up to `credits`, once it has an entry
    template: bool = False  # a ready-made starting character, from which players build their own
    suggested_skills: tuple[str, ...] = ()  # a template's skills with no dice, lower case
    story: str = ""  # background, personality, objectives and the like, a paragraph each
    starting_skill_levels: int | None = None  # a template's own free skill levels; None: the usual ones

    @property
    def worn_armour(self) -> tuple[Armour, ...]:
        return tuple(armour for armour in self.armour if not armour.stowed)


@dataclass(frozen=True)
class Sensor:
    mode: str
    range: str
    bonus: int
    id: str = field(default="", compare=False, repr=False)


@dataclass(frozen=True)
class Vehicle:
    """A vehicle or ship. `hull` is also a vehicle's body strength."""

    name: str
    hull: int | None = None
    maneuverability: int | None = None
    shields: int | None = None
    shields_source: str = ""  # shields lose whole dice, so the code is kept
    type: str = ""
    scale: str = ""
    skill: str = ""  # what its pilot rolls
    crew_skills: tuple[Skill, ...] = ()
    sensors: tuple[Sensor, ...] = ()
    weapons: tuple[Weapon, ...] = ()
    details: Mapping[str, str] = field(default_factory=dict)  # the other labelled fields, converted
    notes: str = ""
    hold: Hold = Hold()


@dataclass(frozen=True)
class Species:
    name: str
    ranges: Mapping[str, tuple[int, int]]
    statistic_total: int | None = None
    abilities: tuple[Ability, ...] = ()
    move: str = ""
    notes: str = ""


CastMember = Character | Vehicle | Species
