"""A text book, set as a PDF."""

import pytest

from swodes import SwodesError
from swodes.books.convert import read_book
from swodes.documents.pdf import open_pdf
from swodes.printing import text_book as module
from swodes.printing.text_book import text_book
from tests.documents.pdf.making import book, with_pdfium

MARKDOWN = """# Ore Run

## The Guard

**Dexterity** 3D+2, *blaster* 5D
Character Points: 5

1. Open the hatch.
1. Run.

| Weapon | Damage | Notes |
|---|---|---|
| Carbine | 5D | |
| Knife | | Rusty |
"""
WIKI = """= Ore Run =
== The Guard ==
'''Dexterity''' 3D+2, ''blaster'' 5D<br>
Character Points: 5

# Open the hatch.
# Run.
{|
! Weapon !! Damage !! Notes
|-
| Carbine || 5D ||
|-
| Knife || || Rusty
|}
"""


def printed(text, name="book.txt", **options):
    read = read_book(text.encode(), name, **options)
    return text_book(read.document.structure, read.findings, title="Untitled")


def lines(text, *name, **options):
    shown = open_pdf(printed(text, *name, **options).pdf).text
    return [line.strip() for line in shown.splitlines() if line.strip() and "SWODES" not in line]


@pytest.mark.parametrize(("text", "name"), [(MARKDOWN, "book.md"), (WIKI, "book.wiki")])
def test_headings_styles_lists_and_tables_are_set(text, name):
    assert lines(text, name) == [
        "Ore Run",
        "The Guard",
        "Dexterity 8, blaster 13",
        "Skill Points: 15",
        "1. Open the hatch.",
        "2. Run.",
        "Weapon\tDamage\tNotes",
        "Carbine\t13",
        "Knife\t\tRusty",
    ]
    shown = open_pdf(printed(text, name).pdf).structure
    assert "Dexterity" in [shown.text[start:end] for start, end in shown.bold]
    assert "blaster" in [shown.text[start:end] for start, end in shown.italic]


def test_text_stays_text():
    line = '#read("style.typ") $x$ <ore> @b \\ = ] #panic() // 1 /* 2'
    assert lines(line) == ["Untitled", line]


def test_a_long_book_has_contents_and_page_numbers():
    text = "".join(f"# Part {name}\n\n" + "The crew waits in the bay.\n\n" * 90 for name in "ABCD")
    document = open_pdf(printed(text, "book.md").pdf)
    first = document.text[slice(*document.page_spans[0])]
    entry = next(line for line in first.splitlines() if "Part D" in line)
    assert int(entry.split()[-1].strip(".")) == document.place(document.text.rindex("Part D")).page > 3


def test_an_inferred_number_keeps_its_code_and_is_not_converted_again():
    text = "Anyone who falls in takes 4D+1 damage.\n\nHull: 4D"
    assert lines(text)[1:] == ["Anyone who falls in takes 10 [4D+1] damage.", "Hull: 9"]
    assert lines(text, show_original=True)[1:] == [
        "Anyone who falls in takes 10 [4D+1] damage.",
        "Hull: 9 [4D]",
    ]
    assert not any(finding.edits for finding in book(printed(text).pdf).findings)


def test_only_a_doubt_is_in_colour():
    def colourful(text):
        return with_pdfium(printed(text).pdf).convert("HSV").getchannel("S").getextrema()[1] > 40

    assert colourful("The old relay is rated 3D.")
    assert not colourful("Hull: 3D")


def test_wrapped_prose_is_joined_and_a_stat_block_is_not():
    prose = "Nobody in the town will say who paid for that freigh-\r\nter, or why\r\n"
    block = "DEXTERITY 3D\r\nblaster 4D\r\nMove: 10"
    assert lines(f"{prose}\r\n{block}\r\n\r\nA freighter.")[1:5] == [
        "Nobody in the town will say who paid for that freighter, or why",
        "DEXTERITY 6",
        "blaster 9",
        "Move: 10",
    ]


def test_a_template_s_keys_are_converted_too():
    assert lines("{{Guard\n|Dexterity = 3D\n|Character Points = 5\n}}", "book.wiki")[-2:] == [
        "Dexterity: 6",
        "Skill Points: 15",
    ]


def test_an_empty_book_is_a_title():
    assert lines("") == ["Untitled"]


def test_letters_that_the_fonts_lack_are_named():
    assert "U+9F8D" in printed("The sign says 龍.").warnings[0]


def test_emoji_are_left_out_and_the_user_is_told():
    assert lines("The 🚀 is ready ✅")[1] == "The is ready ✓"
    assert printed("The 🚀").warnings == ("Emoji are left out, since the fonts lack them.",)


def test_the_limit_on_size(monkeypatch):
    monkeypatch.setattr(module, "MOST_BOOK", 10)
    with pytest.raises(SwodesError, match="past the limit"):
        printed(MARKDOWN)
