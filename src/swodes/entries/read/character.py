"""Reads a character, creature, droid or template from its entry."""

import re
from collections.abc import Callable, Iterable, Sequence

from swodes.entries.entry import Entry, Field, labelled, unlabelled
from swodes.entries.excerpt import CODE, LEVEL, Excerpt, join
from swodes.entries.read.abilities import POWER_GROUP, Abilities, read_powers
from swodes.entries.read.account import Account
from swodes.entries.read.armour import ARMOUR
from swodes.entries.read.belongings import Belongings
from swodes.entries.read.counts import Counts
from swodes.entries.read.skill_budget import budget_in, skill_budget
from swodes.entries.read.skills import DEALS_DAMAGE, SkillList
from swodes.entries.read.statistics import Statistics
from swodes.entries.terms import (
    COUNT_KEYS,
    KIT_KEYS,
    PROSE_WORDS,
    SKILL_KEYS,
    is_nothing,
    is_weapon_name,
    lists_skills,
    missing_statistics,
    names_skills,
    scale_in,
    skill_named,
)
from swodes.rules.character import STATISTICS, Character, LedgerEntry, Power
from swodes.text.vocabulary import key_of

_PLAIN_LISTS = (*SKILL_KEYS, "equipment", "move", "points", "force points")
_BOXES = ("detail", "move", *COUNT_KEYS)
_WEAPON_PARTS = ("damage", "range", "weapon detail", "skill", "fire control")
_ALSO_WEAPONS = ("blaster", "bowcaster", "grenade", "lightsaber")  # as well as skills
_NOTES_OR_SKILLS = ("tactics", "languages")  # these are notes only where no level follows

_VALUE_ENDS = re.compile(r"\.(?: |\Z)|[•·|]")
_SKILLS_END = re.compile(r"(?<=[#±)])\. ")
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}\.) (?=[A-Z])(?![^()]{0,200}\))")
_EXCEPT = re.compile(r"(?i)\A\W*except\b:?")
_HAS_FIGURES = re.compile(r"(?i)[^()]{2,}\(.*[#±]|(?:[^.]{3,40} )str ?[+±]|[^.]{0,30}armou?r ±")
_TYPE_ASIDE = re.compile(r"[A-Z][^0-9.]*|[a-z]+(?: [^\W\d]+)+")  # such as "Human mechanic"
_CARRIES = re.compile(
    r"(?i)\A(?:(?:s?he|they|each) )?(?:carr(?:y|ies)|wears?|(?:is |are )?armed with) (?:an? )?"
)
_MOVE_THEN_KIT = re.compile(rf"([0-9/]+)[,;]? (?=[^()]{{3,60}}\([^()]*{CODE}|[A-Z][a-z]+\b)")
# These are the parts of a printed form that nobody has filled in.
_BLANK_BOX = re.compile(r"(?i)(?:stunned|.*wounded|incapacitated): |(?:[a-z]+ [-–—] ?)+|health|wound status")
_ATTACK = re.compile(r"[A-Z]\w*(?: \w+){0,2} STR ?[+±]")
_DAMAGE_FIRST = re.compile(rf"(?i)(?:do(?:es)? )?(?:str(?:ength)? ?[+±]|{LEVEL} damage)")
_MELEE = re.compile(r"(?i)melee(?![,;)])")  # the skill, and not the word in "claws (melee, STR+1D)"
_VERB = re.compile(r"(?i)\b(?:is|are|has|have|was|will|varies|they|he|she|it|the|not)\b")


def read_character(entry: Entry, account: Account) -> Character:
    reader = _CharacterReader(entry, account)
    for field in _with_weapon_parts(entry.fields):
        reader.read(field)
    character = reader.character()
    harmless = (weapon for weapon in character.weapons if weapon.damage is None and weapon.stun is None)
    account.missing += missing_statistics(character.statistics) or reader.statistics.unreadable()
    account.missing += (f"{weapon.name} damage" for weapon in harmless)
    return character


