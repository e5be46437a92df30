"""Finds the entries that are printed as a title and labelled fields."""

import re
from collections.abc import Iterator

from swodes.entries.catalogue.book_text import BookText, Listing, Part
from swodes.entries.catalogue.lines import (
    ENTRY_KEYS,
    LONG_KEYS,
    OPENING_KEYS,
    POWER_KEYS,
    PRICE_KEYS,
    Line,
    lines_of,
    listing_of,
)
from swodes.entries.catalogue.lists import listed_line, loose_table, unpriced_entry
from swodes.entries.catalogue.names import shared_words, tidy_name
from swodes.entries.catalogue.powers import DIFFICULTY, ROLL_KEYS
from swodes.entries.lifted import Doubt
from swodes.text.vocabulary import key_of

_POWER_TITLE = re.compile(
    r"(?i)([^()\n.:]{3,60}?) *\(((?:control|sense|alter)\b(?![\s:+]*[0-9]+D).{0,400})\)\W*"
)
_NOT_MONEY = re.compile(
    r"(?i)[ ≈~]*+(?:[^0-9]|[0-9][0-9,. ]*+(?:%|D\b|character|skill|force|cp|xp|point|action|x ))"
)
_NO_TITLE = re.compile(
    r"(?i)(?:(?:game|rpg|d6) )*(?:stat(?:istic)?s|stat block|spec(?:ification)?s|profile|description):?"
)
_GIVEN_ONCE = {*OPENING_KEYS, *PRICE_KEYS, "damage", "skill"}
# In characters of the passage.
_WIDEST_GAP = 200
_FARTHEST_TITLE = 2_500
_LONGEST_POWER = 12_000
_LONGEST_ENTRY = 200  # lines


def labelled_listings(book: BookText) -> Iterator[Listing]:
    return _Finder(book).listings()


