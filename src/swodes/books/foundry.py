"""Actors and packs of Foundry VTT's OpenD6 system, whose scores are bare pips."""

import html
import json
import re
from typing import Any

from swodes.reading.blocks.lifted import Cast, Doubt, Lifted
from swodes.reading.blocks.vocabulary import missing_statistics, one_line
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
from swodes.rules.errors import SwodesError, quoted
from swodes.rules.limits import MB, MOST_DICE, MOST_TEXT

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
_SCALES = {0: "character", 6: "speeder", 12: "walker", 18: "starfighter", 36: "capital", 72: "death star"}
_PEOPLE = ("character", "npc", "creature")
_VEHICLES = ("vehicle", "starship")
_WEAPONS = ("weapon", "vehicle-weapon", "starship-weapon")
_GEAR = ("gear", "vehicle-gear", "starship-gear", "cybernetic")
_ABILITIES = ("specialability", "advantage", "disadvantage", "manifestation")
_SKILLS = ("skill", "specialization")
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


def is_foundry(data: bytes) -> bool:
    """Whether the file is a Foundry record or pack, which `cast` reads and `convert` cannot."""
    return any(map(_is_record, _records(data)[0]))


def cast_foundry(data: bytes) -> Cast:
    if len(data) > MOST_TEXT:
        raise SwodesError(f"is past the limit of {MOST_TEXT // MB} MB of text. Split it into smaller packs.")
    records, warnings = _records(data)
    # A pack is a log: a later line with the same id replaces or deletes the earlier one.
    latest = {_text(record, "_id") or index: record for index, record in enumerate(records)}
    members, others = [], []
    for record in latest.values():
        if _is_record(record) and record["type"] in (*_PEOPLE, *_VEHICLES):
            members.append(_Actor(record).lifted())
        elif not _at(record, "$$deleted"):
            others.append(quoted(_text(record, "name") or "a record with no name"))
    if others:
        warnings.append(f"Not lifted, as only characters and vehicles are: {', '.join(others)}.")
    return Cast(tuple(members), tuple(warnings))


def _records(data: bytes) -> tuple[list[Any], list[str]]:
    """One record, a list of them, or one on each line; and a warning for each line that is damaged."""
    if data[:400].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] not in (b"{", b"["):
        return [], []
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:
        text = data.decode("cp1252", "replace")
    if '"system"' not in text and '"data"' not in text:
        return [], []
    try:
        whole = json.loads(text)
        return whole if isinstance(whole, list) else [whole], []
    except (ValueError, RecursionError):
        records, warnings = [], []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                records.append(json.loads(line))
        except (ValueError, RecursionError):
            warnings.append(f"Line {number} is damaged and was not lifted. Export the pack again.")
    return records, warnings


def _is_record(record: object) -> bool:
    """Other JSON may have a name, a type and data too, so look for the system's own fields."""
    if not (_text(record, "name") and _text(record, "type")):
        return False
    system = _system(record)
    return (
        isinstance(_at(system, "attributes.agi"), dict)
        or _at(system, "toughness.score") is not None
        or _at(system, "equipped.value") is not None
        or (_text(record, "type") in _SKILLS and "attribute" in system and "base" in system)
    )


def _at(record: object, path: str) -> Any:
    for key in path.split("."):
        record = record.get(key) if isinstance(record, dict) else None
    return record


def _system(record: object) -> Record:
    system = _at(record, "system") or _at(record, "data")
    return system if isinstance(system, dict) else {}


def _text(record: object, path: str) -> str:
    value = _at(record, path)
    return one_line(str(value)) if type(value) in (str, int, float) else ""


def _list(record: object, path: str) -> list[Any]:
    value = _at(record, path)
    return value if isinstance(value, list) else []


