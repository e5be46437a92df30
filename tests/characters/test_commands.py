import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from swodes.cli.character import character
from tests.characters.people import SAMPLES

BOOK = """\
Orrow
Attribute Dice: 12D
DEXTERITY 1D/3D
KNOWLEDGE 2D/4D
MECHANICAL 1D+1/3D+1
PERCEPTION 2D/4D
STRENGTH 3D/6D
TECHNICAL 1D/3D+2
Move: 8/11
"""


@pytest.fixture
def do(run):
    def invoke(*words, code=0, input=None):
        result = run("character", *words, input=input)
        assert result.exit_code == code, result.output
        return result.output

    return invoke


@pytest.fixture
def mara(do):
    do("new", "mara.toml", "--add", "dex=4,mec=7", "--skill", "blaster=7, first aid=2")
    return Path("mara.toml")


def shown(do, file="mara.toml"):
    return json.loads(do("show", file, "--json"))


def test_new_and_show(do, mara):
    report = shown(do)
    assert (report["name"], report["statistics"]["dexterity"], report["skill_points"]) == ("Mara", 6, 15)
    assert report["skills"] == {"blaster": 13, "first aid": 4}
    assert "Unspent: 10 of 21 statistic points and 16 of 25 free skill levels." in do("show", mara)


def test_award_and_raise(do, mara):
    mara.write_text("# mine\n" + mara.read_text())
    assert "gains 9 skill points" in do("award", mara, "--character-points", 3)
    assert "dodge 7 to 8: 8 skill points" in do("raise", mara, "dodge", "--to", 9)
    assert (shown(do)["skills"]["dodge"], shown(do)["skill_points"]) == (9, 0)
    assert "-24        0  Raised dodge from 6 to 9" in do("show", mara, "--ledger")
    assert mara.read_text().startswith("# mine\n")
    assert "in order" in do("check", mara)


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["raise", "mara.toml", "dodge", "--to", 9], 1, "9 short"),
        (["raise", "mara.toml", "dodge", "--to", 9, "--dry-run"], 0, "would cost 24"),
        (["raise", "mara.toml", "doge"], 1, "Did you mean dodge"),
        (["raise", "mara.toml", "dodge", 9], 2, "--to 9"),
        (["award", "mara.toml"], 2, "either"),
        (["award", "mara.toml", "--skill-points", -3], 1, "--override"),
        (["award", "mara.toml", "--skill-points", 10**12], 1, "limit"),
        (["new", "mara.toml"], 1, "already exists"),
        (["new", "other.toml", "--add", "dex=8"], 1, "at most 7"),
        (["new", "other.toml", "--add", "dex"], 1, "dex=7"),
        (["new", "other.toml", "--species", "mara.toml"], 1, "not a species"),
        (["sheet", "mara.toml", "-o", "mara.toml", "--force"], 1, "being printed from"),
        (["sheet"], 2, "--blank"),
        (["show", "nobody.toml"], 1, "no such file"),
    ],
)
def test_a_refusal_changes_nothing(do, mara, words, code, message):
    before = mara.read_bytes()
    assert message in do(*words, code=code)
    assert (mara.read_bytes(), list(Path().iterdir())) == (before, [mara])


def test_a_newer_file_is_refused_untouched(do, mara):
    mara.write_text(newer := mara.read_text().replace("version = 3", "version = 4"))
    assert "mara.toml: This is a version 4 file" in do("award", mara, "--skill-points", 1, code=1)
    assert mara.read_text() == newer


def test_check_finds_an_edit_by_hand(do, mara):
    mara.write_text(mara.read_text().replace("blaster = 13", "blaster = 14"))
    assert "mara.toml: At creation: Blaster takes 8 free levels" in do("check", mara, code=1)
    assert "breaks a rule" in do("show", mara)


def test_the_gms_override(do):
    do("new", "big.toml", "--add", "str=12", "--override")
    do("raise", "big.toml", "str", "--free")
    do("award", "big.toml", "--skill-points", -5, "--override")
    assert (shown(do, "big.toml")["statistics"]["strength"], shown(do, "big.toml")["skill_points"]) == (
        15,
        10,
    )
    assert "The GM's override: Strength takes 12" in do("check", "big.toml")


