"""Builds a character, creature, droid or template from its block's fields."""

import re
from collections.abc import Iterable, Mapping

from swodes.entries.abilities import POWER_GROUP, Abilities, read_powers
from swodes.entries.builder import BlockBuilder, dice_of
from swodes.entries.equipment import ARMOUR, NOTHING, Belongings
from swodes.entries.excerpt import CODE, Excerpt, join
from swodes.entries.fields import StatBlock
from swodes.entries.labels import COUNT_KEYS, KIT_KEYS, SKILL_KEYS, Field, field_key
from swodes.entries.lifted import Lifted
from swodes.entries.names import scale_in
from swodes.entries.skills import SkillList, lists_skills, names_skills, skill_named
from swodes.entries.weapons import is_weapon_name
from swodes.rules.character import STATISTICS, Character, LedgerEntry, Power
from swodes.rules.dice import DiceCode
from swodes.text.vocabulary import key_of

_PLAIN_LISTS = (*SKILL_KEYS, "equipment", "move", "points", "force points")
_BOXES = ("detail", "move", *COUNT_KEYS)
_WEAPON_PARTS = ("damage", "range", "weapon detail", "skill", "fire control")
_NOTES_OR_SKILLS = ("tactics", "languages")  # notes only where no code follows
_CODE_FIRST = re.compile(rf"\s*(?:({CODE})|[(\[]({CODE})[)\]])\*?")
_VALUE_ENDS = re.compile(r"\.(?: |\Z)|[•·|]")
_SKILLS_END = re.compile(r"(?<=[#±)])\. ")
_SENTENCE = re.compile(r"(?<=[a-z)]{2}\.) (?=[A-Z])(?![^()]{0,200}\))")
_DESCRIBED = re.compile(r"(?i)[^()]{2,}\(.*[#±]|[^.]{3,40} str ?[+±]|[^.]{0,30}armou?r ±")
_COUNT = re.compile(r"\s*([0-9]{1,4})\b(?![-–/])[ ,;.•·|]*")
_COUNT_FIRST = re.compile(
    r"(?i)(?:\A|(?<=[,;.] ))([0-9]{1,3}|¤++) ((?:force|dark side|character) points?)(?:[,;.] ?|\Z)"
)
_ANSWER = re.compile(r"(?i)\s*(?:(no?|false|non|nein|0)|yes|y|true|oui|ja|si|x|1)\b")
_TYPE = re.compile(r"[A-Z][^0-9.]*|[a-z]+(?: [^\W\d]+)+")  # an aside such as "Human mechanic"
_SKILLS_IN_BRACKETS = re.compile(r" ?\([A-Za-z][^()]*#|.*\([AaSs]\)")
_OPENING_MARKS = re.compile(r"\A[. ,;•·|]+")
_CARRIES = re.compile(
    r"(?i)\A(?:(?:s?he|they|each) )?(?:carr(?:y|ies)|wears?|(?:is |are )?armed with) (?:an? )?"
)
_MOVE_FIRST = re.compile(rf"([0-9/]+)[,;]? (?=[^()]{{3,60}}\([^()]*{CODE}|[A-Z][a-z]+\b)")
# The parts of a printed form that nobody has filled in.
_BLANK_BOX = re.compile(r"(?i)(?:stunned|.*wounded|incapacitated): |(?:[a-z]+ [-–—] ?)+|health|wound status")
_CREATURE = {"dexterity", "perception", "strength"}


def missing_statistics(statistics: Mapping[str, object]) -> tuple[str, ...]:
    """A creature has only three, and lacks nothing."""
    return () if set(statistics) == _CREATURE else tuple(s for s in STATISTICS if s not in statistics)


