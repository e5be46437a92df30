"""Codes that are read together (`5D/4D/3D`, `3D-5D`, `2D or 3D`), and what the dash before a code means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from swodes.reading.codes import DASHES, CodeMatch
from swodes.reading.words import PADDING, Words, code_label, pattern, phrase, words_around
from swodes.text.shown import ShownText

SUM = "This is part of a sum worked in dice. The converted numbers may not add up the same way."

_NO_LOW_D = "The number before it may be dice too, as the low end of a range. That one is not converted."

_LONGEST_JOIN = 40
_MAY_JOIN = re.compile(rf"{PADDING}{{0,8}}+(?:[{DASHES}/|]|,\s*[0-9]|(?<= )[0-9]|to|or|bis)")  # a first look
_SLASH = re.compile(rf"{PADDING}{{0,8}}/{PADDING}{{0,8}}")
_WORD_JOIN = re.compile(r"\s+(to|or|bis)\s+")
_RUNG_JOIN = re.compile(r",\s{1,4}|[ |]{1,9}")  # a scan loses some of its bars and spaces
_LADDER_FOOT = re.compile(r"1D[\s,|]+1D\+1[\s,|]+1D\+2[\s,|]+2D[\s,|]+2D\+1")
_DASH_JOIN = re.compile(rf"\s?[{DASHES}]\s?\+?")
_BANDS = re.compile(r"(?:[0-9]+D(?:\+[12])?[-–]){2,}[0-9]+D")  # a blast's, as in 5D-3D-2D
_DAMAGE_TYPE = (
    r"(?:stun|impact|energy|physical|electri|fire|heat|cold|acid|poison|sonic|ion|radiation|burn)[a-z]*"
)
_SUM_JOIN = re.compile(rf" ?[{DASHES}+=] ?")
_BY = re.compile(
    r"\b(?:by|add(?:s|ing)?|subtracts?|(?:in|de)creased?|reduced|extra|(?:bonus|modifier) of)\s+\Z"
)
_PENALTY_NEXT = r"(?:penalty|modifier|to|on|from|off|for|dex\w*|when|if|while)\b"
_PENALTY_LAST = r"\b(?:str|strength|an?|of|at|by|suffers?|takes?|gets?|receives?|and|but)\Z|[(,]\Z"
_LOW_END_IN_WORDS = re.compile(r"(?<![\w+/,.-])([1-9]) (?:to|or) \Z")
_LOW_END = r"(?<![\w+/,.-])[1-9]\Z"


@dataclass(slots=True)
class CodeGroup:
    codes: list[CodeMatch]
    range_starts: list[int]  # for each code, where the dash of its range starts, or -1
    start: int  # where its context ends: at the first code's sign, if it has one
    doubt: str | None = None
    is_ladder: bool = False  # it lists the codes in order, as the foot of a character sheet does

    @property
    def end(self) -> int:
        return self.codes[-1].end

    @property
    def signed(self) -> bool:
        return bool(self.codes[0].sign)


def code_groups(shown: ShownText, text: str, codes: list[CodeMatch]) -> Iterator[CodeGroup]:
    """Yields the codes in groups. `text` is the shown text with its cells fenced."""
    group = None
    for code in codes:
        last = group.codes[-1] if group and code.start - group.end <= _LONGEST_JOIN else None
        if group and last and _joins(text, group, code):
            continue
        in_sum = last is not None and _is_sum(text, last, code)
        if group:
            yield _as_sum(group, in_sum)
        group = _new_group(shown, text, code, last, in_sum)
    if group:
        yield group


def _as_sum(group: CodeGroup, in_sum: bool) -> CodeGroup:
    if in_sum and not group.doubt:
        group.doubt = SUM
    return group


def _new_group(
    shown: ShownText, text: str, code: CodeMatch, last: CodeMatch | None, in_sum: bool
) -> CodeGroup:
    if last and not last.sign and code.sign == "+" and _adds_damage(text, last, code):
        code.sign, code.sign_at = "", -1
    if in_sum:
        doubt: str | None = SUM
    elif code.sign == "-":
        doubt = _read_dash(shown, code)
    else:
        doubt = _NO_LOW_D if _follows_low_end(text, code) else None
    return CodeGroup([code], [-1], code.sign_at if code.sign else code.start, doubt)


def _follows_low_end(text: str, code: CodeMatch) -> bool:
    """Returns whether it ends a range such as "3 to 5D"."""
    if not code.code or not text.endswith((" to ", " or "), 0, code.start):
        return False
    low = _LOW_END_IN_WORDS.search(text, max(0, code.start - 6), code.start)
    return bool(low and int(low[1]) < code.code.dice)


def _is_next_pip(last: CodeMatch, code: CodeMatch) -> bool:
    return bool(last.code and code.code and code.code.total_pips == last.code.total_pips + 1)


def _on_ladder(text: str, group: CodeGroup, code: CodeMatch) -> bool:
    """Returns whether it is a ladder's next rung. Cells may differ by a pip too, so it needs its foot."""
    return bool(_RUNG_JOIN.fullmatch(text, group.end, code.start) and _LADDER_FOOT.match(text, group.start))


