"""Reads a Force power from its entry."""

import re

from swodes.entries.entry import Entry, Field
from swodes.entries.read.account import Account
from swodes.entries.terms import DIFFICULTY, ROLL_TERMS, is_nothing, label_words
from swodes.rules.character import Power, PowerRoll
from swodes.rules.limits import MOST_NUMBER
from swodes.rules.skills import FORCE_SKILLS
from swodes.text.vocabulary import key_of, plain_words

_DIFFICULTY = re.compile(rf"\b{DIFFICULTY}", re.IGNORECASE)
_DEPENDS = re.compile(
    r"(?i)\b(?:if (?:the )?target resists|opposed|whichever|varies|(?:perception|control|willpower|strength)"
    r" (?:skill |attribute )?(?:roll|total)|roll (?:perception|control|willpower))"
)
_NUMBER = re.compile(r"([0-9]{1,5})\.?(?:[,;.]? (?:\(?(?:as )?modified|plus modifiers)\b.*)?", re.I)
_KEPT_UP = re.compile(
    r"(?i)(\bnot|n['’]t|\bcannot|\bnever)?\s+(?:be|is)\s+[\"“']?(?:kept|left)\s+[\"“”'‘]*up\b|[,;]\s*kept\s+up\b"
)
_KEPT_UP_SENTENCE = re.compile(r"(?:\A| )(?:Note: )?Th(?:is|e) power (?:may|can|must)(?:not| not)? be .*")
_KEPT_UP_CLAUSE = re.compile(r"(?i)[,;]\s*(?:(?:may|can) be )?kept \W?up\W?")
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]?")
_DARK_SIDE = re.compile(r"(?i)dark[\s-]+side[\s-]+point|\bDSP\b")
_EARNS = re.compile(
    r"(?i)\b(?:us(?:es?|ing)|activat\w+)\s+(?:of\s+)?(?:this|the)\s+power\b.{0,80}?"
    r"\b(?:receives?|gains?|earns?|gets?|grants?|gives?|incurs?)\b.{0,30}?dark\s+side\s+point"
)
_SKILL = re.compile(r"(?i)\b(control|sense|alter)\b")
_NEXT_SKILL = re.compile(r"(?i)(?:^|[;,/&]\s*|\band\s+)(control|sense|alter)\b(?! roll)")
_SUMMARY = re.compile(
    rf"(?i)((?:(?:control|sense|alter) (?:{DIFFICULTY}|[0-9]+|\(varies\))(?:, )?)+)"
    r"(?P<kept>; may be kept up)?(?P<dark>; dark side)?(?:; requires (?P<requires>.+))?"
)
_EARNS_A_POINT = "Using it earns a Dark Side Point."
_BARE_TERMS = ("effect", "description")  # these labels add nothing to the text under them
_YES = ("yes", "y", "true", "x", "1", "✓", "✔")
_ROLL_FIELDS = (*ROLL_TERMS, *FORCE_SKILLS, "force skills")


def read_power(entry: Entry, account: Account) -> Power:
    rolls = _rolls(entry, account)
    described = filter(_is_described, entry.fields)
    description = "\n".join(_paragraph(field, account) for field in described)
    if not rolls:
        account.doubt("rolls", "It names no control, sense or alter difficulty.")
    return Power(
        name=entry.title.name,
        rolls=rolls,
        kept_up=_may_be_kept_up(entry),
        requires=_required_powers(entry),
        dark_side=_warning(entry, description),
        description=description,
    )


def summarised_power(name: str, summary: str) -> Power:
    """Returns a power that a stat block names, with the rolls of `(control Easy; may be kept up)`."""
    found = _SUMMARY.fullmatch(summary)
    if not found:
        return Power(name, description=summary)
    return Power(
        name=name,
        rolls=tuple(PowerRoll(skill, _difficulty(text), text) for skill, text in _by_skill(found[1]).items()),
        kept_up=bool(found["kept"]),
        requires=tuple(found["requires"].split(", ")) if found["requires"] else (),
        dark_side=_EARNS_A_POINT if found["dark"] else "",
    )


def _is_yes(field: Field) -> bool:
    return re.split(r"[ ,.;(]", field.value.text.lower())[0] in _YES


