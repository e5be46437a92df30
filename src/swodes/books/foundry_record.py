"""An actor or item of Foundry VTT's OpenD6 system, whose scores are bare pips."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from swodes.books.foundry_description import Description
from swodes.entries.results import Doubt, Lifted
from swodes.entries.terms import missing_statistics
from swodes.rules.character import (
    MOST_CREDITS,
    Ability,
    Armour,
    Character,
    Gear,
    Item,
    LedgerEntry,
    Power,
    PowerRoll,
    Sensor,
    Skill,
    Vehicle,
    Weapon,
)
from swodes.rules.dice import PIPS_PER_DIE, SKILL_POINTS_PER_CHARACTER_POINT, DiceCode
from swodes.rules.errors import quoted
from swodes.rules.limits import MOST_DICE
from swodes.rules.quantities import AnItem, counted, with_quantity
from swodes.rules.scales import SCALE_DICE

Record = dict[str, Any]

_STATISTICS = {
    "agi": "dexterity",
    "kno": "knowledge",
    "mec": "mechanical",
    "per": "perception",
    "str": "strength",
    "tec": "technical",
}
_FORCE = "met"
_SCALES = {PIPS_PER_DIE * dice: name for name, dice in SCALE_DICE.items()}
_FORCE_SKILLS = {"channel": "control", "sense": "sense", "transform": "alter"}
_DIFFICULTIES = ("very easy", "easy", "moderate", "difficult", "very difficult", "heroic")
_STORY = {"Description": "description", "Background": "background", "Personality": "personality"}
TEMPLATE = "character-template"
PEOPLE = ("character", "npc", "creature", TEMPLATE)
VEHICLES = ("vehicle", "starship")
_WEAPONS = ("weapon", "vehicle-weapon", "starship-weapon")
_GEAR = ("gear", "vehicle-gear", "starship-gear", "cybernetic")
_ABILITIES = ("specialability", "advantage", "disadvantage")
POWER = "manifestation"
THINGS = (*_WEAPONS, *_GEAR, "armor", POWER)
SKILLS = ("skill", "specialization")
_VEHICLE_DETAILS = {
    "Length": "length.value",
    "Crew": "crew.value",
    "Passengers": "passengers.value",
    "Cargo Capacity": "cargo_capacity.value",
    "Cover": "cover.value",
    "Cost": "cost.value",
    "Hyperdrive Multiplier": "interstellar_drive.value",
    "Atmosphere": "atmospheric.move.value",
}


def at(record: object, path: str) -> Any:
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def system_of(record: object) -> Record:
    system = at(record, "system") or at(record, "data")
    return system if isinstance(system, dict) else {}


def text_at(record: object, path: str) -> str:
    value = at(record, path)
    return _one_line(str(value)) if type(value) in (str, int, float) else ""


def _one_line(text: str) -> str:
    """Returns the text on one line, without the characters that would steer a terminal."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())


def _credits(record: object, path: str) -> int | None:
    digits = re.fullmatch(r"([0-9]{1,12})(?:\.[0-9]+)?", text_at(record, path).replace(",", ""))
    return min(int(digits[1]), MOST_CREDITS) or None if digits else None


def _difficulty(stored: str) -> str | None:
    """Returns the name that `OD6S.DIFFICULTY_VERY_EASY` or `VE` stands for."""
    words = stored.lower().rpartition("difficulty_")[2].replace("_", " ")
    return next(
        (name for name in _DIFFICULTIES if words in (name, "".join(w[0] for w in name.split()))), None
    )


def _ticked_rolls(system: Record) -> Iterator[PowerRoll]:
    for key, skill in _FORCE_SKILLS.items():
        if at(system, f"skills.{key}.value") is True:
            difficulty = _difficulty(text_at(system, f"skills.{key}.difficulty"))
            yield PowerRoll(skill, difficulty, (difficulty or "").title())


def _description(record: object, path: str) -> Description:
    html = at(record, path)
    return Description(html if isinstance(html, str) else "")


def _levels(scores: dict[str, int]) -> dict[str, int]:
    """Returns the level of each statistic that has any pips."""
    return {name: DiceCode.from_pips(pips).level for name, pips in scores.items() if pips > 0}


def _list(record: object, path: str) -> list[Any]:
    value = at(record, path)
    return value if isinstance(value, list) else []


