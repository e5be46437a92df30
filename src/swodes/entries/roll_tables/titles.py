"""Chooses a rollable table's title."""

import re
from itertools import pairwise

from swodes.entries.layout import is_cell_heading
from swodes.entries.roll_tables.listing import Listing
from swodes.text.shown import ShownText
from swodes.text.structure import Span
from swodes.text.titles import may_be_title

_DICE = re.compile(r"(?i)\(?\b(?:(?:dice |die )?roll\s*)?\(?(?:[1-9] ?d6?|d66?|d%)(?:[-+][0-9]+)?(?!\w)\)?")
_SAYS_NOTHING = re.compile(
    r"(?i)\W*(?:(?:dice|die|roll|results?|effects?|outcome|description|what happens)\W*)*"
)
_RUN_IN_TITLE = re.compile(r"([A-Z][^.:\n]{2,40})\. ")
_SENTENCE_END = re.compile(r"[.!?] ")
_REACH = 20_000  # characters back to the heading of its section
_LONGEST = 80


def title_of(shown: ShownText, listing: Listing, before: Span) -> str:
    """Returns its caption, the title over it, the header of its words, or else its section's heading."""
    subject = _without_dice(listing.subject.removesuffix(" Result"))
    titles = (
        _without_dice(listing.caption),
        _title_above(shown, before),
        subject if " " in subject or shown.guessed else "",
        _run_in_title(shown, before),
        _section(shown, listing.start),
        subject,
    )
    return next(filter(None, titles), "Table")[:_LONGEST]


def _without_dice(words: str) -> str:
    """Returns a title without its dice, or nothing if it is only a header such as "Result"."""
    title = " ".join(_DICE.sub("", words).split()).strip(" :•,-–—")
    return "" if _SAYS_NOTHING.fullmatch(title) else title


def _title_above(shown: ShownText, before: Span) -> str:
    """Returns the nearest title above it, if no more than one sentence lies between."""
    for line in reversed(list(shown.lines(*before))):
        if _SENTENCE_END.search(shown.words(line.start, before[1])) and line.block.kind != "heading":
            break
        title = _without_dice(shown.words(line.start, line.end))
        is_stated = line.block.kind == "heading" and not shown.guessed
        is_short = line.block.end - line.block.start < _LONGEST
        is_alone = (is_short or line.start == line.block.start) and line.block.kind != "cell"
        if title and (is_stated or (is_alone and _is_title(title))):
            return title
    return ""


def _is_title(words: str) -> bool:
    return may_be_title(words) and not words.endswith(".") and not words.lower().startswith(("roll ", "on "))


def _run_in_title(shown: ShownText, before: Span) -> str:
    """Returns the words that open the paragraph above as its title, as in "Lightly damaged. Each time..."."""
    blocks = shown.blocks_in(*before)
    found = _RUN_IN_TITLE.match(shown.printed, blocks[0].start, before[1]) if blocks else None
    is_lead = blocks and blocks[0].kind == "paragraph" and "roll" in shown.words(*before).lower()
    title = _without_dice(found[1]) if found and is_lead else ""
    return title if title.count(" ") < 3 and _is_title(title) else ""


def _section(shown: ShownText, start: int) -> str:
    pairs = pairwise(shown.blocks_in(max(0, start - _REACH), start + _LONGEST))
    above = (
        (block, following) for block, following in pairs if block.kind == "heading" and block.end < start
    )
    headings = (block for block, following in above if not is_cell_heading(shown, block, following))
    titles = [_without_dice(shown.words(heading.start, heading.end)) for heading in headings]
    return next(filter(None, reversed(titles)), "")
