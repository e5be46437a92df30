"""Reads a Force power from its listing."""

import re

from swodes.entries.catalogue.book_text import BookText, Listing, Part, label_words, plain_number
from swodes.entries.lifted import Doubt
from swodes.rules.character import Power, PowerRoll
from swodes.rules.limits import MOST_NUMBER
from swodes.rules.skills import FORCE_SKILLS
from swodes.text.vocabulary import plain_words

DIFFICULTY = r"(?:(?:very[\s_-]+)?(?:easy|difficult)|moderate|heroic)\b"
ROLL_KEYS = tuple(f"{skill} difficulty" for skill in FORCE_SKILLS)

_DIFFICULTY = re.compile(rf"\b{DIFFICULTY}", re.IGNORECASE)
_DEPENDS = re.compile(
    r"(?i)\b(?:if (?:the )?target resists|opposed|whichever|varies|(?:perception|control|willpower|strength)"
    r" (?:skill |attribute )?(?:roll|total)|roll (?:perception|control|willpower))"
)
_NUMBER = re.compile(r"([0-9]{1,5})(?:\.0)?\.?(?:[,;.]? (?:\(?(?:as )?modified|plus modifiers)\b.*)?", re.I)
_NOTHING = re.compile(r"(?i)(?:0(?:\.0)?|none|null|n/?a|no|false|nil|[-–—~]*)\.?")
_YES = re.compile(r"(?i)(?:yes|y|true|x|1|✓|✔)\b|[✓✔]")
_KEPT_UP = re.compile(
    r"(?i)(\bnot|n['’]t|\bcannot|\bnever)?\s+(?:be|is)\s+[\"“']?(?:kept|left)\s+[\"“”'‘]*up\b|[,;]\s*kept\s+up\b"
)
_KEPT_UP_SENTENCE = re.compile(
    r"\s+(?:Note:\s+)?Th(?:is|e)\s+power\s+(?:may|can)(?:not|\s+not)?\s+be\s.*", re.S
)
_SENTENCE = re.compile(r"[^.!?\n]+[.!?]?")
_DARK_SIDE = re.compile(r"(?i)dark[\s-]+side[\s-]+point|\bDSP\b")
_EARNS = re.compile(
    r"(?i)\b(?:us(?:es?|ing)|activat\w+)\s+(?:of\s+)?(?:this|the)\s+power\b.{0,80}?"
    r"\b(?:receives?|gains?|earns?|gets?|grants?|gives?|incurs?)\b.{0,30}?dark\s+side\s+point"
)
_SKILL = re.compile(r"(?i)\b(control|sense|alter)\b")


def read_power(book: BookText, listing: Listing) -> tuple[Power, list[Doubt]]:
    rolls, used = _rolls(book, listing)
    described = (part for part in listing.parts if part not in used and _is_described(book, part))
    description = "\n".join(_paragraph(book, part) for part in described)
    whole = " ".join(book.value(part) for part in listing.parts)
    mention = _KEPT_UP.search(f" {whole}")
    stated = [bool(_YES.match(book.value(part))) for part in listing.having("kept up")]
    kept_up = any(stated) if stated else bool(mention and not mention[1])
    power = Power(
        listing.name,
        rolls,
        kept_up,
        _requires(book, listing),
        _warning(book, listing, description),
        description,
    )
    doubts = [
        Doubt("description", finding.original, finding.doubt, finding.id)
        for finding in book.findings_in(listing.start, listing.end)
        if finding.doubt
    ]
    if not rolls:
        doubts.append(Doubt("rolls", "", "It names no control, sense or alter difficulty."))
    return power, doubts


def _is_described(book: BookText, part: Part) -> bool:
    """Whether a part says more than the power's own fields do."""
    words = book.value(part)
    is_flag = _NOTHING.fullmatch(words) or (part.key == "warning" and _YES.fullmatch(words))
    return not is_flag and part.key not in ("required powers", "kept up")


def _paragraph(book: BookText, part: Part) -> str:
    text = book.converted(part.start, part.end)
    if not part.label or part.key in ("effect", "description"):
        return text
    return f"{label_words(part.label)}: {text}"


def _rolls(book: BookText, listing: Listing) -> tuple[tuple[PowerRoll, ...], list[Part]]:
    """The rolls, and the parts that gave them."""
    texts: dict[str, str] = {}
    used = listing.having(*ROLL_KEYS, "force skills")
    general = listing.having("difficulty")
    if not used and general:  # the skill is in a field of its own, or in the heading
        named = " ".join(map(book.value, listing.having("skill", "skills", "type"))) or listing.section
        texts = {skill.lower(): "" for skill in _SKILL.findall(named)}
    for part in used:
        text = _KEPT_UP_SENTENCE.sub("", " ".join(book.converted(part.start, part.end).split()))
        if part.key == "force skills":
            texts |= _summary(text)
        elif not _NOTHING.fullmatch(plain_number(text)):
            texts[part.key.split()[0]] = text
    if general and texts:
        text = " ".join(book.converted(general[0].start, general[0].end).split())
        own = _summary(text) if len(texts) > 1 and _SKILL.search(text) else {}
        texts = {
            skill: own.get(skill) or (old if own or _DIFFICULTY.search(old) else text)
            for skill, old in texts.items()
        }
    return tuple(PowerRoll(skill, _difficulty(text), text) for skill, text in texts.items()), used


def _summary(text: str) -> dict[str, str]:
    """Each skill's words in `Control Easy; Alter Moderate; may be kept up`."""
    text = re.sub(r"(?i)[,;]\s*(?:(?:may|can) be )?kept \W?up\W?", "", text)
    pieces = re.split(r"(?i)(?:^|[;,/&]\s*|\band\s+)(control|sense|alter)\b(?! roll)", text)
    pairs = zip(pieces[1::2], pieces[2::2], strict=True)
    return {skill.lower(): words.strip(" ,;:") for skill, words in pairs}


def _difficulty(text: str) -> int | str | None:
    """None where the book gives several, or the target's roll."""
    if number := _NUMBER.fullmatch(plain_number(text)):
        return int(number[1]) if int(number[1]) <= MOST_NUMBER else None
    names = {plain_words(name).lower() for name in _DIFFICULTY.findall(text)}
    return names.pop() if len(names) == 1 and not _DEPENDS.search(text) else None


def _requires(book: BookText, listing: Listing) -> tuple[str, ...]:
    values = (_KEPT_UP_SENTENCE.sub("", book.value(part)) for part in listing.having("required powers"))
    lists = (re.split(r"\.(?:\s|$)", value)[0] for value in values)
    names = (name.strip(" .*") for words in lists for name in re.split(r"[,;|](?: and )?| and | & ", words))
    return tuple(name for name in names if not _NOTHING.fullmatch(name))


def _warning(book: BookText, listing: Listing, description: str) -> str:
    for part in listing.having("warning"):
        words = book.value(part)
        if _YES.fullmatch(words):
            return "Using it earns a Dark Side Point."
        if sentence := next(filter(_DARK_SIDE.search, _SENTENCE.findall(words)), ""):
            return str(sentence).strip()
    return str(next(filter(_EARNS.search, _SENTENCE.findall(description)), "")).strip()
