"""Reads a vehicle or ship from its entry."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from swodes.entries.entry import Entry, Field, unlabelled
from swodes.entries.excerpt import ANY_CODE, CODE, Excerpt, join
from swodes.entries.read.account import Account
from swodes.entries.read.mounted_weapons import MountedWeapons
from swodes.entries.read.skills import SkillList
from swodes.entries.terms import (
    SCALES,
    SHARED_WITH_WEAPONS,
    WEAPON_KEYS,
    any_spelling,
    is_nothing,
    is_weapon_name,
    scale_in,
)
from swodes.rules.character import Sensor, Skill, Vehicle, Weapon
from swodes.rules.skills import STATISTIC_OF, usual_skill
from swodes.text.vocabulary import key_of

_RATINGS = ("hull", "maneuverability", "shields")
_INTERRUPTED = "Other text comes between it and the rest of the block."
_UNLISTED = "It is not under a Weapons label, and may be another craft's."
_LISTED_AGAIN = "It is under a second Weapons label, and may be another craft's."
_SHORT_LINE, _LONGEST_WEAPON_NAME, _LONGEST_DETAIL = 60, 120, 200

_SENSOR = re.compile(
    rf"(?i)\b({any_spelling('passive', 'scan', 'search', 'focus')})"
    rf"[ :]*([^/;:#]{{0,20}}?) ?/ ?({CODE}|\+[0-9]{{1,2}}\b)"
)
_ALL_SKILLS = re.compile(
    rf"(?i)\ball(?: [a-z]+)?(?: skills)?(?: at| are)? ({CODE})|({CODE}) (?:in|for) all\b"
)
_UNLABELLED_WEAPON = re.compile(rf"[,;.] ([^,;.()]{{3,60}})\([^()]{{0,200}}{CODE}")
_OPENING_SCALE = re.compile(rf"(?i)(?:scale )?({SCALES})\b(?:[- ]scale)?(?=[,;.]|\Z)")


def read_vehicle(entry: Entry, account: Account) -> Vehicle:
    reader = _VehicleReader(entry, account)
    account.note_aside()
    for field, following in pairwise((*_with_weapon_details(entry.fields), unlabelled(Excerpt()))):
        reader.read(field._replace(value=field.value.strip(" ,;•·|")), following)
    return reader.vehicle()


def read_sensors(account: Account, text: Excerpt) -> tuple[list[Sensor], Excerpt]:
    """Returns the sensors in a text, and the rest of it."""
    sensors = []
    for found in _SENSOR.finditer(text.shape):
        mode, rating = key_of(found[1]), text.group(found, 3)
        bonus = account.number(rating, f"{mode} sensors", "bonus") if rating.ratings else int(rating.text)
        if bonus is not None:
            sensors.append(Sensor(mode, account.keep(text.group(found, 2)), bonus))
    return sensors, join(" ", text.split(_SENSOR))


def _with_weapon_details(given: Sequence[Field]) -> list[Field]:
    """Returns the fields with any label among a weapon's parts, such as `Location:`, made one of them."""
    fields, is_listed = list(given), False
    for at, (before, field, after) in enumerate(zip(given, given[1:], given[2:], strict=False), 1):
        is_listed = is_listed or before.key == "weapons"
        is_open = before.key in WEAPON_KEYS - {"damage"} or not (before.key or before.value.is_rated)
        is_between = is_listed and is_open and after.key in WEAPON_KEYS
        if is_between and field.key in ("detail", "other") and field.value:
            fields[at] = field._replace(key="weapon detail")
    return fields


