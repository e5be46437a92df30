"""The index, and how typed words match."""

import pytest

from swodes.library.search.index import Index, SearchEntry
from swodes.library.search.words import excerpt, find_words


def index_of(*texts):
    index = Index()
    index.put("book", None, [SearchEntry("passage", "book", "", text) for text in texts])
    return index


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("twi'lek", "A TWI’LEK dancer", "TWI’LEK"),
        ("TWI’LEK", "a twi'lek", "twi'lek"),
        ("twilek", "a Twiʼlek", "Twiʼlek"),
        ("twi`lek", "a Twilek", "Twilek"),
        ("empire", "l’Empire", "Empire"),
        ("dexterite", "DEXTÉRITÉ 9", "DEXTÉRITÉ"),
        ("épée", "an epee", "epee"),
        ("epee", "an e\u0301pe\u0301e", "e\u0301pe\u0301e"),
        ("parry", "melee par\u00adry 6", "par\u00adry"),
        ("x-wing fi", "An X wing fighter", "X wing fi"),
        ("дроид", "Старый ДРОИД", "ДРОИД"),
    ],
)
def test_case_accents_and_apostrophes_are_ignored_both_in_finding_and_in_marking(query, text, marked):
    assert [entry.text for entry in index_of(text, "nothing").find(query, 5)] == [text]
    assert [text[start:end] for start, end in find_words(query, text)] == [marked]


@pytest.mark.parametrize(
    "query", ['"', "a OR", "NEAR(", "title:x", "*", "^-", "'", "\0", "\ud800", "_", "x " * 500, "[\\"]
)
def test_a_query_is_only_ever_words(query):
    assert index_of("Salt flats").find(query, 5) == []
    assert excerpt(query, "Salt flats") == ["Salt flats"]


def test_titles_come_first_and_then_the_words_in_their_order():
    index = index_of("The gate is of salt.", "The salt gate stands open all night, and nobody guards it.")
    index.put("member", None, [SearchEntry("character", "id", "Keeper of the Salt Gate")])
    assert [(entry.title or entry.text)[:8] for entry in index.find("salt gat", 5)] == [
        "Keeper o",
        "The salt",
        "The gate",
    ]


def test_the_index_follows_changes():
    index = Index()
    for sources in ({"a": "salt", "b": "sand"}, {"a": "silt"}):
        index.follow(sources, lambda text: [SearchEntry("note", "", "", text)])
    assert [entry.text for entry in index.find("s", 5)] == ["silt"]


def test_an_excerpt_is_cut_around_its_match():
    before, match, after = excerpt("needle", f"{'hay ' * 200}needle {'hay ' * 200}")
    assert (before[:4], match, after[-4:]) == ("…hay", "needle", "hay…")
    assert len(before + after) < 170
