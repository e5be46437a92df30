"""Finds the checks in prose. Each starts from a difficulty, and looks around it for the skills."""

import re
from collections.abc import Iterator, Sequence

from swodes.entries.checks.words import NUMBER, Skills, skills_at, skills_before
from swodes.entries.results import PrintedCheck
from swodes.entries.terms import DIFFICULTY
from swodes.rules.skills import FORCE_SKILLS
from swodes.text.shown import ShownText
from swodes.text.vocabulary import plain_words

_ROLL = r"(?:roll|check|test|total|task|throw|attempt)s?\b"
_NUMBER_WORD = r"(?:difficulty(?:\s+(?:number|level))?|target\s+number|diff\.?|DC|TN|DN)"
_OWNER = r"(?:(?:his|her|their|your|the|an?)\s+)?"

# "Moderate", "Easy to Moderate", "Moderate (12)" or "difficulty of 15".
_DIFFICULTY = re.compile(
    rf"""\b(?: (?P<name>{DIFFICULTY})(?:(?:\s+(?:to|or)\s+|[-/–]){DIFFICULTY})?
                (?:\s*\((?:{_NUMBER_WORD}\s+(?:of\s+)?)?(?P<aside>{NUMBER})\+?\))?
           | {_NUMBER_WORD}(?:\s*[:=]\s*|\s+(?:of\s+|is\s+|will\s+be\s+)?|(?=[0-9]))(?P<number>{NUMBER}) )""",
    re.IGNORECASE | re.VERBOSE,
)
# "roll of 15 or more", "against 15" or the end of "(Sneak, 15)". A roll that is only reported is no call.
_BARE_NUMBER = re.compile(
    rf"""(?: (?:roll|check|test|total)\s+
           (?: (?:of|at)\s+(?:at\s+least\s+|(?={NUMBER}(?:\+|\s+or\s+(?:more|higher|better))))
             | (?P<bracket>\()(?={NUMBER}\+?\)) )
         | (?:(?:roll|check|test)\s+)?(?:vs\.?|versus|against)\s+(?:an?\s+)?
         | (?:(?:roll|check|test)\s*)?(?P<comma>[,;])\s*(?={NUMBER}\+?[)\]]) )
        (?P<number>{NUMBER})""",
    re.VERBOSE,
)
_NUMBER_AFTER = re.compile(
    rf"""(?: \s*,\s*(?:{_NUMBER_WORD}\s+|(?={NUMBER}\s*[)+]))
        | \s*\((?:{_NUMBER_WORD}\s+)?
        | [ ](?={NUMBER}(?:[,.;)]|[ ]to\b)) )
    ({NUMBER})""",
    re.IGNORECASE | re.VERBOSE,
)
_HIGHEST_BARE_NUMBER = 40  # a higher one beside a skill is more likely a page

# What may stand between a difficulty and the skills that follow it.
_TASK_USING = re.compile(
    rf"""(?:\s+difficulty)?\s+(?:skill\s+)?(?:{_ROLL}|action|feat)
    (?: \s+(?:with|on|of|against|vs\.?|in) | ,?\s+\(?(?:using|requiring|(?:that|which)\s+(?:uses|requires)) )
    \s+{_OWNER}""",
    re.VERBOSE,
)
_BRACKET = re.compile(r"\s*\((?![Aa]\))")
_GAP = re.compile(r"(?i)(?:[\s-]+(?:difficulty|level))?(?:\s+(?:on|with)\s+(?:an?|his|her|their))?\s+")
# What may follow those skills.
_ROLL_AFTER = re.compile(rf"(?i)\s+(?:(?:force\s+)?skill\s+|attribute\s+)?{_ROLL}")
_CLOSES = re.compile(
    rf"[ \t]*(?:[,.;()–—\n]|$)| {NUMBER}(?:[,.;)]| to\b)"
    r"|\s+(?:to|or|and|vs|will|reveals?|lets|allows|is|per|each|every|difficulty(?!\s*:))\b"
)
_OTHER_SKILL = re.compile(r"((?:[^\W\d_][\w/-]*\s+){1,3}?)(?:skill\s+)?(?:roll|check|test)s?\b")
_NO_SKILL = re.compile(
    r"(?i)\b(?:skill|attribute|difficulty|damage|attack|movement|reaction|die|dice|terrain|range|level|force|easy"
    r"|moderate|difficult|heroic|the|a|an|to|or|and|if|for|of|on|in|is|as|at|with|must|may|can|will|he|she|they)\b"
)

