"""Finding everything that is printed like a dice code, damaged ones included."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from swodes.reading.doubt_marks import is_in_mark
from swodes.reading.findings import Edit, apply_edits
from swodes.reading.words import SPACE, pattern, term_before
from swodes.rules.dice import DiceCode
from swodes.rules.limits import MOST_DICE
from swodes.text.structure import Span, Structure, covers
from swodes.text.vocabulary import fold

DASHES = "-−–—‑"
D_AS_ZERO = "its D may have been read as a zero"

# Every search opens with the code's letter: a fixed first character scans many times quicker than a digit.
_LETTER = r"(?:(?<=[0-9].)|(?<=[0-9][ \xa0\xad].)|(?<=[0-9]\n.)(?=\+)|(?<=[0-9]\r\n.)(?=\+))"
_LETTER_ENDS = r"(?:(?![^\W\d_])|(?=x ?[0-9]|[A-Z][a-z]{2}|damage|DEX|KNO|MEC|PER|STR|TEC))"
_CLEAN = r"(?<=[a-zA-Z:] [1-9]D)((?:\+[12])?)(?=[,;)]|\n[A-Z\n]| [a-z]{2})"
_PLAIN = [
    re.compile(f"{letter}(?:{clean}(?<![^0-9 \\xa0\\xad\\n].){_LETTER}{_LETTER_ENDS})")
    for letter, clean in (("D", f"{_CLEAN}|"), ("d", ""), ("W", ""))
]
_DAMAGED = re.compile(r"D(?<=[IlOoSsGB&ZTAi|!$§?]D)(?![^\W_])")
_DAMAGED_DICE = re.compile(r"(?<![\w&$|])[0-9IlOoSsGB&ZTAi|!$§?]{1,2}\Z")
_LOST_LETTER = re.compile(r"\+(?<=\s[1-9][0O]\+)[12](?=[,;)]|\.?\s*(?:\n|\Z))")  # "40+2" for 4D+2
# "40" for 4D. Outside a scan, it must stand among real codes.
_LOST_BARE_LETTER = r"{}(?<=\s[1-9].)(?=[,;]\s|\.?[ \t\r]*(?:\n|\Z)|\.? [A-Z])"
_CODE_IN_A_LIST = re.compile(r"[0-9]D(?:\+[12])?(?:[,;.\r\n]| [A-Z]| ?\Z)")
_LIST_REACH = 60
_SERIAL = re.compile(r"[0-9]-[0-9]+-\Z")
_LOOKALIKES = str.maketrans("IlOo", "1100")

_clean_code = lru_cache(maxsize=32)(DiceCode.parse)
_dice_code = lru_cache(maxsize=256)(DiceCode)
_MOST_USUAL_DICE = 40
_DICE_SIDES = ("3", "4", "6", "8", "10", "12", "20", "66", "100")
_SIDES = re.compile(r"[0-9]+")
_PIPS = re.compile(
    rf"""\+(?P<tight>[0-9]{{1,4}})(?![0-9]|{SPACE}?[DdW](?![^\W\d_]))
    | (?:{SPACE}{{0,3}}\+(?:{SPACE}{{0,3}}|[ \xad]*\r?\n\s{{0,8}})(?P<loose>[0-3])
       (?![0-9%/]|[.,][0-9]|{SPACE}?[DdW](?![^\W\d_])|\ (?:energy|physical|pips?)\b))
    | [ \xad]*\r?\n\s{{0,8}}\+\ ?(?P<wrapped>[12])(?=[,;)]|\.(?![0-9])|\ +damage)
    | [-−–](?P<minus>[12])(?![\w/]|[-−–.,][0-9]|{SPACE}[DdW]\b)
    | \ ?\+\ ?(?P<repaired>[Il])(?![\w'’])""",
    re.VERBOSE,
)
# What is left of a code whose pips were lost: "8D+t", or "4D+" and then nothing.
_BROKEN_TAIL = re.compile(
    r"\+(?:[A-Za-z|!?\]]\b(?<![Dd])|[|!?]|(?![^\W_]|\s{0,3}(?:[0-9]|(?i:str))))"
    r"|[ \xa0]?[DdW]\b|(?:±| ?t)[12]\b"
)
_OR_MORE = re.compile(r"\+ (?!str)[a-z]{2,}\b(?![a-z /]{0,20}:? ?[0-9])")  # in a sentence
_NAME_TAIL = re.compile(
    r"[-‑](?:[0-9]*[A-Z](?![a-z])(?<![0-9]D)|[a-z]+ed\b|class|series|type)"
    r"|\.(?:jpe?g|png|gif|svg|pdf|html?|txt|md|docx?|zip)\b"
)
_ADDRESS = re.compile(r"(?:://|www\.|\]\(|href=|src=)[^\s)\]|<>]*\Z|\[\[(?:File|Image):[^\]|\n]*\Z")
_JOINING = f"{DASHES}+/"
_TAB_BY_A_SIGN = re.compile(rf"\t(?:(?<=[0-9Dd]\t)(?=[ \t]{{0,3}}[{_JOINING}])|(?<=[{_JOINING}]\t))")
_LETTERS = re.compile(r"[^\W\d_]+\Z")
_SIGN = re.compile(rf"([{DASHES}+])((?:{SPACE}|\r?\n){{0,3}})\Z")
_ENDS_SIGN = f"{DASHES}+;"  # the last is the end of "&nbsp;"
_ORIGINAL = re.compile(rf"(?<![0-9])([0-9]{{1,5}}) \[[{DASHES}+]?\Z")


@dataclass(slots=True)
class CodeMatch:
    """A code as it stands in the text. `start` is its first digit; a sign, if any, is at `sign_at`."""

    start: int
    end: int
    code: DiceCode | None  # None for a near miss
    sign: str = ""  # "+", "-" or none
    sign_at: int = -1
    sides: int = 0  # as in 2D6; 0 where it is not printed
    damage: str = ""  # what was wrong with its printing
    or_more: bool = False  # it ends in a plus that means "or more"
    needs_label: bool = False  # so unlike a code that only a label makes it one


def with_cells_fenced(book: Structure) -> str:
    """The text with a semicolon for each gap between cells that a sign could join, as in "+1D<tab>+1"."""
    text, cells = book.text, (block for block in book.blocks if block.kind in ("cell", "field"))
    gaps = {tab.start() for tab in _TAB_BY_A_SIGN.finditer(text)}
    for left, right in pairwise(cells):
        has_sign = text[left.end - 1] in _JOINING or text[right.start : right.start + 1] in _JOINING
        if has_sign and text[left.end : right.start].isspace():
            gaps.add(left.end)
    return apply_edits(text, (Edit(at, at + 1, ";") for at in sorted(gaps))) if gaps else text


def find_codes(text: str, scanned: Sequence[Span]) -> list[CodeMatch]:
    found: list[CodeMatch] = []
    letters = []
    for letter in (match for search in _PLAIN for match in search.finditer(text)):
        if letter.lastindex:  # as most are, it is printed so cleanly that there is nothing to check
            at = letter.start() - 1
            found.append(CodeMatch(at, letter.end(), _clean_code(text[at : letter.end()])))
        else:
            letters.append(letter.start())
    candidates = (*_plain(text, letters), *_damaged(text), *_round_numbers(text, scanned))
    found += (code for code in candidates if not _is_name(text, code))
    found.sort(key=attrgetter("start"))
    codes: list[CodeMatch] = []
    has_marks = "?]" in text
    for code in found:
        floor = codes[-1].end if codes else 0
        if code.start < floor:
            continue
        lead = text[max(floor, code.start - 19) : code.start]
        if lead.rstrip()[-1:] in _ENDS_SIGN and (
            sign := _SIGN.search(text, code.start - len(lead), code.start)
        ):
            code.sign, code.sign_at = "+" if sign[1] == "+" else "-", sign.start()
        is_original = text.startswith("]", code.end) and _is_shown_original(text, code, floor)
        if not (is_original or (has_marks and is_in_mark(text, code.start))):
            codes.append(code)
    return codes


def _plain(text: str, letters: list[int]) -> Iterator[CodeMatch]:
    for letter in letters:
        lead = text[max(0, letter - 12) : letter]
        number = lead.rstrip(" \xa0\xad\r\n")
        digits = number[len(number.rstrip("0123456789")) :]
        candidate = CodeMatch(letter - len(lead) + len(number) - len(digits), letter + 1, None)
        spaced = len(number) < len(lead)
        if sides := _SIDES.match(text, candidate.end):
            candidate.end = sides.end()
            if spaced or not _take_sides(text, candidate, sides[0], text[letter]):
                continue
        if not candidate.damage:
            _take_dice(text, candidate, digits, odd=spaced or text[letter] == "W")
        yield candidate


def _take_sides(text: str, candidate: CodeMatch, sides: str, letter: str) -> bool:
    """Read the digits straight after the letter. False if they make it a name, as in 3D5."""
    following = text[candidate.end : candidate.end + 1]
    if (letter == "W" and sides != "6") or (following.isalpha() and following != "x"):
        return False
    if sides in ("1", "2"):
        candidate.damage, candidate.needs_label = "its plus sign is missing", True
    elif sides in _DICE_SIDES:
        candidate.sides = int(sides)
    return bool(candidate.damage or candidate.sides)


def _take_dice(text: str, candidate: CodeMatch, digits: str, *, odd: bool) -> None:
    start, end = candidate.start, candidate.end
    lead = text[max(0, start - 2) : start].rjust(2)
    candidate.needs_label = True
    if lead[1] == "." and lead[0].isdigit():
        candidate.start, candidate.damage = start - 2, "it is not a whole number of dice"
    elif lead[1] in "lI" and not lead[0].isalnum() and len(digits) == 1:
        candidate.start -= 1
        _repair(text, candidate, lead[1] + digits)
    elif int(digits) > MOST_DICE:
        candidate.damage = f"it is past the limit of {MOST_DICE} dice"
    else:
        _finish(text, candidate, int(digits))
        # "3 D", "60W" and "007D" are usually something else, unless they have pips or a sign.
        odd = odd or int(digits) > _MOST_USUAL_DICE or (digits[0] == "0" and len(digits) > 1)
        marked = candidate.end > end or lead.rstrip().endswith(("+", "−"))
        candidate.needs_label = (odd and not marked) or text[end : end + 1].isupper()


def _damaged(text: str) -> Iterator[CodeMatch]:
    for match in _LOST_LETTER.finditer(text):
        yield CodeMatch(match.start() - 2, match.end(), None, damage="its D cannot be read", needs_label=True)
    for match in _DAMAGED.finditer(text):
        if dice := _DAMAGED_DICE.search(text, max(0, match.start() - 2), match.start()):
            candidate = CodeMatch(dice.start(), match.end(), None)
            _repair(text, candidate, dice[0])
            has_pips = candidate.end > match.end() and text[match.end()] == "+"
            candidate.needs_label = not has_pips and text[max(0, dice.start() - 1) : dice.start()] != "+"
            yield candidate


def _round_numbers(text: str, scanned: Sequence[Span]) -> Iterator[CodeMatch]:
    for zero in "0O" if scanned else "0":
        for match in pattern(_LOST_BARE_LETTER.format(zero)).finditer(text):
            start, end = match.start() - 1, match.end()
            if covers(scanned, start) or _CODE_IN_A_LIST.search(
                text[max(0, start - _LIST_REACH) : end + _LIST_REACH] + " "
            ):
                yield CodeMatch(start, end, None, damage=D_AS_ZERO, needs_label=True)


def _repair(text: str, candidate: CodeMatch, dice: str) -> None:
    digits = dice.translate(_LOOKALIKES)
    _finish(text, candidate, int(digits) if digits.isdigit() else 0)
    if not digits.isdigit():
        candidate.code, candidate.damage = None, "its number of dice cannot be read"
    elif candidate.code:
        candidate.damage = "letters stand for digits"


def _finish(text: str, candidate: CodeMatch, dice: int) -> None:
    """Read what follows the letter."""
    pips = 0
    if match := _PIPS.match(text, candidate.end):
        candidate.end = match.end()
        if match["repaired"]:
            pips, candidate.damage = 1, "letters stand for digits"
        else:
            pips = -int(match["minus"]) if match["minus"] else int(match[match.lastgroup or 0])
    broken = _BROKEN_TAIL.match(text, candidate.end)
    if broken and not match and _OR_MORE.match(text, candidate.end):
        candidate.end, candidate.or_more, candidate.code = broken.end(), True, _dice_code(dice, 0)
    elif broken and not (match and broken[0].startswith("+")):
        candidate.end, candidate.damage = broken.end(), "what follows the D cannot be read"
    else:
        candidate.code = _dice_code(dice, pips)


def _is_name(text: str, code: CodeMatch) -> bool:
    """Whether the spelling alone shows a name or an address: T-65D, 3D-4X, map_2D.png."""
    start = code.start
    if _NAME_TAIL.match(text, code.end) and not text.startswith(("ID", "lD"), code.end + 1):
        return True
    lead = text[start - 1] if start else " "
    near = text[max(0, start - 120) : start]
    if lead == "\n" or (lead == " " and "[[" not in near):
        return False
    if lead in "%#@\\" or _ADDRESS.search(near, 0 if "[[" in near else near.rfind(" ") + 1):
        return True
    if lead == "-" and _SERIAL.search(text, max(0, start - 8), start):
        return True
    if lead == "_":
        return text[start - 2 : start - 1].isalnum()
    if lead in "-‑" or lead.isalpha():
        edge = start if lead.isalpha() else start - 1
        word = _LETTERS.search(text, max(0, edge - 20), edge)
        if not word:
            return False
        if _role_of(word[0]) or (word[0] in "DdW" and text[edge - 2 : edge - 1].isdigit() and edge < start):
            return False
        # A long word that runs into a code has only lost its space.
        if len(word[0]) < 4 or not word[0][1:].islower():
            code.needs_label = True
            return len(word[0]) < 6 and word[0] not in ("ID", "lD")
        code.needs_label = code.needs_label or (lead != "-" and not (code.code and code.code.pips))
    return False


def _role_of(word: str) -> str:
    candidate = term_before([fold(word)], 1)
    return candidate[0].role if candidate else ""


def _is_shown_original(text: str, candidate: CodeMatch, floor: int) -> bool:
    """Whether this is the `[4D+2]` that --show-original writes after a number."""
    shown = _ORIGINAL.search(text, max(0, candidate.start - 12), candidate.start)
    if not shown or shown.start() < floor:
        return False
    if candidate.damage or candidate.sign or not candidate.code:
        return True
    size, bonus = int(shown[1]), candidate.code.bonus
    if size in (abs(bonus), abs(bonus - 5), abs(bonus - 30)):
        return True
    # The user corrected this one, so the number need not match. It still stands where a code stood.
    label = _LETTERS.search(text[max(0, shown.start() - 24) : shown.start()].rstrip(" :*'+-"))
    return bool(label and _role_of(label[0]) not in ("", "weapon"))