class _CharacterReader:
    """Takes one field at a time. A line with no known label belongs to the section that is open."""

    def __init__(self, entry: Entry, account: Account) -> None:
        self.entry, self.account = entry, account
        self.skills = SkillList(account)
        self.statistics = Statistics(account, self.skills)
        self.kit = Belongings(account, is_creature=_is_creature(entry.fields))
        self.abilities = Abilities(account, self.skills)
        self.counts = Counts(account, self.kit)
        self.powers: list[Power] = []
        self.words: dict[str, str] = {}  # its type, species, scale and move
        self.story: list[Excerpt] = []
        self.section = ""
        self.last = unlabelled(Excerpt("A"))
        # A form may print a box such as Credits between a list's label and its items.
        self.after_box = False
        self.readers: dict[str, Callable[[Field], None]] = {
            **dict.fromkeys(("", "other"), self._read_line),
            **dict.fromkeys((*STATISTICS, "all"), self._read_statistic),
            **dict.fromkeys(("skills", "force skills"), self._read_skill_list),
            **dict.fromkeys(KIT_KEYS, self._read_kit),
            **dict.fromkeys(("type", "species", "scale", "move"), self._read_words),
            **dict.fromkeys(COUNT_KEYS, self._read_count),
            **dict.fromkeys(("notes", "detail", "name", "count"), self._read_note),
            "abilities": self.abilities.read,
            "powers": self._read_powers,
            "lead": self._read_lead,
            "story": self._read_story,
            "remark": self._read_remark,
            "skill bonuses": self.statistics.bonuses.append,
        }

    def read(self, field: Field) -> None:
        if self._is_ability(field):
            field, self.section = field._replace(key="other"), "abilities"
        key, waiting = field.key, self._waiting_list()
        if (key or self.section) in _PLAIN_LISTS:
            field = field._replace(value=self.counts.take_from_list(field.value))
        if key not in ("", "other") and not (key == "force skills" and self.section == "abilities"):
            self.section = key
        self.readers.get(key, self._leave)(field)
        self.after_box = bool(waiting) and key in _BOXES and not field.after_blank
        self.section = waiting if self.after_box else self.section
        self.last = field

    def character(self) -> Character:
        statistics, skills = self.statistics.levels(), self.skills.skills()
        suggested = self.skills.suggested()
        is_template = len(suggested) > 2 and all(skill.kind == "force" for skill in skills)
        if not is_template:
            self._note_template_parts()
        self._read_aside()
        self.abilities.add_to(self.kit)
        points = self.counts.of("points")
        uses_force = self.powers or any(skill.kind == "force" for skill in skills)
        return Character(
            name=self.entry.title.name,
            statistics=statistics,
            skills=skills,
            type=self.words.get("type", ""),
            species=self.words.get("species", ""),
            scale=scale_in(self.words.get("scale", self.abilities.scale)) or "character",
            weapons=tuple(self.kit.weapons),
            armour=tuple(self.kit.armour),
            gear=tuple(self.kit.gear),
            abilities=self.abilities.abilities(),
            powers=tuple({power.name.lower(): power for power in self.powers}.values()),
            skill_points=points,
            force_points=self.counts.of("force points"),
            dark_side_points=self.counts.of("dark side points"),
            force_sensitive=bool(self.counts.of("force sensitive") or uses_force),
            move=self.words.get("move", ""),
            credits=self.kit.credits,
            template=is_template,
            suggested_skills=suggested if is_template else (),
            story="\n".join(map(self.account.keep, self.story)),
            starting_skill_levels=skill_budget(self.entry.fields, self.account) if is_template else None,
            notes=self.account.notes,
            ledger=(LedgerEntry(points, "From its stat block"),) if points else (),
        )

    def _is_ability(self, field: Field) -> bool:
        """Returns whether it is a template's skill dice, even under Skills, or an ability after them."""
        if field.key in ("prose", "remark"):
            return bool(field.label) and self.section == "abilities"
        is_unrated = field.key in ("skills", "other") and "#" not in field.value.shape
        return is_unrated and bool(budget_in(field.whole))

    def _note_template_parts(self) -> None:
        """Moves to the notes what only a template has fields for."""
        if self.skills.without_codes:
            self.account.note(Excerpt(f"Listed with no code: {', '.join(self.skills.without_codes)}"))
        for paragraph in self.story:
            self.account.note(paragraph)
        self.story.clear()

    def _read_aside(self) -> None:
        aside = self.entry.title.aside
        if not _TYPE_ASIDE.fullmatch(aside) or self.words.setdefault("type", aside) != aside:
            self.account.note_aside()

    def _waiting_list(self) -> str:
        """Returns the key of the last field if that was a list's label with no items yet."""
        return self.last.key if self.last.key in (*KIT_KEYS, "abilities") and not self.last.value else ""

    # Labelled fields

    def _leave(self, field: Field) -> None:
        self.account.leave(field.whole)

    def _read_statistic(self, field: Field) -> None:
        self._read_skills(self.statistics.read(field), field.key)

    def _read_skill_list(self, field: Field) -> None:
        self._read_skills(field.value, key_of(field.label.partition(" ")[0]), field.indent)

    def _read_kit(self, field: Field) -> None:
        is_unnamed = re.match(rf"{CODE}|[-+][0-9]", field.value.shape)  # as in "Body armor: +1D physical"
        self.kit.read(field._replace(value=field.whole) if is_unnamed else field, field.key)

    def _read_powers(self, field: Field) -> None:
        self.powers += read_powers(self.account, field)

    def _read_count(self, field: Field) -> None:
        for one in _each_count(field):
            self._read_trailing(self.counts.read(one))

    def _read_story(self, field: Field) -> None:
        if field.value:
            self.story.append(field.whole)

    def _read_note(self, field: Field) -> None:
        if field.value and field.value.converted() != self.entry.title.name:
            self.account.note(field.whole.strip(" ,;•·"))

    def _read_remark(self, field: Field) -> None:
        has_figures = field.label or re.search(r"[0-9#±]", field.value.shape)
        (self._leave if has_figures else self._read_note)(field)

    def _read_lead(self, field: Field) -> None:
        text = field.value
        has_type = "type" in self.words or any(one.key == "type" for one in self.entry.fields)
        if _opens_with_skill(text.shape):
            self._read_skills(text)
        elif has_type or self.account.notes or _is_sentence(text.shape):
            self.account.note(text)
        else:
            self.words["type"] = self.account.keep(text).strip(" ,;")

    def _read_words(self, field: Field) -> None:
        """Takes a type, species, scale or move, and then whatever follows it on its line."""
        rest = self._take_move(field) if field.key == "move" else self._take_words(field)
        if rest and self._waiting_list() == "abilities":
            self.abilities.read(Field("abilities", "", rest))
        else:
            self._read_trailing(rest)

    def _take_move(self, field: Field) -> Excerpt:
        text = field.value
        if "move" in self.words and "(" in text.shape:  # it is a powersuit's, in a list of equipment
            end = (text.shape + ",").index(",")
            self.account.leave(f"{field.label} " + text[:end])
            return text[end + 1 :]
        if first := _MOVE_THEN_KIT.match(text.split(_VALUE_ENDS, 1)[0].shape):
            self.words.setdefault("move", first[1])
            return text[first.end() :]
        return self._take_words(field)

    def _take_words(self, field: Field) -> Excerpt:
        value, *rest = field.value.split(_VALUE_ENDS, 1)
        if value and self.words.get(field.key) != value.text:
            is_scale = scale_in(value.text.lower().replace("creature", "character"))
            if field.key in self.words or (field.key == "scale" and not is_scale):
                self._leave(field)
                return Excerpt()
            self.words[field.key] = self.account.keep(value).strip(" ,;")
        return join("", rest)

    # Lines with no known label

    def _read_line(self, field: Field) -> None:
        if self.after_box and field.after_blank and not field.label:  # the box was left empty
            self.section = "notes"
        takers = (self._goes_on_with_text, self._goes_on_with_notes, self._goes_on_with_list)
        if _BLANK_BOX.fullmatch(field.whole.shape):
            self.section = self.section if field.label else ""
        elif self._is_box_title(field.whole):
            self.section = ""
            self.account.note(field.whole)
        elif self.section in (*STATISTICS, "move") and _is_attack(field):
            self.abilities.read(field)
        elif not any(take(field) for take in takers):
            self._read_stray_line(field)

    def _is_box_title(self, line: Excerpt) -> bool:
        """Returns whether a line in capitals is the title of another box on a form, and no item of a list."""
        if self.section not in ("abilities", *KIT_KEYS) or self.last.value.shape.isupper():
            return False
        is_caption = line.shape.isupper() and " " in line.shape and not re.search("[0-9#±(,]", line.shape)
        return is_caption and not is_weapon_name(line.text)

    def _goes_on_with_text(self, field: Field) -> bool:
        """Takes a line that belongs to the abilities, powers or story, and returns whether it does."""
        whole, is_rated_label = field.whole, field.label and field.value.shape.lstrip("([")[:1] in ("#", "±")
        if self.section == "abilities":
            lists_powers = POWER_GROUP.match(whole.shape) and not whole.is_rated
            (self._read_powers if lists_powers else self.abilities.read)(field)
        elif self.section == "powers" and not is_rated_label:
            self._read_powers(field)
        elif self.section == "story" and not (field.label and field.mark):
            self._add_to_story(field)
        else:
            return False
        return True

    def _add_to_story(self, field: Field) -> None:
        goes_on = self.story and not (field.label or field.after_blank)
        self.story.append(self.story.pop() + " " + field.whole if goes_on else field.whole)

    def _goes_on_with_notes(self, field: Field) -> bool:
        """Takes a line that belongs to the notes or opens them, and returns whether it does."""
        is_skill = field.label and _has_level(field)
        is_note = not is_skill and (field.value or self.section not in STATISTICS)
        if is_note and field.label.lower() in _NOTES_OR_SKILLS:
            self.section = "notes"
        if self.section != "notes" or (is_skill and field.mark):
            return False
        self.account.note(field.whole, continues=not field.label)
        return True

    def _goes_on_with_list(self, field: Field) -> bool:
        """Takes a line that belongs to the skills or the equipment, and returns whether it does."""
        may_be_skills = not field.label or _has_level(field) or names_skills(field.label.lower())
        if self.section in SKILL_KEYS and may_be_skills:
            self._read_skills(field.whole, self.section, field.indent)
        elif self.section in KIT_KEYS and _is_listed(field, self.section):
            self.kit.read(field._replace(key="", value=field.whole), self.section)
        else:
            return False
        return True

    def _read_stray_line(self, field: Field) -> None:
        whole = field.whole
        if self.section == "type" and not (field.label or field.mark or self.statistics.dice):
            self.words["type"] = self.account.keep(f"{self.words.get('type', '')} " + whole)
        elif _opens_with_skill(whole.shape):
            self._read_skills(whole, "", field.indent)
        elif not field.label and "(" in whole.shape and whole.is_rated and len(whole) < 400:
            self.kit.read(field._replace(mark=""), "equipment")
        else:
            self._leave(field)

    # The short form, in which skills and equipment follow a value with no labels of their own

    def _read_skills(self, text: Excerpt, under: str = "", indent: int = 0) -> None:
        statistic = under if under in STATISTICS else None
        is_template = statistic and self.skills.without_codes
        if not ("#" in text.shape or is_template or names_skills(text.shape.lstrip(" ."))):
            self._read_trailing(text.split(_EXCEPT)[-1])
            return
        listed, *after = text.split(_SKILLS_END, 1)
        others = self.skills.read(listed, statistic, indent)
        if after and _opens_with_skill(after[0].shape) and not _is_weapon_after(listed.shape, after[0].shape):
            others += self.skills.read(after.pop(), statistic, indent)
        self._read_others(others)
        self._read_trailing(join("", after))

    def _read_others(self, items: Iterable[Excerpt]) -> None:
        """Takes a list's other items. One with figures is equipment, and so are short ones after it."""
        is_kit = False
        for item in items:
            has_figures = _HAS_FIGURES.match(item.shape) or DEALS_DAMAGE.match(item.shape)
            is_kit = bool(has_figures) or (is_kit and len(item) < 40)
            if is_kit:
                self.kit.add(item, (), "equipment")
            else:
                self.account.leave(item)

    def _read_trailing(self, text: Excerpt) -> None:
        """Takes what follows a value on its line, which is equipment unless it is a sentence."""
        text = text[len(text) - len(text.shape.lstrip(". ,;•·|")) :].strip(" ,;•·|")
        unread = []
        for sentence in text.split(_SENTENCE_END) if text else ():
            if lists_skills(sentence.shape):
                unread += self.skills.read(sentence)
            elif ("·" in sentence.shape and sentence.is_rated) or _ATTACK.match(sentence.shape):
                self._read_others(sentence.items())
            elif _is_kit(sentence.shape):
                self.kit.read(unlabelled(sentence.split(_CARRIES)[-1]), "equipment")
                self.section = "equipment"
            elif not is_nothing(sentence.shape):
                unread.append(sentence)
        self.account.leave(join(" ", unread))


