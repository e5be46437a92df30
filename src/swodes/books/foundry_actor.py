"""An actor of Foundry VTT's OpenD6 system, whose scores are bare pips."""

import re
from typing import Any

from swodes.entries.lifted import Doubt, Lifted
from swodes.entries.vocabulary import missing_statistics, one_line
from swodes.reading.findings import converted_text
from swodes.reading.reader import read
from swodes.rules.character import (
    Ability,
    Armour,
    Character,
    Gear,
    LedgerEntry,
    Sensor,
    Skill,
    Vehicle,
    Weapon,
)
from swodes.rules.dice import PIPS_PER_DIE, SKILL_POINTS_PER_CHARACTER_POINT, DiceCode
from swodes.rules.errors import quoted
from swodes.rules.limits import MOST_DICE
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
PEOPLE = ("character", "npc", "creature")
VEHICLES = ("vehicle", "starship")
_WEAPONS = ("weapon", "vehicle-weapon", "starship-weapon")
_GEAR = ("gear", "vehicle-gear", "starship-gear", "cybernetic")
_ABILITIES = ("specialability", "advantage", "disadvantage", "manifestation")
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
_SHORT_DESCRIPTION = 200


def at(record: object, path: str) -> Any:
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def system_of(record: object) -> Record:
    system = at(record, "system") or at(record, "data")
    return system if isinstance(system, dict) else {}


def text_at(record: object, path: str) -> str:
    value = at(record, path)
    return one_line(str(value)) if type(value) in (str, int, float) else ""


def _list(record: object, path: str) -> list[Any]:
    value = at(record, path)
    return value if isinstance(value, list) else []


