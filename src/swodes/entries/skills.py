"""Reads lists of skills: each is the words before a level."""

import re
from dataclasses import replace

from swodes.entries.builder import BlockBuilder, dice_of
from swodes.entries.excerpt import CODE, LEVEL, Excerpt
from swodes.rules.character import STATISTICS, Skill
from swodes.rules.dice import DiceCode, add_codes
from swodes.rules.skills import ADVANCED_SKILLS, FORCE_SKILLS, STATISTIC_OF, split_advanced, tidy, usual_skill
from swodes.text.vocabulary import key_of, term_of

_LEVEL, _CODE = re.compile(LEVEL), re.compile(CODE)
_BRACKETS = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_SPECIALITY = re.compile(r"([^():]+)\(([^()]*(?:\([^()]*\))?)\)")
_IN_BRACKETS = re.compile(rf"([^():#]+)[(\[]({LEVEL})[)\]]")
_SHARED = re.compile(rf"([^#]{{3,40}}) and ([^#]{{3,40}}) ({LEVEL})")
_LINK = re.compile(
    r"(?i)\A(?:[\s:=*/&–—-]|(?:except(?: for)?|and|but|plus|with|sauf|au[ßs]+er|excepto|salvo)\b)+"
)
_SPECIALISED = re.compile(r"(?i)\((?:s|spec\.?)\):?|\As:")
_NOT_A_SKILL = re.compile(
    r"(?i)\b(?:any|each|all|other|one|two|three|at|is|are|has|have|or|damage|if|when|to|for|with|without|from|by)\b"
)
_CAPITAL = re.compile(r"(?<=[^\s:(/)]) +(?=(?:\(A\) )?[A-Z])")
_SKILL_WORDS = frozenset(" ".join(STATISTIC_OF).split())
_MOST_WORDS = 5


def skill_named(words: str) -> str | None:
    """The usual name of a skill, in any language and however it is spelt."""
    term = term_of(words) if len(words) < 60 else None
    return usual_skill(words) or (
        usual_skill(term.key) if term and term.role in ("skill", "either") else None
    )


def lists_skills(shape: str) -> bool:
    """Whether the text opens with two or more of the usual skills, each with a level."""
    names = [name.strip(" ,;:(") for name in _LEVEL.split(shape[:300])[:-1]]
    return (
        len(names) > 1
        and len(names[0]) < 45
        and sum(bool(skill_named(re.split("[:(]", name)[0])) for name in names) > 1
    )


def names_skills(shape: str) -> bool:
    """Whether the text opens with a usual skill that has no level, as a template's lists do."""
    first = re.split("[,;:(]", shape[:80].strip(" ,;:("))[0]
    return bool(skill_named(first) or skill_named(_CAPITAL.split(first)[0]))


def is_skill(item: Excerpt) -> bool:
    """Whether an item in a description is a skill and its level, and nothing else."""
    found = re.fullmatch(
        rf"\"?([^#±¤:.]{{3,45}}?)\"?(:[^#±¤:]{{0,45}}?)? ?{LEVEL}(?: \([^()]*\))?", item.shape
    )
    if not found or _NOT_A_SKILL.search(found[1]) or re.search(r"(?i)\bdamage|\bstun", item.shape):
        return False
    term = term_of(found[1])
    custom = not found[2] and len(found[1].split()) < 3 and not any(map(term_of, found[1].split()))
    return bool(skill_named(found[1])) or bool(term and term.role == "skill") or custom


