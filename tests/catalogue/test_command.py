import json

import pypdfium2
import pytest
from click.testing import CliRunner

from swodes.cli import swodes
from tests.documents.samples import zipped

BOOK = """\
## Dock Pistol
Cost: 500
Damage: 4D
Game Notes: Clearing a jam takes an Easy blaster repair roll. #show: *it*

## Calm
Control Difficulty: Easy. This power may be kept up.
Effect: She adds +1D to willpower.
"""
FOUNDRY_AXE = {
    "name": "Yard Axe",
    "type": "weapon",
    "system": {
        "equipped": {"value": False},
        "cost": 40,
        "subtype": "Melee",
        "damage": {"score": 6, "str": True},
    },
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.md").write_text(BOOK)
    return lambda *words, **options: CliRunner().invoke(swodes, ["catalogue", *words], **options)


def test_the_listing(run):
    result = run("-", input=BOOK)
    assert "Weapons\n  Dock Pistol: 500 credits; damage 9" in result.stdout
    assert "Force powers\n  Calm: control Easy; may be kept up" in result.stdout
    assert "1 weapon, 1 Force power; none to check." in result.stderr


def test_json(run):
    report = json.loads(run("book.md", "--json").stdout)
    pistol, calm = report["items"]
    expected = {
        "name": "Dock Pistol",
        "kind": "weapon",
        "cost": 500,
        "damage": 9,
        "page": None,
        "line": 1,
        "doubts": [],
    }
    assert pistol.items() >= expected.items()
    assert calm["rolls"] == [{"skill": "control", "difficulty": "easy", "text": "Easy."}]
    assert (calm["kept_up"], calm["requires"], calm["description"]) == (True, [], "She adds +4 to willpower.")
    (check,) = report["checks"]
    assert check.items() >= {"skill": "blaster repair", "difficulty": "easy", "page": None, "line": 4}.items()
    assert report["warnings"] == []


def test_cards_keep_text_as_text_and_replace_nothing(run, tmp_path):
    assert run("book.md", "-o", "cards.pdf").exit_code == 0
    text = pypdfium2.PdfDocument((tmp_path / "cards.pdf").read_bytes())[0].get_textpage().get_text_range()
    assert all(words in text for words in ("Dock Pistol", "500", "#show:", "Calm"))
    assert "--force" in run("book.md", "-o", "cards.pdf").stderr
    assert run("book.md", "-o", "cards.txt").exit_code == 2


def test_no_cards_are_written_for_a_book_with_no_items(run, tmp_path):
    result = run("-", "-o", "cards.pdf", input="Nothing here.")
    assert result.exit_code == 1 and not (tmp_path / "cards.pdf").exists()


def test_a_zip_with_foundry_items_and_a_damaged_book(run, tmp_path):
    files = {"a.md": BOOK, "axe.json": json.dumps(FOUNDRY_AXE), "bad.rtf": r"{\rtf1 cut"}
    (tmp_path / "books.zip").write_bytes(zipped(files))
    report = json.loads(run("books.zip", "--json").stdout)
    axe = report["items"][-1]
    assert (axe["name"], axe["damage"], axe["cost"], axe["file"]) == ("Yard Axe", 7, 40, "books.zip/axe.json")
    assert report["warnings"][0].startswith("books.zip/bad.rtf: is damaged")


def test_a_fix_settles_a_doubt(run):
    book = "Net Gun\nCost: 80\nAvailability: 1\nDamage: lD\n"
    doubt = json.loads(run("-", "--json", input=book).stdout)["items"][0]["doubts"][0]
    (item,) = json.loads(run("-", "--json", "--fix", f"{doubt['id']}=4D", input=book).stdout)["items"]
    assert (item["damage"], item["doubts"]) == (9, [])
    assert "No finding has the id" in run("book.md", "--fix", "0123456789=4D").stderr
