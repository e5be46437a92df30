"""Codes that are read together (`5D/4D/3D`, `3D-5D`, `2D or 3D`), and what the dash before a code means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from swodes.reading.codes import DASHES, CodeMatch
from swodes.reading.words import PADDING, label_before, pattern, phrase, words_around

SUM = "This is part of a sum worked in dice. The converted numbers may not add up the same way."

_LONGEST_JOIN = 40
_SLASH = re.compile(rf"{PADDING}{{0,8}}/{PADDING}{{0,8}}")
_WORD_JOIN = re.compile(r"\s+(to|or|bis)\s+")
_RUNG_JOIN = re.compile(r",\s{1,4}| {1,4}\| {1,4}")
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
_PENALTY_NEXT = re.compile(r"(?:penalty|modifier|to|on|from|off|for|dex\w*|when|if|while)\b")
_PENALTY_LAST = re.compile(
    r"\b(?:str|strength|an?|of|at|by|suffers?|takes?|gets?|receives?|and|but)\Z|[(,]\Z"
)
_LOW_END = re.compile(r"(?<![\w+/,.-])[1-9]\Z")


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


def code_groups(text: str, codes: list[CodeMatch]) -> Iterator[CodeGroup]:
    group = None
    for code in codes:
        last = group.codes[-1] if group and code.start - group.end <= _LONGEST_JOIN else None
        if group and last and _joins(text, group, code):
            continue
        in_sum = bool(last and not code.needs_label and not last.needs_label and _is_sum(text, last, code))
        if group:
            group.doubt = group.doubt or (SUM if in_sum else None)
            yield group
        if last and not last.sign and code.sign == "+" and _adds_damage(text, last, code):
            code.sign, code.sign_at = "", -1
        doubt = SUM if in_sum else _read_dash(text, code) if code.sign == "-" else None
        group = CodeGroup([code], [-1], code.sign_at if code.sign else code.start, doubt)
    if group:
        yield group


def _is_next_pip(last: CodeMatch, code: CodeMatch) -> bool:
    return bool(last.code and code.code and code.code.total_pips == last.code.total_pips + 1)


def _on_ladder(text: str, group: CodeGroup, code: CodeMatch) -> bool:
    """Two cells of a table may differ by a pip too, so a ladder must start at its foot."""
    return bool(_RUNG_JOIN.fullmatch(text, group.end, code.start) and _LADDER_FOOT.match(text, group.start))


def _adds_damage(text: str, last: CodeMatch, code: CodeMatch) -> bool:
    """Whether a plus only joins two kinds of damage, as in "5D stun + 5D electrical"."""
    joined = pattern(rf"(?i) {_DAMAGE_TYPE}(?: damage)? \+ ").fullmatch(text, last.end, code.start)
    return bool(joined and pattern(rf"(?i) {_DAMAGE_TYPE}").match(text, code.end))


def _is_sum(text: str, last: CodeMatch, code: CodeMatch) -> bool:
    gap = _SUM_JOIN.fullmatch(text, last.end, code.start)
    # "+2D -1D" is a list of two bonuses.
    return bool(gap and not (last.sign and gap[0][0] == " " and gap[0][-1] != " "))


def _joins(text: str, group: CodeGroup, code: CodeMatch) -> bool:
    last = group.codes[-1]
    edge = code.sign_at if code.sign else code.start
    if last.needs_label and code.needs_label and not last.code and not code.code:
        return False
    if _DASH_JOIN.fullmatch(text, last.end, code.start) and "\n" not in text[last.end : last.end + 1]:
        rises = not last.code or not code.code or code.code.total_pips > last.code.total_pips
        lopsided = text[last.end] == " " and text[code.start - 1] != " "
        is_band = not group.signed and bool(_BANDS.match(text, group.start))
        if not is_band and (not rises or lopsided or group.range_starts[-1] >= 0):
            return False
        if code.sign == "-":
            code.sign, code.sign_at = "", -1
        group.range_starts.append(last.end)
    else:
        word = _WORD_JOIN.fullmatch(text, last.end, edge)
        if word and word[1] == "to" and _BY.search(text, max(0, group.start - 12), group.start):
            return False  # "reduced by 1D to 4D"
        joined = word or _SLASH.fullmatch(text, last.end, edge)
        rung = _is_next_pip(last, code) and _on_ladder(text, group, code)
        if bool(code.sign) != group.signed or not (joined or rung):
            return False
        group.is_ladder = group.is_ladder or rung
        if word and (code.needs_label or last.needs_label):
            return False
        group.range_starts.append(-1)
    group.codes.append(code)
    return True


def _read_dash(text: str, code: CodeMatch) -> str | None:
    """Take the sign off a code whose dash is a bullet or only parts it from its label. Gives any doubt."""
    dash = text[code.sign_at]
    spaced = code.sign_at + 1 < code.start
    if dash == "−" and not spaced:
        return None
    words = words_around(text, code.sign_at, code.end, reach=60)
    before, after = phrase(words.before), phrase(words.after)
    lead = text[code.sign_at - 1] if code.sign_at else "\n"
    reads_as_penalty = bool(_PENALTY_NEXT.match(after)) and not words.ends_line
    if spaced or dash == "—":
        if (
            _PENALTY_LAST.search(before)
            and not words.opens_line
            and not (
                before.endswith(("str", "strength"))
                and not after.startswith("damage")
                and "damage" not in words.line
            )
        ):
            return None
        if reads_as_penalty and not after.startswith(("for", "if", "when", "while")):
            return "The dash may be a minus sign, or only punctuation." if spaced else None
        code.sign = ""
        return None
    if lead.isdigit():
        if not _LOW_END.search(text, max(0, code.sign_at - 2), code.sign_at):
            return "The dash may be a minus sign, or part of a name or a range."
        code.start, code.sign, code.code = code.sign_at - 1, "", None
        code.damage = "its first end has no D"
        return None
    label = label_before(words.before)
    large = bool(code.code and code.code.dice >= 3)
    if lead.isalpha() and not reads_as_penalty and not (label and label.term.key == "strength" and not large):
        if large:
            code.sign = ""
        return "The dash may be a minus sign, or only part the code from its label."
    if words.opens_line and large and not reads_as_penalty and after.startswith(("damage", "stun")):
        return "The dash may be a minus sign, or a bullet."
    return None
