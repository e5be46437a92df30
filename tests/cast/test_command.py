import json
import shutil
from pathlib import Path

import pypdfium2
import pytest

from swodes.files.character import read_member
from tests.cast.lifting import FOREMAN, FREIGHTER, SPECIES, members

BOOK = "\n".join((FOREMAN, FREIGHTER, SPECIES))
SMUDGED = FOREMAN.replace("STRENGTH 4D", "STRENGTH lD")


def test_pasted_text_is_listed(run):
    result = run("cast", "-", input=BOOK)
    assert "Orsk Tamlin (Dock foreman, line 3)\n  Dexterity   6  blaster 9," in result.stdout
    assert "Hull 9, Maneuverability +4, Shields +6" in result.stdout
    assert result.stderr == "standard input: 1 character, 1 vehicle, 1 species; none to check.\n"


def test_json(run):
    orsk, ship, species = json.loads(run("cast", "-", "--json", input=BOOK).stdout)["cast"]
    assert [member["kind"] for member in (orsk, ship, species)] == ["character", "vehicle", "species"]
    assert (orsk["statistics"]["dexterity"], orsk["skills"]["blaster"], orsk["skill_points"]) == (6, 9, 12)
    assert (ship["hull"], ship["maneuverability"], ship["shields"]) == (9, 4, 6)
    assert [ship["weapons"][0][key] for key in ("name", "damage", "fire_control")] == ["Laser Cannon", 10, 7]


def test_files_hold_the_cast_and_can_be_rolled(run, tmp_path):
    assert run("cast", "-", "-o", "party", input=BOOK).exit_code == 0
    saved = [
        read_member(tmp_path / "party" / f"{name}.toml") for name in ("orsk-tamlin", "mudlark", "velnish")
    ]
    assert saved == members(BOOK)
    assert json.loads(run("roll", "party/orsk-tamlin.toml:blaster", "--json").stdout)["level"] == 9


def test_file_names_are_safe_and_distinct(run, tmp_path):
    text = "".join(f"## {name}\nAll stats 2D\n" for name in ("Guard", "GUARD", "Guard 2", "../Con", "Ré"))
    run("cast", "-", "-o", "party", input=text)
    wanted = {"guard", "guard-2", "guard-2-2", "con-character", "ré"}
    assert {path.stem for path in (tmp_path / "party").iterdir()} == wanted


def test_nothing_is_replaced_or_half_written_without_force(run, tmp_path):
    (tmp_path / "party").mkdir()
    (tmp_path / "party/velnish.toml").write_text("mine")
    result = run("cast", "-", "-o", "party", input=BOOK)
    assert result.exit_code == 1
    assert "--force" in result.stderr
    assert [path.read_text() for path in (tmp_path / "party").iterdir()] == ["mine"]
    assert run("cast", "-", "-o", "party", "--force", input=BOOK).exit_code == 0


def test_a_doubt_reaches_the_report_the_file_and_the_card(run, tmp_path):
    result = run("cast", "-", "-o", "cards.pdf", "--json", input=SMUDGED)
    (doubt,) = json.loads(result.stdout)["cast"][0]["doubts"]
    assert f"--fix {doubt['id']}=" in result.stderr
    assert (
        "Check Strength" in pypdfium2.PdfDocument(tmp_path / "cards.pdf")[0].get_textpage().get_text_range()
    )
    run("cast", "-", "-o", "party", input=SMUDGED)
    assert "Check Strength (printed lD)" in (tmp_path / "party/orsk-tamlin.toml").read_text()
    assert "none to check" in run("cast", "-", "--fix", f"{doubt['id']}=4D", input=SMUDGED).stderr


def test_a_pdf_gives_pages(run, tmp_path):
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(str(tmp_path / "book.pdf"))
    for block in (FOREMAN, FREIGHTER):
        text = canvas.beginText(40, 780)
        text.textLines(block)
        canvas.drawText(text)
        canvas.showPage()
    canvas.save()
    found = json.loads(run("cast", "book.pdf", "--json").stdout)["cast"]
    assert [(member["name"], member["page"]) for member in found] == [("Orsk Tamlin", 1), ("Mudlark", 2)]
    run("convert", "book.pdf")
    again = json.loads(run("cast", "book.swodes.pdf", "--json").stdout)["cast"]
    assert [(one["name"], one["page"], one.get("hull")) for one in again] == [
        ("Orsk Tamlin", 1, None),
        ("Mudlark", 2, 9),
    ]
    assert "is the source itself" in run("cast", "book.pdf", "-o", "book.pdf", "--force").stderr


def test_text_with_no_cast_says_so_and_writes_nothing(run, tmp_path):
    assert run("cast", "-", input="A quiet day.").stderr == "standard input: no stat blocks found.\n"
    assert run("cast", "-", "-o", "party", input="A quiet day.").exit_code == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["gone.md"], 1, "gone.md: cannot be read"),
        (["-", "--fix", "nope=level"], 1, "No finding has the id"),
        (["-", "-o", "orsk.toml"], 2, "takes a folder"),
    ],
)
def test_bad_input(run, words, status, message):
    result = run("cast", *words, input=FOREMAN)
    assert result.exit_code == status
    assert message in result.stderr


def test_a_name_cannot_steer_the_terminal(run):
    result = run("cast", "-", input=FOREMAN.replace("Orsk", "Orsk\x1b]0;x\x07&#27;"))
    assert "Tamlin" in result.stdout
    assert "\x1b" not in result.output


@pytest.mark.parametrize("source", ["books", "books.zip"])
def test_a_folder_or_a_zip_gives_one_cast(run, tmp_path, source):
    (tmp_path / "books").mkdir()
    for name, text in (("a.md", FOREMAN), ("b.txt", FREIGHTER), ("c.pdf", "%PDF-1.7 broken")):
        (tmp_path / "books" / name).write_text(text)
    shutil.make_archive(tmp_path / "books", "zip", tmp_path / "books")
    found = json.loads(run("cast", source, "--json").stdout)
    assert [(one["name"], Path(one["book"]).name) for one in found["cast"]] == [
        ("Orsk Tamlin", "a.md"),
        ("Mudlark", "b.txt"),
    ]
    assert ["c.pdf" in warning for warning in found["warnings"]] == [True]


def test_a_foundry_pack_folder_gets_advice(run, tmp_path):
    (tmp_path / "pack").mkdir()
    for name in ("CURRENT", "MANIFEST-000002", "000005.ldb", "000007.log"):
        (tmp_path / "pack" / name).write_bytes(b"\0")
    assert "Export Data" in run("cast", "pack").stderr