class CharacterReader:
    """Takes one field at a time. A line with no label belongs to the section that is open."""

    def __init__(self, builder: BlockBuilder, block: StatBlock) -> None:
        self.builder, self.block = builder, block
        self.statistics: dict[str, int] = {}
        self.printed: dict[str, str] = {}  # each statistic's code; empty if it could not be read
        self.everything: list[tuple[str, Excerpt]] = []  # each "all stats are" and its code
        self.skills, self.kit = SkillList(builder), Belongings(builder)
        self.abilities, self.powers = Abilities(builder, self.skills), list[Power]()
        self.words: dict[str, str] = {}
        self.counts: dict[str, int] = {}
        self.story: list[Excerpt] = []
        self.section, self.in_lower_case = "", False  # the last field's
        # A form may print a box such as Credits between a list's label and its items.
        self.waiting, self.boxed = "", False

    def lifted(self, name: str) -> Lifted:
        fields = _with_weapon_parts(self.block.fields)
        for field in fields:
            self._read(field)
            self.in_lower_case = not field.text.shape.isupper()
            self.boxed = bool(self.waiting) and field.key in _BOXES and not field.after_blank
            self.section = self.waiting if self.boxed else self.section
            self.waiting = field.key if field.key in (*KIT_KEYS, "abilities") and not field.text else ""
        self._fill_statistics()
        for field in fields:
            if field.key == "skill bonuses":
                self.skills.read_bonuses(field.text, self.printed)
        character = self._character(name)
        unreadable = [name for name in self.printed if name not in self.statistics]
        harmless = (f"{w.name} damage" for w in character.weapons if w.damage is None and w.stun is None)
        missing = (*(missing_statistics(self.statistics) or unreadable), *harmless)
        return self.builder.lifted(self.block, character, missing)

    def _character(self, name: str) -> Character:
        builder, skills, suggested = self.builder, self.skills.skills(), self.skills.suggested()
        template = len(suggested) > 2 and all(skill.kind == "force" for skill in skills)
        if suggested and not template:
            builder.note(Excerpt(f"Listed with no code: {', '.join(self.skills.without_codes)}"))
        for paragraph in () if template else self.story:
            builder.note(paragraph)
        aside = self.block.name.aside
        if not _TYPE.fullmatch(aside) or self.words.setdefault("type", aside) != aside:
            builder.note_aside(self.block.name)
        self.abilities.arm(self.kit)
        points, scale = self.counts.get("points", 0), scale_in(self.words.get("scale", self.abilities.scale))
        forceful = self.counts.get("force sensitive") or self.powers or any(s.kind == "force" for s in skills)
        return Character(
            name,
            {name: self.statistics[name] for name in STATISTICS if name in self.statistics},
            skills,
            type=self.words.get("type", ""),
            species=self.words.get("species", ""),
            scale=scale or "character",
            weapons=tuple(self.kit.weapons),
            armour=tuple(self.kit.armour),
            gear=tuple(self.kit.gear),
            abilities=self.abilities.abilities(),
            powers=tuple({power.name.lower(): power for power in self.powers}.values()),
            skill_points=points,
            force_points=self.counts.get("force points", 0),
            dark_side_points=self.counts.get("dark side points", 0),
            force_sensitive=bool(forceful),
            move=self.words.get("move", ""),
            credits=self.kit.credits,
            template=template,
            suggested_skills=suggested if template else (),
            story="\n".join(map(builder.keep, self.story)) if template else "",
            notes=builder.notes,
            ledger=(LedgerEntry(points, "Converted from Character Points"),) if points else (),
        )

    def _read(self, field: Field) -> None:
        key = field.key
        if (key or self.section) in _PLAIN_LISTS and "oint" in field.text.shape:
            field = field._replace(text=self._without_counts(field.text))
        if key in ("", "other"):
            self._line(field)
            return
        self.section = self.section if key == "force skills" and self.section == "abilities" else key
        if key in (*STATISTICS, "all"):
            self._statistic(field)
        elif key in ("skills", "force skills"):
            self._skills(field.text, key_of(field.label.partition(" ")[0]) or None, field.indent)
        elif key in KIT_KEYS:
            # "Body armor: +1D physical" has no name but its label.
            unnamed = re.match(rf"{CODE}|[-+][0-9]", field.text.shape)
            self.kit.read(field._replace(text=field.whole) if unnamed else field, key)
        elif key == "abilities":
            self.abilities.read(field)
        elif key == "powers":
            self.powers += read_powers(self.builder, field)
        elif key in ("type", "species", "scale", "move"):
            self._words(field)
        elif key in COUNT_KEYS:
            for one in _each_count(field):
                self._trailing(self._count(one))
        else:
            self._text(field)

    def _text(self, field: Field) -> None:
        key, text = field.key, field.text
        figures = field.label or re.search(r"[0-9#±]", text.shape)
        if key == "lead":
            self._lead(text)
        elif key == "story":
            self.story += [field.whole] * bool(text)
        elif key in ("notes", "detail", "name", "count") or (key == "remark" and not figures):
            if text and text.converted() != self.block.name.text:
                self.builder.note(field.whole.strip(" ,;•·"))
        elif key != "skill bonuses":
            self.builder.unread(field.whole)

    def _line(self, field: Field) -> None:
        section, label, whole = self.section, field.label.lower(), field.whole
        leads_with_level = "#" in field.text.shape[:60]
        caption = whole.shape.isupper() and " " in whole.shape and not re.search("[0-9#±(,]", whole.shape)
        if self.boxed and field.after_blank and not label:  # the box was left empty
            section = self.section = "notes"
        if _BLANK_BOX.fullmatch(whole.shape):
            self.section = section if label else ""
        elif (
            caption
            and section in ("abilities", *KIT_KEYS)
            and self.in_lower_case
            and not is_weapon_name(whole.text)
        ):
            self.section = ""  # the title of another box on a form
            self.builder.note(whole)
        elif section == "abilities" and POWER_GROUP.match(whole.shape) and not whole.has_finding:
            self.powers += read_powers(self.builder, field)
        elif section == "abilities":
            self.abilities.read(field)
        elif section == "powers" and not (label and _CODE_FIRST.match(field.text.shape)):
            self.powers += read_powers(self.builder, field)
        elif section == "story" and not (label and field.mark):
            goes_on = self.story and not (label or field.after_blank)
            self.story.append(self.story.pop() + " " + whole if goes_on else whole)
        elif label in _NOTES_OR_SKILLS and not leads_with_level and (field.text or section not in STATISTICS):
            self.section = "notes"
            self.builder.note(whole)
        elif section in SKILL_KEYS and (not label or leads_with_level or names_skills(label)):
            self._skills(whole, section if section in STATISTICS else None, field.indent)
        elif section in KIT_KEYS and _is_listed(field, section):
            self.kit.read(field._replace(key="", text=whole), section)
        elif section == "notes" and not (label and field.mark and leads_with_level):
            self.builder.note(whole, continues=not label)
        elif section == "type" and not label and not self.printed and not field.mark:
            self.words["type"] = self.builder.keep(f"{self.words.get('type', '')} " + field.text)
        elif _opens_with_skill(whole.shape):
            self._skills(whole, None, field.indent)
        elif not label and "(" in whole.shape and whole.has_finding and len(whole) < 400:
            self.kit.read(field._replace(mark=""), "equipment")
        else:
            self.builder.unread(whole)

    def _statistic(self, field: Field) -> None:
        key, text, code = field.key, field.text, _CODE_FIRST.match(field.text.shape)
        if key == "all" and not field.label:  # what follows "2D in everything"
            self._skills(text, None, 0)
            return
        if key not in ("all", *self.printed) and (pips := re.fullmatch(r"\+([12])", text.shape)):
            self.printed[key], self.statistics[key] = f"0D{pips[0]}", DiceCode(0, int(pips[1])).level
            self.builder.doubt(key.capitalize(), f"It has pips and no dice, and was read as 0D{pips[0]}.")
            return
        if not code or key in self.printed:
            self.builder.unread(field.whole)
            return
        if key == "all":
            self.everything.append((field.label.lower(), text.group(code)))
        else:
            self._set(key, text.group(code), key.capitalize())
        rest = text[code.end() :]
        aside = re.match(r" ?\([^()]*\)", rest.shape)
        if aside and not (_SKILLS_IN_BRACKETS.match(aside[0]) or names_skills(aside[0])):
            self.builder.note(f"{field.label} " + text[: code.end() + aside.end()])
            rest = rest[aside.end() :]
        self._skills(rest, key if key != "all" else None, 0)

    def _set(self, statistic: str, code: Excerpt, label: str) -> None:
        self.printed[statistic] = dice_of(code)
        self.skills.statistics.setdefault(statistic, code)
        if (level := self.builder.number(code, label, "level")) is not None:
            self.statistics[statistic] = level

    def _fill_statistics(self) -> None:
        """Of "all attributes 2D, all skills 4D", the attributes are the statistics, whichever comes first."""
        for name, code in self.skills.statistics.items():
            if name not in self.printed:
                self._set(name, code, name.capitalize())
        said = sorted(self.everything, key=lambda said: "skills" in said[0] and "attributes" not in said[0])
        unset = [name for name in STATISTICS if name not in self.printed]
        for words, code in said[bool(unset) :]:
            self.builder.unread(f"{words} " + code)
        for name in unset if said else ():
            self._set(name, said[0][1], "all statistics")

    def _skills(self, text: Excerpt, statistic: str | None, indent: int) -> None:
        """In the short form, the equipment follows the skills with no label of its own."""
        statistic = statistic if statistic in STATISTICS else None
        if not ("#" in text.shape or names_skills(text.shape) or (statistic and self.skills.without_codes)):
            self._trailing(text.split(re.compile(r"(?i)\A\W*except\b:?"))[-1])
            return
        listed, *after = text.split(_SKILLS_END, 1)
        others = self.skills.read(listed, statistic, indent)
        if after and _opens_with_skill(after[0].shape):
            others += self.skills.read(after.pop(), statistic, indent)
        self._others(others)
        self._trailing(join("", after))

    def _others(self, items: Iterable[Excerpt]) -> None:
        """Among a list's other items, one with figures is equipment, and so are short ones after it."""
        armed = False
        for item in items:
            if armed := bool(_DESCRIBED.match(item.shape)) or (armed and len(item) < 40):
                self.kit.add(item, (), "equipment")
            else:
                self.builder.unread(item)

    def _trailing(self, text: Excerpt) -> None:
        """What follows a value on its line: equipment, unless it is a sentence."""
        unread = []
        for sentence in text.split(_OPENING_MARKS)[-1].strip(" ,;•·|").split(_SENTENCE) if text else ():
            if lists_skills(sentence.shape):
                unread += self.skills.read(sentence, None)
            elif "·" in sentence.shape and sentence.has_finding:
                self._others(sentence.items())
            elif _is_kit(sentence.shape):
                self.kit.read(Field("", "", sentence.split(_CARRIES)[-1]), "equipment")
                self.section = "equipment"
            elif not NOTHING.fullmatch(sentence.shape):
                unread.append(sentence)
        self.builder.unread(join(" ", unread))

    def _words(self, field: Field) -> None:
        key, text = field.key, field.text
        value, *rest = text.split(_VALUE_ENDS, 1)
        if key == "move" and key in self.words and "(" in text.shape:  # a powersuit's, in its list
            own, *rest = text.split(re.compile(","), 1)
            self.builder.unread(f"{field.label} " + own)
        elif key == "move" and (first := _MOVE_FIRST.match(value.shape)):
            self.words.setdefault(key, first[1])
            rest = [text[first.end() :]]
        elif self.words.get(key) == value.text or not value:
            pass
        elif key in self.words or (
            key == "scale" and not scale_in(value.text.lower().replace("creature", "character"))
        ):
            self.builder.unread(field.whole)
            return
        else:
            self.words[key] = self.builder.keep(value).strip(" ,;")
        if rest and self.waiting == "abilities":
            self.abilities.read(Field("abilities", "", rest[0]))
        else:
            self._trailing(join("", rest))

    def _count(self, field: Field) -> Excerpt:
        """Take a field such as `Force Points: 1`, and give back what follows the count."""
        key, text = field.key, field.text
        if key == "force sensitive":
            answer = _ANSWER.match(text.shape)
            self.counts[key] = not answer[1] if answer else field.label.lower().startswith("this")
            return text[answer.end() :] if answer else text
        if key == "credits" and self.kit.read_credits(text.strip(" .,;•·|"), labelled=True):
            return Excerpt()
        points, count = re.match(r"¤++(?![-–]¤)", text.shape), _COUNT.match(text.shape)
        if key == "points" and key not in self.counts and points and text.codes[0].finding.kind == "points":
            self.counts[key] = max(0, self.builder.points(text.group(points)) or 0)
            return text[points.end() :]
        if key not in ("credits", *self.counts) and count and (key != "points" or count[1] == "0"):
            self.counts[key] = int(count[1])
            return text[count.end() :]
        if text.strip(" -–—."):
            (self.builder.note if key == "credits" else self.builder.unread)(field.whole)
        return Excerpt()

    def _without_counts(self, text: Excerpt) -> Excerpt:
        """A list without its "1 Force Point, 4 Character Points"."""
        for said in reversed(list(_COUNT_FIRST.finditer(text.shape))):
            key, number = key_of(said[2]), text.group(said, 1)
            if key not in self.counts and (key == "points") == bool(number.codes):
                self.counts[key] = (self.builder.points(number) or 0) if number.codes else int(said[1])
                text = text[: said.start()] + text[said.end() :]
        return text

    def _lead(self, text: Excerpt) -> None:
        typed = "type" in self.words or any(field.key == "type" for field in self.block.fields)
        if _opens_with_skill(text.shape):
            self._skills(text, None, 0)
        elif not (typed or self.builder.notes or re.search(r".{80}|[#±]|: |\.\Z", text.shape)):
            self.words["type"] = self.builder.keep(text).strip(" ,;")
        else:
            self.builder.note(text)


