"""Builds a character, creature or droid from its block's fields."""

import re

from swodes.entries.abilities import Abilities
from swodes.entries.counts import Counts
from swodes.entries.equipment import Belongings
from swodes.entries.fields import Field
from swodes.entries.lifted import Lifted
from swodes.entries.marked import BULLET, CODE, LEVEL, TOKEN
from swodes.entries.skills import SkillList, lists_skills
from swodes.entries.tally import Tally
from swodes.entries.vocabulary import (
    ARMOUR,
    COUNT_KEYS,
    KIT_KEYS,
    NOTES_OR_SKILLS,
    SCALE,
    SKILL_KEYS,
    missing_statistics,
)
from swodes.entries.weapons import is_weapon_name
from swodes.rules.character import STATISTICS, Character, LedgerEntry
from swodes.rules.dice import DiceCode
from swodes.rules.skills import FORCE_SKILLS, usual_skill

_PLAIN_LISTS = (*SKILL_KEYS, "equipment", "move", "points", "force points")
_WEAPON_PARTS = ("damage", "range", "weapon detail", "skill", "fire control")
_CODE_FIRST = re.compile(rf"\s*(?:({CODE})|\(({CODE})\))\*?")
_PIPS = re.compile(r"\+([12])")
_VALUE_ENDS = re.compile(rf"\.(?: |\Z)|[{BULLET}|]")
_SENTENCE = re.compile(rf"(?:(?<={CODE})|(?<=\)))\. ")
_DESCRIBED = re.compile(r"[^()]{2,}\(.*\)|[^()]{2,}\(.*")


def lift_character(tally: Tally) -> Lifted:
    return _Sheet(tally).lifted()


