"""Builds a vehicle or ship from its block's fields."""

import re
from collections.abc import Iterator

from swodes.entries.fields import Field
from swodes.entries.lifted import Lifted
from swodes.entries.marked import BULLET, CODE, LEVEL, TOKEN
from swodes.entries.mounts import NOTHING, Mounts
from swodes.entries.skills import SkillList
from swodes.entries.tally import Tally
from swodes.entries.vocabulary import SCALE, WEAPON_KEYS
from swodes.entries.weapons import is_weapon_name
from swodes.rules.character import Sensor, Skill, Vehicle, Weapon
from swodes.rules.skills import STATISTIC_OF, usual_skill

_RATINGS = ("hull", "maneuverability", "shields")
_SHARED_WITH_WEAPONS = ("crew", "skill", "scale")
_INTERRUPTED = "Other text comes between it and the rest of the block."
_UNLISTED = "It is not under a Weapons label, and may be another craft's."
_CODE = re.compile(CODE)
_SENSOR = re.compile(rf"(?i)\b(passive|scan|search|focus)[ :]*([^/;:{LEVEL}]{{0,20}}?) ?/ ?({CODE})")
_ALL_SKILLS = re.compile(
    rf"(?i)\ball(?: [a-z]+)?(?: skills)?(?: at| are)? ({CODE})|({CODE}) (?:in|for) all\b"
)
_UNLABELLED_WEAPON = re.compile(rf"[,;.] ([^,;.()]{{3,60}})\([^()]{{0,200}}{CODE}")


def lift_vehicle(tally: Tally) -> Lifted:
    return _Craft(tally).lifted()