class FoundryRecord:
    """Reads an actor with its items, or one item."""

    def __init__(self, record: Record) -> None:
        self.name, self.type = text_at(record, "name"), record["type"]
        self.record, self.system = record, system_of(record)
        self.items = _list(self.system if self.type == TEMPLATE else record, "items")
        self.doubts: list[Doubt] = []
        self.unread: list[str] = []

    def lifted(self) -> Lifted:
        member: Character | Vehicle
        if self.type in VEHICLES:
            member = self._vehicle()
            missing = tuple(part for part in ("hull", "maneuverability") if getattr(member, part) is None)
        else:
            member = self._template() if self.type == TEMPLATE else self._character()
            missing = missing_statistics(member.statistics)
        for item in self.items:
            if text_at(item, "type") not in (*SKILLS, *_ABILITIES, *THINGS):
                self.unread.append(f"{text_at(item, 'name') or 'an item'} ({text_at(item, 'type')})")
        doubts, unread = tuple(self.doubts), tuple(dict.fromkeys(self.unread))
        return Lifted(member, doubts=doubts, missing=missing, unread=unread, printed_name=self.name).noted()

    def thing(self) -> Item | Power:
        """Returns the weapon, armour, gear or power that an item's record describes."""
        if self.type in _WEAPONS:
            return self._weapon(self.record)
        if self.type == POWER:
            return self._power(self.record)
        return self._armour(self.record) if self.type == "armor" else self._gear(self.record)

    def _template(self) -> Character:
        """Returns a template, which names its items and does not hold their figures."""
        system, points = self.system, SKILL_POINTS_PER_CHARACTER_POINT * self._count("cp")
        scores = {name: self._number(system, f"attributes.{key}") for key, name in _STATISTICS.items()}
        things = [text_at(item, "name") for item in self._items(*_WEAPONS, "armor")]
        self.doubts += (Doubt(name, "", "The template gives only its name.") for name in things)
        return Character(
            self.name,
            _levels(scores),
            type=self.name,
            species=text_at(system, "species"),
            gear=tuple(
                self._counted(Gear(text_at(item, "name")), item)
                for item in self._items(*_WEAPONS, *_GEAR, "armor")
            ),
            abilities=tuple(Ability(text_at(item, "name")) for item in self._items(*_ABILITIES)),
            powers=tuple(Power(text_at(item, "name")) for item in self._items(POWER)),
            skill_points=points,
            force_points=self._count("fp"),
            force_sensitive=at(system, "me") is True,
            move=text_at(system, "move"),
            credits=_credits(system, "credits") or 0,
            template=True,
            suggested_skills=tuple(text_at(item, "name").lower() for item in self._items(*SKILLS)),
            story=self._prose(system, "description", "description"),
            ledger=(LedgerEntry(points, "Converted from Character Points"),) if points else (),
        )

    def _character(self) -> Character:
        system = self.system
        scores = {name: self._attribute(key) for key, name in _STATISTICS.items()}
        points = SKILL_POINTS_PER_CHARACTER_POINT * self._count("characterpoints.value")
        skills = self._skills()
        notes = self._story()
        self._report_modifiers()
        return Character(
            self.name,
            _levels(scores),
            skills,
            type=text_at(system, "chartype.content"),
            species=text_at(system, "species.content"),
            scale=self._scale(system) or "character",
            weapons=tuple(self._counted(self._weapon(item), item) for item in self._items(*_WEAPONS)),
            armour=tuple(
                replace(
                    self._counted(self._armour(item), item),
                    stowed=at(system_of(item), "equipped.value") is False,
                )
                for item in self._items("armor")
            ),
            gear=tuple(self._counted(self._gear(item), item) for item in self._items(*_GEAR)),
            powers=tuple(map(self._power, self._items(POWER))),
            credits=_credits(system, "credits.value") or 0,
            abilities=tuple(
                Ability(
                    text_at(item, "name"), self._prose(system_of(item), "description", text_at(item, "name"))
                )
                for item in self._items(*_ABILITIES)
            ),
            skill_points=points,
            force_points=self._count("fatepoints.value"),
            dark_side_points=self._count("custom1.value")
            if text_at(system, "custom1.value").isdecimal()
            else 0,
            force_sensitive=at(system, "metaphysicsextranormal.value") is True
            or any(skill.kind == "force" for skill in skills),
            move=text_at(system, "move.value"),
            notes=notes,
            ledger=(LedgerEntry(points, "Converted from Character Points"),) if points else (),
        )

    def _counted(self, thing: AnItem, item: Record) -> AnItem:
        """Returns the thing with its record's quantity, or else with any that its name gives."""
        stated = text_at(system_of(item), "quantity")
        if re.fullmatch("[1-9][0-9]{0,3}", stated):
            return counted(with_quantity(thing, int(stated)))
        if stated:
            self.doubts.append(Doubt(f"{thing.name} quantity", quoted(stated), "It was taken as 1."))
        return counted(thing)

    def _story(self) -> str:
        story = ((label, self._prose(self.system, f"{key}.content", key)) for label, key in _STORY.items())
        return "\n".join(f"{label}: {text}".removeprefix("Description: ") for label, text in story if text)

    def _report_modifiers(self) -> None:
        """Lists as not understood an actor's standing modifiers, for which a sheet has no field."""
        for path in ("pr.mod", "er.mod", "ranged.mod", "melee.mod", "brawl.mod", "dodge.mod", "parry.mod"):
            if pips := self._number(self.system, path):
                self.unread.append(f"{path} of {DiceCode.from_pips(pips).bonus:+}")

    def _sensors(self) -> Iterator[Sensor]:
        for mode in ("passive", "scan", "search", "focus"):
            reach = text_at(self.system, f"sensors.types.{mode}.range")
            code = self._code(self.system, f"sensors.types.{mode}.score")
            if reach not in ("", "0") or code.total_pips:
                yield Sensor(mode, reach, code.bonus)

    def _vehicle(self) -> Vehicle:
        system = self.system
        hull, shields = self._number(system, "toughness.score"), self._code(system, "shields.value")
        has_handling = at(system, "maneuverability.score") is not None
        speed = {"Space" if self.type == "starship" else "Move": "move.value"}
        details = {label: text_at(system, path) for label, path in (_VEHICLE_DETAILS | speed).items()}
        if armour := self._code(system, "armor.score").bonus:
            self.unread.append(f"armour of {armour:+}")
        notes = [self._prose(system, "description.content", "description")]
        notes += (
            f"{text_at(item, 'name')}: {self._effect(item)}".rstrip(": ")
            for item in self._items(*_GEAR, *_ABILITIES, "armor", POWER)
        )
        return Vehicle(
            self.name,
            hull=DiceCode.from_pips(hull).level if hull > 0 else None,
            maneuverability=self._code(system, "maneuverability.score").bonus if has_handling else None,
            shields=shields.bonus or None,
            shields_source=str(shields) if shields.bonus else "",
            type=text_at(system, "vehicle_type.value"),
            scale=self._scale(system),
            skill=text_at(system, "skill.value").lower(),
            crew_skills=self._skills(),
            sensors=tuple(self._sensors()),
            weapons=tuple(map(self._weapon, self._items(*_WEAPONS))),
            details={label: value for label, value in details.items() if value not in ("", "0")},
            notes="\n".join(filter(None, notes)),
        )

    def _skills(self) -> tuple[Skill, ...]:
        skills = {}
        for item in self._items(*SKILLS):
            system, name = system_of(item), text_at(item, "name").lower()
            key = text_at(system, "attribute").lower()
            advanced = at(system, "isAdvancedSkill") is True
            pips = self._number(system, "base") + self._number(system, "mod")
            pips += 0 if advanced else self._attribute(key)
            if pips <= 0:
                self.unread.append(f"{name}, which has no dice")
                continue
            code, statistic = DiceCode.from_pips(pips), _STATISTICS.get(key)
            if parent := item["type"] == "specialization" and text_at(system, "skill").lower():
                name = f"{parent}: {name.removeprefix(parent + ':').strip()}"
                skills[name] = Skill(name, code.level, statistic, "specialisation", parent, str(code))
            elif advanced or key == _FORCE:
                name = name.replace("(a)", "").strip()
                skills[name] = Skill(
                    name, code.level, None, "advanced" if advanced else "force", None, str(code)
                )
            else:
                skills[name] = Skill(name, code.level, statistic, source=str(code))
        return tuple(skills.values())

    def _weapon(self, item: Record) -> Weapon:
        system = system_of(item)
        mounted, arc = at(system, "fire_control.score") is not None, text_at(system, "arc.value")
        ranges = [text_at(system, f"range.{band}") for band in ("short", "medium", "long")]
        return replace(
            self._with_stun(self._with_damage(text_at(item, "name"), system), system),
            cost=_credits(system, "cost"),
            skill=(text_at(system, "stats.skill") or text_at(system, "skill.value")).lower(),
            bonus=self._code(system, "mods.attack").bonus,
            fire_control=self._code(system, "fire_control.score").bonus if mounted else None,
            scale=self._scale(system) if self._number(system, "scale.score") else "",
            ranges="/".join(ranges) if set(ranges) - {"", "0"} else "",
            notes=f"Fire Arc: {arc}" if arc else "",
        )

    def _with_damage(self, name: str, system: Record) -> Weapon:
        """Returns a weapon that has only its name and its damage."""
        pips = self._number(system, "damage.score") + self._number(system, "mods.damage")
        bands = [self._number(system, f"blast_radius.{band}.damage") for band in "1234"]
        blast = tuple(DiceCode(dice).level for dice in bands if dice > 0)
        code = DiceCode(max(bands)) if blast and pips <= 0 else DiceCode.from_pips(max(pips, 0))
        adds_strength = self._adds_strength(name, system, code)
        return Weapon(
            name,
            damage=code.bonus if adds_strength else code.level if code.total_pips else None,
            adds_strength=adds_strength,
            blast=blast,
            damage_type="physical" if text_at(system, "damage.type") == "p" else "energy",
            source=f"STR+{code}" if adds_strength else str(code),
        )

    def _adds_strength(self, name: str, system: Record, damage: DiceCode) -> bool:
        if at(system, "damage.muscle") is True:
            return True
        # New records say `str` of every weapon, and the system heeds it in melee only.
        if "melee" not in text_at(system, "subtype").lower():
            return False
        if (stated := at(system, "damage.str")) is not None:
            return stated is True
        adds = "lightsab" not in name.lower()
        reason = "This old record does not say whether Strength is added; it was taken"
        self.doubts.append(
            Doubt(f"{name} damage", str(damage), f"{reason} {'to be' if adds else 'not to be'}.")
        )
        return adds

    def _with_stun(self, weapon: Weapon, system: Record) -> Weapon:
        """Returns the weapon with its stun damage. One that only stuns may keep that figure as its damage."""
        pips = self._number(system, "stun.score")
        stun = DiceCode.from_pips(pips).level if pips > 0 else None
        if at(system, "stun.stun_only") is not True:
            return replace(weapon, stun=stun)
        if stun is None:
            return replace(weapon, damage=None, stun=weapon.damage, stun_adds_strength=weapon.adds_strength)
        return replace(weapon, damage=None, stun=stun, adds_strength=False)

    def _armour(self, item: Record) -> Armour:
        penalty = sum(
            self._number(change, "value")
            for effect in _list(item, "effects")
            if not at(effect, "disabled")
            for change in _list(effect, "changes")
            if text_at(change, "key").endswith("attributes.agi.mod")
        )
        physical, energy = (self._code(system_of(item), key) for key in ("pr", "er"))
        return Armour(
            text_at(item, "name"),
            physical.bonus,
            energy.bonus,
            DiceCode.from_pips(min(penalty, 0)).bonus,
            notes=f"Dexterity {DiceCode.from_pips(penalty).bonus:+}" if penalty > 0 else "",
            source=f"+{physical} physical, +{energy} energy",
            cost=_credits(system_of(item), "cost"),
        )

    def _gear(self, item: Record) -> Gear:
        return Gear(text_at(item, "name"), notes=self._effect(item), cost=_credits(system_of(item), "cost"))

    def _power(self, item: Record) -> Power:
        """Returns the power that the description gives, with any rolls that only the record's boxes name."""
        system, name = system_of(item), text_at(item, "name")
        described = _description(system, "description").as_power(name)
        power = described.item
        assert isinstance(power, Power)
        printed = {roll.skill for roll in power.rolls}
        rolls = (*power.rolls, *(roll for roll in _ticked_rolls(system) if roll.skill not in printed))
        self.doubts += (
            doubt._replace(label=f"{name} {doubt.label}", id="")
            for doubt in described.doubts
            if not (rolls and doubt.label == "rolls")
        )
        return replace(power, rolls=rolls, kept_up=power.kept_up or at(system, "activate") is True)

    def _items(self, *types: str) -> list[Record]:
        return [item for item in self.items if text_at(item, "type") in types]

    def _attribute(self, key: str) -> int:
        return sum(self._number(self.system, f"attributes.{key}.{part}") for part in ("base", "mod"))

    def _count(self, path: str) -> int:
        return max(0, self._number(self.system, path))

    def _code(self, record: object, path: str) -> DiceCode:
        return DiceCode.from_pips(self._number(record, path))

    def _number(self, record: object, path: str) -> int:
        """Returns a whole number. Foundry stores what was typed, so it may be a string, or empty."""
        value = at(record, path)
        if not value:
            return 0
        digits = re.fullmatch(r"([-+]?[0-9]{1,4})(?:\.0+)?", text_at(record, path))
        if digits and abs(int(digits[1])) <= MOST_DICE * PIPS_PER_DIE:
            return int(digits[1])
        self.doubts.append(
            Doubt(
                path,
                quoted(text_at(record, path) or "a list"),
                "This is not a usable number, so it counts as 0.",
            )
        )
        return 0

    def _scale(self, system: Record) -> str:
        pips = self._number(system, "scale.score")
        if pips not in _SCALES:
            self.unread.append(f"a scale of {DiceCode.from_pips(pips).bonus:+}")
        return _SCALES.get(pips, "")

    def _effect(self, item: Record) -> str:
        return self._prose(system_of(item), "description", text_at(item, "name"), brief=True)

    def _prose(self, record: object, path: str, label: str, *, brief: bool = False) -> str:
        """Returns a description, converted, and keeps its doubts under the label."""
        description = _description(record, path)
        self.doubts += (Doubt(label, one.original, one.doubt) for one in description.findings if one.doubt)
        return _one_line(description.converted(brief=brief))