def _each_count(field: Field) -> list[Field]:
    """`CP/FP: 5/1` is two fields."""
    labels = field.label.split("/")
    values = field.text.split(re.compile(" ?/ ?"), len(labels) - 1)
    if field.key != "counts" or len(values) < len(labels):
        return [field]
    return [Field(field_key(label), label, value) for label, value in zip(labels, values, strict=True)]


def _opens_with_skill(shape: str) -> bool:
    return lists_skills(shape) or ("#" in shape and bool(skill_named(shape.partition("#")[0].strip(" :"))))


def _is_listed(field: Field, section: str) -> bool:
    """Whether a line under a list of equipment is more of it."""
    text = field.text
    if field.label:
        rated = (field.mark or section == "armour") and text.has_finding
        return is_weapon_name(field.label) or bool(ARMOUR.search(field.label) or rated)
    heading = field.after_blank and text.shape.isupper() and not is_weapon_name(text.shape)
    return bool(field.mark or text.has_finding) or not (text.shape.endswith(".") or heading)


def _is_kit(sentence: str) -> bool:
    """Whether it is a list of things, as against a sentence about the character."""
    if re.search(rf"\([^()]*(?:{CODE}|\+ ?[0-9])", sentence):
        return True
    first = re.split("[,;]", sentence)[0]
    verb = re.search(r"(?i)\b(?:is|are|has|have|was|will|varies|they|he|she|it|the|not)\b", sentence)
    return not verb and len(first.split()) <= 4 and ("," in sentence or is_weapon_name(first))


def _with_weapon_parts(fields: list[Field]) -> list[Field]:
    """A Damage or Range field describes the weapon just before it."""
    joined: list[Field] = []
    armed = False
    for field in fields:
        if field.key in _WEAPON_PARTS and armed and field.text:
            joined[-1] = joined[-1]._replace(parts=(*joined[-1].parts, field))
        else:
            armed = field.key in ("weapons", "equipment") or (armed and field.key in ("", "other"))
            joined.append(field)
    return joined
