"""Finding everything that is printed like a dice code, damaged ones included."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from swodes.reading.context import SPACE
from swodes.reading.findings import Span
from swodes.reading.vocabulary import ROLES
from swodes.rules.dice import DiceCode
from swodes.rules.limits import MOST_DICE

DASHES = "-−–—‑"
D_AS_ZERO = "OCR may have read its D as a zero"

# Every search opens with the code's letter: a fixed first character scans many times quicker than a digit.
_LETTER = r"(?:(?<=[0-9].)|(?<=[0-9][ \xa0\xad].)|(?<=[0-9]\n.)(?=\+)|(?<=[0-9]\r\n.)(?=\+))"
_LETTER_ENDS = r"(?:(?![^\W\d_])|(?=x ?[0-9]|[A-Z][a-z]{2}|damage))"
_PLAIN = [re.compile(f"{letter}(?<![^0-9 \\xa0\\xad\\n].){_LETTER}{_LETTER_ENDS}") for letter in "DdW"]
_DAMAGED = re.compile(r"D(?<=[IlOoSsGB&ZTAi|!$§?]D)(?![^\W_])")
_DAMAGED_DICE = re.compile(r"(?<![\w&$|])[0-9IlOoSsGB&ZTAi|!$§?]{1,2}\Z")
_LOST_LETTER = re.compile(r"\+(?<=\s[1-9][0O]\+)[12](?=[,;)]|\.?\s*(?:\n|\Z))")  # "40+2" for 4D+2
_LOST_BARE_LETTER = re.compile(r"(?<=\s)[1-9][0O](?=[,;]\s|\.?[ \t]*(?:\n|\Z))")  # "40" for 4D
_SERIAL = re.compile(r"[0-9]-[0-9]+-\Z")
_LOOKALIKES = str.maketrans("IlOo", "1100")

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
_NAME_TAIL = re.compile(
    r"[-‑](?:[0-9]*[A-Z](?![a-z])(?<![0-9]D)|[a-z]+ed\b|class|series|type)"
    r"|\.(?:jpe?g|png|gif|svg|pdf|html?|txt|md|docx?|zip)\b"
)
_ADDRESS = re.compile(r"(?:://|www\.|\]\(|href=|src=)[^\s)\]|<>]*\Z|\[\[(?:File|Image):[^\]|\n]*\Z")
_LETTERS = re.compile(r"[^\W\d_]+\Z")
_SIGN = re.compile(rf"([{DASHES}+])((?:{SPACE}|\r?\n){{0,3}})\Z")
_ENDS_SIGN = f"{DASHES}+;"  # the last is the end of "&nbsp;"
_ORIGINAL = re.compile(rf"(?<![0-9])([0-9]{{1,5}}) \[[{DASHES}+]?\Z")


@dataclass(slots=True)
class Printed:
    """A code as it stands in the text. `start` is its first digit; a sign, if any, is at `sign_at`."""

    start: int
    end: int
    code: DiceCode | None  # None for a near miss
    sign: str = ""  # "+", "-" or none
    sign_at: int = -1
    sides: int = 0  # as in 2D6; 0 where it is not printed
    damage: str = ""  # what was wrong with its printing
    needs_label: bool = False  # so unlike a code that only a label makes it one


def printed_codes(text: str, scanned: Sequence[Span]) -> list[Printed]:
    candidates = (*_plain(text), *_damaged(text), *_round_numbers(text, scanned))
    found = [code for code in candidates if not _is_name(text, code)]
    found.sort(key=lambda code: code.start)
    codes: list[Printed] = []
    for code in found:
        floor = codes[-1].end if codes else 0
        if code.start < floor:
            continue
        lead = text[max(floor, code.start - 19) : code.start]
        if lead.rstrip()[-1:] in _ENDS_SIGN and (
            sign := _SIGN.search(text, code.start - len(lead), code.start)
        ):
            code.sign, code.sign_at = "+" if sign[1] == "+" else "-", sign.start()
        if not _is_shown_original(text, code, floor):
            codes.append(code)
    return codes


def _plain(text: str) -> Iterator[Printed]:
    for letter in (match.start() for pattern in _PLAIN for match in pattern.finditer(text)):
        lead = text[max(0, letter - 12) : letter]
        number = lead.rstrip(" \xa0\xad\r\n")
        digits = number[len(number.rstrip("0123456789")) :]
        printed = Printed(letter - len(lead) + len(number) - len(digits), letter + 1, None)
        spaced = len(number) < len(lead)
        if sides := _SIDES.match(text, printed.end):
            printed.end = sides.end()
            if spaced or not _take_sides(text, printed, sides[0], text[letter]):
                continue
        if not printed.damage:
            _take_dice(text, printed, digits, odd=spaced or text[letter] == "W")
        yield printed


def _take_sides(text: str, printed: Printed, sides: str, letter: str) -> bool:
    """Read the digits straight after the letter. False if they make it a name, as in 3D5."""
    following = text[printed.end : printed.end + 1]
    if (letter == "W" and sides != "6") or (following.isalpha() and following != "x"):
        return False
    if sides in ("1", "2"):
        printed.damage, printed.needs_label = "its plus sign is missing", True
    elif sides in _DICE_SIDES:
        printed.sides = int(sides)
    return bool(printed.damage or printed.sides)


def _take_dice(text: str, printed: Printed, digits: str, *, odd: bool) -> None:
    start, end = printed.start, printed.end
    lead = text[max(0, start - 2) : start].rjust(2)
    printed.needs_label = True
    if lead[1] == "." and lead[0].isdigit():
        printed.start, printed.damage = start - 2, "it is not a whole number of dice"
    elif lead[1] in "lI" and not lead[0].isalnum() and len(digits) == 1:
        printed.start -= 1
        _repair(text, printed, lead[1] + digits)
    elif int(digits) > MOST_DICE:
        printed.damage = f"it is past the limit of {MOST_DICE} dice"
    else:
        _finish(text, printed, int(digits))
        # "3 D", "60W" and "007D" are usually something else, unless they have pips or a sign.
        odd = odd or int(digits) > _MOST_USUAL_DICE or (digits[0] == "0" and len(digits) > 1)
        marked = printed.end > end or lead.rstrip().endswith(("+", "−"))
        printed.needs_label = (odd and not marked) or text[end : end + 1].isupper()


def _damaged(text: str) -> Iterator[Printed]:
    for match in _LOST_LETTER.finditer(text):
        yield Printed(match.start() - 2, match.end(), None, damage="its D cannot be read", needs_label=True)
    for match in _DAMAGED.finditer(text):
        if dice := _DAMAGED_DICE.search(text, max(0, match.start() - 2), match.start()):
            printed = Printed(dice.start(), match.end(), None)
            _repair(text, printed, dice[0])
            has_pips = printed.end > match.end() and text[match.end()] == "+"
            printed.needs_label = not has_pips and text[max(0, dice.start() - 1) : dice.start()] != "+"
            yield printed


def _round_numbers(text: str, scanned: Sequence[Span]) -> Iterator[Printed]:
    for span in scanned:
        for match in _LOST_BARE_LETTER.finditer(text, *span):
            yield Printed(*match.span(), None, damage=D_AS_ZERO, needs_label=True)


def _repair(text: str, printed: Printed, dice: str) -> None:
    digits = dice.translate(_LOOKALIKES)
    _finish(text, printed, int(digits) if digits.isdigit() else 0)
    if not digits.isdigit():
        printed.code, printed.damage = None, "its number of dice cannot be read"
    elif printed.code:
        printed.damage = "letters stand for digits"


def _finish(text: str, printed: Printed, dice: int) -> None:
    """Read what follows the letter."""
    pips = 0
    if match := _PIPS.match(text, printed.end):
        printed.end = match.end()
        if match["repaired"]:
            pips, printed.damage = 1, "letters stand for digits"
        else:
            pips = -int(match["minus"]) if match["minus"] else int(match[match.lastgroup or 0])
    broken = _BROKEN_TAIL.match(text, printed.end)
    if broken and not (match and broken[0].startswith("+")):
        printed.end, printed.damage = broken.end(), "what follows the D cannot be read"
    else:
        printed.code = _dice_code(dice, pips)


def _is_name(text: str, code: Printed) -> bool:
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
        if word[0].lower() in ROLES or (
            word[0] in "DdW" and text[edge - 2 : edge - 1].isdigit() and edge < start
        ):
            return False
        # A long word that runs into a code has only lost its space.
        if len(word[0]) < 4 or not word[0][1:].islower():
            code.needs_label = True
            return len(word[0]) < 6 and word[0] not in ("ID", "lD")
        code.needs_label = code.needs_label or (lead != "-" and not (code.code and code.code.pips))
    return False


def _is_shown_original(text: str, printed: Printed, floor: int) -> bool:
    """Whether this is the `[4D+2]` that --show-original writes after a number."""
    if not text.startswith("]", printed.end):
        return False
    shown = _ORIGINAL.search(text, max(0, printed.start - 12), printed.start)
    if not shown or shown.start() < floor:
        return False
    if printed.damage or printed.sign or not printed.code:
        return True
    size, bonus = int(shown[1]), printed.code.bonus
    if size in (abs(bonus), abs(bonus - 5), abs(bonus - 30)):
        return True
    # The user corrected this one, so the number need not match. It still stands where a code stood.
    label = _LETTERS.search(text[max(0, shown.start() - 24) : shown.start()].rstrip(" :*'+-"))
    return bool(label and label[0].lower() in ROLES and ROLES[label[0].lower()] != "weapon")