class SkillList:
    def __init__(self, builder: BlockBuilder) -> None:
        self.builder = builder
        self._skills: dict[str, Skill] = {}
        self._last: Skill | None = None  # the last that was not printed under another
        self._last_indent = 0
        self.statistics: dict[str, Excerpt] = {}  # so far; one may be listed among the skills
        self.without_codes: dict[str, str | None] = {}  # and the statistic that each is printed under

    def skills(self) -> tuple[Skill, ...]:
        """A skill belongs to the statistic that it is printed under, if the block is laid out that way."""
        grouped = _are_grouped(
            [(skill.parent or skill.name, skill.statistic) for skill in self._skills.values()]
        )
        return tuple(_placed(skill, grouped) for skill in self._skills.values())

    def suggested(self) -> tuple[str, ...]:
        """The skills with no dice. A custom one names its statistic, where the layout shows it."""
        grouped = _are_grouped(list(self.without_codes.items()))
        return tuple(
            f"{name} ({statistic})" if grouped and statistic and not _usual_statistic(name) else name
            for name, statistic in self.without_codes.items()
        )

    def read(self, text: Excerpt, statistic: str | None, indent: int = 0) -> list[Excerpt]:
        """Take the skills, and give back the items that are something else."""
        others: list[Excerpt] = []
        items = self._with_shared_codes(list(text.items()))
        for at in range(len(items) - 1, 0, -1):
            if _LEVEL.fullmatch(items[at].shape) and not items[at - 1].codes:  # "hide, 3D"
                items[at - 1] += " " + items.pop(at)
        for item in items:
            others += self._item(item, statistic, indent)
        return others

    def read_bonuses(self, text: Excerpt, statistics: dict[str, str]) -> None:
        """Take skills that are given as dice above their statistics, whose codes are `statistics`."""
        for item in text.items():
            found = re.fullmatch(rf"([^#±¤]+?)[ :=]*({CODE})", item.shape)
            name = found[1].lower() if found else ""
            statistic = _usual_statistic(name)
            if not (found and statistic and statistics.get(statistic) and dice_of(item)):
                self.builder.unread(item)
                continue
            finding = item.codes[0].finding
            total = DiceCode.parse(finding.code)
            if finding.kind == "bonus" or finding.code == finding.original.replace(" ", "").upper():
                total = add_codes((DiceCode.parse(statistics[statistic]), total))
            self.builder.keep(item)
            self._skills[name] = Skill(name, total.level, statistic, source=str(total))

    def _with_shared_codes(self, items: list[Excerpt]) -> list[Excerpt]:
        """In "blaster, dodge and sneak 5D", each is 5D."""
        for at, item in enumerate(items):
            if " and " not in item.shape or not (shared := _SHARED.fullmatch(_LINK.sub("", item.shape))):
                continue
            if usual_skill(shared[1]) and usual_skill(shared[2]) and not usual_skill(shared[0]):
                code = item[-len(shared[3]) :]
                items[at] = f"{shared[1]} " + code + f" {shared[2]} " + code
                while (
                    at and not items[at - 1].codes and usual_skill(name := _LINK.sub("", items[at - 1].text))
                ):
                    at -= 1
                    items[at] += " " + code
                    self.builder.doubt(name, "It has no code of its own, and was given the next in its list.")
        return items

    def _item(self, item: Excerpt, statistic: str | None, indent: int) -> list[Excerpt]:
        if not item.has_finding:
            return [] if self._add_without_codes(_LINK.sub("", item.text).strip(" _:"), statistic) else [item]
        if (inside := _BRACKETS.match(item.shape)) and _is_list(inside[1]):  # "DEX 4D (Blaster 5D)"
            return self.read(item.group(inside), statistic) + self._run(
                item[inside.end() :], statistic, indent
            )
        if (alone := _IN_BRACKETS.fullmatch(item.shape)) and skill_named(alone[1]):
            item = item.group(alone, 1) + item.group(alone, 2)
        elif (first := re.fullmatch(rf"({LEVEL}) ([^#]+)", item.shape)) and skill_named(first[2]):
            item = item.group(first, 2) + " " + item.group(first, 1)
        return self._run(item, statistic, indent)

    def _add_without_codes(self, words: str, statistic: str | None) -> bool:
        """In a template pasted from a PDF, only their capitals may part the skills."""
        names: list[str] = []
        for name in [words] if skill_named(words) else _CAPITAL.split(words):
            names.append(f"{names.pop()} {name}" if names and skill_named(f"{names[-1]} {name}") else name)
        custom = bool(self.without_codes) and statistic is not None and not self._skills
        if any(
            len(name.split()) > 4 or _NOT_A_SKILL.search(name) or re.search(r"[0-9]", name) for name in names
        ):
            return False
        if words and not (custom or 2 * sum(map(names_skills, names)) >= len(names)):
            return False
        self.without_codes |= {_respelt(tidy(name).strip(" :")): statistic for name in names if name}
        return True

    def _run(self, item: Excerpt, statistic: str | None, indent: int) -> list[Excerpt]:
        """One skill, or several with nothing but spaces between them."""
        at = 0
        while level := _CODE.search(item.shape, at):
            words, code = item[at : level.start()], item.group(level)
            if level[0][0] == "±" and not (code.text[0].isdigit() and skill_named(_LINK.sub("", words.text))):
                break  # a bonus, unless it is a skill that the reader took for a device
            unclosed = words.shape.count("(") > words.shape.count(")")
            if unclosed or words.has_finding or not self._add(words.text, code, statistic, indent, at > 0):
                break
            at = level.end()
            aside = _BRACKETS.match(item.shape, at)
            if aside and _is_list(aside[1]) and self._last:  # "blaster 4D (carbine 5D)"
                for inner in item.group(aside).items():
                    for other in self._run("(s) " + inner, statistic, indent):
                        self.builder.unread(other)
                at = aside.end()
            elif aside and aside[1].lower() not in ("a", "s"):
                self.builder.note(f"{_LINK.sub('', words.text).strip()} " + item[level.start() : aside.end()])
                at = aside.end()
        rest = item[at:].strip(" *")
        return [rest] if rest else []

    def _add(self, words: str, code: Excerpt, statistic: str | None, indent: int, follows: bool) -> bool:
        marked_special = bool(_SPECIALISED.search(words.strip())) or (follows and words.lstrip()[:1] == ":")
        name, advanced = split_advanced(_LINK.sub("", _SPECIALISED.sub("", words.strip())).strip(' :=.–—-"'))
        name = name.replace("_", " ").replace("/ ", "/").strip()
        indented = indent > self._last_indent and not skill_named(re.split("[:(]", name)[0])
        under = self._last if (marked_special or indented) and not advanced else None
        if not under and (bracketed := _SPECIALITY.fullmatch(name)):
            name = tidy(f"{bracketed[1]}: {bracketed[2]}")
        base, _, speciality = name.partition(": ")
        if not base[:1].isalnum() or len(name) > 90:
            return False
        if not skill_named(base) and (len(base.split()) > _MOST_WORDS or _NOT_A_SKILL.search(base)):
            return False
        if not speciality and key_of(base) in STATISTICS and key_of(base) not in self.statistics:
            self.statistics[key_of(base)] = code
            return True
        base, speciality = _respelt(base), _unbroken(speciality)
        if under and not speciality:
            base, speciality = under.parent or under.name, base
        elif not speciality and not usual_skill(base):
            base, speciality = _without_colon(base)
        name = f"{base}: {speciality}" if speciality else base
        level = self.builder.number(code, name, "level")
        if level is None:
            return True
        skill = Skill(name, level, statistic, source=dice_of(code))
        if speciality:
            skill = replace(skill, kind="specialisation", parent=base)
        elif base in FORCE_SKILLS:
            skill = replace(skill, kind="force", statistic=None)
        elif advanced or (usual_skill(base) in ADVANCED_SKILLS and base != "medicine"):
            skill = replace(skill, kind="advanced", statistic=None)
        if not under:
            self._last, self._last_indent = skill, indent
        if self._skills.setdefault(name, skill).level != level:
            self.builder.doubt(name, f"It is listed twice, the second time at {level}.")
        return True


