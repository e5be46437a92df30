"""Reads lists of skills: each is the words before a level."""

import re
from dataclasses import replace

from swodes.entries.lists import split_list
from swodes.entries.marked import BONUS, CODE, INDEX, LEVEL, TOKEN, TOKEN_LENGTH
from swodes.entries.tally import Tally
from swodes.entries.vocabulary import respelt, unbroken
from swodes.rules.character import STATISTICS, Skill
from swodes.rules.skills import ADVANCED_SKILLS, FORCE_SKILLS, STATISTIC_OF, split_advanced, tidy, usual_skill

_LEVEL = re.compile(f"{LEVEL}{INDEX}")
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_SPECIALITY = re.compile(r"([^():]+)\(([^()]*(?:\([^()]*\))?)\)")
_IN_BRACKETS = re.compile(rf"([^():{LEVEL}]+)\(({LEVEL}{INDEX})\)")
_SHARED = re.compile(rf"([^{LEVEL}]{{3,40}}) and ([^{LEVEL}]{{3,40}}) ({LEVEL}{INDEX})")
_LINK = re.compile(r"(?i)\A(?:[\s:=*/&–—-]|(?:except(?: for)?|and|but|plus|with)\b)+")
_SPECIALISED = re.compile(r"(?i)\((?:s|spec\.?)\):?|\As:")
_NOT_A_SKILL = re.compile(
    r"(?i)\b(?:any|each|all|other|one|two|three|at|is|are|has|have|or|damage|if|when|to|for|with|without|from|by)\b"
)
_MOST_WORDS = 5


def lists_skills(text: str) -> bool:
    """Whether the text opens with two or more of the usual skills, each with a level."""
    if text.count(LEVEL, 0, 300) < 2:
        return False
    names = [name.strip(" ,;:(") for name in _LEVEL.split(text[:300])[:-1]]
    known = [bool(usual_skill(re.split("[:(]", name)[0])) for name in names]
    return sum(known) > 1 and len(names[0]) < 45