class _Actor:
    def __init__(self, record: Record) -> None:
        self.name, self.type = _text(record, "name"), record["type"]
        self.system, self.items = _system(record), _list(record, "items")
        self.doubts: list[Doubt] = []
        self.unread: list[str] = []

    def lifted(self) -> Lifted:
        member: Character | Vehicle
        if self.type in _VEHICLES:
            member = self._vehicle()
            missing = tuple(part for part in ("hull", "maneuverability") if getattr(member, part) is None)
        else:
            member = self._character()
            missing = missing_statistics(member.statistics)
        for item in self.items:
            if _text(item, "type") not in (*_SKILLS, *_WEAPONS, *_GEAR, *_ABILITIES, "armor"):
                self.unread.append(f"{_text(item, 'name') or 'an item'} ({_text(item, 'type')})")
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
            type=_text(system, "chartype.content"),
            species=_text(system, "species.content"),
            scale=self._scale(system) or "character",
            weapons=tuple(map(self._weapon, self._items(*_WEAPONS))),
            armour=tuple(map(self._armour, self._items("armor"))),
            gear=tuple(Gear(_text(item, "name"), notes=self._effect(item)) for item in self._items(*_GEAR)),
            abilities=tuple(
                Ability(_text(item, "name"), self._prose(_system(item), "description", _text(item, "name")))
                for item in self._items(*_ABILITIES)
            ),
            skill_points=points,
            force_points=self._count("fatepoints.value"),
            dark_side_points=self._count("darksidepoints.value"),
            force_sensitive=_at(system, "metaphysicsextranormal.value") is True
            or any(skill.kind == "force" for skill in skills),
            move=_text(system, "move.value"),
            notes=self._prose(system, "description.content", "description"),
            ledger=(LedgerEntry(points, "Converted from Character Points"),) if points else (),
        )

    def _vehicle(self) -> Vehicle:
        system = self.system
        hull, shields = self._number(system, "toughness.score"), self._code(system, "shields.value")
        has_handling = _at(system, "maneuverability.score") is not None
        speed = {"Space" if self.type == "starship" else "Move": "move.value"}
        details = {label: _text(system, path) for label, path in (_VEHICLE_DETAILS | speed).items()}
        if armour := self._code(system, "armor.score").bonus:
            self.unread.append(f"armour of {armour:+}")
        notes = [self._prose(system, "description.content", "description")]
        notes += (
            f"{_text(item, 'name')}: {self._effect(item)}".rstrip(": ")
            for item in self._items(*_GEAR, *_ABILITIES, "armor")
        )
        return Vehicle(
            self.name,
            hull=DiceCode.from_pips(hull).level if hull > 0 else None,
            maneuverability=self._code(system, "maneuverability.score").bonus if has_handling else None,
            shields=shields.bonus or None,
            shields_source=str(shields) if shields.bonus else "",
            type=_text(system, "vehicle_type.value"),
            scale=self._scale(system),
            skill=_text(system, "skill.value").lower(),
            crew_skills=self._skills(),
            sensors=tuple(
                Sensor(mode, reach, self._code(system, f"sensors.types.{mode}.score").bonus)
                for mode in ("passive", "scan", "search", "focus")
                if (reach := _text(system, f"sensors.types.{mode}.range")) not in ("", "0")
                or self._number(system, f"sensors.types.{mode}.score")
            ),
            weapons=tuple(map(self._weapon, self._items(*_WEAPONS))),
            details={label: value for label, value in details.items() if value not in ("", "0")},
            notes="\n".join(filter(None, notes)),
        )

    def _skills(self) -> tuple[Skill, ...]:
        skills = {}
        for item in self._items(*_SKILLS):
            system, name = _system(item), _text(item, "name").lower()
            key = _text(system, "attribute").lower()
            advanced = _at(system, "isAdvancedSkill") is True
            pips = self._number(system, "base") + self._number(system, "mod")
            pips += 0 if advanced else self._attribute(key)
            if pips <= 0:
                self.unread.append(f"{name}, which has no dice")
                continue
            code, statistic = DiceCode.from_pips(pips), _STATISTICS.get(key)
            if parent := item["type"] == "specialization" and _text(system, "skill").lower():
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
        system, name = _system(item), _text(item, "name")
        pips = self._number(system, "damage.score") + self._number(system, "mods.damage")
        bands = [self._number(system, f"blast_radius.{band}.damage") for band in "1234"]
        blast = tuple(DiceCode(dice).level for dice in bands if dice > 0)
        code = DiceCode(max(bands)) if blast and pips <= 0 else DiceCode.from_pips(max(pips, 0))
        adds_strength = _at(system, "damage.str") is True or _at(system, "damage.muscle") is True
        melee = "melee" in _text(system, "subtype").lower()
        if melee and not adds_strength and _at(system, "damage.str") is None:
            adds_strength = "lightsab" not in name.lower()
            reason = "This old record does not say whether Strength is added; it was taken"
            reason += " to be." if adds_strength else " not to be."
            self.doubts.append(Doubt(f"{name} damage", str(code), reason))
        stun = self._number(system, "stun.score")
        ranges = [_text(system, f"range.{band}") for band in ("short", "medium", "long")]
        mounted, arc = _at(system, "fire_control.score") is not None, _text(system, "arc.value")
        return Weapon(
            name,
            damage=code.bonus if adds_strength else code.level if code.total_pips else None,
            adds_strength=adds_strength,
            stun=DiceCode.from_pips(stun).level if stun > 0 else None,
            blast=blast,
            damage_type="physical" if _text(system, "damage.type") == "p" else "energy",
            skill=(_text(system, "stats.skill") or _text(system, "skill.value")).lower(),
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
            if not _at(effect, "disabled")
            for change in _list(effect, "changes")
            if _text(change, "key").endswith("attributes.agi.mod")
        )
        physical, energy = (self._code(_system(item), key) for key in ("pr", "er"))
        return Armour(
            _text(item, "name"),
            physical.bonus,
            energy.bonus,
            DiceCode.from_pips(min(penalty, 0)).bonus,
            notes=f"Dexterity {DiceCode.from_pips(penalty).bonus:+}" if penalty > 0 else "",
            source=f"+{physical} physical, +{energy} energy",
        )

    def _items(self, *types: str) -> list[Record]:
        return [item for item in self.items if _text(item, "type") in types]

    def _attribute(self, key: str) -> int:
        return sum(self._number(self.system, f"attributes.{key}.{part}") for part in ("base", "mod"))

    def _count(self, path: str) -> int:
        return max(0, self._number(self.system, path))

    def _code(self, record: object, path: str) -> DiceCode:
        return DiceCode.from_pips(self._number(record, path))

    def _number(self, record: object, path: str) -> int:
        """Foundry stores what was typed, so a number may be a string, or empty."""
        value = _at(record, path)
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
        return self._prose(_system(item), "description", _text(item, "name"), brief=True)

    def _prose(self, record: object, path: str, label: str, *, brief: bool = False) -> str:
        """A description, converted. Of a long catalogue entry, `brief` keeps the sentences with dice."""
        markup = re.sub(r"</p>|<br ?/?>", " ", _text(record, path))
        text = one_line(html.unescape(re.sub(r"<[^<>]*>", "", markup)))
        if brief and len(text) > _SHORT_DESCRIPTION:
            text = " ".join(sentence for sentence in re.split(r"(?<=\.) ", text) if read(sentence))
        findings = read(text)
        self.doubts += (Doubt(label, found.original, found.doubt) for found in findings if found.doubt)
        return converted_text(text, findings)
