"""Builds a vehicle or ship from its block's fields."""

import re
from collections.abc import Iterator

from swodes.entries.builder import BlockBuilder, dice_of
from swodes.entries.equipment import NOTHING
from swodes.entries.excerpt import CODE, Excerpt, join
from swodes.entries.fields import StatBlock
from swodes.entries.labels import WEAPON_KEYS, Field
from swodes.entries.lifted import Lifted
from swodes.entries.names import SCALE, scale_in
from swodes.entries.skills import SkillList
from swodes.entries.vehicle_weapons import VehicleWeapons
from swodes.entries.weapons import any_spelling, is_weapon_name
from swodes.rules.character import Sensor, Skill, Vehicle, Weapon
from swodes.rules.skills import STATISTIC_OF, usual_skill
from swodes.text.vocabulary import key_of

_RATINGS = ("hull", "maneuverability", "shields")
_SHARED_WITH_WEAPONS = ("crew", "skill", "scale")
_INTERRUPTED = "Other text comes between it and the rest of the block."
_UNLISTED = "It is not under a Weapons label, and may be another craft's."
_SENSOR = re.compile(
    rf"(?i)\b({any_spelling('passive', 'scan', 'search', 'focus')})"
    rf"[ :]*([^/;:#]{{0,20}}?) ?/ ?({CODE}|\+[0-9]{{1,2}}\b)"
)
_ALL_SKILLS = re.compile(
    rf"(?i)\ball(?: [a-z]+)?(?: skills)?(?: at| are)? ({CODE})|({CODE}) (?:in|for) all\b"
)
_UNLABELLED_WEAPON = re.compile(rf"[,;.] ([^,;.()]{{3,60}})\([^()]{{0,200}}{CODE}")


def read_sensors(builder: BlockBuilder, text: Excerpt) -> tuple[list[Sensor], Excerpt]:
    """The sensors in a text, and the rest of it."""
    sensors = []
    for found in _SENSOR.finditer(text.shape):
        mode, code = key_of(found[1]), text.group(found, 3)
        bonus = builder.number(code, f"{mode} sensors", "bonus") if code.codes else int(code.text)
        if bonus is not None:
            sensors.append(Sensor(mode, builder.keep(text.group(found, 2)), bonus))
    return sensors, join(" ", text.split(_SENSOR))


def _with_weapon_details(given: list[Field]) -> list[Field]:
    """Any label between a weapon's name or part and another part, such as "Location:", is the weapon's."""
    fields, listed = list(given), False
    for at, (before, field, after) in enumerate(zip(given, given[1:], given[2:], strict=False), 1):
        listed = listed or before.key == "weapons"
        opened = before.key in WEAPON_KEYS - {"damage"} or (not before.key and not before.text.has_finding)
        if listed and opened and field.key in ("detail", "other") and field.text and after.key in WEAPON_KEYS:
            fields[at] = field._replace(key="weapon detail")
    return fields