class _Finder:
    """Goes through the lines once. A run of them is given by its first index and the index after its last."""

    def __init__(self, book: BookText) -> None:
        self.book, self.lines = book, list(lines_of(book))
        self.guessed = book.structure.guessed
        self.floor = 0  # the first line after the last entry or statistic
        self.in_member = False  # after a character's or a ship's statistics, and before the next entry
        self.last: Listing | None = None  # the item just before the floor
        self.spare_title = ""  # one that a page's layout has parted from its entry

    def listings(self) -> Iterator[Listing]:
        index = 0
        while index < len(self.lines):
            found, end = self._at(index)
            if found or self.lines[index].is_rated:
                self.floor, self.in_member = end, not found
                self.last = found[-1] if found and not found[-1].is_power else None
            yield from found
            index = end

    def _at(self, index: int) -> tuple[list[Listing], int]:
        """The entries that start on a line, and the line to go on from."""
        line = self.lines[index]
        if line.block.kind == "heading" and not self.guessed:
            self.in_member = self.in_member and key_of(line.text) in ("weapons", "equipment", "armour")
        if self._opens_power(index):
            end = self._power_end(index)
            return [self._power(index, end)], end
        if line.is_rated:
            return [], index + 1
        if not self.in_member and (rows := loose_table(self.book, self.lines, index)):
            return rows, index + len(rows) + 1
        end = self._thing_end(index) if line.keys & ENTRY_KEYS else index + 1
        if line.keys & ENTRY_KEYS and self._is_thing(index, end):
            return [self._thing(index, end)], end
        listed = None if self.in_member else listed_line(self.book, self.lines, index)
        if listed:
            return [listed], index + 1
        if (
            self.last
            and self.floor == index
            and (unpriced := unpriced_entry(self.book, self.lines, index, self.last))
        ):
            return [unpriced[0]], unpriced[1]
        return [], end

    # Weapons, armour and gear

    def _thing_end(self, first: int) -> int:
        keys, index = self.lines[first].keys, first + 1
        while index < min(len(self.lines), first + _LONGEST_ENTRY) and self._continues(index, keys):
            keys |= self.lines[index].keys
            index += 1
        return index

    def _continues(self, index: int, keys: set[str]) -> bool:
        """Whether a line belongs to the entry above it, which has these keys so far."""
        line, before = self.lines[index], self.lines[index - 1]
        if line.start - before.end > _WIDEST_GAP or line.is_rated or line.keys.intersection(ROLL_KEYS):
            return False
        if line.first_key in ENTRY_KEYS:
            reopens = line.first_key in ("name", "model") and not keys <= OPENING_KEYS
            return not (reopens or line.first_key in keys & _GIVEN_ONCE)
        if line.keys & keys & _GIVEN_ONCE and not line.text[0].islower():
            return False  # the next entry, run in after its name
        if line.block.kind == "heading" and not self.guessed:
            return False
        after = self.lines[index + 1].first_key if index + 1 < len(self.lines) else ""
        if after in ENTRY_KEYS - keys - {"name", "model"}:  # a wrapped value, unless it is the next title
            is_next = (
                after in POWER_KEYS or keys & LONG_KEYS or (after == "type" and not keys <= OPENING_KEYS)
            )
            return not (line.title and is_next)
        if line.text[0].islower() or before.text.endswith((",", "-", ":", "/")):
            return True
        if line.title and (line.opens or after in ENTRY_KEYS or line.text.isupper()):
            return False
        if line.labels or (line.block.kind == "item" and (keys & LONG_KEYS or before.block.kind == "item")):
            return not line.opens or line.block.kind == "item" or not line.lead
        return not line.opens and bool(keys & LONG_KEYS or not self.guessed or not line.text[0].isalpha())

    def _is_thing(self, first: int, end: int) -> bool:
        lines = self.lines[first:end]
        keys = {key for line in lines for key in line.keys}
        if end < len(self.lines) and self.lines[end].is_rated and not keys & {"damage", "game notes"}:
            return False  # the opening fields of a droid or a ship
        opened = bool(keys & OPENING_KEYS)
        if opened and (keys & PRICE_KEYS or ("model" in keys and len(keys & ENTRY_KEYS) > 1)):
            return True
        if self.in_member:  # its weapons and its price are its own, unless a whole entry has a title
            titled = first > self.floor and bool(self.lines[first - 1].title)
            return titled and keys >= PRICE_KEYS and not keys & {"move", "size", "arc"}
        if "damage" in keys and "arc" not in keys:
            is_hand_held = not keys & {"fire control", "crew"}
            return bool(
                keys & PRICE_KEYS or (is_hand_held and keys & {*OPENING_KEYS, "skill", "range", "ammo"})
            )
        prices = (label for line in lines for label in line.labels if label.key == "cost")
        is_sold = any(not _NOT_MONEY.match(self.book.passage.text, label.end) for label in prices)
        return is_sold or keys >= PRICE_KEYS or keys >= {"physical", "energy"}

    def _thing(self, first: int, end: int) -> Listing:
        listing = listing_of(self.book, self.lines[first:end])
        self._name(listing, first, " ".join(map(self.book.value, listing.having("model", "type"))))
        if not listing.having(*LONG_KEYS) and (about := self._description(end)):
            listing.parts.append(about)
            listing.end = about.end
        if not listing.having(*PRICE_KEYS, *LONG_KEYS, "damage", "physical", "armour"):
            listing.doubts.append(Doubt("entry", "", "It seems to be cut short."))
        return listing

    def _description(self, index: int) -> Part | None:
        """In a book that states its headings, the paragraph under an entry's fields is about it."""
        line = None if self.guessed or index >= len(self.lines) else self.lines[index]
        if not line or line.title or line.labels or line.is_rated or line.block.kind != "paragraph":
            return None
        return Part("Description", "description", line.block.start, line.block.end) if line.opens else None

    # Names

    def _name(self, listing: Listing, first: int, said: str) -> None:
        """`said` is its model and type, which tell its title from a neighbour's."""
        book, lead = self.book, self.lines[first].lead
        spare, self.spare_title = self.spare_title, ""
        if named := listing.having("name"):
            listing.name = tidy_name(book.value(named[0]))
            listing.parts.remove(named[0])
        elif lead and len(lead) < 70 and not lead[0].islower():
            listing.name = tidy_name(self.lines[first].bold or lead.rstrip("( "), said)
        elif titles := self._titles_above(first):
            best = max(reversed(titles), key=lambda title: shared_words(title[0], said))
            self.spare_title = "" if best is titles[-1] else titles[-1][0]
            listing.name, listing.start = tidy_name(best[0], said), best[1]
        elif not spare and (title := self._title_over_prose(first, said)):
            listing.name = tidy_name(title.title or title.bold, said)
            listing.start = book.passage.origin(title.start)
        else:
            models = [*listing.having("model"), *listing.having("type")]
            listing.name = tidy_name(spare or (book.value(models[0]) if models else ""), said)
            if spare or not listing.having("model"):
                listing.doubts.append(Doubt("name", "", "Its title is not directly above it."))

    def _titles_above(self, first: int) -> list[tuple[str, int]]:
        """The one or two titles directly over a line, with their offsets in the book."""
        above = self.lines[max(self.floor, first - 2) : first]
        if not above:
            return []
        last, origin = above[-1], self.book.passage.origin
        is_short = len(last.text) < 60 and not re.search(r"[.:,;]$|^[a-z]", last.text) and not last.labels
        title = last.title or (last.text if is_short else "")
        if not title or _NO_TITLE.fullmatch(title):
            return []
        upper = above[0]
        if upper is last or not (self.guessed and upper.text.isupper() and title.isupper()):
            return [(title, origin(last.start))]
        between = self.book.passage.text[upper.end : last.start]
        is_wrapped = (between.isspace() and between.count("\n") < 2) or bool(key_of(title))
        if is_wrapped and not shared_words(upper.text, title) and not key_of(upper.text):
            return [(f"{upper.text} {title}".replace("- ", "-"), origin(upper.start))]
        return [(upper.text, origin(upper.start)), (title, origin(last.start))]

    def _title_over_prose(self, first: int, said: str) -> Line | None:
        """The title of an entry whose description comes before its fields."""
        for line in reversed(self.lines[max(self.floor, first - _LONGEST_ENTRY) : first]):
            if self.lines[first].start - line.start > _FARTHEST_TITLE:
                break
            if _NO_TITLE.fullmatch(line.text):
                continue
            if line.block.kind == "heading" or (line.bold and line.opens and line.block.kind != "item"):
                return line if not (said and self.guessed) or shared_words(line.text, said) else None
        return None

    # Force powers

    def _opens_power(self, index: int) -> bool:
        line = self.lines[index]
        if line.keys.intersection(ROLL_KEYS):
            return True
        titled = _POWER_TITLE.fullmatch(line.text) if "(" in line.text else None
        if not titled and line.first_key not in (*POWER_KEYS, "difficulty", "skill"):
            return False
        keys = {key for each in self.lines[index : index + 4] for key in each.keys}
        if titled:
            return bool(
                keys & {*POWER_KEYS, "effect"} or (line.bold and re.search(DIFFICULTY, titled[2], re.I))
            )
        section = self.book.section_before(self.book.passage.origin(line.start))
        is_listed = keys >= {"difficulty", "effect"} and bool(
            re.search(r"(?i)(control|sense|alter) powers", section)
        )
        return is_listed or bool(keys & {"required powers", "kept up", *ROLL_KEYS})

    def _power_end(self, first: int) -> int:
        """A power runs to the next one, or to a heading. In plain text a lone cell looks like a heading."""
        seen, first_heading = self.lines[first].keys, 0
        for index in range(first + 1, len(self.lines)):
            line = self.lines[index]
            if self._opens_next_power(index, first, seen):
                return self._titles_start(index, first + 1)
            if line.block.kind == "heading" and key_of(line.text) not in ENTRY_KEYS:
                if not self.guessed:
                    return index
                first_heading = first_heading or index
            is_far = line.start - self.lines[first].start > _LONGEST_POWER
            if is_far or line.is_rated or line.keys & {"model", "cost"}:
                return first_heading or index
            seen |= line.keys
        return first_heading or len(self.lines)

    def _titles_start(self, index: int, floor: int) -> int:
        """The first line of a power's title, and of any heading over it such as "Sense Powers"."""
        has_title = bool(self.lines[index].lead)
        while index > floor and (title := self.lines[index - 1].title):
            if has_title and self.guessed and "powers" not in title.lower():
                break
            index, has_title = index - 1, True
        return index

    def _opens_next_power(self, index: int, first: int, seen: set[str]) -> bool:
        line = self.lines[index]
        rolls = line.keys.intersection(ROLL_KEYS)
        under_title = index - 1 > first and line.labels and self.lines[index - 1].title
        is_new = (rolls and (rolls & seen or "effect" in seen)) or under_title or not line.labels
        return bool(is_new) and self._opens_power(index)

    def _power(self, first: int, end: int) -> Listing:
        line = self.lines[first]
        titled = None if line.first_key else _POWER_TITLE.fullmatch(line.text)
        listing = listing_of(self.book, self.lines[first:end])
        listing.is_power = True
        listing.section = self.book.section_before(listing.start)
        if not titled:
            self._name(listing, first, "")
            return listing
        summary = Part(
            "", "force skills", *self.book.span(line.start + titled.start(2), line.start + titled.end(2))
        )
        listing.parts = [summary, *(part for part in listing.parts if part.start >= summary.end)]
        listing.name = tidy_name(titled[1])
        return listing