class SkillList:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self._skills: dict[str, Skill] = {}
        self._last: Skill | None = None  # the last that was not printed under another
        self._last_indent = 0
        self.without_codes: list[str] = []

    def skills(self) -> tuple[Skill, ...]:
        """A skill belongs to the statistic that it is printed under, if the block is laid out that way."""
        known = [
            (skill.statistic, _usual_statistic(skill)) for skill in self._skills.values() if skill.statistic
        ]
        agreed = [printed == usual for printed, usual in known if usual]
        grouped = sum(agreed) > 3 * agreed.count(False)
        return tuple(_placed(skill, grouped) for skill in self._skills.values())

    def read(self, text: str, statistic: str | None, indent: int = 0) -> list[str]:
        """Take the skills, and give back the items that are something else."""
        others: list[str] = []
        items = [item for item, _ in split_list(text)]
        items, skip = self._with_shared_codes(items), False
        for item, following in zip(items, (*items[1:], ""), strict=False):
            if skip:
                skip = False
            elif skip := bool(_LEVEL.fullmatch(following) and not TOKEN.search(item)):  # "hide, 3D"
                others += self._item(f"{item} {following}", statistic, indent)
            else:
                others += self._item(item, statistic, indent)
        return others

    def _with_shared_codes(self, items: list[str]) -> list[str]:
        """In "blaster, dodge and sneak 5D", each is 5D."""
        for at, item in enumerate(items):
            if " and " not in item or not (shared := _SHARED.fullmatch(_LINK.sub("", item))):
                continue
            if usual_skill(shared[1]) and usual_skill(shared[2]) and not usual_skill(shared[0]):
                items[at] = f"{shared[1]} {shared[3]} {shared[2]} {shared[3]}"
                while at and LEVEL not in items[at - 1] and usual_skill(name := _LINK.sub("", items[at - 1])):
                    at -= 1
                    items[at] += f" {shared[3]}"
                    self.tally.doubt(name, "It has no code of its own, and was given the next in its list.")
        return items

    def _item(self, item: str, statistic: str | None, indent: int) -> list[str]:
        if not TOKEN.search(item):
            name = _LINK.sub("", item).strip(" _")
            if usual_skill(name):
                self.without_codes.append(name.lower())
            return [] if not name or usual_skill(name) else [item]
        if (inside := _BRACKETS.match(item)) and _is_list(inside[1]):  # "DEX 4D (Blaster 5D)"
            rest = item[inside.end() :]
            return self.read(inside[1], statistic) + (self._run(rest, statistic, indent) if rest else [])
        if (alone := _IN_BRACKETS.fullmatch(item)) and usual_skill(alone[1]):
            item = f"{alone[1]} {alone[2]}"
        elif item[0] == LEVEL and item.count(LEVEL) == 1 and usual_skill(item[TOKEN_LENGTH:]):
            item = f"{item[TOKEN_LENGTH:]} {item[:TOKEN_LENGTH]}"
        return self._run(item, statistic, indent)

    def _run(self, item: str, statistic: str | None, indent: int) -> list[str]:
        """One skill, or several with nothing but spaces between them."""
        at = 0
        while level := _LEVEL.search(item, at):
            words = item[at : level.start()]
            if words.count("(") > words.count(")") or not self._add(
                words, level[0], statistic, indent, at > 0
            ):
                break
            at = level.end()
            if aside := _BRACKETS.match(item, at):
                if _is_list(aside[1]) and self._last:  # "blaster 4D (carbine 5D)"
                    for inner, _ in split_list(aside[1]):
                        self.tally.unread("".join(self._run(f"(s) {inner}", statistic, indent)))
                    at = aside.end()
                elif aside[1].lower() not in ("a", "s"):
                    self.tally.note(f"{_LINK.sub('', words).strip()} {level[0]} ({aside[1]})")
                    at = aside.end()
        rest = item[at:].strip(" *")
        return [rest] if rest else []

    def _add(self, words: str, token: str, statistic: str | None, indent: int, follows: bool) -> bool:
        marked_special = bool(_SPECIALISED.search(words.strip())) or (follows and words.lstrip()[:1] == ":")
        name, advanced = split_advanced(_LINK.sub("", _SPECIALISED.sub("", words.strip())).strip(" :=.–—-"))
        name = name.replace("_", " ").replace("/ ", "/").strip()
        indented = indent > self._last_indent and not usual_skill(re.split("[:(]", name)[0])
        under = self._last if (marked_special or indented) and not advanced else None
        if not under and (bracketed := _SPECIALITY.fullmatch(name)):
            name = tidy(f"{bracketed[1]}: {bracketed[2]}")
        base, _, speciality = name.partition(": ")
        if not base[:1].isalnum() or TOKEN.search(name) or len(name) > 90:
            return False
        if len(base.split()) > _MOST_WORDS or _NOT_A_SKILL.search(base):
            return False
        base, speciality = respelt(unbroken(base)), unbroken(speciality)
        if under and not speciality:
            base, speciality = under.parent or under.name, base
        elif not speciality and not usual_skill(base):
            base, speciality = _without_colon(base)
        name = f"{base}: {speciality}" if speciality else base
        level = self.tally.number(token, name, "level")
        if level is None:
            return True
        skill = Skill(name, level, statistic, source=self.tally.source(token))
        if speciality:
            skill = replace(skill, kind="specialisation", parent=base)
        elif base in FORCE_SKILLS:
            skill = replace(skill, kind="force", statistic=None)
        elif advanced or (usual_skill(base) in ADVANCED_SKILLS and base != "medicine"):
            skill = replace(skill, kind="advanced", statistic=None)
        if not under:
            self._last, self._last_indent = skill, indent
        if self._skills.setdefault(name, skill).level != level:
            self.tally.doubt(name, f"It is listed twice, the second time at {level}.")
        return True


def _is_list(text: str) -> bool:
    """Words then a level, as against "(4D damage)" or "(damage 4D)"."""
    first = re.match(rf"([^{LEVEL}{BONUS}]{{3,}}){CODE}", text)
    return bool(
        first
        and not _NOT_A_SKILL.search(first[1])
        and not re.search(r"(?i)\bstr(?:ength)?\b|\bmax", first[1])
    )


def _without_colon(name: str) -> tuple[str, str]:
    """ "melee combat vibroaxe" has lost its colon. One word is too weak a sign: "blaster cleaning"."""
    skill, *speciality = re.split(" [-–—] ", name, maxsplit=1)
    if speciality and usual_skill(skill):
        return skill, speciality[0]
    words = name.split()
    for count in range(len(words) - 1, 1, -1):
        if " ".join(words[:count]) in STATISTIC_OF:
            return " ".join(words[:count]), " ".join(words[count:])
    return name, ""


def _usual_statistic(skill: Skill) -> str | None:
    base = skill.parent or skill.name
    return base if base in STATISTICS else STATISTIC_OF.get(usual_skill(base) or "")


def _placed(skill: Skill, grouped: bool) -> Skill:
    if skill.kind in ("force", "advanced"):
        return skill
    usual = _usual_statistic(skill)
    statistic = (skill.statistic or usual) if grouped else (usual or skill.statistic)
    return skill if statistic == skill.statistic else replace(skill, statistic=statistic)
