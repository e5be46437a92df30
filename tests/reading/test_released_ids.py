"""Saved corrections hang on finding ids. `released/ids.json` has those that version 0.1.0 gave."""

import json
from pathlib import Path

import pytest

from swodes.books.convert import read_book
from swodes.reading.reader import read

FOLDER = Path(__file__).with_name("released")
IDS = json.loads((FOLDER / "ids.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", IDS)
def test_every_released_id_is_still_given(name):
    released = IDS[name].split()
    found = [finding.id for finding in read_book((FOLDER / name).read_bytes(), name).findings]
    assert released and [each for each in found if each in released] == released


@pytest.mark.parametrize(
    ("text", "released"),
    [
        ("Dodge 4D\u200b+2", "4b5bfa7826"),
        ("Dodge **4D**+2", "ec2a749d0c"),
        ("Dodge 4D + **2**", "4b5bfa7826"),
        ("Dodge 4D+**2**", "547ff596b9"),
        ("Elle a 4D d'esquive.", "856f59984e"),
        ("Tug <!-- Hull: 4D -->", "a5b6d6784f"),
    ],
)
def test_a_code_that_is_read_further_than_a_release_read_it_keeps_its_id(text, released):
    assert [finding.id for finding in read(text)] == [released]
