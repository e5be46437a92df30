import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swodes.text.cleaning import shown_stretch
from swodes.text.parse import structure_of
from swodes.text.records import record_tree
from tests.text.order import check_order, outline, styled, table_rows

MARKDOWN = """\
# The Dock #

A **bold *and* brave** [guard](x.md), \\*not\\* `idle`.<br>Roll 5D*&nbsp;now.

- one
  1. two
> Read this
> aloud.

DEXTERITY 3D
---
```
  Hull: 4D
```
"""
WIKI = """\
== The Dock ==
[[File:Dock.jpg|thumb]]

A '''bold''' and ''brave'' [[Guards|guard]].
:* zero
* one
*# two
----
{{Ship |name = Tern |hull = [[Hull|4D]]}}
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown(line_end):
    book = structure_of(MARKDOWN.replace("\n", line_end))
    assert [line.replace("\r", "") for line in outline(book)] == [
        "heading1 The Dock",
        "paragraph A bold and brave guard, *not* idle.\nRoll 5D* now.",
        "item1 one",
        "item2# two",
        "paragraph Read this\naloud.",
        "paragraph DEXTERITY 3D",
        "rule",
        "paragraph Hull: 4D",
    ]
    assert (styled(book, book.bold), styled(book, book.italic)) == (["bold and brave"], ["and"])
    assert book.blocks[4].quoted and book.blocks[-1].preformatted and not book.guessed


def test_wiki_text():
    book = structure_of(WIKI)
    assert outline(book) == [
        "heading2 The Dock",
        "paragraph A bold and brave guard.",
        "item2 zero",
        "item1 one",
        "item2# two",
        "rule",
        "field Tern",
        "field 4D",
    ]
    assert (styled(book, book.bold), styled(book, book.italic)) == (["bold"], ["brave"])
    assert [field.key for field in record_tree(book).children[0].children] == ["name", "hull"]


def test_plain_text_is_guessed():
    book = structure_of(
        "Chapter One\n\nThe Dock Gang\nThey wait.\n\nDEXTERITY\n\nDodge 4D\n• a net\n-1D to run\n"
    )
    assert book.guessed
    assert outline(book) == [
        "heading1 Chapter One",
        "heading2 The Dock Gang",
        "paragraph They wait.",
        "paragraph DEXTERITY",
        "paragraph Dodge 4D",
        "item1 a net\n-1D to run",
    ]


@pytest.mark.parametrize(
    "table",
    [
        "Name\tHull\tShields\nFighters\nTern\t4D\t2D\n\nFreighters\t\t\n\t\t\nAuk\t5D\t1D\n",
        "|Name|**Hull**|Shields|\n|-|-|-|\n|Fighters|||\n|Tern|4D|2D|\n||||\n|Freighters|\n|Auk|5D|1D|\n",
        "{|\n!Name!!Hull!!Shields\n|-\n|colspan=3|Fighters\n|-\n|Tern||4D||2D\n|-\n|Freighters\n|-\n|Auk\n|5D\n|1D\n|}\n",
        "Ships: <table><tr><th>Name<th>Hull<th>Shields<tr><td>Fighters<tr><td>Tern<td>4D<td>2D<tr>"
        "<tr><td>Freighters</td><tr><td>Auk<td>5D<td>1D</table>",
    ],
    ids=["tabs", "markdown", "wiki", "html"],
)
def test_empty_rows_and_group_rows_do_not_end_a_table(table):
    book = structure_of(table)
    (rows,) = table_rows(book)
    assert [shown_stretch(book, row[0].start, row[0].end) for row in rows if row[0].is_title] == [
        "Fighters",
        "Freighters",
    ]
    assert [cell.headers for cell in rows[-1]] == [("Name",), ("Hull", "Auk"), ("Shields", "Auk")]


def test_a_row_of_weapon_words_is_no_header():
    book = structure_of("Name\tSkill\tDifficulty\nKnife\tmelee combat\tEasy\nBlaster\tblaster\tEasy\n")
    rows = table_rows(book)[0]
    assert [row[0].is_header for row in rows] == [True, False, False]


def test_bars_between_the_fields_of_a_stat_block_make_no_table():
    assert not table_rows(structure_of("Move: 10 | Size: 2 m\nHull: 4D | Shields: 1D\n"))


PIECES = [
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "\t",
    "|",
    "||",
    "*",
    "**",
    "_",
    "# ",
    "> ",
    "- ",
    "1. ",
    "==",
    "'''",
    "''",
]
PIECES += [
    "{|",
    "|}",
    "|-",
    "{{a|",
    "}}",
    "[[",
    "]]",
    "```",
    "---",
    "<table>",
    "<tr>",
    "<td>",
    "</table>",
    "<b>",
]
PIECES += ["</b>", "<br>", "&amp;", "Hull", "4D", "Name", "•", "\\", "[a](b)", ":", "\0", "\x0c", "\u2028"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.sampled_from(["", ".md", ".wiki"]))
def test_any_text_gives_an_orderly_structure(text, suffix):
    check_order(structure_of(text, suffix))


def test_lists_nested_too_deep_for_markdown_lose_no_text():
    book = structure_of("- " * 80 + "deep\n\nHull: 4D", ".md")
    assert "deep" in outline(book)[0] and outline(book)[-1] == "paragraph Hull: 4D"


def test_columns_lined_up_with_spaces_are_a_table_but_justified_prose_is_not():
    (rows,) = table_rows(structure_of("Name    Hull   Shields\nTern    4D     2D\n"))
    assert rows[1][2].headers == ("Shields", "Tern")
    assert not table_rows(structure_of("The   Tern   Flies\nwith   2D   shields\n"))


def test_a_name_of_md_does_not_hide_wiki_text_or_a_forums_bullets():
    assert outline(structure_of(WIKI, ".md")) == outline(structure_of(WIKI))
    assert not structure_of("[*]Gun (4D)\n[*]Net (3D)", ".md").italic
    assert structure_of("# Dock\n[[Guards]] and [[Thugs]]", ".md").blocks[0].kind == "heading"
