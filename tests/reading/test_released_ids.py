"""Saved corrections hang on finding ids. `released/ids.json` has those that version 0.1.0 gave."""

import json
from pathlib import Path

import pytest

from swodes.books.convert import read_book

FOLDER = Path(__file__).with_name("released")
IDS = json.loads((FOLDER / "ids.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", IDS)
def test_every_released_id_is_still_given(name):
    released = IDS[name].split()
    found = [finding.id for finding in read_book((FOLDER / name).read_bytes(), name).findings]
    assert released and [each for each in found if each in released] == released