def _is_empty(words: str) -> bool:
    return is_nothing(words) or words.lower() in ("false", "na")


def _is_described(field: Field) -> bool:
    """Returns whether a field says more than the power's own fields do."""
    if field.term in (*_ROLL_FIELDS, "required powers", "kept up") or _is_empty(field.value.words()):
        return False
    if field.mark == "heading" and key_of(field.value.text) in _BARE_TERMS:
        return False
    return not (field.term == "warning" and field.value.text.lower() in _YES)


def _paragraph(field: Field, account: Account) -> str:
    text = account.keep(field.value)
    is_bare = not field.label or field.term in _BARE_TERMS
    label = field.label if field.is_in_lines else label_words(field.label)
    return text if is_bare else f"{label}: {text}"


def _rolls(entry: Entry, account: Account) -> tuple[PowerRoll, ...]:
    own, general = entry.having(*_ROLL_FIELDS), entry.having("difficulty")
    texts: dict[str, str] = {}
    for field in own:
        text = _KEPT_UP_SENTENCE.sub("", account.keep(field.value))
        if field.term == "force skills":
            texts |= _by_skill(text)
        elif not _is_empty(text):
            texts[field.term.split()[0]] = text
    if general:
        texts = _with_general_difficulty(texts if own else _named_skills(entry), general[0].value.converted())
    return tuple(PowerRoll(skill, _difficulty(text), text) for skill, text in texts.items())


def _named_skills(entry: Entry) -> dict[str, str]:
    """Returns the skills that a field of their own names, or else the heading, each with no words yet."""
    named = " ".join(field.value.text for field in entry.having("skill", "skills", "type")) or entry.section
    return {skill.lower(): "" for skill in _SKILL.findall(named)}


def _with_general_difficulty(texts: dict[str, str], general: str) -> dict[str, str]:
    """Returns each skill's words, taken from the Difficulty field where it has no difficulty of its own."""
    if len(texts) > 1 and (each := _by_skill(general)):
        return {skill: each.get(skill) or text for skill, text in texts.items()}
    return {skill: text if _DIFFICULTY.search(text) else general for skill, text in texts.items()}


def _by_skill(text: str) -> dict[str, str]:
    """Returns each skill's words in `Control Easy; Alter Moderate; may be kept up`."""
    pieces = _NEXT_SKILL.split(_KEPT_UP_CLAUSE.sub("", text))
    pairs = zip(pieces[1::2], pieces[2::2], strict=True)
    return {skill.lower(): words.strip(" ,;:") for skill, words in pairs}


def _difficulty(text: str) -> int | str | None:
    """Returns the one difficulty that the words give. It is None for several, or for the target's roll."""
    if number := _NUMBER.fullmatch(text):
        return int(number[1]) if int(number[1]) <= MOST_NUMBER else None
    names = {plain_words(name).lower() for name in _DIFFICULTY.findall(text)}
    return names.pop() if len(names) == 1 and not _DEPENDS.search(text) else None


def _may_be_kept_up(entry: Entry) -> bool:
    if stated := entry.having("kept up"):
        return any(map(_is_yes, stated))
    mention = _KEPT_UP.search("".join(f" {field.value.text}" for field in entry.fields))
    return bool(mention and not mention[1])


def _required_powers(entry: Entry) -> tuple[str, ...]:
    values = (_KEPT_UP_SENTENCE.sub("", field.value.words()) for field in entry.having("required powers"))
    lists = (value.partition(". ")[0] for value in values)
    names = (name.strip(" .*") for words in lists for name in re.split(r"[,;|](?: and )?| and | & ", words))
    return tuple(name for name in names if not _is_empty(name))


def _warning(entry: Entry, description: str) -> str:
    """Returns the book's sentence about the Dark Side Point that using the power earns, if it has one."""
    for field in entry.having("warning"):
        if field.value.text.lower() in _YES:
            return _EARNS_A_POINT
        if sentence := _first_sentence(field.value.words(), _DARK_SIDE):
            return sentence
    return _first_sentence(description, _EARNS)


def _first_sentence(text: str, pattern: re.Pattern[str]) -> str:
    if "point" not in text.lower() and "DSP" not in text:
        return ""
    return next((found[0].strip() for found in _SENTENCE.finditer(text) if pattern.search(found[0])), "")