class VehicleReader:
    def __init__(self, builder: BlockBuilder, block: StatBlock) -> None:
        self.builder, self.block = builder, block
        self.ratings: dict[str, int | None] = {}
        self.words: dict[str, str] = {}
        self.details: dict[str, str] = {}
        self.crew, self.piloting = SkillList(builder), list[Skill]()
        self.everything = Excerpt()  # the code of "all skills 4D"
        self.sensors: list[Sensor] = []
        self.weapons = VehicleWeapons(builder)
        self.section = ""
        self.listed = False  # the Weapons label has been seen
        self.astray = Excerpt()  # a weapon's name that the next column put too early

    def lifted(self, name: str) -> Lifted:
        fields = _with_weapon_details(self.block.fields)
        self.builder.note_aside(self.block.name)
        for field, following in zip(fields, (*fields[1:], Field("", "", Excerpt())), strict=False):
            self._read(field, following)
        skill = re.sub(r"[;,] | [-–—] ", ": ", self.words.get("skill", "").lower().replace("_", " "), count=1)
        if skill.startswith(("(", "see ")):
            self.details["Skill"], skill = self.words["skill"], ""
        mounted = list(self.weapons.weapons())
        weapons = tuple(weapon for weapon, _ in mounted)
        vehicle = Vehicle(
            name,
            hull=self.ratings.get("hull"),
            maneuverability=self.ratings.get("maneuverability"),
            shields=self.ratings.get("shields"),
            shields_source=self.words.get("shields", ""),
            type=self.words.get("type", ""),
            scale=self.words.get("scale", ""),
            skill=skill,
            crew_skills=(*self.crew.skills(), *self.piloting, *self._all_skills(skill, weapons)),
            sensors=tuple(self.sensors),
            weapons=weapons,
            details=self.details,
            notes=self.builder.notes,
        )
        unrated = [key for key in _RATINGS[:2] if self.ratings.get(key) is None]
        missing = [key for key in unrated if key.capitalize() not in self.details]
        missing += ["scale"] * (not vehicle.scale)
        missing += (f"{weapon.name} damage" for weapon, unsaid in mounted if unsaid)
        return self.builder.lifted(self.block, vehicle, tuple(missing))

    def _read(self, field: Field, following: Field) -> None:
        key, text = field.key, field.text.strip(" ,;•·|")
        field, armed = field._replace(text=text), self.section == "weapons" and bool(self.weapons)
        of_weapon = following.key in WEAPON_KEYS or (self.listed and following.key in _SHARED_WITH_WEAPONS)
        if field.at < 0 and key not in WEAPON_KEYS:  # a record's key is the craft's own, wherever it is
            self.section, armed, of_weapon = "", False, following.key in WEAPON_KEYS
        if key == "detail" and armed and text.shape.count("/") == 2:
            key = "range"  # a weapon's "Space: 1-3/12/25"
        if key in ("", "other"):
            self._line(field, of_weapon)
        elif self.section == "notes" and (key not in ("weapons", "detail", *_RATINGS) or key in self.ratings):
            self.builder.note(field.whole, continues=True)
        elif key == "remark" and not (field.label or text.has_finding):
            self.builder.note(text)
        elif key in ("prose", "remark"):
            self.builder.unread(field.whole)
            self.astray = text if len(text) < 60 and is_weapon_name(text.shape) else self.astray
            self.weapons.suspect = _INTERRUPTED if len(text) > 60 else self.weapons.suspect
        elif key in WEAPON_KEYS or (key in _SHARED_WITH_WEAPONS and armed):
            self._weapon_part(field, of_weapon)
        elif key == "weapons":
            if self.listed and self.weapons and field.label.lower() == "weapons" and not field.parts:
                self.weapons.suspect = "It is under a second Weapons label, and may be another craft's."
            self.section, self.listed = key, True
            self.weapons.read_list(field, more=of_weapon)
        else:
            self.section = key
            self._own(field)

    def _own(self, field: Field) -> None:
        key, text = field.key, field.text
        armed = key in ("detail", "move", *_RATINGS) and _UNLABELLED_WEAPON.search(text.shape)
        if armed and field.at >= 0 and is_weapon_name(armed[1]):
            self._own(field._replace(text=text[: armed.start()]))
            self.section = "weapons"
            self.weapons.read_list(field._replace(text=text[armed.start(1) :]))
        elif key in _RATINGS and key not in self.ratings:
            self._rating(field)
        elif key in ("sensors", "sensor"):
            self._sensors(field)
        elif key in ("crew skill", "skills"):
            self._crew(text)
        elif key == "lead":
            self._lead(text)
        elif key == "scale" and key not in self.words and (scale := scale_in(text.shape)):
            self.words[key] = scale
            if text.shape.lower().partition(scale)[2].strip(" .-") not in ("", "scale", "ship"):
                self._detail(field)
        elif key in ("type", "skill") and key not in self.words:
            self.words[key] = self.builder.keep(text).rstrip(".")
        elif key in ("notes", "story", "abilities", "equipment"):
            self.section = "notes"
            self.builder.note(join("; ", (one.whole for one in (field, *field.parts))))
        elif key != "name" or text.converted() != self.block.name.text:
            self._detail(field)

    def _line(self, field: Field, of_weapon: bool) -> None:
        section, label, text, whole = self.section, field.label.lower(), field.text, field.whole
        in_weapons = section == "weapons"
        if of_weapon and len(whole) < 120 and section != "notes":
            if not in_weapons and not self.listed:
                self.weapons.suspect = _UNLISTED
            self.section = "weapons"
            self.weapons.begin(whole if text else Excerpt(field.label))
        elif label.startswith("weapons") and not text:  # "Weapons after the refit:"
            self.section, self.listed = "weapons", True
            if self.weapons and not self.weapons.suspect:
                self.weapons.suspect = f'It is listed under "{field.label}".'
        elif section == "notes":
            self.builder.note(whole, continues=not label and not field.mark)
        elif in_weapons and text.has_finding and len(whole) < 200 and self.weapons.may_begin(field):
            self.weapons.read_list(field._replace(text=whole))
        elif section == "shields" and label in ("rating", "code") and self.ratings.get("shields") is None:
            self._rating(field._replace(key="shields"))
        elif section == "crew skill" and not label:
            self._crew(text)
        elif section in ("sensors", "sensor") and _SENSOR.search(whole.shape):
            self._sensors(field)
        elif in_weapons and label and self.weapons and field.indent and len(text) < 40:
            self.weapons.read_part(field, more=False)
        elif label and text and len(text) < 200:
            self.section = "detail"
            self._detail(field)
        elif section in ("type", "craft") and len(text) < 60 and not field.after_blank:
            store, name = (self.words, "type") if section == "type" else (self.details, "Craft")
            store[name] = self.builder.keep(f"{store.get(name, '')} " + text)
        else:
            self.builder.unread(whole)

    def _rating(self, field: Field) -> None:
        key, label, found = field.key, field.key.capitalize(), re.search(CODE, field.text.shape[:24])
        self.ratings[key] = None
        if self.weapons.suspect == _INTERRUPTED:
            self.builder.doubt(label, _INTERRUPTED)
        if not found:
            if key != "hull" and re.fullmatch(r"\+[0-9]", field.text.shape):  # bare pips
                self.ratings[key], self.words[key] = int(field.text.shape), f"0D{field.text.shape}"
            elif not (key == "shields" and NOTHING.fullmatch(field.text.shape)):
                self.builder.unread(field.whole)
            return
        code = field.text.group(found)
        if key == "maneuverability" and found[0][0] == "#" and "lieu" in field.text.shape:
            # A droid brain flies it, so this is the pilot's level and there is no bonus.
            if (level := self.builder.number(code, label, "level")) is not None:
                self.piloting.append(Skill("piloting", level, "mechanical", source=dice_of(code)))
        else:
            self.ratings[key] = self.builder.number(code, label, "level" if key == "hull" else "bonus")
            self.words[key] = dice_of(code).removeprefix("+") if self.ratings[key] is not None else ""
        if field.text.shape.strip(" .") != found[0]:
            self._detail(field._replace(label=label))

    def _detail(self, field: Field) -> None:
        label = " ".join(field.label.replace("_", " ").split())
        label = label.title() if label.islower() or label.isupper() else label
        if label in self.details or not label:
            self.builder.unread(field.whole)
        elif value := self.builder.keep(field.text).rstrip("."):
            self.details[label] = value

    def _sensors(self, field: Field) -> None:
        text = field.text if field.key == "sensors" else field.whole
        if _SENSOR.search(text.shape):
            sensors, rest = read_sensors(self.builder, text)
            self.sensors += sensors
            self.builder.unread(rest)
        else:
            self._detail(field)

    def _crew(self, text: Excerpt) -> None:
        if everything := _ALL_SKILLS.search(text.shape):
            self.everything = text.group(everything)
        others: list[Excerpt | str] = [*self.crew.read(text, None), *self.crew.without_codes]
        self.crew.without_codes.clear()
        if others:
            self._detail(Field("", "Crew Skill", join(", ", others)))

    def _all_skills(self, piloting: str, weapons: tuple[Weapon, ...]) -> Iterator[Skill]:
        """A crew with "all skills 4D" has those that this craft calls for."""
        level = self.builder.number(self.everything, "crew skills", "level") if self.everything else None
        names = (name.partition(":")[0] for name in (piloting, *(weapon.skill for weapon in weapons)))
        listed = {skill.name for skill in self.crew.skills()}
        for name in dict.fromkeys(names):
            if level is not None and name not in listed and (usual := usual_skill(name)):
                yield Skill(name, level, STATISTIC_OF.get(usual), source=dice_of(self.everything))

    def _lead(self, text: Excerpt) -> None:
        if scale := re.match(rf"(?i)(?:scale )?{SCALE.pattern[4:]}(?:[- ]scale)?(?=[,;.]|\Z)", text.shape):
            self.words["scale"] = scale[1].lower()
            self._crew(text[scale.end() :])
        elif "#" in text.shape and len(text) < 200:
            self._crew(text)
        else:
            self.builder.note(text)

    def _weapon_part(self, field: Field, more: bool) -> None:
        if self.section != "weapons" or not self.weapons or self.weapons.has(field.label):
            if field.key not in ("arc", "fire control", "damage") and self.section != "weapons":
                self._detail(field)
                return
            if self.section != "weapons" and not self.listed and field.after_blank:
                self.weapons.suspect = _UNLISTED
            self.weapons.begin(self.astray)
            self.astray = Excerpt()
        self.section = "weapons"
        self.weapons.read_part(field, more=more)
