"""Reads lists of skills, in which each skill is the words before a level."""

import re
from dataclasses import replace
from typing import NamedTuple

from swodes.entries.excerpt import ANY_CODE, ANY_LEVEL, CODE, LEVEL, Excerpt
from swodes.entries.read.account import Account
from swodes.entries.terms import names_skills, skill_named, split_at_capitals
from swodes.rules.character import STATISTICS, Skill
from swodes.rules.dice import DiceCode, add_codes
from swodes.rules.skills import ADVANCED_SKILLS, FORCE_SKILLS, STATISTIC_OF, split_advanced, tidy, usual_skill
from swodes.text.vocabulary import key_of, term_of

_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_SPECIALITY = re.compile(r"([^():]+)\(([^()]*(?:\([^()]*\))?)\)")
_LEVEL_IN_BRACKETS = re.compile(rf"(?P<name>[^():#]+)[(\[](?P<level>{LEVEL})[)\]]")
_LEVEL_FIRST = re.compile(rf"(?P<level>{LEVEL}) (?P<name>[^#]+)")
_SHARED_LEVEL = re.compile(rf"([^#]{{3,40}}) and ([^#]{{3,40}}) ({LEVEL})")
_ONE_SKILL = re.compile(rf"\"?([^#±¤:.]{{3,45}}?)\"?(:[^#±¤:]{{0,45}}?)? ?{LEVEL}(?: \([^()]*\))?")
_LINK = re.compile(
    r"(?i)\A(?:[\s:=*/&–—-]|(?:except(?: for)?|and|but|plus|with|sauf|au[ßs]+er|excepto|salvo)\b)+"
)
_SPECIALISED = re.compile(r"(?i)\((?:s|spec\.?)\):?|\As:")
_NOT_A_SKILL = re.compile(
    r"(?i)\b(?:any|each|all|other|one|two|three|at|is|are|has|have|or|damage|if|when|to|for|with|without|from|by)\b"
)
DEALS_DAMAGE = re.compile(rf"[^#±(:]{{2,40}} {LEVEL} (?:damage|stun)\b")  # as in "Hooks 4D damage"
_DASHES = (" -", " –", " —")
_SKILL_WORDS = frozenset(" ".join(STATISTIC_OF).split())
_MOST_WORDS = 5
_LONGEST_NAME = 90


class _Place(NamedTuple):
    """Where a list of skills is printed."""

    statistic: str | None
    indent: int


def is_skill(item: Excerpt) -> bool:
    """Returns whether an item in a description is a skill and its level, and nothing else."""
    found, lower = _ONE_SKILL.fullmatch(item.shape), item.shape.lower()
    if not found or _NOT_A_SKILL.search(found[1]) or "damage" in lower or "stun" in lower:
        return False
    term, words = term_of(found[1]), found[1].split()
    is_custom = not found[2] and len(words) < 3 and not any(map(term_of, words))
    return bool(skill_named(found[1]) or (term and term.role == "skill") or is_custom)


