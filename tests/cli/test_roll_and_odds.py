import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from swodes.cli.rolling import split_reference

MARA = """version = 1
name = "Mara"
[statistics]
dexterity = 8
knowledge = 4
mechanical = 5
perception = 6
strength = 6
technical = 4
[skills]
blaster = 12
"blaster: hold-out" = 14
[[armour]]
name = "Flak coat"
physical = 4
dexterity = -4
"""


@pytest.fixture
def report(run):
    return lambda line: json.loads(run(*line.split(), "--json").stdout)


def test_a_roll_shows_every_die_and_term(run):
    line = "roll 4D+2 --stress --vs moderate --mod -1D --mod 3 --mod -1D --faces 9,9,3"
    assert run(*line.split()).stdout.splitlines() == [
        "    21  Stressed die [9] + [9] + [3]",
        "   +11  Level (4D+2)",
        "    +3  Modifier",
        "    -7  Modifier (-2D)",
        "  = 28  Total",
        "Success: 13 over Moderate (15). Beats Difficult.",
    ]


def test_a_roll_as_json_with_negative_numbers(report):
    wanted = {"level": -1, "faces": [0, 4], "die": -4, "total": -7, "difficulty": -3, "margin": -4}
    assert report("roll -1 --stress --mod -2 --vs -3 --faces 0,4").items() >= wanted.items()
    assert report("roll --faces 0 --vs 5 -1")["outcome"] == "fumble"
    assert report("roll 5")["outcome"] is None


def test_a_seed_repeats_a_roll(report):
    assert report("roll 5 --stress --seed 7") == report("roll 5 --stress --seed 7")
    assert len({report(f"roll 5 --seed {seed}")["total"] for seed in range(20)}) > 4


def test_an_opposed_roll(run, report):
    assert run("roll", 5, "--against", -1, "--faces", "1,7").stdout.endswith(
        "You win the tie: 6 against 6.\n"
    )
    result = report("roll 5 --against 3D --faces 1,7")
    assert (result["margin"], result["outcome"], result["against"]["total"]) == (-7, "failure", 13)


def test_an_amount(run):
    output = run("roll", "--amount", "1D+2 x 10 credits", "--faces", 4).stdout
    assert output == "(1D+2) x 10: ([4] + 2) x 10 = 60 credits (average 55)\n"


def test_a_force_point_matches_doubled_dice(report):
    assert report("roll 4D --force-point --mod 2 --faces 0")["total"] == 23 + 2


def test_a_roll_from_a_characters_file_itemises_what_applied(run, report):
    Path("mara.toml").write_text(MARA)
    assert "Flak coat" in run("roll", "mara.toml:blaster").stdout
    assert report("roll mara.toml:Blaster --faces 5")["total"] == 5 + 12 - 4
    assert report("roll mara.toml:blaster:hold-out --faces 5")["level"] == 14
    assert report("roll 0 --against mara.toml:dodge --faces 0,0")["margin"] == -4
    assert report("odds mara.toml:blaster --vs 15")["success"] == "3/10"
    assert "blaster" in run("roll", "mara.toml:blastr").stderr


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (r"C:\Games\mara.toml:blaster", (r"C:\Games\mara.toml", "blaster")),
        ("C:mara.TOML:blaster: hold-out", ("C:mara.TOML", "blaster: hold-out")),
        ("D:/party/mara:first aid", ("D:/party/mara", "first aid")),
        ("4d.toml:dodge", ("4d.toml", "dodge")),
    ],
)
def test_a_drive_letter_is_not_taken_for_the_file(text, parts):
    assert split_reference(text) == parts


def test_odds_give_the_reference_figures(report):
    assert report("odds 2 --stress --vs 10").items() >= {"failure": "4/5", "fumble": "2/25"}.items()
    assert report("odds 13 --stress --against 9").items() >= {"win": "811/1100", "tie": "27/550"}.items()
    assert report("odds 5D+2 --stress --vs 20")["d6"]["success"] == "148415/279936"
    assert report("odds 13 --stress")["bands"]["Difficult"] == "3/10"
    wounds = report("odds 13 --resist 6")
    names = ("none", "stunned", "wounded", "incapacitated", "mortally_wounded", "killed")
    assert [Fraction(wounds[name]) * 1100 for name in names] == [127, 162, 387, 234, 81, 109]


