"""What a paragraph's or a run's style says about its structure, with the styles that it is based on."""

import re
from typing import NamedTuple

_MOST_ANCESTORS = 20
_HEADING_NAME = re.compile(r"(?i)heading ?([1-9])|(title)|(subtitle)")


class Style(NamedTuple):
    """None leaves a property to the parent."""

    parent: str = ""
    bold: bool | None = None
    italic: bool | None = None
    heading: int | None = None  # its depth; 0 for body text
    quoted: bool | None = None
    numbering: str | None = None  # the list that a Word paragraph belongs to

    def over(self, base: "Style") -> "Style":
        """This style, with what it leaves open taken from another."""
        return Style._make([theirs if own is None else own for own, theirs in zip(self, base, strict=True)])


def resolve_styles(styles: dict[str, Style]) -> dict[str, Style]:
    """Each style with all that it inherits."""
    resolved = {}
    for name, style in styles.items():
        ancestor = style
        for _ in range(_MOST_ANCESTORS):
            if ancestor.parent not in styles:
                break
            ancestor = styles[ancestor.parent]
            style = style.over(ancestor)
        resolved[name] = style
    return resolved


def heading_depth(style_name: str) -> int | None:
    named = _HEADING_NAME.fullmatch(style_name)
    return int(named[1] or (1 if named[2] else 2)) if named else None