# What may stand between skills and the difficulty that follows them.
_LINK = re.compile(
    rf"""(?P<roll>\s+(?:skill\s+|attribute\s+)?{_ROLL})?
    (?P<sign> \s*[(:,–—-]\s* | \s+(?:at|of|against|vs\.?|versus|with|is)\s+(?:an?\s+|the\s+)? | \s+ )
    (?P<word>(?:difficulty|diff\.?)(?:\s+level)?(?:\s*:\s*|\s+(?:of\s+|is\s+|will\s+be\s+)?))?\Z""",
    re.IGNORECASE | re.VERBOSE,
)
_VERB = re.compile(r"(?i)\b(?:roll(?:s|ing)?|test|check|use)\s+(?:(?:his|her|their|your|a|an)\s+)?\Z")
_SKILL_FIELD = re.compile(r"(?i)skills?:[^.]*\Z")
_LONGEST_LINK = 60  # characters

# "The difficulty is", in a clause of its own after the one that names the roll.
_STATED = re.compile(
    rf"""(?:difficulty(?:\s+(?:number|level))?|target\s+number)
    (?:\s+(?:for|of)\s+(?:this|that|these|the|each)(?:\s+{_ROLL})?)?\s+(?:is|will\s+be)\s+
    (?:(?P<name>(?i:{DIFFICULTY}))(?:\s*\((?P<aside>{NUMBER})\))?|(?P<number>{NUMBER}))""",
    re.VERBOSE,
)
_OPENS_CLAUSE = re.compile(r"(?:[.;:,(—–]|\band|\bbut)\s*(?:[Tt]he|[Ii]ts)\s+(?:base\s+)?\Z")
_NAMED_ROLL = re.compile(r"\s(?:roll|check|test)s?\b")
_OWNER_WORD = re.compile(rf"\s+{_OWNER}")
_SENTENCE_END = re.compile(r"[.!?]\s|\n\n")
_LONGEST_SENTENCE = 200  # characters


def checks_in_sentences(shown: ShownText) -> Iterator[PrintedCheck]:
    """Yields the checks in no order. Two may overlap."""
    text = shown.printed
    # One byte for each character, so that offsets hold.
    lower_case = text.encode("ascii", "replace").lower()
    for pattern, openings, phrasings in _PHRASINGS:
        for found in _matches(pattern, openings, text, lower_case):
            call = next(filter(None, (phrasing(text, found) for phrasing in phrasings)), None)
            if call and _is_one_passage(shown, call):
                yield _check(shown, found, call)


def _matches(
    pattern: re.Pattern[str], openings: Sequence[bytes], text: str, lower_case: bytes
) -> Iterator[re.Match[str]]:
    """Yields what `pattern.finditer` would. Seeking each of its openings in turn is several times quicker."""
    end = 0
    for start in sorted(found.start() for opening in openings for found in re.finditer(opening, lower_case)):
        if start >= end and (found := pattern.match(text, start)):
            end = found.end()
            yield found


def _check(shown: ShownText, found: re.Match[str], call: Skills) -> PrintedCheck:
    """Returns the check for a difficulty that was `found`. The offsets of `call` enclose all its words."""
    name, number = found.groupdict().get("name"), None
    if name:
        beside = _NUMBER_AFTER.match(shown.printed, call.end)
        number = found["aside"] or (beside and beside[1])
    start, end = shown.origin_span(call.start, call.end)
    return PrintedCheck(
        skill=call.names[0],
        difficulty=plain_words(name).lower() if name else int(found["number"]),
        start=start,
        end=end,
        alternatives=call.names[1:],
        number=int(number) if number else None,
    )


