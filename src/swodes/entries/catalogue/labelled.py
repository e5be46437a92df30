"""Finds entries that are printed as a title and labelled fields, or as the lines of a price list."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from swodes.entries.catalogue.book_text import BookText, Listing, Part
from swodes.entries.catalogue.names import shared_words, tidy_name
from swodes.entries.catalogue.powers import DIFFICULTY, ROLL_KEYS
from swodes.entries.lifted import Doubt
from swodes.rules.character import STATISTICS
from swodes.text.plain import is_title
from swodes.text.structure import Block, covers
from swodes.text.vocabulary import key_of, keys_with

_OPENERS = ("name", "model", "type", "craft")
_PRICED = ("cost", "availability")
_LONG_KEYS = ("game notes", "notes", "description", "effect", "warning")
_POWER_KEYS = keys_with("power detail") - {"effect", "warning"}
_KEYS = {
    *(*_OPENERS, *_PRICED, *_LONG_KEYS, *_POWER_KEYS, *keys_with("weapon detail")),
    *("scale", "skill", "damage", "stun damage", "ion damage", "fire control", "crew", "cover", "hull"),
    *("weight", "size", "length", "move", "armour", "physical", "energy", "source", "era"),
}
_VEHICLE_KEYS = ("craft", "maneuverability", "passengers", "hyperdrive", "nav computer", "consumables")

_LINE = re.compile(r"[^\s\ue000-\uf8ff■▪►◆●][^\n]*")  # a title may open with an ornament
_LABEL_END = re.compile(r":(?!//)")
_LAST_WORDS = re.compile(r"(?:[^\W\d_][\w/'’]*+[ \xa0]*+){1,4}\Z")
_WORD_START = re.compile(r"(?<!\S)\S")
_FORCE_SKILL = r"(?:control|sense|alter)"
_BARE_ROLL = re.compile(
    rf"(?i)({_FORCE_SKILL})(?: +(?:difficulty|diff\.?|roll))?(?: *[:—–-] *| +)(?={DIFFICULTY})"
)
_POWER_TITLE = re.compile(rf"(?i)([^()\n.:]{{3,60}}?) *\(({_FORCE_SKILL}\b(?![\s:+]*[0-9]+D).{{0,400}})\)\W*")
_PRICE = r"[≈~]?[0-9][0-9,. ]{0,12}(?:credits?|creds?|cr)\b\.?"
_PRICE_LINE = re.compile(
    rf"(?P<name>[A-Z0-9][^\n:(—–]{{1,50}}?)(?: *[(:—–,] *| - | *\.{{3,}} *| +(?=[0-9]+D|STR))"
    rf"(?P<before>[^\n]{{0,160}}?)(?<![\w,.+])(?:[Cc]ost:? |[Pp]rice:? )?(?P<cost>{_PRICE})(?P<after>[^\n]*)"
)
_GEAR_HEADING = re.compile(
    r"(?i)\b(?:gear|equipment|weapons|armou?r|price|shop|store|market|sale|catalog|goods)"
)
_LONGEST_POWER = 12_000
_FARTHEST_TITLE = 2_500


class _Label(NamedTuple):
    words: str
    key: str
    start: int
    end: int


class _Line(NamedTuple):
    """Its offsets, and its labels', are in the passage."""

    start: int
    end: int
    text: str
    block: Block
    opens: bool  # it is the first of its block
    labels: list[_Label]

    @property
    def lead(self) -> str:
        """What comes before its first label."""
        return self.text[: self.labels[0].start - self.start].strip() if self.labels else self.text


def labelled_listings(book: BookText) -> Iterator[Listing]:
    lines = list(_lines(book))
    yield from _Finder(book, lines).listings()


def _lines(book: BookText) -> Iterator[_Line]:
    passage = book.passage
    for block in book.structure.blocks:
        # A cell or a value may hold a whole entry, lines and all.
        if block.kind in ("cell", "field") and "\n" not in book.structure.text[block.start : block.end]:
            continue
        found = _LINE.finditer(passage.text, passage.offset(block.start), passage.offset(block.end))
        for number, line in enumerate(found):
            text, start = line[0].rstrip(), line.start()
            yield _Line(start, start + len(text), text, block, not number, _labels(book, text, start))


