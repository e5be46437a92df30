"""Finds what a book is called: from its metadata, its opening heading, or the name of its file."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    from swodes.library.converted_book import Heading

LONGEST_TITLE = 100
_OPENING = 200  # characters, within which a heading may be the book's own
_FRONT_MATTER = 20_000  # characters, within which a book prints its title
_SMALL_WORDS = {"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"}
_INITIALS = {"gm", "npc", "rpg", "srd", "weg"}
_SUFFIX = re.compile(r"\.\w{2,10}$")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_NUMERAL = re.compile(r"(?i)x{0,3}(?:ix|iv|v?i{0,3})")
_NO_TITLE = re.compile(
    r"""(?ix)
    # What a program writes when nobody gives it a title.
    ^(?:untitled|microsoft\ \w+\ -|sans\ titre|unbenannt|powerpoint\ presentation)
    | ^(?:new\ |word\ )?(?:doc(?:ument)?|book|layout|slide|page|print|scan|image|img|title|unknown)[\W\d]*$
    | \.(?:docx?|odt|rtf|txt|md|pdf|indd|qx[dp]|pmd|p65|pub|cdr|dvi|tex|e?ps|tiff?|jpe?g|png|html?|xlsx?)$
    | \\ | :// | ^\S*(?:_|\d{4})\S*$
    # A part of a book.
    | ^(?:cover|(?:table\ of\ )?contents|credits|foreword|preface|prologue|introduction|overview|index)$
    | ^(?:chapter|part|act|episode|scene|section)\ \w+$ | ^\d+[.)]\s | :$
    """
)


def find_title(stated: str, headings: Sequence["Heading"], text: str, file_name: str) -> str:
    """Returns the title that a book gives itself, or "" if its file's name is the better guide.

    Metadata is often left over from another document, so the book or its name must bear `stated` out.
    """
    name, stated = title_from_name(file_name), _if_credible(stated)
    printed = _words(stated) & _words(f"{name} {text[:_FRONT_MATTER]}")
    if 2 * len(printed) > len(_words(stated)):
        return stated
    return _opening_heading(headings, name) or ("" if _if_credible(name) else stated)


def title_from_name(file_name: str) -> str:
    """Returns a file's name as words, so that "the_salt_road.pdf" gives "The Salt Road"."""
    name = unquote(stem_of(file_name).removesuffix(".swodes"))
    name = name.replace("_", " ") if " " in name else re.sub(r"_|(?<=\w\w)-(?=\w\w)", " ", name)
    name = " ".join(name.split())
    return _capitalised(name) if name.islower() else name or file_name


def stem_of(file_name: str) -> str:
    """Returns a name without its suffix. The name is no path, so a slash in it stays."""
    return _SUFFIX.sub("", file_name)


def _opening_heading(headings: Sequence["Heading"], name: str) -> str:
    """Returns the heading that a book opens with, unless it is only the first of many of its rank."""
    if not headings or headings[0].start > _OPENING:
        return ""
    first, *rest = headings
    words = _words(first.title)
    stands_alone = all(other.depth > first.depth for other in rest)
    # A web page has its title twice: for the window, and on the page.
    if stands_alone or words & _words(name) or _words(rest[0].title) <= words:
        return _if_credible(first.title)
    return ""


def _if_credible(title: str) -> str:
    title = " ".join(title.split())
    letters = sum(map(str.isalpha, title))
    if not (title.isprintable() and len(title) < min(2 * letters, LONGEST_TITLE)) or "\ufffd" in title:
        return ""
    if _NO_TITLE.search(title):
        return ""
    return _capitalised(title) if title.isupper() else title


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold().replace("’", "'"))) - _SMALL_WORDS


def _capitalised(title: str) -> str:
    def spelt(word: re.Match[str]) -> str:
        if _NUMERAL.fullmatch(word[0]) or word[0].lower() in _INITIALS:
            return word[0].upper()
        is_small = word.start() and word[0].lower() in _SMALL_WORDS
        return word[0].lower() if is_small else word[0].capitalize()

    return _WORD.sub(spelt, title)