def test_house_rules(do):
    Path("house.toml").write_text("starting_skill_cap = 9\nstatistic_cost = 5")
    do("new", "a.toml", "--skill", "con=9", "--rules", "house.toml")
    assert "for 15 skill points" in do("raise", "a.toml", "dex", "--rules", "house.toml")
    do("check", "a.toml", "--rules", "house.toml")
    assert "--rules" in do("check", "a.toml", code=1)


@pytest.mark.parametrize(
    "species", [["--species", SAMPLES / "species-1.toml"], ["--species", "orrow", "--book", "book.txt"]]
)
def test_a_species_from_its_file_or_a_book(do, species):
    Path("book.txt").write_text(BOOK + "\n" + BOOK.replace("Orrow", "Veshi"))
    assert "Unspent: 15 of 25 statistic points" in do("new", "grul.toml", *species, "--add", "str=10")
    assert list(shown(do, "grul.toml")["statistics"].values()) == [-1, 2, 0, 2, 16, -1]
    assert "Orrow, Veshi" in do("new", "who.toml", "--book", "book.txt", code=1)


def test_the_dialogue_explains_a_wrong_answer_and_asks_again(do):
    answers = ["Grul", "Orrow", "str 6", "", "y", "8", "x", "7", "7", "7", "doge 2", "dodge 8", "dodge 3"]
    answers += ["tiles (per) 1", "tiles 2", "kno 5", "?", "", "y"]
    output = do("new", "mara.toml", "--ask", input="\n".join(answers) + "\n")
    for part in ("at most 7 go to one statistic", "(14 left) Knowledge", "Did you mean dodge", "(22 left)"):
        assert part in output
    report = shown(do)
    assert list(report["statistics"].values()) == [9, 7, 9, 2, 6, 2]
    assert (report["skills"], report["force_points"]) == ({"dodge": 12, "tiles": 4}, 2)


def test_leaving_the_dialogue_writes_nothing(do):
    do("new", "mara.toml", "--ask", input="Mara\n", code=1)
    assert not list(Path().iterdir())


def test_a_name_cannot_command_the_terminal(do):
    output = do("new", "a.toml", "--name", "A\x1b]0;x\x07B") + do("raise", "a.toml", "dex", code=1)
    assert "\x1b" not in output


def test_printing(do, mara):
    shutil.copytree(SAMPLES, "cast")
    for words in (
        ["sheet", mara],
        ["sheet", "--blank", "--paper", "Letter"],
        ["cards", "cast"],
        ["reference"],
    ):
        assert Path(do(*words).removeprefix("Wrote ").rstrip(".\n")).read_bytes().startswith(b"%PDF")
        assert "already exists" in do(*words, code=1)
    do("new", mara, "--name", "漢", "--force")
    assert "Warning: The fonts lack 漢" in do("sheet", mara, "--force")


@pytest.mark.parametrize("kind", ["vehicle", "species"])
def test_vehicles_and_species_are_shown_and_checked_but_not_raised(do, kind):
    file = shutil.copy(SAMPLES / f"{kind}-1.toml", "it.toml")
    assert shown(do, file)["name"] in do("show", file)
    assert "in order" in do("check", file)
    assert f"is a {kind}, not a character" in do("raise", file, "dodge", code=1)


@pytest.mark.parametrize("command", character.commands)
def test_every_help_has_an_example(do, command):
    assert f"  swodes character {command} " in do(command, "--help")


def test_awards_made_at_once_all_count(do, mara):
    def give(points):
        character.commands["award"].main([str(mara), "--skill-points", str(points)], standalone_mode=False)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(give, range(1, 7)))
    assert shown(do)["skill_points"] == 15 + 21


def test_cards_pass_over_the_hidden_files_of_a_memory_stick(do):
    Path("party").mkdir()
    shutil.copy(SAMPLES / "character-1.toml", "party/mara.toml")
    Path("party/._mara.toml").write_bytes(b"\0\5\26\7")
    assert do("cards", "party") == "Wrote cards.pdf.\n"