def _labels(book: BookText, text: str, at: int) -> list[_Label]:
    """A known label counts anywhere if it has a capital. Any other must open its line."""
    labels = []
    if roll := _BARE_ROLL.match(text):
        labels.append(_Label(roll[1], f"{roll[1].lower()} difficulty", at, at + roll.end()))
    elif book.structure.bold and (bold := _bold_lead(book, text, at)) and bold != text:
        if key_of(bold) in _KEYS and ":" not in text[: len(bold) + 2]:
            labels.append(_Label(bold, key_of(bold), at, at + len(bold)))
    for colon in _LABEL_END.finditer(text, labels[0].end - at if labels else 0):
        floor = max(colon.start() - 40, labels[-1].end - at if labels else 0)
        if not (words := _LAST_WORDS.search(text, floor, colon.start())):
            continue
        for word in _WORD_START.finditer(words[0]):
            start = words.start() + word.start()
            label = " ".join(text[start : colon.start()].split())
            key = key_of(label)
            if key in ("control", "sense", "alter") and re.match(rf"(?i) *{DIFFICULTY}", text[colon.end() :]):
                key += " difficulty"
            parted = label[0].isupper() or text[:start].rstrip()[-1:] in ",;(|·"
            if (not start and not labels) or (parted and key in (*_KEYS, *_VEHICLE_KEYS)):
                labels.append(_Label(label, key, at + start, at + colon.end()))
                break
    return labels


def _bold_lead(book: BookText, text: str, at: int) -> str:
    """The bold words that open a line."""
    bold, origin = book.structure.bold, book.passage.origin
    if not covers(bold, origin(at)):
        return ""
    length = next((n for n in range(min(len(text), 90)) if not covers(bold, origin(at + n))), len(text))
    return text[:length].strip()