class SkillList:
    """Gathers the skills of one character or crew."""

    def __init__(self, account: Account) -> None:
        self.account = account
        self.statistics: dict[str, Excerpt] = {}  # so far; one may be listed among the skills
        self.all_others: list[tuple[str, Excerpt]] = []  # each "all other attributes" and its level
        self.without_codes: dict[str, str | None] = {}  # with the statistic that each is printed under
        self._skills: dict[str, Skill] = {}
        self._last: Skill | None = None  # the last that was not printed under another
        self._last_indent = 0

    def skills(self) -> tuple[Skill, ...]:
        """Returns the skills, each under the statistic where it is printed if the layout groups them."""
        skills = self._skills.values()
        grouped = _are_grouped([(skill.parent or skill.name, skill.statistic) for skill in skills])
        return tuple(_placed(skill, grouped) for skill in skills)

    def suggested(self) -> tuple[str, ...]:
        """Returns the skills that have no dice. A custom one names its statistic if the layout shows it."""
        grouped = _are_grouped(list(self.without_codes.items()))
        return tuple(
            f"{name} ({statistic})" if grouped and statistic and not _usual_statistic(name) else name
            for name, statistic in self.without_codes.items()
        )

    def read(self, text: Excerpt, statistic: str | None = None, indent: int = 0) -> list[Excerpt]:
        """Takes the skills in a list, and returns the items that are something else."""
        items = self._with_shared_levels(text.items())
        for at in range(len(items) - 1, 0, -1):
            if ANY_LEVEL.fullmatch(items[at].shape) and not items[at - 1].ratings:  # "hide, 3D"
                items[at - 1] += " " + items.pop(at)
        return [other for item in items for other in self._read_item(item, _Place(statistic, indent))]

    def read_bonuses(self, text: Excerpt, dice: dict[str, str], levels: dict[str, int]) -> None:
        """Takes skills that are given as so much above their statistics, whose codes and levels these are."""
        for item in text.items():
            found = re.fullmatch(rf"([^#±¤]+?)[ :=]*({CODE})", item.shape)
            name = found[1].lower() if found else ""
            statistic = _usual_statistic(name) or ""
            if dice.get(statistic) and item.dice:
                total = _total_with(dice[statistic], item)
                self.account.keep(item)
                self._skills[name] = Skill(name, total.level, statistic, source=str(total))
            elif statistic in levels and item.shape[-1] == "±" and item.ratings[0].finding.is_swodes:
                added = self.account.number(item, name, "bonus") or 0
                self._skills[name] = Skill(name, levels[statistic] + added, statistic)
            else:
                self.account.leave(item)

    def _with_shared_levels(self, items: list[Excerpt]) -> list[Excerpt]:
        """Returns the items with a level for each skill of `blaster, dodge and sneak 5D`."""
        for at, item in enumerate(items):
            shared = _SHARED_LEVEL.fullmatch(_LINK.sub("", item.shape)) if " and " in item.shape else None
            if shared and usual_skill(shared[1]) and usual_skill(shared[2]) and not usual_skill(shared[0]):
                level = item[-len(shared[3]) :]
                items[at] = f"{shared[1]} " + level + f" {shared[2]} " + level
                self._share_backwards(items, at, level)
        return items

    def _share_backwards(self, items: list[Excerpt], end: int, level: Excerpt) -> None:
        for at in reversed(range(end)):
            name = _LINK.sub("", items[at].text)
            if items[at].ratings or not usual_skill(name):
                return
            items[at] += " " + level
            self.account.doubt(name, "It has no code of its own, and was given the next in its list.")

    def _read_item(self, item: Excerpt, place: _Place) -> list[Excerpt]:
        if not item.is_rated:
            words = _LINK.sub("", item.text).strip(" _:")
            return [] if self._add_without_codes(words, place.statistic) else [item]
        if DEALS_DAMAGE.match(item.shape):
            return [item]
        if (inside := _BRACKETS.match(item.shape)) and _is_list(inside[1]):  # "DEX 4D (Blaster 5D)"
            return self.read(item.group(inside), place.statistic) + self._read_run(
                item[inside.end() :], place
            )
        turned = _LEVEL_IN_BRACKETS.fullmatch(item.shape) or _LEVEL_FIRST.fullmatch(item.shape)
        if turned and skill_named(turned["name"]):
            item = item[slice(*turned.span("name"))] + " " + item[slice(*turned.span("level"))]
        return self._read_run(item, place)

    def _add_without_codes(self, words: str, statistic: str | None) -> bool:
        """Takes a template's skills, and returns whether that is what the words are."""
        if words.endswith(_DASHES) and skill_named(words[:-2]):
            return True  # A dash stands for a skill that is untrained.
        names = _bare_names(words)
        if any(map(_is_too_wordy, names)):
            return False
        may_be_custom = bool(self.without_codes and statistic and not self._skills)
        if not may_be_custom and 2 * sum(map(names_skills, names)) < len(names):
            return False
        self.without_codes |= {_respelt(tidy(name).strip(" :")): statistic for name in names}
        return True

    def _read_run(self, item: Excerpt, place: _Place) -> list[Excerpt]:
        """Takes one skill, or several with nothing but spaces between them, and returns what is left."""
        at = 0
        while found := ANY_CODE.search(item.shape, at):
            words, rating = item[at : found.start()], item.group(found)
            if not _may_be_skill(words, rating) or not self._add(words.text, rating, place, follows=at > 0):
                break
            at = self._read_aside(item, found, words.text, place)
        rest = item[at:].strip(" *")
        return [rest] if rest else []

    def _read_aside(self, item: Excerpt, level: re.Match[str], name: str, place: _Place) -> int:
        """Takes any brackets after a skill's level, and returns where the next skill may start."""
        aside = _BRACKETS.match(item.shape, level.end())
        if not aside or aside[1].lower() in ("a", "s"):
            return level.end()
        if _is_list(aside[1]) and self._last:  # "blaster 4D (carbine 5D)"
            for inner in item.group(aside).items():
                for other in self._read_run("(s) " + inner, place):
                    self.account.leave(other)
        else:
            self.account.note(f"{_LINK.sub('', name).strip()} " + item[level.start() : aside.end()])
        return aside.end()

    def _add(self, words: str, rating: Excerpt, place: _Place, *, follows: bool) -> bool:
        """Takes one skill, and returns whether the words could be a skill's name."""
        name, advanced = split_advanced(_bare(words))
        if key_of(name) == "all" and "attributes" in name:
            self.all_others.append((name, rating))
            return True
        is_marked = bool(_SPECIALISED.search(words.strip())) or (follows and words.lstrip()[:1] == ":")
        parent = None if advanced else self._parent_of(name, place.indent, is_marked)
        base, speciality = _name_parts(name, parent)
        if not base:
            return False
        if not speciality and key_of(base) in STATISTICS and key_of(base) not in self.statistics:
            self.statistics[key_of(base)] = rating
        elif skill := self._skill(base, speciality, rating, place.statistic, advanced):
            self._remember(skill, None if parent else place.indent)
        return True

    def _parent_of(self, name: str, indent: int, is_marked: bool) -> Skill | None:
        """Returns the skill that this one is printed under as a specialisation, if there is one."""
        is_indented = indent > self._last_indent and not skill_named(re.split("[:(]", name)[0])
        return self._last if is_marked or is_indented else None

    def _skill(
        self, base: str, speciality: str, rating: Excerpt, statistic: str | None, advanced: bool
    ) -> Skill | None:
        name = f"{base}: {speciality}" if speciality else base
        level = self.account.number(rating, name, "level")
        if level is None:
            return None
        skill = Skill(name, level, statistic, source=rating.dice)
        if speciality:
            return replace(skill, kind="specialisation", parent=base)
        if base in FORCE_SKILLS:
            return replace(skill, kind="force", statistic=None)
        if advanced or (usual_skill(base) in ADVANCED_SKILLS and base != "medicine"):
            return replace(skill, kind="advanced", statistic=None)
        return skill

    def _remember(self, skill: Skill, indent: int | None) -> None:
        """Lists the skill. It has an `indent` unless it is printed under another."""
        if indent is not None:
            self._last, self._last_indent = skill, indent
        if self._skills.setdefault(skill.name, skill).level != skill.level:
            self.account.doubt(skill.name, f"It is listed twice, the second time at {skill.level}.")


