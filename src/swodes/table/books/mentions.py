"""Finds members' names in a book's text."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from swodes.library.converted_book import ConvertedBook
from swodes.table.core.member import Member
from swodes.table.core.state import State
from swodes.text.structure import Span, covers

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
    """Each name or its plural, the longest where several fit. A name of one word needs its capital."""
    names, text, structure = state.derived(_names, book_id), converted.text, converted.structure
    words = [word for word in _WORD.finditer(text, *span) if not covers(structure.markup, word.start())]
    # "Taldry" is Overseer Taldry, but "Guard" is no surname if the book also speaks of guards.
    is_everyday = cache(text.__contains__)
    end = 0
    for at, first in enumerate(words):
        if first.start() < end:
            continue
        key, found = first[0].lower(), None
        if not first[0].islower():
            surname = names.surnames.get(key) if key in names.surnames and not is_everyday(key) else None
            found = (member := names.whole.get(key) or surname) and Mention(*first.span(), member)
        for word in words[at + 1 : at + _LONGEST_NAME] if key in names.first_words else ():
            key += f" {word[0].lower()}"
            if key in names.whole and structure.block_at(first.start()) == structure.block_at(word.start()):
                found = Mention(first.start(), word.end(), names.whole[key])
        if found:
            end = found.end
            yield found


def _names(state: State, book_id: str) -> _Names:
    names, surnames = _Names({}, set(), {}), []
    for member_id, member in sorted(state.all(Member).items(), key=lambda one: one[1].book != book_id):
        words = _WORD.findall(_AROUND_NAME.sub("", member.name.lower()))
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