class _Finder:
    def __init__(self, book: BookText, lines: list[_Line]) -> None:
        self.book, self.lines = book, lines
        self.floor = 0  # the first line after the last entry or stat block
        self.in_member = False  # after a character's or a ship's statistics, and before the next title
        self.spare_title = ""  # one that a page's layout has parted from its entry

    def listings(self) -> Iterator[Listing]:
        index = 0
        while index < len(self.lines):
            line, end = self.lines[index], index + 1
            if line.block.kind == "heading" and not self.book.structure.guessed:
                self.in_member = self.in_member and key_of(line.text) in ("weapons", "equipment", "armour")
            if self._opens_power(index):
                end = self._power_end(index)
                yield self._power(index, end)
                self.floor = end
            elif any(label.key in _KEYS for label in line.labels) and not self._is_rated(line):
                end = self._thing_end(index)
                if self._is_thing(index, end):
                    yield self._thing(index, end)
                    self.floor = end
                else:
                    end = index + 1 if self._next_is_power(index, end) else end
            elif self._is_rated(line):
                self.in_member, self.floor = True, end
            elif not self.in_member and (listing := self._priced_line(index)):
                yield listing
            index = end

    def _next_is_power(self, index: int, end: int) -> bool:
        return any(map(self._opens_power, range(index + 1, end)))

    def _is_rated(self, line: _Line) -> bool:
        """Whether the line gives a character's statistic, or what only a vehicle has."""
        for label in line.labels:
            if label.key in _VEHICLE_KEYS or (label.key == "hull" and label.words.lower() != "body"):
                return True
        opening = re.match(r"([A-Za-z]{3,12}|All stats)(?: are)?\W{1,3}[0-9]{1,2}D", line.text)
        return bool(opening and line.text[0].isupper() and key_of(opening[1]) in (*STATISTICS, "all"))

    def _title(self, index: int) -> str:
        """The line's words if it reads as a title."""
        line = self.lines[index]
        if line.block.kind == "heading":
            return line.text
        bold = _bold_lead(self.book, line.text, line.start) if self.book.structure.bold else ""
        if bold and re.fullmatch(r":?\s*(?:\(.*\))?", line.text[len(bold) :]):
            return "" if key_of(bold) in _KEYS else bold
        return line.text if is_title(re.sub(r" ?\(.{0,40}\)$|:$", "", line.text)) else ""

    # Weapons, armour and gear

    def _thing_end(self, first: int) -> int:
        """The index of the line after the entry."""
        keys = [label.key for label in self.lines[first].labels]
        index = first + 1
        while index < len(self.lines) and self._continues(index, keys):
            keys += (label.key for label in self.lines[index].labels)
            index += 1
        return index

    def _continues(self, index: int, keys: list[str]) -> bool:
        line, before = self.lines[index], self.lines[index - 1]
        if line.start - before.end > 200 or self._is_rated(line):
            return False
        own = [label.key for label in line.labels if label.key in _KEYS]
        if own and line.lead and own[0] in keys and not line.lead[0].islower():
            return False  # the next entry, run in after its name
        if own and not line.lead:
            repeated = own[0] in keys and own[0] in (*_OPENERS, *_PRICED, "damage", "skill")
            return not (repeated or (own[0] in ("name", "model") and not set(keys) <= {*_OPENERS}))
        if line.block.kind == "heading" and not self.book.structure.guessed:
            return False
        following = self.lines[index + 1] if index + 1 < len(self.lines) else None
        after = following.labels[0].key if following and following.labels and not following.lead else ""
        if after in _KEYS and after not in keys and after not in ("name", "model"):
            return not (after == "type" and self._title(index))  # a value wrapped, in mid-entry
        if line.text[0].islower() or before.text.endswith((",", "-", ":", "/")):
            return True
        if self._title(index) and (line.opens or after in _KEYS or line.text.isupper()):
            return False
        is_long = any(key in _LONG_KEYS for key in keys)
        if line.labels and not line.lead:
            return True
        if line.block.kind == "item":
            return is_long or before.block.kind == "item"
        return not line.opens and (is_long or not self.book.structure.guessed or not line.text[0].isalpha())

    def _is_thing(self, first: int, end: int) -> bool:
        keys = {label.key for line in self.lines[first:end] for label in line.labels}
        if end < len(self.lines) and self._is_rated(self.lines[end]) and not keys & {"damage", "game notes"}:
            return False  # the opening fields of a droid or a ship
        opened, priced = bool(keys & {*_OPENERS}), bool(keys & {*_PRICED})
        mounted = "arc" in keys or bool(keys & {"fire control", "crew"})
        if priced and (opened or "damage" in keys):
            self.in_member = False
            return True
        if self.in_member and not ("model" in keys and len(keys) > 2):
            titled = priced and bool(self._title(first - 1)) and not keys & {"move", "size"}
            return titled and first > self.floor + 1 and keys >= {*_PRICED}
        if priced:
            return keys != {"availability"} and not self._costs_no_money(first, end)
        if "damage" in keys:
            return not mounted and (opened or bool(keys & {"skill", "range", "ammo", "difficulty"}))
        return ("model" in keys and len(keys & _KEYS) > 2) or keys >= {"physical", "energy"}

    def _costs_no_money(self, first: int, end: int) -> bool:
        text = " ".join(line.text for line in self.lines[first:end])
        return not re.search(r"(?i)avail|(?:cost|price|co[uû]t|prix|preis|precio)\W{1,4}[0-9][0-9,. ]*+"
                             r"(?!%|D\b|character|skill|force|cp|xp|point|action|x )", text)  # fmt: skip

    def _thing(self, first: int, end: int) -> Listing:
        listing = self._listing(first, end)
        said = " ".join(self.book.value(part) for part in listing.having("model", "type"))
        self._name(listing, first, said)
        if not listing.having(*_LONG_KEYS) and (about := self._description(end)):
            listing.parts.append(about)
            listing.end = about.end
        return listing

    def _description(self, index: int) -> Part | None:
        """In a book that states its headings, the paragraph under an entry's fields is about it."""
        if self.book.structure.guessed or index >= len(self.lines) or self._title(index):
            return None
        line = self.lines[index]
        if line.labels or line.block.kind != "paragraph" or not line.opens or self._is_rated(line):
            return None
        return Part("Description", "description", line.block.start, line.block.end)

    def _listing(self, first: int, end: int) -> Listing:
        """Each known label starts a part, but inside a long one only a label that opens its line does."""
        origin, parts = self.book.passage.origin, list[Part]()
        for line in self.lines[first:end]:
            at = line.start
            for label in line.labels:
                in_long = bool(parts) and parts[-1].key in _LONG_KEYS
                is_new = label.key in (*_PRICED, *_POWER_KEYS, "effect") and not any(
                    part.key == label.key for part in parts
                )
                if in_long and not is_new and (label.start > line.start or label.key not in _KEYS):
                    continue
                self._extend(parts, at, label.start, opens=line.opens and at == line.start)
                at = label.end
                parts.append(Part(label.words, label.key, origin(at - 1) + 1, origin(at - 1) + 1))
            self._extend(parts, at, line.end, opens=line.opens and at == line.start)
        start, last = origin(self.lines[first].start), origin(self.lines[end - 1].end - 1) + 1
        section = self.book.heading_before(start)[0]
        return Listing("", start, last, [part for part in parts if part.start < part.end], section)

    def _extend(self, parts: list[Part], start: int, end: int, *, opens: bool) -> None:
        """Add a stretch to the last part. A new paragraph after a short field is a part with no label."""
        passage = self.book.passage
        stretch = passage.text[start:end]
        words = stretch.strip().rstrip("·|;,•").rstrip()
        if not words or not parts:
            return
        start += len(stretch) - len(stretch.lstrip())
        first, last, part = passage.origin(start), passage.origin(start + len(words) - 1) + 1, parts[-1]
        if part.start == part.end:
            parts[-1] = part._replace(start=first, end=last)
        elif opens and not words[0].islower() and (len(words) > 50 or part.key in _LONG_KEYS):
            parts.append(Part("", part.key if part.key in _LONG_KEYS else "notes", first, last))
        else:
            parts[-1] = part._replace(end=last)

    def _name(self, listing: Listing, first: int, said: str) -> None:
        """`said` is its model and type, which tell its title from a neighbour's and stand in for a lost one."""
        book, line = self.book, self.lines[first]
        spare, self.spare_title = self.spare_title, ""
        if named := listing.having("name"):
            listing.name = tidy_name(book.value(named[0]))
            listing.parts.remove(named[0])
            return
        if line.lead and len(line.lead) < 70 and not line.lead[0].islower():
            listing.name = tidy_name(line.lead.rstrip("( "), said)
            return
        titles = self._titles_above(first)
        if titles:
            best = max(reversed(titles[-2:]), key=lambda title: shared_words(title[0], said))
            self.spare_title = titles[-1][0] if best is not titles[-1] else ""
            listing.name, listing.start = tidy_name(best[0], said), best[1]
            return
        floor = book.passage.origin(self.lines[self.floor].start) if self.floor <= first else listing.start
        heading, start = book.heading_before(listing.start, max(floor, listing.start - _FARTHEST_TITLE))
        if heading and not spare and (not said or not book.structure.guessed or shared_words(heading, said)):
            listing.name, listing.start = tidy_name(heading, said), start
            return
        models = [*listing.having("model"), *listing.having("type")]
        listing.name = tidy_name(spare or (book.value(models[0]) if models else ""), said)
        if spare or not models:
            listing.doubts.append(Doubt("name", "", "Its title is not directly above it."))

    def _titles_above(self, first: int) -> list[tuple[str, int]]:
        """The titles that stand directly over a line, and their offsets in the book. A wrapped one is whole."""
        titles: list[tuple[str, int]] = []
        for index in range(first - 1, max(self.floor, first - 3) - 1, -1):
            line = self.lines[index]
            short = index == first - 1 and len(line.text) < 60 and not re.search(r"[.:,;]$|^[a-z]", line.text)
            title = self._title(index) or (line.text if short and (line.opens or not line.labels) else "")
            if not title or (titles and not (title.isupper() and titles[0][0].isupper())):
                break
            start = self.book.passage.origin(line.start)
            touching = (
                bool(titles) and self.book.passage.text.count("\n", line.end, self.lines[index + 1].start) < 2
            )
            if (
                titles
                and self.book.structure.guessed
                and (touching or " " not in titles[0][0])
                and not shared_words(title, titles[0][0])
            ):
                titles[0] = (f"{title} {titles[0][0]}".replace("- ", "-"), start)
            else:
                titles.insert(0, (title, start))
        return titles

    def _priced_line(self, index: int) -> Listing | None:
        """A line of a price list, such as `Hold-out blaster (3D), 275 credits`."""
        line = self.lines[index]
        if "cr" not in line.text.lower() or not (found := self._price_line(index)):
            return None
        origin = self.book.passage.origin
        section = self.book.heading_before(origin(line.start))[0]
        if not (
            self._price_line(index - 1)
            or self._price_line(index + 1)
            or (line.block.kind == "item" and _GEAR_HEADING.search(section))
        ):
            return None
        parts = []
        for group in ("before", "cost", "after"):
            words = found[group].strip(" ,;:()—–-.")
            if words:
                start = line.start + found.start(group) + found[group].index(words)
                label = "Cost" if group == "cost" else ""
                parts.append(Part(label, label.lower(), origin(start), origin(start + len(words) - 1) + 1))
        return Listing(tidy_name(found["name"]), origin(line.start), origin(line.end - 1) + 1, parts, section)

    def _price_line(self, index: int) -> re.Match[str] | None:
        found = _PRICE_LINE.fullmatch(self.lines[index].text) if 0 <= index < len(self.lines) else None
        if not found or len(found["name"].split()) > 5 or re.search(r"(?:\b[a-z]+ ){4}\Z", found["before"]):
            return None
        is_label = key_of(found["name"]) in (*_KEYS, "equipment", "credits")
        return (
            None
            if is_label or re.match(r"(?i)(?:reward|bounty|fine|total|pay|if|for|in|on)\b", found["name"])
            else found
        )

    # Force powers

    def _opens_power(self, index: int) -> bool:
        line = self.lines[index]
        if any(label.key in ROLL_KEYS for label in line.labels):
            return True
        following = self.lines[index + 1 : index + 4]
        keys = {label.key for each in following for label in each.labels}
        if _POWER_TITLE.fullmatch(line.text):
            return bool(keys & {*_POWER_KEYS, "effect"})
        keys |= {label.key for label in line.labels}
        opens = bool(line.labels) and line.labels[0].key in (*_POWER_KEYS, "difficulty", "skill")
        return opens and bool(keys & {"required powers", "kept up", *ROLL_KEYS})

    def _power_end(self, first: int) -> int:
        """A power runs to the next one, or to a heading. In plain text a table's cell looks like a heading."""
        guessed, seen = self.book.structure.guessed, {label.key for label in self.lines[first].labels}
        first_heading = 0
        for index in range(first + 1, len(self.lines)):
            line = self.lines[index]
            keys = {label.key for label in line.labels}
            is_next = _POWER_TITLE.fullmatch(line.text) or (
                keys & {*ROLL_KEYS} and (keys & seen or "effect" in seen)
            )
            is_next = is_next or (
                keys & {*_POWER_KEYS, "difficulty"} and self._title(index - 1) and index - 1 > first
            )
            if is_next and self._opens_power(index):
                while index - 1 > first and self._title(index - 1):
                    index -= 1
                return index
            if line.block.kind == "heading" and key_of(line.text) not in _KEYS:
                if not guessed:
                    return index
                first_heading = first_heading or index
            far = line.start - self.lines[first].start > _LONGEST_POWER
            if far or self._is_rated(line) or keys & {"model", "cost"}:
                return first_heading or index
            seen |= keys
        return first_heading or len(self.lines)

    def _power(self, first: int, end: int) -> Listing:
        line, origin = self.lines[first], self.book.passage.origin
        titled = None if line.labels and not line.lead else _POWER_TITLE.fullmatch(line.text)
        listing = self._listing(first + bool(titled), end)
        if titled:
            start, stop = (origin(line.start + at) for at in titled.span(2))
            listing.parts.insert(0, Part("", "force skills", start, stop))
            listing.name, listing.start = tidy_name(titled[1]), origin(line.start)
        else:
            self._name(listing, first, "")
        listing.parts.append(Part("", "powers", listing.end, listing.end))
        return listing
