"""The structure of MediaWiki text."""

import re
from collections.abc import Iterator
from dataclasses import replace

from swodes.text.cleaning import without_markup
from swodes.text.inline import Styles
from swodes.text.offsets import OffsetMap
from swodes.text.structure import Block, Structure, trimmed

_BLOCK = re.compile(
    r"""^(?: (?P<signs>={1,6})(?P<heading>[^\n]+?)=*+[ \t\r]*$
           | (?P<rule>-{4,}+)
           | \{\{[^{}|]{1,60}(?P<template>\|(?:[^{}]++|\{\{[^{}]{0,500}\}\}){1,2000}+)\}\}
           | (?P<bullets>[:;]*+[*\#][*\#:]*+)(?P<item>[^\n]*+)
           | (?P<paragraph>[ \t]*+\S[^\n]*+(?:\n(?!=|[:;]*+[*\#]|-{4}|\{\{)[ \t]*+\S[^\n]*+)*+) )""",
    re.MULTILINE | re.VERBOSE,
)
_PARAMETER = re.compile(
    r"\|\s*+(?:([^=|\n\[{]{1,60})=)?"  # its name
    r"((?:\[\[[^\]]{0,300}\]\]|\{\{[^}]{0,500}\}\}|[^|])*+)"
)
_INDENT = re.compile(r"^[:;]+", re.MULTILINE)


def wiki_structure(text: str) -> Structure:
    """Returns all of the structure but its tables. A template's parameters are fields."""
    styles = Styles(text)
    styles.add_tags()
    styles.add_wiki()
    styles.markup += map(re.Match.span, _INDENT.finditer(text))
    book = styles.finish()
    blocks = [block for block in _blocks(text) if block.kind == "rule" or _shows_text(book, block)]
    return replace(book, blocks=blocks)


def _shows_text(book: Structure, block: Block) -> bool:
    part = book.part(block.start, block.end)
    return bool((without_markup(part, OffsetMap()) if part.markup else part.text).strip())


def _blocks(text: str) -> Iterator[Block]:
    for number, found in enumerate(_BLOCK.finditer(text)):
        if found["heading"]:
            yield Block("heading", *trimmed(text, *found.span("heading")), depth=len(found["signs"]))
        elif found["bullets"]:
            span, bullets = trimmed(text, *found.span("item")), found["bullets"]
            yield Block("item", *span, depth=len(bullets), numbered=bullets[-1] == "#")
        elif found["paragraph"]:
            yield Block("paragraph", *trimmed(text, *found.span()))
        else:
            if found["rule"]:
                yield Block("rule", found.start(), found.start())
            else:
                yield from _fields(text, found, number)
            line_end = end if (end := text.find("\n", found.end())) >= 0 else len(text)
            yield Block("paragraph", *trimmed(text, found.end(), line_end))


def _fields(text: str, template: re.Match[str], number: int) -> Iterator[Block]:
    for position, parameter in enumerate(_PARAMETER.finditer(text, *template.span("template"))):
        key = (parameter[1] or "").strip()
        span = trimmed(text, *parameter.span(2))
        yield Block("field", *span, (key,) if key else (), (number, key or position))