class Actor:
    def __init__(self, record: Record) -> None:
        self.name, self.type = text_at(record, "name"), record["type"]
        self.system, self.items = system_of(record), _list(record, "items")
        self.doubts: list[Doubt] = []
        self.unread: list[str] = []

    def lifted(self) -> Lifted:
        member: Character | Vehicle
        if self.type in VEHICLES:
            member = self._vehicle()
            missing = tuple(part for part in ("hull", "maneuverability") if getattr(member, part) is None)
        else:
            member = self._character()
            missing = missing_statistics(member.statistics)
        for item in self.items:
            if text_at(item, "type") not in (*SKILLS, *_WEAPONS, *_GEAR, *_ABILITIES, "armor"):
                self.unread.append(f"{text_at(item, 'name') or 'an item'} ({text_at(item, 'type')})")
        doubts, unread = tuple(self.doubts), tuple(dict.fromkeys(self.unread))
        return Lifted(member, doubts=doubts, missing=missing, unread=unread).noted()

    def _character(self) -> Character:
        system = self.system
        scores = {name: self._attribute(key) for key, name in _STATISTICS.items()}
        points = SKILL_POINTS_PER_CHARACTER_POINT * self._count("characterpoints.value")
        skills = self._skills()
        for path in ("pr.mod", "er.mod", "ranged.mod", "melee.mod", "brawl.mod", "dodge.mod", "parry.mod"):
            if pips := self._number(system, path):
                self.unread.append(f"{path} of {DiceCode.from_pips(pips).bonus:+}")
        return Character(
            self.name,
            {name: DiceCode.from_pips(pips).level for name, pips in scores.items() if pips > 0},
            skills,
            type=text_at(system, "chartype.content"),
            species=text_at(system, "species.content"),
            scale=self._scale(system) or "character",
            weapons=tuple(map(self._weapon, self._items(*_WEAPONS))),
            armour=tuple(map(self._armour, self._items("armor"))),
            gear=tuple(Gear(text_at(item, "name"), notes=self._effect(item)) for item in self._items(*_GEAR)),
            abilities=tuple(
                Ability(
                    text_at(item, "name"), self._prose(system_of(item), "description", text_at(item, "name"))
                )
                for item in self._items(*_ABILITIES)
            ),
            skill_points=points,
            force_points=self._count("fatepoints.value"),
            dark_side_points=self._count("darksidepoints.value"),
            force_sensitive=at(system, "metaphysicsextranormal.value") is True
            or any(skill.kind == "force" for skill in skills),
            move=text_at(system, "move.value"),
            notes=self._prose(system, "description.content", "description"),
            ledger=(LedgerEntry(points, "Converted from Character Points"),) if points else (),
        )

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
            for item in self._items(*_GEAR, *_ABILITIES, "armor")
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
            sensors=tuple(
                Sensor(mode, reach, self._code(system, f"sensors.types.{mode}.score").bonus)
                for mode in ("passive", "scan", "search", "focus")
                if (reach := text_at(system, f"sensors.types.{mode}.range")) not in ("", "0")
                or self._number(system, f"sensors.types.{mode}.score")
            ),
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
        system, name = system_of(item), text_at(item, "name")
        pips = self._number(system, "damage.score") + self._number(system, "mods.damage")
        bands = [self._number(system, f"blast_radius.{band}.damage") for band in "1234"]
        blast = tuple(DiceCode(dice).level for dice in bands if dice > 0)
        code = DiceCode(max(bands)) if blast and pips <= 0 else DiceCode.from_pips(max(pips, 0))
        adds_strength = at(system, "damage.str") is True or at(system, "damage.muscle") is True
        melee = "melee" in text_at(system, "subtype").lower()
        if melee and not adds_strength and at(system, "damage.str") is None:
            adds_strength = "lightsab" not in name.lower()
            reason = "This old record does not say whether Strength is added; it was taken"
            reason += " to be." if adds_strength else " not to be."
            self.doubts.append(Doubt(f"{name} damage", str(code), reason))
        stun = self._number(system, "stun.score")
        ranges = [text_at(system, f"range.{band}") for band in ("short", "medium", "long")]
        mounted, arc = at(system, "fire_control.score") is not None, text_at(system, "arc.value")
        return Weapon(
            name,
            damage=code.bonus if adds_strength else code.level if code.total_pips else None,
            adds_strength=adds_strength,
            stun=DiceCode.from_pips(stun).level if stun > 0 else None,
            blast=blast,
            damage_type="physical" if text_at(system, "damage.type") == "p" else "energy",
            skill=(text_at(system, "stats.skill") or text_at(system, "skill.value")).lower(),
            bonus=self._code(system, "mods.attack").bonus,
            fire_control=self._code(system, "fire_control.score").bonus if mounted else None,
            scale=self._scale(system) if self._number(system, "scale.score") else "",
            ranges="/".join(ranges) if set(ranges) - {"", "0"} else "",
            notes=f"Fire Arc: {arc}" if arc else "",
            source=f"STR+{code}" if adds_strength else str(code),
        )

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
        )

    def _items(self, *types: str) -> list[Record]:
        return [item for item in self.items if text_at(item, "type") in types]

    def _attribute(self, key: str) -> int:
        return sum(self._number(self.system, f"attributes.{key}.{part}") for part in ("base", "mod"))

    def _count(self, path: str) -> int:
        return max(0, self._number(self.system, path))

    def _code(self, record: object, path: str) -> DiceCode:
        return DiceCode.from_pips(self._number(record, path))

    def _number(self, record: object, path: str) -> int:
        """Foundry stores what was typed, so a number may be a string, or empty."""
        value = at(record, path)
        if not value:
            return 0
        digits = re.fullmatch(r"([-+]?[0-9]{1,4})(?:\.0+)?", str(value).strip())
        if digits and abs(int(digits[1])) <= MOST_DICE * PIPS_PER_DIE:
            return int(digits[1])
        self.doubts.append(Doubt(path, quoted(value), "This is not a usable number, so it counts as 0."))
        return 0

    def _scale(self, system: Record) -> str:
        pips = self._number(system, "scale.score")
        if pips not in _SCALES:
            self.unread.append(f"a scale of {DiceCode.from_pips(pips).bonus:+}")
        return _SCALES.get(pips, "")

    def _effect(self, item: Record) -> str:
        return self._prose(system_of(item), "description", text_at(item, "name"), brief=True)

    def _prose(self, record: object, path: str, label: str, *, brief: bool = False) -> str:
        """A description, converted. Of a long catalogue entry, `brief` keeps the sentences with dice."""
        import html

        markup = re.sub(r"</p>|<br ?/?>", " ", text_at(record, path))
        text = one_line(html.unescape(re.sub(r"<[^<>]*>", "", markup)))
        if brief and len(text) > _SHORT_DESCRIPTION:
            text = " ".join(sentence for sentence in re.split(r"(?<=\.) ", text) if read(sentence))
        findings = read(text)
        self.doubts += (Doubt(label, found.original, found.doubt) for found in findings if found.doubt)
        return converted_text(text, findings)