def _is_one_passage(shown: ShownText, call: Skills) -> bool:
    """Returns whether the words are in one block. Plain text also breaks its paragraphs in mid-sentence."""
    if shown.block_at(call.start) is shown.block_at(call.end - 1):
        return True
    words = shown.printed[call.start : call.end]
    return shown.guessed and "\t" not in words and "|" not in words and bool(re.search(_ROLL, words))


def _is_marked(found: re.Match[str]) -> bool:
    """Returns whether a capital or a number shows that a word such as "easy" is a difficulty."""
    return found[0][0].isupper() or bool(found["aside"] or found["number"])


def _task_using_skill(text: str, found: re.Match[str]) -> Skills | None:
    """Reads "a Moderate task, using climbing" and "a Difficult check against Strength"."""
    link = _TASK_USING.match(text, found.end())
    skills = skills_at(text, link.end()) if link and _is_marked(found) else None
    return skills and skills._replace(start=found.start())


def _skill_in_brackets(text: str, found: re.Match[str]) -> Skills | None:
    """Reads "Easy (droid repair)"."""
    bracket = _BRACKET.match(text, found.end())
    skills = skills_at(text, bracket.end()) if bracket and found[0][0].isupper() else None
    if skills and text.startswith(")", skills.end):
        return Skills(skills.names, found.start(), skills.end + 1)
    return None


def _skill_roll(text: str, found: re.Match[str]) -> Skills | None:
    """Reads "a Moderate sneak roll"."""
    gap = _GAP.match(text, found.end())
    skills = skills_at(text, gap.end()) if gap else None
    if skills and (roll := _ROLL_AFTER.match(text, skills.end)):
        return Skills(skills.names, found.start(), roll.end())
    return None


def _unknown_skill_roll(text: str, found: re.Match[str]) -> Skills | None:
    """Reads "a Difficult xenobotany roll". Of "search/xenobotany", only the known skill is kept."""
    gap = _GAP.match(text, found.end())
    other = _OTHER_SKILL.match(text, gap.end()) if gap and found[0][0].isupper() else None
    if not other or _NO_SKILL.search(other[1]):
        return None
    known = skills_at(text, other.start())
    if known and text[known.end : known.end + 2].strip().startswith("/"):
        return Skills(known.names, found.start(), other.end())
    return Skills((" ".join(other[1].lower().split()),), found.start(), other.end())


def _skill_alone(text: str, found: re.Match[str]) -> Skills | None:
    """Reads "Difficult STR to break free"."""
    gap = _GAP.match(text, found.end())
    if not gap or not found["name"] or not found[0][0].isupper():
        return None
    skills = skills_at(text, gap.end())
    if not skills or not _CLOSES.match(text, skills.end):
        return None
    # On the next line, a capital starts something else, as in a list of difficulties and skills.
    starts_line = "\n" in gap[0] and text[gap.end()].isupper()
    return None if starts_line else skills._replace(start=found.start())


def _skill_first(text: str, found: re.Match[str]) -> Skills | None:
    """Reads "a search roll at Moderate difficulty", "roll con against Easy" and "Security (Difficult)"."""
    link = _LINK.search(text, max(found.start() - _LONGEST_LINK, 0), found.start())
    skills = skills_before(text, link.start()) if link else None
    if not link or not skills:
        return None
    before = text[max(skills.start - 20, 0) : skills.start].rpartition("\n")[2]
    if _is_a_field(link, skills, before) or not _is_called_for(text, found, link, skills, before):
        return None
    closes_bracket = text.startswith(")", found.end()) and "(" in text[skills.start : found.start()]
    return skills._replace(end=found.end() + closes_bracket)