def _is_creature(fields: Sequence[Field]) -> bool:
    """Returns whether it lacks the statistics and the skill of someone who uses tools."""
    keys = {field.key for field in fields}
    if "all" in keys or keys.isdisjoint(STATISTICS) or not keys.isdisjoint(("mechanical", "technical")):
        return False
    return not any(_MELEE.search(field.whole.shape) for field in fields if field.key in ("", *SKILL_KEYS))


def _each_count(field: Field) -> list[Field]:
    """Returns two fields for `CP/FP: 5/1`, and otherwise the field itself."""
    labels = field.label.split("/")
    values = field.value.split(re.compile(" ?/ ?"), len(labels) - 1)
    if field.key != "counts" or len(values) < len(labels):
        return [field]
    return list(map(labelled, labels, values))


def _has_level(field: Field) -> bool:
    return "#" in field.value.shape[:60]


def _is_attack(field: Field) -> bool:
    """Returns whether a line is such as "Claws: STR+1D damage", which needs no Special Abilities over it."""
    return bool(field.label and not skill_named(field.label) and _DAMAGE_FIRST.match(field.value.shape))


def _opens_with_skill(shape: str) -> bool:
    return lists_skills(shape) or ("#" in shape and bool(skill_named(shape.partition("#")[0].strip(" :"))))