def _adds_damage(text: str, last: CodeMatch, code: CodeMatch) -> bool:
    """Returns whether a plus only joins two kinds of damage, as in "5D stun + 5D electrical"."""
    joined = pattern(rf"(?i) {_DAMAGE_TYPE}(?: damage)? \+ ").fullmatch(text, last.end, code.start)
    return bool(joined and pattern(rf"(?i) {_DAMAGE_TYPE}").match(text, code.end))


def _is_sum(text: str, last: CodeMatch, code: CodeMatch) -> bool:
    if code.needs_label or last.needs_label:
        return False
    gap = _SUM_JOIN.fullmatch(text, last.end, code.start)
    # "+2D -1D" is a list of two bonuses.
    return bool(gap and not (last.sign and gap[0][0] == " " and gap[0][-1] != " "))


def _joins(text: str, group: CodeGroup, code: CodeMatch) -> bool:
    """Adds the code to the group if they are read together, and returns whether it did."""
    last = group.codes[-1]
    if not _MAY_JOIN.match(text, last.end):
        return False
    if last.needs_label and code.needs_label and not last.code and not code.code:
        return False
    is_range = _DASH_JOIN.fullmatch(text, last.end, code.start) and text[last.end] != "\n"
    if not (_ends_range if is_range else _continues_series)(text, group, code):
        return False
    group.range_starts.append(last.end if is_range else -1)
    group.codes.append(code)
    return True


def _ends_range(text: str, group: CodeGroup, code: CodeMatch) -> bool:
    """Returns whether the dash before a code makes a range, and if so takes it off the code."""
    last = group.codes[-1]
    rises = not last.code or not code.code or code.code.total_pips > last.code.total_pips
    lopsided = text[last.end] == " " and text[code.start - 1] != " "
    is_range = rises and not lopsided and group.range_starts[-1] < 0
    if not is_range and (group.signed or not _BANDS.match(text, group.start)):
        return False
    if code.sign == "-":
        code.sign, code.sign_at = "", -1
    return True


def _continues_series(text: str, group: CodeGroup, code: CodeMatch) -> bool:
    """Returns whether a slash, a word such as "or", or a ladder joins the code to the group."""
    last = group.codes[-1]
    edge = code.sign_at if code.sign else code.start
    if bool(code.sign) != group.signed:
        return False
    if word := _WORD_JOIN.fullmatch(text, last.end, edge):
        is_result = word[1] == "to" and _BY.search(text, max(0, group.start - 12), group.start)
        return not (is_result or code.needs_label or last.needs_label)  # "reduced by 1D to 4D"
    if _SLASH.fullmatch(text, last.end, edge):
        return True
    if _is_next_pip(last, code) and _on_ladder(text, group, code):
        group.is_ladder = True
        return True
    return False


def _read_dash(shown: ShownText, code: CodeMatch) -> str | None:
    """Takes the sign off a code whose dash is a bullet or only parts it from its label. Returns any doubt."""
    text = shown.printed
    dash, spaced = text[code.sign_at], code.sign_at + 1 < code.start
    if dash == "−" and not spaced:
        return None
    words = words_around(shown, code.sign_at, code.end, reach=60)
    if spaced or dash == "—":
        return _read_loose_dash(code, words, spaced=spaced)
    if text[code.sign_at - 1 : code.sign_at].isdigit():
        return _read_dash_after_number(text, code)
    return None if _reads_as_penalty(words) else _read_tight_dash(text, code, words)


def _reads_as_penalty(words: Words) -> bool:
    return bool(pattern(_PENALTY_NEXT).match(phrase(words.after))) and not words.ends_line


def _read_loose_dash(code: CodeMatch, words: Words, *, spaced: bool) -> str | None:
    before, after = phrase(words.before), phrase(words.after)
    is_damage = after.startswith("damage") or "damage" in words.line
    is_rating = before.endswith(("str", "strength")) and not is_damage
    if pattern(_PENALTY_LAST).search(before) and not words.opens_line and not is_rating:
        return None
    if _reads_as_penalty(words) and not after.startswith(("for", "if", "when", "while")):
        return "The dash may be a minus sign, or only punctuation." if spaced else None
    code.sign = ""
    return None


def _read_dash_after_number(text: str, code: CodeMatch) -> str | None:
    if not pattern(_LOW_END).search(text, max(0, code.sign_at - 2), code.sign_at):
        return "The dash may be a minus sign, or part of a name or a range."
    code.start, code.sign, code.code = code.sign_at - 1, "", None
    code.damage = "its first end has no D"
    return None


def _read_tight_dash(text: str, code: CodeMatch, words: Words) -> str | None:
    is_large = code.code is not None and code.code.dice >= 3
    if text[code.sign_at - 1 : code.sign_at].isalpha():
        if is_large:
            code.sign = ""
        elif (label := code_label(text, words.run)) and label.term.key == "strength":
            return None
        return "The dash may be a minus sign, or only part the code from its label."
    if words.opens_line and is_large and phrase(words.after).startswith(("damage", "stun")):
        return "The dash may be a minus sign, or a bullet."
    return None