def _total_with(statistic: str, item: Excerpt) -> DiceCode:
    finding = item.ratings[0].finding
    dice = DiceCode.parse(finding.code)
    is_added_already = finding.kind != "bonus" and finding.code != finding.original.replace(" ", "").upper()
    return dice if is_added_already else add_codes((DiceCode.parse(statistic), dice))


def _may_be_skill(words: Excerpt, rating: Excerpt) -> bool:
    if words.is_rated or words.shape.count("(") > words.shape.count(")"):
        return False
    # A bonus is no skill, unless it is a skill that the reader took for a device.
    return rating.shape[0] == "#" or bool(rating.text[0].isdigit() and skill_named(_LINK.sub("", words.text)))


def _bare(words: str) -> str:
    """Returns the words before a level without the links, marks and punctuation around the name."""
    name = _LINK.sub("", _SPECIALISED.sub("", words.strip())).strip(' :=.–—-"')
    return name.replace("_", " ").replace("/ ", "/").strip()


def _bare_names(words: str) -> list[str]:
    names: list[str] = []
    for name in [words] if skill_named(words) else filter(None, split_at_capitals(words)):
        goes_on = names and skill_named(f"{names[-1]} {name}")
        names.append(f"{names.pop()} {name}" if goes_on else name)
    return names


