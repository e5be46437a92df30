"""Finds everything that is printed like a dice code, damaged ones included."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from swodes.reading.findings import Edit, apply_edits
from swodes.reading.words import pattern, term_before
from swodes.rules.dice import DiceCode
from swodes.rules.limits import MOST_DICE
from swodes.text.shown import ShownText
from swodes.text.structure import Span, covers
from swodes.text.vocabulary import fold

DASHES = "-−–—"
LETTERS_FOR_DIGITS = "letters stand for digits"

# Every search opens with the code's letter: a fixed first character scans many times quicker than a digit.
_AFTER_DICE = r"(?:(?<=[0-9].)|(?<=[0-9] .)|(?<=[0-9]\n.)(?=\+))"
_LETTER_ENDS = r"(?:(?![^\W\d_])|(?=x ?[0-9]|[A-Z][a-z]{2}|damage|DEX|KNO|MEC|PER|STR|TEC))"
_ANY_CODE = rf"(?<![^0-9 \n].){_AFTER_DICE}{_LETTER_ENDS}"
# Most codes are printed so cleanly that there is nothing to check. Their pips are the first group.
_CLEAN = (
    r"(?:(?<=[a-zA-Z:] [1-9]D)|(?<=[a-zA-Z:] \+[1-9]D)|(?<= [0-9][0-9D]/[1-9]D)|(?<=D\+[12]/[1-9]D))"
    r"((?:\+[12])?)(?=[,;)]|/[1-9]|\.?\n\n?[A-Z]| [a-z]{2})"
)
# The second group marks a D after a letter that may stand for a digit.
_CAPITAL_D = re.compile(rf"D(?:{_CLEAN}|{_ANY_CODE}|(?<=[IlOoSsGB&ZTAi|!$§?]D)(?![^\W_])())")
_OTHER_LETTERS = [re.compile(f"{letter}{_ANY_CODE}") for letter in "dW"]
_DAMAGED_DICE = r"(?<![\w&$|])[0-9IlOoSsGB&ZTAi|!$§?]{1,2}\Z"
_LOST_LETTER = re.compile(r"\+(?<=\s[1-9][0O]\+)[12](?=[,;)]|\.?\s*(?:\n|\Z))")  # "40+2" for 4D+2
# "40" for 4D. Outside a scan, it must stand among real codes.
_LOST_BARE_LETTER = r"{}(?<=\s[1-9].)(?=[,;]\s|\.?\t*(?:\n|\Z)|\.? [A-Z])"
_CODE_IN_A_LIST = re.compile(r"[0-9]D(?:\+[12])?(?:[,;.\n]| [A-Z]| ?\Z)")
_LIST_REACH = 60
_SERIAL = r"[0-9]-[0-9]+-\Z"
_LOOKALIKES = str.maketrans("IlOo", "1100")

_clean_code = lru_cache(maxsize=32)(DiceCode.parse)
_dice_code = lru_cache(maxsize=256)(DiceCode)
_MOST_USUAL_DICE = 40
_DICE_SIDES = ("3", "4", "6", "8", "10", "12", "20", "66", "100")
_SIDES = re.compile(r"[0-9]+")
_PIPS = re.compile(
    r"""\+(?P<tight>[0-9]{1,4})(?![0-9]|[ \t]?[DdW](?![^\W\d_]|['’][a-z]{3}))
    | (?:\ ?\+(?:\ ?|\n\s?)(?P<loose>[0-3])
       (?![0-9%/]|[.,][0-9]|[ \t]?[DdW](?![^\W\d_])|\ (?:energy|physical|pips?)\b))
    | \n\s?\+\ ?(?P<wrapped>[12])(?=[,;)]|\.(?![0-9])|\ damage)
    | [-−–](?P<minus>[12])(?![\w/]|[-−–.,][0-9]|[ \t][DdW]\b)
    | \ ?\+\ ?(?P<repaired>[Il])(?![\w'’])""",
    re.VERBOSE,
)
# What is left of a code whose pips were lost: "8D+t", or "4D+" and then nothing.
_BROKEN_TAIL = re.compile(
    r"\+(?:[A-Za-z|!?\]]\b(?<![Dd])|[|!?]|(?![^\W_]|\s{0,3}(?:[0-9]|(?i:str))))"
    r"| ?[DdW]\b(?P<elision>(?<= d)(?=['’]\w))?|(?:±| ?t)[12]\b"
)
_OR_MORE = r"\+ (?!str)[a-z]{2,}\b(?![a-z /]{0,20}:? ?[0-9])"  # in a sentence
_NAME_TAIL = re.compile(
    r"-(?![Il]D)(?:[0-9]*[A-Z](?![a-z])(?<![0-9]D)|[a-z]+ed\b|class|series|type)"
    r"|\.(?:jpe?g|png|gif|svg|pdf|html?|txt|md|docx?|zip)\b"
)
_ADDRESS = re.compile(r"(?:://|www\.|\]\(|href=|src=)[^\s)\]|<>]*\Z|\[\[(?:File|Image):[^\]|\n]*\Z")
_SIGNS = f"{DASHES}+"
_JOINING = f"{_SIGNS}/"
_TAB_BY_A_SIGN = re.compile(rf"\t(?:(?<=[0-9Dd]\t)(?=[ \t]{{0,3}}[{_JOINING}])|(?<=[{_JOINING}]\t))")
_WIDE_GAP_BY_A_SIGN = re.compile(rf"    (?:(?<=[0-9Dd]    ) *+(?=[{_SIGNS}])|(?<=[{_SIGNS}]    ))")
_LETTERS = re.compile(r"[^\W\d_]+\Z")
_SIGN = re.compile(rf"([{_SIGNS}])\s{{0,3}}\Z")
_GARBLED_MINUS = r"[ñÐ\ufffd]|â€“|âˆ’"
_ORIGINAL = rf"(?<![0-9])([0-9]{{1,5}}) \[(?:[{_SIGNS}]|{_GARBLED_MINUS})?\Z"


@dataclass(slots=True)
class CodeMatch:
    """A code as it stands in the shown text. `start` is its first digit; a sign, if any, is at `sign_at`."""

    start: int
    end: int
    code: DiceCode | None  # None for a near miss
    sign: str = ""  # "+", "-" or none
    sign_at: int = -1
    sides: int = 0  # as in 2D6; 0 where it is not printed
    damage: str = ""  # what was wrong with its printing
    or_more: bool = False  # it ends in a plus that means "or more"
    needs_label: bool = False  # so unlike a code that only a label makes it one
    lost_letter: bool = False  # it is a plain number, whose last zero may be a D
    is_guess: bool = False  # only its sentence makes it a code, so it stays until the user says that it is
    id_tail: int = 0  # characters after it that its id is made from too


def with_cells_fenced(shown: ShownText) -> str:
    """Returns the text with a semicolon for each gap between columns that a sign could join: "+1D<tab>+1"."""
    text = shown.printed
    gaps = {tab.start() for tab in _TAB_BY_A_SIGN.finditer(text)}
    wide = (shown.offset(gap.start()) for gap in _WIDE_GAP_BY_A_SIGN.finditer(shown.structure.text))
    gaps.update(at for at in wide if text.startswith(" ", at))
    for left, right in pairwise(shown.cells):
        has_sign = text[left.end - 1] in _JOINING or text[right.start] in _JOINING
        if has_sign and text[left.end : right.start].isspace():
            gaps.add(left.end)
    return apply_edits(text, (Edit(at, at + 1, ";") for at in sorted(gaps)))


def find_codes(text: str, scanned: Sequence[Span]) -> list[CodeMatch]:
    """Returns the codes of a shown text in order, each with its sign."""
    codes: list[CodeMatch] = []
    floor = 0
    for code in sorted(_candidates(text, scanned), key=attrgetter("start")):
        if code.start < floor:
            continue
        if sign := _SIGN.search(text, max(floor, code.start - 4), code.start):
            code.sign, code.sign_at = "+" if sign[1] == "+" else "-", sign.start()
        elif garbled := _garbled_dash(text, code.start, floor):
            code.sign, code.sign_at = "-", garbled.start()
            code.damage = code.damage or "its minus sign is garbled, so the file may be in another encoding"
        if not _is_shown_original(text, code, floor):
            codes.append(code)
            floor = code.end
    return codes


def _garbled_dash(text: str, start: int, floor: int = 0) -> re.Match[str] | None:
    """Returns the match of a dash just before a code, as it looks when it is read in the wrong encoding."""
    if text[start - 1 : start].isascii():
        return None
    return pattern(rf"(?<![^\W\dD])(?:{_GARBLED_MINUS})\Z").search(text, max(floor, start - 3), start)


def _candidates(text: str, scanned: Sequence[Span]) -> list[CodeMatch]:
    clean: list[CodeMatch] = []
    odd: list[CodeMatch | None] = []
    for letter in _CAPITAL_D.finditer(text):
        start, end = letter.span()
        if letter.lastindex == 1:
            clean.append(CodeMatch(start - 1, end, _clean_code(text[start - 1 : end])))
        else:
            odd.append(_with_letters_for_dice(text, start) if letter.lastindex else _code_at(text, start))
    for search in _OTHER_LETTERS:
        odd += (_code_at(text, letter.start()) for letter in search.finditer(text))
    odd += _without_letter(text, scanned)
    return [*clean, *(code for code in odd if code and not _is_name(text, code))]


def _code_at(text: str, letter: int) -> CodeMatch | None:
    """Returns the code whose letter is at this offset, unless what follows makes it a name."""
    lead = text[max(0, letter - 12) : letter]
    number = lead.rstrip(" \n")
    digits = number[len(number.rstrip("0123456789")) :]
    candidate = CodeMatch(letter - len(lead) + len(number) - len(digits), letter + 1, None)
    spaced = len(number) < len(lead)
    if sides := _SIDES.match(text, candidate.end):
        candidate.end = sides.end()
        if spaced or not _take_sides(text, candidate, sides[0], text[letter]):
            return None
    if not candidate.damage:
        _take_dice(text, candidate, digits, odd=spaced or text[letter] == "W")
    return candidate


def _take_sides(text: str, candidate: CodeMatch, sides: str, letter: str) -> bool:
    """Reads the digits straight after the letter. Returns False if they make it a name, as in 3D5."""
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
        is_bare = _is_bare_oddity(digits, lead, odd=odd, has_pips=candidate.end > end)
        candidate.needs_label = is_bare or text[end : end + 1].isupper()


def _is_bare_oddity(digits: str, lead: str, *, odd: bool, has_pips: bool) -> bool:
    """Returns whether it is such as "3 D", "60W" or "007D", with no pips or sign to make it a code."""
    odd = odd or int(digits) > _MOST_USUAL_DICE or (digits[0] == "0" and len(digits) > 1)
    has_sign = lead.rstrip().endswith(("+", "−")) or lead in (" –", " -", "(–", "(-")
    return odd and not has_pips and not has_sign


def _with_letters_for_dice(text: str, letter: int) -> CodeMatch | None:
    dice = pattern(_DAMAGED_DICE).search(text, max(0, letter - 2), letter)
    if not dice:
        return None
    candidate = CodeMatch(dice.start(), letter + 1, None)
    _repair(text, candidate, dice[0])
    has_pips = candidate.end > letter + 1 and text[letter + 1] == "+"
    candidate.needs_label = not has_pips and not text.endswith("+", 0, dice.start())
    return candidate


def _without_letter(text: str, scanned: Sequence[Span]) -> Iterator[CodeMatch]:
    """Yields the numbers that may be codes whose D was read as a zero."""
    for match in _LOST_LETTER.finditer(text):
        yield CodeMatch(match.start() - 2, match.end(), None, damage="its D cannot be read", needs_label=True)
    damage = "its D may have been read as a zero"
    for zero in "0O" if scanned else "0":
        for match in pattern(_LOST_BARE_LETTER.format(zero)).finditer(text):
            start, end = match.start() - 1, match.end()
            near = text[max(0, start - _LIST_REACH) : end + _LIST_REACH]
            if covers(scanned, start) or _CODE_IN_A_LIST.search(f"{near} "):
                yield CodeMatch(start, end, None, damage=damage, needs_label=True, lost_letter=True)


def _repair(text: str, candidate: CodeMatch, dice: str) -> None:
    digits = dice.translate(_LOOKALIKES)
    _finish(text, candidate, int(digits) if digits.isdigit() else 0)
    if not digits.isdigit():
        candidate.code, candidate.damage = None, "its number of dice cannot be read"
    elif candidate.code:
        candidate.damage = LETTERS_FOR_DIGITS


def _finish(text: str, candidate: CodeMatch, dice: int) -> None:
    """Reads what follows the letter."""
    pips = _take_pips(text, candidate)
    tail = _BROKEN_TAIL.match(text, candidate.end)
    if not tail or (pips is not None and tail[0].startswith("+")):
        candidate.code = _dice_code(dice, pips or 0)
    elif tail["elision"] is not None:  # "4D d'esquive", whose id saved corrections know with its d
        candidate.code, candidate.id_tail = _dice_code(dice, pips or 0), len(tail[0])
    elif pips is None and pattern(_OR_MORE).match(text, candidate.end):
        candidate.end, candidate.or_more, candidate.code = tail.end(), True, _dice_code(dice, 0)
    else:
        candidate.end, candidate.damage = tail.end(), "what follows the D cannot be read"


def _take_pips(text: str, candidate: CodeMatch) -> int | None:
    match = _PIPS.match(text, candidate.end)
    if not match:
        return None
    candidate.end = match.end()
    if match["repaired"]:
        candidate.damage = LETTERS_FOR_DIGITS
        return 1
    return -int(match["minus"]) if match["minus"] else int(match[match.lastgroup or 0])


def _is_name(text: str, code: CodeMatch) -> bool:
    """Returns whether the spelling alone shows a name or an address: T-65D, 3D-4X, map_2D.png."""
    start = code.start
    if _NAME_TAIL.match(text, code.end) or _is_in_address(text, start):
        return True
    lead = text[start - 1] if start and not _garbled_dash(text, start) else " "
    if lead == "-" and pattern(_SERIAL).search(text, max(0, start - 8), start):
        return True
    if lead == "_":
        return text[start - 2 : start - 1].isalnum()
    return (lead == "-" or lead.isalpha()) and _ends_name(text, code, has_hyphen=lead == "-")


def _is_in_address(text: str, start: int) -> bool:
    near = text[max(0, start - 120) : start]
    if not near or near[-1] == "\n" or (near[-1] == " " and "[[" not in near):
        return False
    return near[-1] in "%#@\\" or bool(_ADDRESS.search(near, 0 if "[[" in near else near.rfind(" ") + 1))


def _ends_name(text: str, code: CodeMatch, *, has_hyphen: bool) -> bool:
    """Returns whether the letters that run into a code make it a name. If they may, it needs a label."""
    edge = code.start - has_hyphen
    word = _LETTERS.search(text, max(0, edge - 20), edge)
    if not word or _role_of(word[0]) or (has_hyphen and pattern(r"[0-9][DdW]").match(text, edge - 2, edge)):
        return False
    if len(word[0]) < 4 or not word[0][1:].islower():
        code.needs_label = True
        return len(word[0]) < 6 and word[0] not in ("ID", "lD")
    # A long word that runs into a code has only lost its space.
    code.needs_label |= not (has_hyphen or (code.code and code.code.pips))
    return False


def _role_of(word: str) -> str:
    candidate = term_before([fold(word)], 1)
    return candidate[0].role if candidate else ""


def _is_shown_original(text: str, candidate: CodeMatch, floor: int) -> bool:
    """Returns whether this is the `[4D+2]` that --show-original writes after a number."""
    if not text.startswith("]", candidate.end):
        return False
    shown = pattern(_ORIGINAL).search(text, max(0, candidate.start - 12), candidate.start)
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
