import pytest

from tests.cast.lifting import SPECIES, cast, lifted, names

BLOCK = "DEXTERITY 3D\nKNOWLEDGE 2D\nMECHANICAL 2D\nPERCEPTION 3D\nSTRENGTH 3D\nTECHNICAL 2D\n"
PROSE = "She keeps the ledgers of three ports in her head, and trusts nobody who writes things down. " * 5


@pytest.mark.parametrize(
    ("heading", "name", "count"),
    [
        ("4.1 Oda Prenn — Barge Captain", "Oda Prenn", 1),
        ("B.2 — Oda Prenn (barge captain)", "Oda Prenn", 1),
        ("NPC 2: Oda Prenn", "Oda Prenn", 1),
        ("5D. Oda Prenn (p. 46)", "Oda Prenn", 1),
        ("Dock Guards (×4)", "Dock Guards", 4),
        ("Dock Guards x3", "Dock Guards", 3),
        ("Six Militiamen", "Militiamen", 6),
        ("12 Dock Guards (night shift)", "Dock Guards", 12),
        ("2-1K Surgical Droid", "2-1K Surgical Droid", 1),
        ("K. Oda Prenn", "K. Oda Prenn", 1),
    ],
)
def test_a_heading_without_its_numbering_asides_and_count(heading, name, count):
    found = lifted(f"### {heading}\n\n{PROSE}\n\n{BLOCK}")
    assert (found.member.name, found.count, found.problems) == (name, count, ())


@pytest.mark.parametrize(
    "between",
    [
        f"{PROSE}\n\n**Role:** Patron\n**Species:** Human\n\nType: Smuggler",
        f"{PROSE}\n\n#### Background\n\n{PROSE}\n\n#### Old Debts\n\nMany.\n\n#### Game Stats\n",
        "### Statistics\n",
        '*Human Fixer*\n\n> "Pay first."\n\nWants out of the trade.\n',
        "*Human Fixer*\n",
        "Key traits:\n\n- Patient\n- Very Rich\n",
        "A monk.\n\n**Personality**\n\nQuiet and watchful.\n\n**Stats**\n",
        "**Oda** owes money in three ports.\n",
    ],
)
def test_whatever_stands_between_a_heading_and_its_block(between):
    text = f"## People\n\n### Oda Prenn\n\n{between}\n{BLOCK}\n### Tam Vole\n\n{between}\n{BLOCK}"
    assert names(text.replace("**Oda**", "**Tam**").replace("**Tam**", "**Oda**", 1)) == [
        "Oda Prenn",
        "Tam Vole",
    ]


def test_bold_words_that_open_a_paragraph_name_its_block():
    assert names(f"## The Pit\n\n**Snow Cat** — small and vicious, and hunts in packs.\n\n{BLOCK}") == [
        "Snow Cat"
    ]


def test_namesakes_keep_the_asides_that_tell_them_apart():
    text = f"## Trooper (green)\n{BLOCK}\n## Trooper (veteran)\n{BLOCK}\n## Clerk (Human)\n{BLOCK}"
    assert names(text) == ["Trooper (green)", "Trooper (veteran)", "Clerk"]


def test_a_block_spans_its_title_and_keeps_the_name_as_printed():
    text = f"Some prose.\n\n### **3 Guards** (bored)\n\n{BLOCK}\n## Next\n"
    (guards,) = cast(text).members
    assert text[guards.start : guards.end].startswith("3 Guards")
    assert text[guards.start : guards.end].endswith("TECHNICAL 2D")
    assert guards.printed_name == "3 Guards (bored)"


def test_a_wiki_page_names_its_species_at_the_top():
    page = "== Velnish ==\nThe Velnish swim. Velnish young do not. A Velnish is blue.\n"
    page += "== Famous ==\n* Old Mabb\n\n"
    assert names(page + SPECIES.removeprefix("VELNISH\n"), "page.wiki") == ["Velnish"]