def _is_too_wordy(name: str) -> bool:
    return len(name.split()) > 4 or any(map(str.isdigit, name)) or bool(_NOT_A_SKILL.search(name))


def _name_parts(name: str, parent: Skill | None) -> tuple[str, str]:
    """Returns a skill's name and its speciality. Both are empty if the words are no skill's name."""
    if not parent and (bracketed := _SPECIALITY.fullmatch(name)):
        name = tidy(f"{bracketed[1]}: {bracketed[2]}")
    base, _, speciality = name.partition(": ")
    is_wordy = len(base.split()) > _MOST_WORDS or _NOT_A_SKILL.search(base)
    if not base[:1].isalnum() or len(name) > _LONGEST_NAME or (is_wordy and not skill_named(base)):
        return "", ""
    base = _respelt(base)
    if speciality:
        return base, _unbroken(speciality)
    return (parent.parent or parent.name, base) if parent else _split_without_colon(base)


def _respelt(name: str) -> str:
    """Returns the printed name, unless it is a usual skill that is misspelt, broken, glued or translated."""
    usual = skill_named(name)
    if usual and name.replace("-", "").replace(" ", "") == usual.replace(" ", ""):
        return usual
    return usual if usual and not usual_skill(name) else _unbroken(name)


def _unbroken(words: str) -> str:
    """Returns the words without a hyphen that was left inside a known word, as in "capi-tal ships"."""
    pairs = ((word, word.replace("-", "")) for word in words.split())
    return " ".join(whole if whole in _SKILL_WORDS else word for word, whole in pairs)


def _is_list(shape: str) -> bool:
    """Returns whether the text in some brackets lists skills, as against `4D damage` or `max 6D`."""
    first = re.match(rf"([^#±]{{3,}}){CODE}", shape)
    if not first or _NOT_A_SKILL.search(first[1]):
        return False
    return not re.search(r"(?i)\bstr(?:ength)?\b|\bmax", first[1])


def _split_without_colon(name: str) -> tuple[str, str]:
    """Splits "melee combat vibroaxe". One word is too weak a sign of a lost colon: "blaster cleaning"."""
    if usual_skill(name):
        return name, ""
    skill, *speciality = re.split(" [-–—] ", name, maxsplit=1)
    if speciality and usual_skill(skill):
        return skill, speciality[0]
    words = name.split()
    for count in range(len(words) - 1, 1, -1):
        if " ".join(words[:count]) in STATISTIC_OF:
            return " ".join(words[:count]), " ".join(words[count:])
    return name, ""


def _usual_statistic(name: str) -> str | None:
    return name if name in STATISTICS else STATISTIC_OF.get(skill_named(name.partition(":")[0]) or "")


def _are_grouped(printed: list[tuple[str, str | None]]) -> bool:
    """Returns whether nearly all of the usual skills are printed under their usual statistics."""
    agreed = [under == usual for name, under in printed if under and (usual := _usual_statistic(name))]
    return sum(agreed) > 3 * agreed.count(False)


def _placed(skill: Skill, grouped: bool) -> Skill:
    if skill.kind in ("force", "advanced"):
        return skill
    usual = _usual_statistic(skill.name)
    statistic = (skill.statistic or usual) if grouped else (usual or skill.statistic)
    return skill if statistic == skill.statistic else replace(skill, statistic=statistic)