class _Craft:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.ratings: dict[str, int | None] = {}
        self.shields_source = ""
        self.words: dict[str, str] = {}
        self.details: dict[str, str] = {}
        self.crew, self.piloting = SkillList(tally), list[Skill]()
        self.everything = ""  # the token of "all skills 4D"
        self.sensors: list[Sensor] = []
        self.mounts = Mounts(tally)
        self.section = ""
        self.listed = False  # the Weapons label has been seen
        self.astray = ""  # a weapon's name that the next column put too early

    def lifted(self) -> Lifted:
        fields = self.tally.block.fields
        for field, following in zip(fields, (*fields[1:], Field("", "", "")), strict=False):
            self._read(field, following)
        skill = re.sub(r"[;,] | [-–—] ", ": ", self.words.get("skill", "").lower().replace("_", " "), count=1)
        if skill.startswith(("(", "see ")):
            self.details["Skill"], skill = self.words["skill"], ""
        mounted = list(self.mounts.weapons())
        weapons = tuple(weapon for weapon, _ in mounted)
        vehicle = Vehicle(
            self.tally.name,
            hull=self.ratings.get("hull"),
            maneuverability=self.ratings.get("maneuverability"),
            shields=self.ratings.get("shields"),
            shields_source=self.shields_source,
            type=self.words.get("type", ""),
            scale=self.words.get("scale", ""),
            skill=skill,
            crew_skills=(*self.crew.skills(), *self.piloting, *self._all_skills(skill, weapons)),
            sensors=tuple(self.sensors),
            weapons=weapons,
            details=self.details,
            notes=self.tally.notes,
        )
        missing = [
            key
            for key in _RATINGS[:2]
            if self.ratings.get(key) is None and key.capitalize() not in self.details
        ]
        missing += ["scale"] * (not vehicle.scale)
        missing += (f"{weapon.name} damage" for weapon, unsaid in mounted if unsaid)
        return self.tally.lifted(vehicle, tuple(missing))

    def _read(self, field: Field, following: Field) -> None:
        key, text = field.key, field.text.strip(f" ,;{BULLET}|")
        bare = field if text == field.text else field._replace(text=text)
        of_weapon = following.key in WEAPON_KEYS or (self.listed and following.key in _SHARED_WITH_WEAPONS)
        if key == "detail" and self.section == "weapons" and self.mounts and text.count("/") == 2:
            key = "range"  # a weapon's "Space: 1-3/12/25"
        if key in ("", "other"):
            self._line(field, of_weapon)
        elif (
            self.section == "notes"
            and key != "weapons"
            and (key not in ("detail", *_RATINGS) or key in self.ratings)
        ):
            self.tally.note(field.whole, continues=True)
        elif key == "prose":
            self.tally.unread(field.whole)
            self.astray = field.text if len(field.text) < 60 and is_weapon_name(field.text) else self.astray
            self.mounts.suspect = _INTERRUPTED if len(field.text) > 60 else self.mounts.suspect
        elif key in WEAPON_KEYS or (
            key in _SHARED_WITH_WEAPONS and self.section == "weapons" and self.mounts
        ):
            self._weapon_part(bare, of_weapon)
        elif key == "weapons":
            if self.listed and self.mounts and field.label.lower() == "weapons":
                self.mounts.suspect = "It is under a second Weapons label, and may be another craft's."
            self.section, self.listed = key, True
            self.mounts.read_list(text, more=of_weapon)
        else:
            self.section = key
            self._own(bare)

    def _own(self, field: Field) -> None:
        key, text = field.key, field.text
        armed = "(" in text and key in ("detail", "move", *_RATINGS) and _UNLABELLED_WEAPON.search(text)
        if armed and is_weapon_name(armed[1]):
            self._own(field._replace(text=text[: armed.start()]))
            self.section = "weapons"
            self.mounts.read_list(text[armed.start(1) :])
        elif key in _RATINGS and key not in self.ratings:
            self._rating(field)
        elif key in ("sensors", "sensor"):
            self._sensors(field)
        elif key in ("crew skill", "skills"):
            self._crew(text)
        elif key == "lead":
            self._lead(text)
        elif key == "scale" and key not in self.words and (scale := SCALE.search(text)):
            self.words[key] = scale[1].lower()
            if text[scale.end() :].strip(" .-").lower() not in ("", "scale", "ship"):
                self._detail(field)
        elif key in ("type", "skill") and key not in self.words:
            self.words[key] = self.tally.shown(text).rstrip(".")
        elif key in ("notes", "abilities", "equipment"):
            self.section = "notes"
            self.tally.note(field.whole)
        elif key != "name":
            self._detail(field)

    def _line(self, field: Field, of_weapon: bool) -> None:
        if of_weapon and len(field.whole) < 120 and self.section != "notes":
            if self.section != "weapons" and not self.listed:
                self.mounts.suspect = _UNLISTED
            self.section = "weapons"
            self.mounts.begin(field.whole if field.text else field.label)
        elif field.label.lower().startswith("weapons") and not field.text:  # "Weapons after the refit:"
            self.section, self.listed = "weapons", True
            self.mounts.suspect = self.mounts.suspect or (
                f'It is listed under "{field.label}".' if self.mounts else ""
            )
        elif self.section == "notes":
            self.tally.note(field.whole, continues=not field.label and not field.mark)
        elif (
            self.section == "weapons"
            and TOKEN.search(field.text)
            and len(field.whole) < 200
            and (field.mark or "(" in field.text or not self.mounts or "" in self.mounts.last)
        ):
            self.mounts.read_list(field.whole)
        elif (
            self.section == "shields"
            and field.label.lower() in ("rating", "code")
            and self.ratings.get("shields") is None
        ):
            self._rating(field._replace(key="shields"))
        elif self.section == "crew skill" and not field.label:
            self._crew(field.text)
        elif self.section in ("sensors", "sensor") and _SENSOR.search(field.whole):
            self._sensors(field)
        elif (
            self.section == "weapons"
            and field.label
            and self.mounts
            and not field.after_blank
            and len(field.text) < 40
            and field.indent
        ):
            self.mounts.last[field.label] = field.whole
        elif field.label and field.text and len(field.text) < 200:
            self.section = "detail"
            self._detail(field)
        elif self.section in ("type", "craft") and len(field.text) < 60 and not field.after_blank:
            store, name = (self.words, "type") if self.section == "type" else (self.details, "Craft")
            store[name] = self.tally.shown(f"{store.get(name, '')} {field.text}")
        else:
            self.tally.unread(field.whole)

    def _rating(self, field: Field) -> None:
        key, label = field.key, field.key.capitalize()
        code = _CODE.search(field.text[:20])
        self.ratings[key] = None
        if self.mounts.suspect == _INTERRUPTED:
            self.tally.doubt(label, self.mounts.suspect)
        if not code:
            if not (key == "shields" and NOTHING.fullmatch(field.text)):
                self.tally.unread(field.whole)
            return
        if key == "maneuverability" and code[0][0] == LEVEL and "lieu" in field.text:
            # A droid brain flies it, so this is the pilot's level and there is no bonus.
            if (level := self.tally.number(code[0], label, "level")) is not None:
                self.piloting.append(
                    Skill("piloting", level, "mechanical", source=self.tally.source(code[0]))
                )
        else:
            self.ratings[key] = self.tally.number(code[0], label, "level" if key == "hull" else "bonus")
            if key == "shields" and self.ratings[key] is not None:
                self.shields_source = self.tally.source(code[0]).removeprefix("+")
        if field.text.strip(" .") != code[0]:
            self._detail(field._replace(label=label))

    def _detail(self, field: Field) -> None:
        label = self.tally.shown(field.label.replace("_", " "))
        label = label.title() if label.islower() or label.isupper() else label
        if label in self.details or not label:
            self.tally.unread(field.whole)
        elif value := self.tally.shown(field.text).rstrip("."):
            self.details[label] = value

    def _sensors(self, field: Field) -> None:
        text = field.text if field.key == "sensors" else field.whole
        for sensor in _SENSOR.finditer(text):
            mode = sensor[1].lower()
            if (bonus := self.tally.number(sensor[3], f"{mode} sensors", "bonus")) is not None:
                self.sensors.append(Sensor(mode, self.tally.shown(sensor[2]), bonus))
        if not _SENSOR.search(text):
            self._detail(field)
        else:
            self.tally.unread(_SENSOR.sub("", text))

    def _crew(self, text: str) -> None:
        if everything := _ALL_SKILLS.search(text):
            self.everything = everything[1] or everything[2]
        others = self.crew.read(text, None) + self.crew.without_codes
        self.crew.without_codes = []
        if others:
            self._detail(Field("", "Crew Skill", ", ".join(others)))

    def _all_skills(self, piloting: str, weapons: tuple[Weapon, ...]) -> Iterator[Skill]:
        """A crew with "all skills 4D" has those that this craft calls for."""
        level = self.tally.number(self.everything, "crew skills", "level") if self.everything else None
        names = (name.partition(":")[0] for name in (piloting, *(weapon.skill for weapon in weapons)))
        listed = {skill.name for skill in self.crew.skills()}
        for name in dict.fromkeys(names):
            if level is not None and name not in listed and (usual := usual_skill(name)):
                yield Skill(name, level, STATISTIC_OF.get(usual), source=self.tally.source(self.everything))

    def _lead(self, text: str) -> None:
        text = text.removeprefix("Scale ")
        if (scale := SCALE.match(text)) and text[scale.end() :][:1] in ("", ",", ";", "-"):
            self.words["scale"] = scale[1].lower()
            self._crew(re.sub(r"\A-scale", "", text[scale.end() :]))
        elif TOKEN.search(text):
            self._crew(text)
        else:
            self.tally.note(text)

    def _weapon_part(self, field: Field, more: bool) -> None:
        if self.section != "weapons" or not self.mounts or field.label.lower() in self.mounts.last:
            if field.key not in ("arc", "fire control", "damage") and self.section != "weapons":
                self._detail(field)
                return
            if self.section != "weapons" and not self.listed and field.after_blank:
                self.mounts.suspect = _UNLISTED
            self.mounts.begin(self.astray)
            self.astray = ""
        self.section = "weapons"
        self.mounts.read_part(field, more=more)