def _respelt(name: str) -> str:
    """The printed name, unless it is a usual skill that is misspelt, broken, glued or in another language."""
    usual = skill_named(name)
    if usual and re.sub("[- ]", "", name) == usual.replace(" ", ""):
        return usual
    return usual if usual and not usual_skill(name) else _unbroken(name)


def _unbroken(words: str) -> str:
    """Without the hyphen of a known word that was broken over two lines, as in "capi-tal ships"."""
    return " ".join(
        whole if (whole := word.replace("-", "")) in _SKILL_WORDS else word for word in words.split()
    )


def _is_list(shape: str) -> bool:
    """Whether it is words and then a level, as against "(4D damage)" or "(damage 4D)"."""
    first = re.match(rf"([^#±]{{3,}}){CODE}", shape)
    return bool(
        first
        and not _NOT_A_SKILL.search(first[1])
        and not re.search(r"(?i)\bstr(?:ength)?\b|\bmax", first[1])
    )


def _without_colon(name: str) -> tuple[str, str]:
    """Splits "melee combat vibroaxe". One word is too weak a sign of a lost colon: "blaster cleaning"."""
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
    agreed = [under == usual for name, under in printed if under and (usual := _usual_statistic(name))]
    return sum(agreed) > 3 * agreed.count(False)


def _placed(skill: Skill, grouped: bool) -> Skill:
    if skill.kind in ("force", "advanced"):
        return skill
    usual = _usual_statistic(skill.name)
    statistic = (skill.statistic or usual) if grouped else (usual or skill.statistic)
    return skill if statistic == skill.statistic else replace(skill, statistic=statistic)
