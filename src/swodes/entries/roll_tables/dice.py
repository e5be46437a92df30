"""Decides whether a listing is rolled on, and with which dice."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from swodes.entries.roll_tables.listing import Listing
from swodes.reading.findings import Finding, findings_in
from swodes.rules.table_dice import TEN_SIDED, TENS_AND_ONES, results_of
from swodes.text.shown import ShownText
from swodes.text.structure import Span
from swodes.text.vocabulary import term_of

_IMPLIED = ("1D", "2D", "3D")
_CODE = re.compile(r"([1-4]) ?[DdWw]6?([-+][0-9]{1,2})?")
_ROLL_BEFORE = re.compile(r"(?i)\b(?:roll|throw|lance|jet|würf)\w*\b[^.\d]{0,24}\Z")
_OPENS_LINE = re.compile(r"(?:\A|[\n\t(|])\W{0,3}\Z")
_HEADER_AFTER = re.compile(r"\W{0,3}(?:[\n\t|]|\Z)|\)|:| [A-Z]")
_TABLE_AFTER = re.compile(r"(?i) (?:table|chart|result)")
_UNIT_AFTER = re.compile(r"(?i) ?(?:[x×*] ?\d|(?:round|minute|hour|day|week|credit|damage|meter|time)s?\b)")
_OTHER_DICE = re.compile(r"(?i)\b[1-9]?d(?:4|8|12|20|100)\b|\b[2-9]d10\b")
_TEN_SIDED = re.compile(r"(?i)\b1?d10\b|\b(?:ten|10)-sided|\broll the die\b")
_SAYS_RANDOM = re.compile(r"(?i)\b(?:random\w*|roll (?:on|for|a|an|one|two|three|once|to see)|d6 table)\b")
_HEADS_ROLL = re.compile(r"(?i)\W*(?:(?:die|dice|roll|result|total|[1-3]?d6{0,2})\W*)+")
_HEADS_OTHER = re.compile(
    r"(?i)\b(?:step|rank|tier|level|round|turn|day|week|page|cost|price|credit|quantity|qty|range"
    r"|distance|difficulty|damage|margin|crew|size|age|point)s?\b"
)
_SAYS_OTHER = re.compile(
    r"(?i)\b(?:steps?|in (?:this )?order|procedure|difficult(?:y|ies)|margin|prices?|(?:beats?|fails?) by"
    r"|than)\b"
)
_SAYS_STEPS = re.compile(
    r"(?i)\b(?:steps|in (?:this )?order|procedure)\b|^(?:how )?to (?!.*\b(?:roll|see)\b)"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:above|table|list|chart|these|which|choose|pick|on (?:it|this))\b")
_NAMED_ROLL = re.compile(r"(?i)(\w+)\s+(?:roll|check|total)\b")
_AROUND = 40  # characters


class Mention(NamedTuple):
    """Dice that a book says to roll, and where it says so in the shown text."""

    dice: str
    start: int
    end: int


def dice_mentioned(shown: ShownText, findings: Sequence[Finding], span: Span) -> Iterator[Mention]:
    """Yields the dice in a stretch that follow the word "roll", or stand as a header does."""
    for finding in findings_in(findings, shown.origin_span(*span)) if span[0] < span[1] else ():
        code = _CODE.fullmatch(finding.code) if _CODE.match(finding.original.replace("\xa0", " ")) else None
        start, end = shown.span(finding.start, finding.end)
        if code and _is_rolled(shown.printed, start, end):
            yield Mention(f"{code[1]}D{code[2] or ''}", start, end)


def dice_of(
    shown: ShownText, findings: Sequence[Finding], listing: Listing, before: Span, after: Span
) -> tuple[str, list[Mention]] | None:
    """Returns a listing's dice and the places that name them, or None if it is no rollable table.

    `before` and `after` are the words around it that may speak of it.
    """
    lead = f"{shown.words(*before)} {listing.caption}"
    if _OTHER_DICE.search(f"{lead} {listing.header}") or not all(row.words for row in listing.rows):
        return None
    if ten_sided := _ten_sided(listing, lead):
        return ten_sided, []
    if re.search(r"(?i)d10\b", f"{lead} {listing.header}"):
        return None
    in_header = list(dice_mentioned(shown, findings, listing.header_span or (0, 0)))
    if not in_header and _is_another_kind(listing, lead):
        return None
    if _HEADS_OTHER.fullmatch(shown.printed[slice(*before)].rstrip().rpartition("\n")[2]) and shown.guessed:
        return None  # the header of its results, on a line of its own
    above = list(dice_mentioned(shown, findings, before))[::-1]
    may_be_steps = listing.is_plain_list and not _POINTS_BACK.search(shown.printed, *after)
    mentions = [*in_header, *above, *(() if may_be_steps else dice_mentioned(shown, findings, after))]
    if _has_tens_and_ones(listing):
        return TENS_AND_ONES, [mention for mention in mentions if mention.dice == "2D"]
    for mention in mentions:
        if _fits(listing, mention.dice, is_sure=mention in in_header):
            return mention.dice, [other for other in mentions if other.dice == mention.dice]
    implied = next((dice for dice in _IMPLIED if _spans(listing, dice)), None)
    return (implied, []) if implied and _looks_random(listing, lead) else None


def _ten_sided(listing: Listing, lead: str) -> str:
    """Returns how the ten-sided die is read on a listing, or nothing if it is not rolled with that."""
    dice = next((dice for dice in TEN_SIDED if _spans(listing, dice)), "")
    is_named = _TEN_SIDED.search(f"{lead} {listing.header}")
    # Results from 0 to 9 are the game's own die, but any list may count from 1 to 10.
    is_implied = dice == "D10" and not _is_another_kind(listing, lead) and _looks_random(listing, lead)
    return dice if is_named or is_implied else ""


def _is_rolled(printed: str, start: int, end: int) -> bool:
    before, after = printed[max(0, start - _AROUND) : start], printed[end : end + _AROUND]
    if _UNIT_AFTER.match(after):
        return False
    is_header = _OPENS_LINE.search(before) and _HEADER_AFTER.match(after)
    return bool(is_header or _ROLL_BEFORE.search(before) or _TABLE_AFTER.match(after))


def _is_another_kind(listing: Listing, lead: str) -> bool:
    """Returns whether its numbers are said to be steps, or to be ranks, prices and the like."""
    is_steps = not listing.has_ranges and _SAYS_STEPS.search(lead.rpartition(". ")[2])
    return bool(is_steps or _HEADS_OTHER.search(listing.header))


def _covered(listing: Listing, results: Sequence[int]) -> int:
    bands = listing.bands
    return sum(any(band.covers(result) for band in bands) for result in results)


def _has_tens_and_ones(listing: Listing) -> bool:
    results = results_of(TENS_AND_ONES)
    ends_fit = all(end in results for band in listing.bands for end in band)
    return ends_fit and 4 * _covered(listing, results) >= 3 * len(results)


def _fits(listing: Listing, dice: str, *, is_sure: bool) -> bool:
    """Returns whether these dice could be the listing's. It may lack a row, or have some for a modifier."""
    results, bands = results_of(dice), listing.bands
    if not (is_sure or (bands[0].low or 0) <= results[0]):
        return False
    covered = _covered(listing, results)
    reached = sum(any(map(band.covers, results)) for band in bands)
    if listing.is_plain_list:
        return reached == len(bands) and covered >= len(results) - 1
    return 2 * covered > len(results) and 2 * reached > len(bands)


def _spans(listing: Listing, dice: str) -> bool:
    """Returns whether the rows cover just what these dice can give. An open end must be near theirs."""
    results, bands = results_of(dice), listing.bands
    if len(bands) < 3 and None in (bands[0].low, bands[-1].high):
        return False
    third, lowest, highest = len(results) // 3, bands[0], bands[-1]
    starts = lowest.high in results[:third] if lowest.low is None else lowest.low == results[0]
    ends = highest.low in results[-third:] if highest.high is None else highest.high == results[-1]
    return starts and ends and _covered(listing, results) == len(results)


def _looks_random(listing: Listing, lead: str) -> bool:
    """Returns whether a listing that names no dice is rolled on, and is not looked up with a skill's roll."""
    terms = (term_of(word) for word in _NAMED_ROLL.findall(f"{lead} {listing.header}"))
    if any(term and term.role in ("statistic", "skill", "either", "damage") for term in terms):
        return False
    if _HEADS_ROLL.fullmatch(listing.header) or _SAYS_RANDOM.search(lead):
        return True
    is_unlike_a_list = listing.has_ranges or listing.bands[0].low != 1
    return is_unlike_a_list and not any(map(str.isalpha, listing.header)) and not _SAYS_OTHER.search(lead)