class _VehicleReader:
    """Takes one field at a time. A weapon's fields follow its name; all others may come in any order."""

    def __init__(self, entry: Entry, account: Account) -> None:
        self.entry, self.account = entry, account
        self.ratings: dict[str, int | None] = {}
        self.words: dict[str, str] = {}  # its type, scale and skill, and the dice of its ratings
        self.details: dict[str, str] = {}
        self.crew = SkillList(account)
        self.piloting: list[Skill] = []
        self.all_skills = Excerpt()  # the level of "all skills 4D"
        self.sensors: list[Sensor] = []
        self.weapons = MountedWeapons(account)
        self.section = ""
        self.seen: set[str] = set()  # the keys of its own fields so far
        self.early_name = Excerpt()  # a weapon's name that the next column put too early
        self.readers: dict[str, Callable[[Field], None]] = {
            **dict.fromkeys(_RATINGS, self._read_rating),
            **dict.fromkeys(("sensors", "sensor"), self._read_sensors),
            **dict.fromkeys(("crew skill", "skills"), self._read_crew),
            **dict.fromkeys(("type", "skill"), self._read_words),
            **dict.fromkeys(("notes", "story", "abilities", "equipment"), self._read_notes),
            "lead": self._read_lead,
            "scale": self._read_scale,
            "name": self._read_name,
        }

    def read(self, field: Field, following: Field) -> None:
        if not field.is_in_lines and field.key not in WEAPON_KEYS:
            self.section = ""  # A record's key is the craft's own, wherever it stands.
        more = self._is_of_weapon(field, following)
        if field.key in ("", "other"):
            self._read_line(field, more)
        elif self._is_in_notes(field):
            self.account.note(field.whole, continues=True)
        elif field.key in ("prose", "remark"):
            self._read_prose(field)
        elif field.key in WEAPON_KEYS or self._is_shared_part(field, more):
            self._read_weapon_part(field, more)
        elif field.key == "weapons":
            self._read_weapons(field, more)
        else:
            self._read_own(field)

    def vehicle(self) -> Vehicle:
        skill = re.sub(r"[;,] | [-–—] ", ": ", self.words.get("skill", "").lower().replace("_", " "), count=1)
        if skill.startswith(("(", "see ")):
            self.details["Skill"], skill = self.words["skill"], ""
        unrated = (key for key in _RATINGS[:2] if self.ratings.get(key) is None)
        self.account.missing += (key for key in unrated if key.capitalize() not in self.details)
        if "scale" not in self.words:
            self.account.missing.append("scale")
        weapons = self.weapons.weapons()
        return Vehicle(
            name=self.entry.title.name,
            hull=self.ratings.get("hull"),
            maneuverability=self.ratings.get("maneuverability"),
            shields=self.ratings.get("shields"),
            shields_source=self.words.get("shields", ""),
            type=self.words.get("type", ""),
            scale=self.words.get("scale", ""),
            skill=skill,
            crew_skills=(*self.crew.skills(), *self.piloting, *self._implied_skills(skill, weapons)),
            sensors=tuple(self.sensors),
            weapons=weapons,
            details=self.details,
            notes=self.account.notes,
        )

    # Whose a field is

    def _is_of_weapon(self, field: Field, following: Field) -> bool:
        """Returns whether the field that follows this one is a weapon's."""
        may_share = field.is_in_lines and (field.key == "weapons" or "weapons" in self.seen)
        return following.key in WEAPON_KEYS or (may_share and following.key in SHARED_WITH_WEAPONS)

    def _is_in_notes(self, field: Field) -> bool:
        """Returns whether a label under the notes is only more of them, and no field that the craft lacks."""
        if self.section != "notes" or field.key in ("weapons", "detail"):
            return False
        return field.key in self.seen or field.key in (*WEAPON_KEYS, "prose", "remark")

    def _is_shared_part(self, field: Field, more: bool) -> bool:
        """Returns whether a field that either could have belongs to the last weapon, and not to the craft."""
        if self.section != "weapons" or not self.weapons:
            return False
        if field.key == "detail":
            return field.value.shape.count("/") == 2  # as in "Space: 1-3/12/25"
        is_spare = self.weapons.has(field.label) and field.key not in self.seen
        return field.key in SHARED_WITH_WEAPONS and (more or not is_spare)

    # The craft's own fields

    def _read_own(self, field: Field) -> None:
        text, is_new = field.value, field.key not in self.seen
        weapon = _UNLABELLED_WEAPON.search(text.shape) if field.key in ("detail", "move", *_RATINGS) else None
        if weapon and field.is_in_lines and is_weapon_name(weapon[1]):
            self._read_own(field._replace(value=text[: weapon.start()]))
            self.section = "weapons"
            self.weapons.read_list(field._replace(value=text[weapon.start(1) :]))
            return
        self.section = field.key
        self.seen.add(field.key)
        is_repeated = not is_new and field.key in (*_RATINGS, "type", "skill", "scale")
        (self._read_detail if is_repeated else self.readers.get(field.key, self._read_detail))(field)

    def _read_detail(self, field: Field) -> None:
        label = " ".join(field.label.replace("_", " ").split())
        label = label.title() if label.islower() or label.isupper() else label
        if label in self.details or not label:
            self.account.leave(field.whole)
        elif value := self.account.keep(field.value).rstrip("."):
            self.details[label] = value

    def _read_name(self, field: Field) -> None:
        if field.value.converted() != self.entry.title.name:
            self._read_detail(field)

    def _read_words(self, field: Field) -> None:
        self.words[field.key] = self.account.keep(field.value).rstrip(".")

    def _read_notes(self, field: Field) -> None:
        self.section = "notes"
        self.account.note(join("; ", (one.whole for one in (field, *field.parts))))

    def _read_scale(self, field: Field) -> None:
        if scale := scale_in(field.value.shape.rstrip(".")):
            self.words["scale"] = scale
        says_more = field.value.shape.lower().partition(scale or " ")[2].strip(" .-") not in (
            "",
            "scale",
            "ship",
        )
        if says_more or not scale:
            self._read_detail(field)

    def _read_rating(self, field: Field) -> None:
        key, label, shape = field.key, field.key.capitalize(), field.value.shape
        self.ratings[key] = None
        if self.weapons.suspicion == _INTERRUPTED:
            self.account.doubt(label, _INTERRUPTED)
        found = ANY_CODE.search(shape, 0, 24)
        if not found:
            self._read_rating_without_dice(field)
            return
        rating = field.value.group(found)
        if key == "maneuverability" and found[0][0] == "#" and "lieu" in shape:
            self._read_piloting(rating)
        else:
            self.ratings[key] = self.account.number(rating, label, "level" if key == "hull" else "bonus")
            self.words[key] = "" if self.ratings[key] is None else rating.dice.removeprefix("+")
        if shape.strip(" .") != found[0]:
            self._read_detail(field._replace(label=label))

    def _read_rating_without_dice(self, field: Field) -> None:
        key, shape = field.key, field.value.shape
        if key != "hull" and re.fullmatch(r"\+[0-9]", shape):
            self.ratings[key], self.words[key] = int(shape), f"0D{shape}"
        elif not (key == "shields" and is_nothing(shape)):
            self.account.leave(field.whole)

    def _read_piloting(self, rating: Excerpt) -> None:
        """Takes the level of a droid brain that flies the craft, which then has no bonus."""
        if (level := self.account.number(rating, "Maneuverability", "level")) is not None:
            self.piloting.append(Skill("piloting", level, "mechanical", source=rating.dice))

    def _read_sensors(self, field: Field) -> None:
        text = field.value if field.key == "sensors" else field.whole
        if _SENSOR.search(text.shape):
            sensors, rest = read_sensors(self.account, text)
            self.sensors += sensors
            self.account.leave(rest)
        else:
            self._read_detail(field)

    def _read_crew(self, field: Field) -> None:
        text = field.value
        if everything := _ALL_SKILLS.search(text.shape):
            self.all_skills = text.group(everything)
        others: list[Excerpt | str] = [*self.crew.read(text), *self.crew.without_codes]
        others += (f"{words} " + rating for words, rating in self.crew.all_others)
        self.crew.without_codes.clear()
        self.crew.all_others.clear()
        if others:
            self._read_detail(Field("", "Crew Skill", join(", ", others)))

    def _implied_skills(self, piloting: str, weapons: tuple[Weapon, ...]) -> Iterator[Skill]:
        """Yields the skills that this craft calls for, if its crew has "all skills 4D"."""
        level = self.account.number(self.all_skills, "crew skills", "level") if self.all_skills else None
        names = (name.partition(":")[0] for name in (piloting, *(weapon.skill for weapon in weapons)))
        listed = {skill.name for skill in self.crew.skills()}
        for name in dict.fromkeys(names):
            if level is not None and name not in listed and (usual := usual_skill(name)):
                yield Skill(name, level, STATISTIC_OF.get(usual), source=self.all_skills.dice)

    def _read_lead(self, field: Field) -> None:
        text = field.value
        if scale := _OPENING_SCALE.match(text.shape):
            self.words["scale"] = scale[1].lower()
            self._read_crew(unlabelled(text[scale.end() :]))
        elif "#" in text.shape and len(text) < _LONGEST_DETAIL:
            self._read_crew(field)
        else:
            self.account.note(text)

    # Weapons

    def _read_weapons(self, field: Field, more: bool) -> None:
        if "weapons" in self.seen and self.weapons and field.label.lower() == "weapons" and not field.parts:
            self.weapons.suspicion = _LISTED_AGAIN
        self.section = "weapons"
        self.seen.add("weapons")
        self.weapons.read_list(field, more=more)

    def _read_weapon_part(self, field: Field, more: bool) -> None:
        is_in_list = self.section == "weapons"
        if not is_in_list and field.key not in ("arc", "fire control", "damage"):
            self._read_detail(field)
            return
        if not is_in_list and "weapons" not in self.seen and field.after_blank:
            self.weapons.suspicion = _UNLISTED
        if not is_in_list or not self.weapons or self.weapons.has(field.label):
            self.weapons.begin(self.early_name)
            self.early_name = Excerpt()
        self.section = "weapons"
        self.weapons.read_part(field, more=more)

    # Lines with no known label

    def _read_prose(self, field: Field) -> None:
        text = field.value
        if field.key == "remark" and not (field.label or text.is_rated):
            self.account.note(text)
            return
        self.account.leave(field.whole)
        if len(text) > _SHORT_LINE:
            self.weapons.suspicion = _INTERRUPTED
        elif is_weapon_name(text.shape):
            self.early_name = text

    def _read_line(self, field: Field, more: bool) -> None:
        if more and len(field.whole) < _LONGEST_WEAPON_NAME and self.section != "notes":
            self._read_weapon_name(field)
        elif field.label.lower().startswith("weapons") and not field.value:  # "Weapons after the refit:"
            self._read_other_list(field.label)
        elif self.section == "notes":
            self.account.note(field.whole, continues=not (field.label or field.mark))
        elif not (self._goes_on_with_weapons(field) or self._goes_on_with_field(field)):
            self._read_stray_line(field)

    def _read_weapon_name(self, field: Field) -> None:
        if self.section != "weapons" and "weapons" not in self.seen:
            self.weapons.suspicion = _UNLISTED
        self.section = "weapons"
        self.weapons.begin(field.whole if field.value else Excerpt(field.label))

    def _read_other_list(self, label: str) -> None:
        self.section = "weapons"
        self.seen.add("weapons")
        if self.weapons and not self.weapons.suspicion:
            self.weapons.suspicion = f'It is listed under "{label}".'

    def _goes_on_with_weapons(self, field: Field) -> bool:
        """Takes a line that is a weapon or a part of one, and returns whether it is."""
        if self.section != "weapons":
            return False
        if field.value.is_rated and len(field.whole) < _LONGEST_DETAIL and self.weapons.may_begin(field):
            self.weapons.read_list(field._replace(value=field.whole))
        elif field.label and self.weapons and field.indent and len(field.value) < 40:
            self.weapons.read_part(field, more=False)
        else:
            return False
        return True

    def _goes_on_with_field(self, field: Field) -> bool:
        """Takes a line that belongs to the shields, crew or sensors, and returns whether it does."""
        is_rating = field.label.lower() in ("rating", "code")
        if self.section == "shields" and is_rating and self.ratings.get("shields") is None:
            self._read_rating(field._replace(key="shields"))
        elif self.section == "crew skill" and not field.label:
            self._read_crew(field)
        elif self.section in ("sensors", "sensor") and _SENSOR.search(field.whole.shape):
            self._read_sensors(field)
        else:
            return False
        return True

    def _read_stray_line(self, field: Field) -> None:
        text = field.value
        if field.label and 0 < len(text) < _LONGEST_DETAIL:
            self.section = "detail"
            self._read_detail(field)
        elif self.section in ("type", "craft") and len(text) < _SHORT_LINE and not field.after_blank:
            store, name = (self.words, "type") if self.section == "type" else (self.details, "Craft")
            store[name] = self.account.keep(f"{store.get(name, '')} " + text)
        else:
            self.account.leave(field.whole)
