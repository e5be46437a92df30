"""Finds members' names in a book's text."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from swodes.entries.results import Lifted
from swodes.library.converted_book import ConvertedBook
from swodes.table.core.member import Member
from swodes.table.core.state import State
from swodes.text.shown import ShownText, shown_text
from swodes.text.structure import Span

_WORD = re.compile(r"[^\W_]+")
_AROUND_NAME = re.compile(r"^(?:the|[0-9]+) |\(.*")  # which a book leaves out when it speaks of them
_LONGEST_NAME = 8  # words


class Mention(NamedTuple):
    start: int
    end: int
    member: str


class _Names(NamedTuple):
    """Members' ids by their names in lower case."""

    whole: dict[str, str]
    first_words: set[str]
    surnames: dict[str, str]


def find_mentions(state: State, book_id: str, converted: ConvertedBook, span: Span) -> Iterator[Mention]:
    """Yields each name or its plural between two origins, the longest where several fit."""
    names, shown = state.derived(_names, book_id), shown_text(converted.structure)
    words = list(_WORD.finditer(shown.printed, *shown.span(*span)))
    is_in_book = cache(shown.printed.__contains__)
    end = 0
    for at, first in enumerate(words):
        if first.start() < end:
            continue
        following = words[at : at + _LONGEST_NAME]
        if found := _longest_name(names, shown, following) or _single_name(names, first, is_in_book):
            end, member_id = found
            yield Mention(*shown.origin_span(first.start(), end), member_id)


class Namesakes:
    """Tells apart the stat blocks of one book that have the same name."""

    def __init__(self, converted: ConvertedBook, cast: Iterable[tuple[str, Member, Lifted]]) -> None:
        self._headings = converted.headings
        by_name: dict[tuple[str, ...], dict[str, Lifted]] = defaultdict(dict)
        for member_id, member, lifted in cast:
            by_name[tuple(_words_of_name(member.name))][member_id] = lifted
        self._rivals = {key: blocks for blocks in by_name.values() if len(blocks) > 1 for key in blocks}

    def as_meant(self, mention: Mention) -> Mention | None:
        """Returns the mention with the member whose block it is in, or the only one under its heading."""
        if not (rivals := self._rivals.get(mention.member)):
            return mention
        around = [key for key, block in rivals.items() if block.start <= mention.start < block.end]
        section = self._section_of(mention.start)
        meant = around or [key for key, block in rivals.items() if self._section_of(block.start) == section]
        return mention._replace(member=meant[0]) if len(meant) == 1 else None

    def _section_of(self, offset: int) -> int:
        return bisect_right(self._headings, offset, key=attrgetter("start"))


def _words_of_name(name: str) -> list[str]:
    return _WORD.findall(_AROUND_NAME.sub("", name.lower()))


def _longest_name(names: _Names, shown: ShownText, words: list[re.Match[str]]) -> tuple[int, str] | None:
    """Returns the end of the longest name of several words that these open with, and its member's id."""
    if words[0][0].lower() not in names.first_words:
        return None
    block = shown.block_at(words[0].start())
    for count in range(len(words), 1, -1):
        name, last = " ".join(word[0].lower() for word in words[:count]), words[count - 1]
        if name in names.whole and shown.block_at(last.start()) is block:
            return last.end(), names.whole[name]
    return None


def _single_name(
    names: _Names, word: re.Match[str], is_in_book: Callable[[str], bool]
) -> tuple[int, str] | None:
    """Returns the end of a word that is a name or a surname, and its member's id. It needs its capital."""
    key = word[0].lower()
    if word[0].islower():
        return None
    if key in names.whole:
        return word.end(), names.whole[key]
    # "Taldry" is Overseer Taldry, but "Guard" is no surname if the book also speaks of guards.
    return (word.end(), names.surnames[key]) if key in names.surnames and not is_in_book(key) else None


def _names(state: State, book_id: str) -> _Names:
    names, surnames = _Names({}, set(), {}), []
    for member_id, member in sorted(state.all(Member).items(), key=lambda one: one[1].book != book_id):
        words = _words_of_name(member.name)
        # Another book's "Pilot" is unlikely to be this one's.
        if not words or (len(words) == 1 and (len(words[0]) < 3 or member.book not in ("", book_id))):
            continue
        name = " ".join(words)
        for form in (name, f"{name}s", name.removesuffix("s")):
            names.whole.setdefault(form, member_id)
        names.first_words.add(words[0])
        if member.character and member.book == book_id and len(words) > 1 and words[-1].isalpha():
            surnames.append((words[-1], member_id))
    counts = Counter(surname for surname, _ in surnames)
    names.surnames.update(pair for pair in surnames if counts[pair[0]] == 1)
    return names