def _is_a_field(link: re.Match[str], skills: Skills, before: str) -> bool:
    """Returns whether the difficulty is a field of a power or a weapon. `before` leads up to the skills."""
    sign = link["sign"].strip()
    if sign != "(" and _SKILL_FIELD.search(before):
        return True
    is_powers = skills.names[0] in FORCE_SKILLS and sign in ("", ":", ",")
    return not link["roll"] and (is_powers or "\n" in link[0])


def _is_called_for(text: str, found: re.Match[str], link: re.Match[str], skills: Skills, before: str) -> bool:
    """Returns whether the words ask for a roll, and do not just put a skill near a word such as "easy"."""
    sign, after = link["sign"].strip(), text[found.end() : found.end() + 12].lower().lstrip()
    if link["word"] or found["number"] or after.startswith("difficulty"):
        return True
    if not found[0][0].isupper():
        return bool(link["roll"]) and sign == "("
    is_aside = sign == "(" and after.startswith((")", ","))
    is_against = sign in ("vs", "vs.", "versus")
    is_label = sign in (":", "-", "–", "—") and text[skills.start].isupper()
    return bool(link["roll"] or is_aside or is_against or is_label or _VERB.search(before))


def _skill_and_number(text: str, found: re.Match[str]) -> Skills | None:
    """Reads "a search roll of 15 or more", "persuasion against 15" and "(Sneak, 15)"."""
    skills = skills_before(text, found.start())
    if not skills or (found["comma"] and not _is_an_aside(text, found, skills)):
        return None
    closes_bracket = bool(found["bracket"]) and text.startswith(")", found.end())
    return skills._replace(end=found.end() + closes_bracket)


def _is_an_aside(text: str, found: re.Match[str], skills: Skills) -> bool:
    """Returns whether skills and a number are all that a pair of brackets holds, and are no power's."""
    is_likely = int(found["number"]) <= _HIGHEST_BARE_NUMBER and skills.names[0] not in FORCE_SKILLS
    return is_likely and text.endswith(("(", "["), 0, skills.start)


def _roll_named_earlier(text: str, found: re.Match[str]) -> Skills | None:
    """Reads "Each makes a stamina roll. The difficulty is 8". The check's words are "difficulty is 8".

    The sentence before must name one roll, and give it no difficulty of its own.
    """
    clause = _OPENS_CLAUSE.search(text, max(found.start() - 20, 0), found.start())
    if not clause:
        return None
    first, last = max(clause.start() - _LONGEST_SENTENCE, 0), clause.start()
    first = max((end.end() for end in _SENTENCE_END.finditer(text, first, last)), default=first)
    if _DIFFICULTY.search(text, first, last):
        return None
    rolls = (_skills_rolled(text, roll) for roll in _NAMED_ROLL.finditer(text, first, last))
    named = {skills.names for skills in rolls if skills}
    return Skills(named.pop(), *found.span()) if len(named) == 1 else None


def _skills_rolled(text: str, roll: re.Match[str]) -> Skills | None:
    """Returns the skills of "a stamina roll" or of "rolls her stamina"."""
    owner = _OWNER_WORD.match(text, roll.end())
    return skills_before(text, roll.start()) or (skills_at(text, owner.end()) if owner else None)


# Each way of giving a difficulty, how it may open in lower-case ASCII, and the phrasings that may join skills
# to it. The first phrasing that fits holds.
_PHRASINGS = (
    (
        _DIFFICULTY,
        (b"very", b"easy", b"moderate", b"diff", b"heroic", b"target", b"dc", b"tn", b"dn"),
        (_task_using_skill, _skill_in_brackets, _skill_roll, _unknown_skill_roll, _skill_alone, _skill_first),
    ),
    (
        _BARE_NUMBER,
        (b"roll", b"check", b"test", b"total", b"vs", b"versus", b"against", rb",\s*\d", b";"),
        (_skill_and_number,),
    ),
    (_STATED, (b"difficulty", b"target"), (_roll_named_earlier,)),
)
