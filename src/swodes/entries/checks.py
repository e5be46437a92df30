"""Finds the rolls that a book calls for, such as "a Moderate sneak roll"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from swodes.entries.catalogue.book_text import BookText, header_key
from swodes.entries.catalogue.powers import DIFFICULTY
from swodes.entries.catalogue.results import PrintedCheck
from swodes.rules.skills import FORCE_SKILLS, usual_skill
from swodes.text.structure import Block, Span, covers
from swodes.text.vocabulary import plain_words, term_of

_ROLL = r"(?:roll|check|test|total|task|throw|attempt)s?\b"
_NUMBER = r"[1-9][0-9]?(?![0-9]|[.,/][0-9]|[ ]?(?:[Dd]\b|%)|[Dd][+0-9]|[a-z])"
_NUMBER_WORD = r"(?:difficulty(?:\s+(?:number|level))?|target\s+number|diff\.?|DC|TN|DN)"
_DIFFICULTY = re.compile(
    rf"""(?=[vemdht])\b(?: (?P<name>{DIFFICULTY})(?:(?:\s+(?:to|or)\s+|[-/–]){DIFFICULTY})?
                (?:\s*\((?:{_NUMBER_WORD}\s+(?:of\s+)?)?(?P<aside>{_NUMBER})\+?\))?
           | {_NUMBER_WORD}(?:\s*[:=]\s*|\s+(?:of\s+|is\s+)?|(?=[0-9]))(?P<number>{_NUMBER}) )""",
    re.IGNORECASE | re.VERBOSE,
)
# "A search roll of 15 or more" and "roll search against 15". A roll that is only reported is no call.
_BARE_NUMBER = re.compile(
    rf"""(?: (?:roll|check|test|total)\s+
           (?: (?:of|at)\s+(?:at\s+least\s+|(?={_NUMBER}(?:\+|\s+or\s+(?:more|higher|better))))
             | \((?={_NUMBER}\+?\)) )
         | (?:(?:roll|check|test)\s+)?(?:vs\.?|versus|against)\s+(?:an?\s+)? )
        (?P<number>{_NUMBER})""",
    re.VERBOSE,
)
_ROLL_FIRST = re.compile(
    rf"\s+(?:skill\s+)?{_ROLL}\s+(?:using|with|on|of|against|vs\.?|in)\s+(?:his\s+|her\s+|their\s+)?"
)
_AFTER_NAME = re.compile(
    r"(?i)\s*(?P<open>\((?!a\)))|(?:[\s-]+(?:difficulty|level))?(?:\s+(?:on|with)\s+(?:an?|his|her|their))?\s+"
)
_WORD = re.compile(r"\s*+(?:\([Aa]\)\s*+)?([^\W\d_]++(?:-\s*+[a-z]++)?)(\s*+/)?")
_SPECIALITY = re.compile(
    r"\s*:\s*(?:[\w-]+\s+){1,3}?(?=(?:skill\s+)?(?:roll|check|test))|\s*\([a-zA-Z /-]{1,30}\)"
)
_OR = re.compile(r"(?i)\s*,?\s+or\s+(?:an?\s+)?|\s*/\s*|\s*,\s*")
_ROLL_AFTER = re.compile(rf"(?i)\s+(?:(?:force\s+)?skill\s+|attribute\s+)?{_ROLL}")
_OTHER_SKILL = re.compile(r"((?:[^\W\d_][\w/-]*\s+){1,3}?)(?:skill\s+)?(?:roll|check|test)s?\b")
_NO_SKILL = re.compile(
    r"(?i)\b(?:skill|attribute|difficulty|damage|attack|movement|reaction|die|dice|terrain|range|level|force|easy"
    r"|moderate|difficult|heroic|the|a|an|to|or|and|if|for|of|on|in|is|as|at|with|must|may|can|will|he|she|they)\b"
)
_CLOSES = re.compile(
    r"[ \t]*(?:[,.;()–—\r\n]|$)|\s+(?:to|or|and|vs|will|reveals?|lets|allows|is|per|each|every)\b"
)
_NUMBER_AFTER = re.compile(
    rf"(?i)\s*(?:,\s*(?:{_NUMBER_WORD}\s+|(?={_NUMBER}\s*[)+]))|\((?:{_NUMBER_WORD}\s+)?)({_NUMBER})"
)
# What may stand between a skill and a difficulty that follows it.
_LINK = re.compile(
    rf"""(?P<roll>\s+(?:skill\s+|attribute\s+)?{_ROLL})?
    (?P<link> \s*[(:,–—-]\s* | \s+(?:at|of|against|vs\.?|versus|with|is)\s+(?:an?\s+|the\s+)? | \s+ )
    (?P<word>(?:difficulty|diff\.?)(?:\s+level)?(?:\s*:\s*|\s+(?:of\s+|is\s+|will\s+be\s+)?))?\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_VERB = re.compile(r"(?i)\b(?:roll(?:s|ing)?|test|check|use)\s+(?:(?:his|her|their|your|a|an)\s+)?\Z")
_LAST_WORDS = re.compile(r"(?<![\w'’])(?=[^\W\d_])")
_GENERIC = (
    "other skill",
    "piloting",
    "repair",
    "operation",
    "gunnery",
    "programming",
    "engineering",
    "parry",
)
_LONGEST_SKILL = 5


class _Skills(NamedTuple):
    names: tuple[str, ...]
    end: int


def find_checks(book: BookText, listed: Sequence[Span]) -> list[PrintedCheck]:
    """The checks in order, without their places. `listed` are the catalogue's entries."""
    checks: list[PrintedCheck] = []
    for check in sorted([*_in_sentences(book), *_in_fields(book, listed)], key=attrgetter("start")):
        if (not checks or checks[-1].end <= check.start) and not book.findings_in(check.start, check.end):
            checks.append(check)
    return checks


def _in_sentences(book: BookText) -> Iterator[PrintedCheck]:
    text, origin = book.passage.text, book.passage.origin
    for found in (*_DIFFICULTY.finditer(text), *_BARE_NUMBER.finditer(text)):
        name = found.groupdict().get("name")
        if found.re is _BARE_NUMBER:
            start, skills = _skills_before(text, found.start())
            end = found.end() + text.startswith(")", found.end()) * ("(" in found[0])
        elif after := _skills_after(text, found):
            start, skills, end = found.start(), after.names, after.end
        else:
            start, skills = _linked_skills(text, found)
            end = found.end() + (text.startswith(")", found.end()) and text.count("(", start, found.start()))
        if not skills or not _is_one_passage(book, start, end):
            continue
        beside = _NUMBER_AFTER.match(text, end) if name else None
        number = name and (found["aside"] or (beside and beside[1]))
        difficulty = plain_words(name).lower() if name else int(found["number"])
        span = (origin(start), origin(end - 1) + 1)
        yield PrintedCheck(
            skills[0], difficulty, *span, alternatives=skills[1:], number=int(number) if number else None
        )


def _is_one_passage(book: BookText, start: int, end: int) -> bool:
    """Whether the words are in one block. Plain text also breaks its paragraphs in mid-sentence."""
    structure, origin = book.structure, book.passage.origin
    if structure.block_at(origin(start)) is structure.block_at(origin(end - 1)):
        return True
    words = book.passage.text[start:end]
    return "\t" not in words and "|" not in words and bool(re.search(_ROLL, words)) and structure.guessed


@lru_cache(maxsize=4096)
def _skill_named(words: str) -> str:
    """The usual name of a skill or statistic, or an empty string."""
    plain = " ".join(re.sub(r"\([Aa]\)", "", re.sub(r"\s*/\s*", "/", words)).split())
    term = term_of(re.sub(r"-\s+", "", plain))
    if term and term.role == "statistic":
        return term.key if not term.everyday or plain.isupper() else ""
    if usual := usual_skill(plain):
        return usual
    if not term or term.role not in ("skill", "either", "other statistic") or term.key == "initiative":
        return ""
    return plain.lower() if term.key in _GENERIC else term.key


def _skill_at(text: str, at: int) -> tuple[str, int]:
    """The longest name of a skill that starts at an offset, and its end."""
    start, best = at, ("", at)
    for _ in range(_LONGEST_SKILL):
        if not (word := _WORD.match(text, at)):
            break
        if name := _skill_named(text[start : word.end(1)]):
            best = (name, word.end(1))
        at = word.end()
    return best


def _skills_at(text: str, at: int) -> _Skills:
    """A skill, and those that the book allows in its place."""
    names: list[str] = []
    end = at
    while len(names) < 4:
        name, stop = _skill_at(text, at)
        if not name:
            break
        names.append(name)
        speciality = _SPECIALITY.match(text, stop)
        end = stop
        if speciality and not re.search(DIFFICULTY, speciality[0], re.IGNORECASE):
            end = stop + len(speciality[0].rstrip())
        if not (parting := _OR.match(text, end)):
            break
        at = parting.end()
    return _Skills(tuple(dict.fromkeys(names)), end)


def _skills_after(text: str, found: re.Match[str]) -> _Skills | None:
    """As in "a Moderate sneak roll", "Difficult STR to break free" and "Easy (droid repair)"."""
    if roll := _ROLL_FIRST.match(text, found.end()):
        skills = _skills_at(text, roll.end())
        return skills if skills.names and found[0][0].isupper() else None
    if not (gap := _AFTER_NAME.match(text, found.end())):
        return None
    skills, capital = _skills_at(text, gap.end()), found[0][0].isupper()
    if gap["open"]:
        closed = skills.names and capital and text.startswith(")", skills.end)
        return skills._replace(end=skills.end + 1) if closed else None
    if skills.names and (roll := _ROLL_AFTER.match(text, skills.end)):
        return skills._replace(end=roll.end())
    other = _OTHER_SKILL.match(text, gap.end())
    if other and capital and not _NO_SKILL.search(other[1]):
        is_pair = skills.names and text[skills.end : skills.end + 2].strip().startswith("/")
        return _Skills(skills.names if is_pair else (" ".join(other[1].lower().split()),), other.end())
    is_bare = skills.names and capital and found["name"] and _CLOSES.match(text, skills.end)
    # On the next line, a capital starts something else, as in a list of difficulties and skills.
    return skills if is_bare and not ("\n" in gap[0] and text[gap.end()].isupper()) else None


def _linked_skills(text: str, found: re.Match[str]) -> tuple[int, tuple[str, ...]]:
    """As in "a search roll at Moderate difficulty", "roll con against 15" and "Security (Difficult)"."""
    link = _LINK.search(text, max(found.start() - 60, 0), found.start())
    start, skills = _skills_before(text, link.start()) if link else (0, ())
    if not link or not skills:
        return 0, ()
    name, sign = found["name"], link["link"].strip()
    follows = text[found.end() : found.end() + 12].lower().lstrip()
    is_worded = bool(link["word"] or not name or follows.startswith("difficulty"))
    if name and not (name[0].isupper() or is_worded or (link["roll"] and sign == "(")):
        return 0, ()
    if skills[0] in FORCE_SKILLS and not link["roll"] and sign in ("", ":", ","):  # a power's own difficulty
        return 0, ()
    line = text[max(start - 20, 0) : start].rpartition("\n")[2]
    is_weapon_field = sign != "(" and re.search(r"(?i)skills?:[^.]*\Z", line)
    if is_weapon_field or ("\n" in link[0] and not link["roll"]):
        return 0, ()
    closed = (sign == "(" and follows[:1] in (")", ",")) or (
        sign in (":", "-", "–", "—") and text[start].isupper()
    )
    is_called = bool(link["roll"] or is_worded or closed or _VERB.search(line))
    return (start, skills) if is_called else (0, ())


def _skills_before(text: str, end: int) -> tuple[int, tuple[str, ...]]:
    """Where the skills that end at an offset start, and their names."""
    end = len(text[max(end - 9, 0) : end].rstrip()) + max(end - 9, 0)
    end -= len(" skill") * text.endswith(" skill", 0, end)
    for word in _LAST_WORDS.finditer(text, max(end - 70, 0), end):
        skills = _skills_at(text[word.start() : end], 0)
        if skills.names and word.start() + skills.end == end:
            return word.start(), skills.names
    return 0, ()


def _in_fields(book: BookText, listed: Sequence[Span]) -> Iterator[PrintedCheck]:
    """A row or a record that has a skill and a difficulty, and is no weapon or power."""
    groups: dict[object, dict[str, Block]] = {}
    for block in book.structure.blocks:
        if block.kind in ("cell", "field") and block.headers:
            label = block.column_header if block.kind == "cell" else block.headers[0]
            key = "difficulty" if label.lower() in ("dc", "tn", "diff") else header_key(label)
            if key in ("skill", "difficulty", "damage") or label.lower() in ("check", "roll"):
                group = groups.setdefault((block.table, block.row, block.path[:-1]), {})
                group.setdefault(key if key in ("difficulty", "damage") else "skill", block)
    for group in groups.values():
        if group.keys() != {"skill", "difficulty"} or covers(listed, group["skill"].start):
            continue
        skill, cell = book.words(group["skill"].start, group["skill"].end), group["difficulty"]
        skill = skill.replace("_", " ")
        names = _skills_at(skill, 0).names or (
            (skill.lower(),) if re.fullmatch(r"[\w /-]{3,30}", skill) else ()
        )
        given = re.fullmatch(rf"(?i)({DIFFICULTY})?\W*({_NUMBER})?\W*", book.words(cell.start, cell.end))
        if names and given and any(given.groups()):
            number = int(given[2]) if given[2] else None
            difficulty = plain_words(given[1]).lower() if given[1] else int(given[2])
            yield PrintedCheck(
                names[0],
                difficulty,
                cell.start,
                cell.end,
                None,
                None,
                names[1:],
                number if given[1] else None,
            )