class _Sheet:
    """Filled in one field at a time. A line with no label belongs to the section that is open."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.statistics: dict[str, int] = {}
        self.printed: set[str] = set()  # with those that could not be read
        self.everything: list[tuple[str, str]] = []  # each "all stats are" and its token
        self.skills, self.kit, self.abilities = SkillList(tally), Belongings(tally), Abilities(tally)
        self.words: dict[str, str] = {}
        self.counts = Counts(tally)
        self.section = ""

    def lifted(self) -> Lifted:
        waiting = ""  # a form may print a box such as Credits between a list's label and its items
        for field in _with_weapon_parts(self.tally.block.fields):
            self._read(field)
            if waiting and field.key in ("detail", "points", "force points") and not field.after_blank:
                self.section = waiting
            waiting = field.key if field.key in (*KIT_KEYS, "abilities") and not field.text else ""
        self.abilities.arm(self.kit)
        if self.skills.without_codes:
            self.tally.note(f"Listed with no code: {', '.join(self.skills.without_codes)}")
        self._fill_statistics()
        skills = self.skills.skills()
        points = self.counts["points"]
        scale = SCALE.search(self.words.get("scale", ""))
        character = Character(
            self.tally.name,
            {name: self.statistics[name] for name in STATISTICS if name in self.statistics},
            skills,
            type=self.words.get("type", ""),
            species=self.words.get("species", ""),
            scale=scale[1].lower() if scale else "character",
            weapons=tuple(self.kit.weapons),
            armour=tuple(self.kit.armour),
            gear=tuple(self.kit.gear),
            abilities=self.abilities.abilities(),
            skill_points=points,
            force_points=self.counts["force points"],
            dark_side_points=self.counts["dark side points"],
            force_sensitive=bool(self.counts["force sensitive"]) or any(s.kind == "force" for s in skills),
            move=self.words.get("move", ""),
            notes=self.tally.notes,
            ledger=(LedgerEntry(points, "Converted from Character Points"),) if points else (),
        )
        unreadable = tuple(name for name in STATISTICS if name in self.printed - self.statistics.keys())
        harmless = (f"{w.name} damage" for w in character.weapons if w.damage is None)
        return self.tally.lifted(character, (*(missing_statistics(self.statistics) or unreadable), *harmless))

    def _read(self, field: Field) -> None:
        key = field.key
        if (key or self.section) in _PLAIN_LISTS:
            field = self.counts.taken_from(field)
        if key in ("", "other"):
            self._line(field)
            return
        self.section = self.section if key == "force skills" and self.section == "abilities" else key
        if key in (*STATISTICS, "all"):
            self._statistic(field)
        elif key in ("skills", "force skills"):
            self._skills(field.text, None, field.indent)
        elif key in KIT_KEYS:
            # "Body armor: +1D physical" has no name but its label.
            self.kit.read(field.whole if re.match(rf"{CODE}|[-+][0-9]", field.text) else field.text, key)
        elif key == "abilities":
            self.abilities.read(field)
        elif key in ("type", "species", "scale", "move"):
            self._words(field)
        elif key in COUNT_KEYS:
            for rest in self.counts.read(field):
                self._trailing(rest)
        elif key == "lead":
            self._lead(field.text)
        elif key in ("notes", "detail"):
            self.tally.note(field.whole.rstrip(f" ,;{BULLET}"))
        elif key != "name":
            self.tally.unread(field.whole)

    def _line(self, field: Field) -> None:
        section, label = self.section, field.label.lower()
        leads_with_level = LEVEL in field.text[:60]
        if section == "abilities":
            if label in FORCE_SKILLS and _CODE_FIRST.match(field.text):
                self._skills(field.whole, None, 0)
            else:
                self.abilities.read(field)
        elif label in NOTES_OR_SKILLS and not leads_with_level:
            self.section = "notes"
            self.tally.note(field.whole)
        elif section in SKILL_KEYS and (not label or leads_with_level):
            self._skills(field.whole, section if section in STATISTICS else None, field.indent)
        elif section in KIT_KEYS and _is_listed(field, section):
            self.kit.read(field.whole, section, one_item=bool(field.mark))
        elif section == "notes" and not (label and field.mark):
            self.tally.note(field.whole, continues=not label)
        elif section == "type" and not label and not self.printed and not field.mark:
            self.words["type"] = self.tally.shown(f"{self.words.get('type', '')} {field.text}")
        elif lists_skills(field.whole) or (usual_skill(label) and _CODE_FIRST.match(field.text)):
            self._skills(field.whole, None, field.indent)
        elif not label and "(" in field.text and TOKEN.search(field.text) and len(field.text) < 400:
            self.kit.read(field.text, "equipment")
        else:
            self.tally.unread(field.whole)

    def _statistic(self, field: Field) -> None:
        code = _CODE_FIRST.match(field.text)
        pips = None if code or field.key == "all" else _PIPS.fullmatch(field.text)
        if pips and field.key not in self.printed:
            self.printed.add(field.key)
            self.statistics[field.key] = DiceCode(0, int(pips[1])).level
            self.tally.doubt(
                field.key.capitalize(), f"It has pips and no dice, and was read as 0D+{pips[1]}."
            )
            return
        if not code or field.key in self.printed:
            self.tally.unread(field.whole)
            return
        token = code[1] or code[2]
        if field.key == "all":
            self.everything.append((field.label, token))
        else:
            self.printed.add(field.key)
            if (level := self.tally.number(token, field.key.capitalize(), "level")) is not None:
                self.statistics[field.key] = level
        rest = field.text[code.end() :]
        if (aside := re.match(r" ?\([^()]*\)", rest)) and not re.match(
            rf" ?\([A-Za-z][^()]*{LEVEL}|.*\([AaSs]\)", aside[0]
        ):
            self.tally.note(f"{field.label} {token}{aside[0]}")
            rest = rest[aside.end() :]
        self._skills(rest, field.key if field.key != "all" else None, 0)

    def _fill_statistics(self) -> None:
        """Of "all attributes 2D, all skills 4D", the attributes are the statistics, whichever comes first."""
        said = sorted(self.everything, key=lambda said: "skills" in said[0] and "attributes" not in said[0])
        for words, token in said[1:]:
            self.tally.unread(f"{words} {token}")
        if said and self.printed == set(STATISTICS):
            self.tally.unread(" ".join(said[0]))
        elif said and (level := self.tally.number(said[0][1], "all statistics", "level")) is not None:
            self.statistics |= {name: level for name in STATISTICS if name not in self.printed}

    def _skills(self, text: str, statistic: str | None, indent: int) -> None:
        """In the short form, the equipment follows the skills with no label of its own."""
        if LEVEL not in text and not usual_skill(re.split("[,;]", text.strip(" ,;"))[0].strip("_ ")):
            self._trailing(re.sub(r"(?i)\A\W*except\b:?", "", text))
            return
        listed, *after = _SENTENCE.split(text, maxsplit=1)
        others = self.skills.read(listed, statistic, indent)
        if after and (lists_skills(after[0]) or usual_skill(after[0].partition(LEVEL)[0])):
            others += self.skills.read(after.pop(), statistic, indent)
        armed = False
        for item in others:
            if armed := bool(_DESCRIBED.fullmatch(item) and TOKEN.search(item)) or (armed and len(item) < 40):
                self.kit.add(item, "equipment")
            else:
                self.tally.unread(item)
        self._trailing("".join(after))

    def _trailing(self, text: str) -> None:
        """What follows a value on its line: equipment, unless it is a sentence."""
        unread = []
        for sentence in re.split(
            r"(?<=[a-z)]{2}\.) (?=[A-Z])(?![^()]{0,200}\))", text.strip(f" ,;{BULLET}|").lstrip(". ")
        ):
            if lists_skills(sentence):
                self.tally.unread(", ".join(self.skills.read(sentence, None)))
            elif _is_kit(sentence):
                self.kit.read(sentence, "equipment")
                self.section = "equipment"
            else:
                unread.append(sentence)
        self.tally.unread(" ".join(unread))

    def _words(self, field: Field) -> None:
        value, *rest = _VALUE_ENDS.split(field.text, maxsplit=1)
        if field.key == "move" and (
            listed := re.match(rf"([0-9/]+)[,;]? (?=[^()]{{3,60}}\([^()]*{CODE})", value)
        ):
            value, rest = listed[1], [field.text[listed.end() :]]
        if field.key == "move" and "move" in self.words and "(" in field.text:  # a powersuit's, in its list
            self.tally.unread(f"{field.label} {field.text.partition(',')[0]}")
            self._trailing(field.text.partition(",")[2])
            return
        if self.words.get(field.key) == value:
            return
        if field.key in self.words or (
            field.key == "scale" and not re.search(rf"(?i)creature|{SCALE.pattern[4:]}", value)
        ):
            self.tally.unread(field.whole)
            return
        self.words[field.key] = self.tally.shown(value).strip(" ,;")
        self._trailing("".join(rest))

    def _lead(self, text: str) -> None:
        if lists_skills(text) or (LEVEL in text and usual_skill(text.partition(LEVEL)[0])):
            self._skills(text, None, 0)
        elif (
            "type" not in self.words
            and len(text) < 80
            and text[-1] != "."
            and not any(f.key == "type" for f in self.tally.block.fields)
        ):
            self.words["type"] = self.tally.shown(text).strip(" ,;")
        else:
            self.tally.note(text)


def _is_listed(field: Field, section: str) -> bool:
    """Whether a line under a list of equipment is more of it."""
    if field.label:
        return is_weapon_name(field.label) or bool(
            ARMOUR.search(field.label) or ((field.mark or section == "armour") and TOKEN.search(field.text))
        )
    return bool(field.mark or TOKEN.search(field.text)) or not (
        field.text.endswith(".") or _is_heading(field)
    )


def _is_heading(field: Field) -> bool:
    return field.after_blank and field.text.isupper() and not is_weapon_name(field.text)


def _is_kit(sentence: str) -> bool:
    """A list of things, as against a sentence about the character."""
    if re.search(rf"\([^()]*(?:{CODE}|\+ ?[0-9])", sentence):
        return True
    first = re.split("[,;]", sentence)[0]
    verb = re.search(r"(?i)\b(?:is|are|has|have|was|will|varies|they|he|she|it|the|not)\b", sentence)
    return not verb and len(first.split()) <= 4 and ("," in sentence or is_weapon_name(first))


def _with_weapon_parts(fields: list[Field]) -> list[Field]:
    """A Damage or Range field describes the weapon just before it."""
    joined: list[Field] = []
    parts: list[str] = []
    armed = False
    for field in (*fields, Field("name", "", "")):
        if field.key in _WEAPON_PARTS and armed and field.text:
            parts.append(field.whole.strip(" ,;"))
            continue
        if parts:
            joined[-1] = joined[-1]._replace(text=f"{joined[-1].text.strip(' ,;')} ({'; '.join(parts)})")
            parts = []
        armed = field.key in ("weapons", "equipment") or (armed and field.key in ("", "other"))
        joined.append(field)
    return joined