def test_a_modifier_in_dice_changes_the_d6_handful(report):
    assert report("odds 3D --mod -1D --mod 1 --vs 13")["d6"]["success"] == "1/36"
    assert report("odds 1D --mod -1D --vs 3")["d6"] is None


def test_odds_draw_a_bar_at_each_band(run):
    rows = run("odds", "5D+2").stdout.splitlines()
    assert len(rows) == 8 and rows[1].endswith("D6")
    assert rows[5].split() == ["Difficult", "(20)", "█" * 10 + "·" * 10, "50%", "1/2", "50%"]


def test_odds_hold_at_the_limits(run, report):
    assert report("odds 999D --against 999D --stress --mod -10000")["d6"]["win"].count("/") == 1
    assert "<0.1%" in run("odds", -10_000, "--stress", "--vs", 10_000).stdout


def test_house_rules_apply(report):
    text = 'fumbles = false\nties = "defender"\nstressed_damage = false\n[difficulties]\nmoderate = 13'
    Path("house.toml").write_text(text)
    result = report("roll -1 --faces 0 --vs moderate --rules house.toml")
    assert (result["difficulty"], result["outcome"]) == (13, "failure")
    assert report("roll 1 --against 1 --faces 3,3 --rules house.toml")["outcome"] == "failure"
    assert report("odds -1 --vs 5 --rules house.toml")["fumble"] == "0"
    assert report("odds 13 --resist 6 --rules house.toml") == report("odds 13 --resist 6 --calm")


def test_level_bonus_and_chart(run):
    assert run("level", "4D+2").stdout == "11\n"
    assert run("bonus", "1D+2", "-1D+1").stdout == "6\n-5\n"
    rows = [row.replace("|", "").split() for row in run("chart").stdout.splitlines()]
    assert rows[1] == ["1D", "-1", "+4", "1D+1", "0", "+5", "1D+2", "1", "+6"]
    assert rows[15][:3] == ["15D", "48", "+53"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("roll 5 --faces 10", "counts as 0"),
        ("roll 5 --faces -1", "0 to 9"),
        ("roll 5 --stress --faces 9", "another die"),
        ("roll 5 --vs hardish", "Moderate"),
        ("roll 5 --mod lots", "not a modifier"),
        ("roll five", "not a level"),
        ("roll 4D+", "not a dice code"),
        ("roll 10001", "10,000"),
        ("roll 1000D", "999"),
        ("roll mara.toml", "mara.toml:blaster"),
        ("roll nobody.toml:blaster", "nobody.toml"),
        ("roll --amount 2D --faces 9,9", "1 to 6"),
        ("odds 5 --rules none.toml", "none.toml"),
        ("odds 10000 --mod 10000", "10,000"),
        ("level -1D", "penalty"),
        ("bonus 4", "not a dice code"),
    ],
)
def test_bad_input_gets_one_line(run, line, words):
    result = run(*line.split())
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert words in result.stderr


@pytest.mark.parametrize(
    "line",
    ["roll", "roll --stres", "roll 5 --vs 5 --against 5", "roll 5 --amount 2D", "odds 5 --vs 5 --resist 5"],
)
def test_bad_usage_exits_2(run, line):
    assert run(*line.split()).exit_code == 2


def test_no_color_is_honoured(monkeypatch):
    from swodes.cli.roll import _styled

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" in _styled("Success", "success")
    monkeypatch.setenv("NO_COLOR", "1")
    assert _styled("Success", "success") == "Success"


def test_bars_are_plain_on_a_console_that_is_not_utf_8():
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    output = subprocess.check_output([sys.executable, "-m", "swodes", "odds", "10"], env=env)
    assert output.isascii() and b"#" * 20 in output and b"?" not in output


def test_a_roll_loads_nothing_heavy():
    script = (
        "import sys; from swodes.cli import swodes; swodes(['roll', '5'], standalone_mode=False);"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"rich", "json", "tomllib", "tomlkit", "swodes.reading", "swodes.files"}


def test_a_code_or_an_amount_typed_with_spaces_needs_no_quotes(run):
    assert run("level", "4D", "+", "2", "3D", "+1", "5D").output == "11\n7\n13\n"
    assert run("bonus", "1D", "+2D").output == "4\n7\n"
    assert "= 7 minutes" in run("roll", "--amount", "2D", "minutes", "--faces", "3,4").output