def _is_weapon_after(skills: str, sentence: str) -> bool:
    """Returns whether a sentence is such as `Blaster (5D).`, after skills whose levels have no brackets."""
    name, bracket, _ = sentence.partition(" (#")
    return bool(bracket) and "(#" not in skills and name.lower() in _ALSO_WEAPONS


def _is_listed(field: Field, section: str) -> bool:
    """Returns whether a line under a list of equipment is more of it."""
    text = field.value
    if field.label:
        is_rated = (field.mark or section == "armour") and text.is_rated
        return is_weapon_name(field.label) or bool(ARMOUR.search(field.label) or is_rated)
    is_heading = field.after_blank and text.shape.isupper() and not is_weapon_name(text.shape)
    return bool(field.mark or text.is_rated) or not (text.shape.endswith(".") or is_heading)


def _is_kit(sentence: str) -> bool:
    """Returns whether it is a list of things, as against a sentence about the character."""
    if re.search(rf"\([^()]*(?:{CODE}|\+ ?[0-9])", sentence):
        return True
    first = sentence.replace(";", ",").partition(",")[0]
    if _VERB.search(sentence) or len(first.split()) > 4:
        return False
    return "," in sentence or is_weapon_name(first)


def _with_weapon_parts(fields: Sequence[Field]) -> list[Field]:
    """Returns the fields with each Damage or Range made a part of the weapon just before it."""
    joined: list[Field] = []
    is_armed = False
    for field in fields:
        if field.key in _WEAPON_PARTS and is_armed and field.value:
            joined[-1] = joined[-1]._replace(parts=(*joined[-1].parts, field))
        else:
            is_armed = field.key in ("weapons", "equipment") or (is_armed and field.key in ("", "other"))
            joined.append(field)
    return joined


def _is_sentence(lead: str) -> bool:
    """Returns whether the words after a name are prose, and not a type such as "Rodian bounty hunter"."""
    return bool(re.search(r".{80}|[#±]|: |\.\Z", lead)) or lead.partition(" ")[0] in PROSE_WORDS - {"the"}
