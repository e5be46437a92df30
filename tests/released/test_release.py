"""What each release stored opens whole, and its documented names and options are still there."""

import contextlib
import json
import shutil
from types import SimpleNamespace

import pytest

from swodes.table.core.seat import GM
from swodes.table.features import open_campaign
from swodes.table.fight import roster
from tests.released.release import RELEASES, ROOT, Swodes, read_records
from tests.table.history_checks import assert_in_todays_shape, assert_undoes_and_redoes

BOOK = """# The Salt Road

The relay is rated 3D. A Moderate search roll finds it. A fall does 2D+1 damage.

### Toll Keeper

DEXTERITY 2D+2
Blaster 4D, dodge 3D
STRENGTH 3D
Move: 10
Equipment: Carbine (5D), mail shirt (+1D physical)

### Salt Pick

Type: Melee weapon
Cost: 30
Damage: STR+2D
"""
INTERFACE = """
import click, json, swodes
from swodes.cli import swodes as commands

def options(group, prefix):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from options(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}"
            flags = (flag for one in command.params for flag in one.opts if "-" in flag)
            yield from (f"{prefix} {name} {flag}" for flag in flags)

print(json.dumps([*swodes.__all__, *options(commands, "swodes")]))
"""


def play_an_evening(swodes):
    """Plays on a released swodes until the middle of a fight. Returns some ids, and the player's cookies."""
    (swodes.folder / "road.md").write_text(BOOK, encoding="utf-8", newline="\n")
    report = json.loads(swodes.run("convert", "road.md", "--json"))
    findings = {one["original"]: one["id"] for one in report["findings"]}
    with swodes.play("friday", "--demo") as table:
        post, pat = table.post, table.visitor()
        table.gm.post("/books?name=road.md", content=BOOK)
        (book,) = table.wait_for(
            lambda: [key for key, one in table.records("book").items() if one["name"] == "road.md"]
        )
        post(f"/books/{book}/fix", at=findings["4D"], fix="5D")
        post(f"/books/{book}/fix", at=findings["2D+1"], fix="ignore")
        named = {
            one["character"]["name"]: key
            for key, one in table.records("member").items()
            if "character" in one
        }
        ilo, bram, keeper = named["Ilo Quennet"], named["Bram Okoro"], named["Toll Keeper"]
        pat.get("/join")
        post("/join", by=pat, name="Pat")
        (seat,) = table.records("seat")
        post(f"/players/{seat}/admit", member=ilo)
        post("/rules/import", text="spend_bonus = 5")
        post("/award", member=[ilo, bram], amount=9, currency="character", reason="Last week")
        post(f"/cast/{ilo}/raise", by=pat, skill="dodge", to=9, cost=9)
        post(f"/cast/{ilo}/edit", by=pat, path="notes", value="Session 1\n- medpac")
        post(f"/cast/{ilo}/add-row", path="weapons", name="Lightsaber")
        post(f"/cast/{ilo}/edit", path="weapons.1.damage", item="Lightsaber", value="13")
        post(f"/cast/{ilo}/remove-row", by=pat, path="gear.1", item="Medpac")
        for place, skill in enumerate(
            ("sense", "control"), len(table.records("member")[ilo]["character"]["skills"])
        ):
            post(f"/cast/{ilo}/add-row", path="skills", name=skill)
            post(f"/cast/{ilo}/edit", path=f"skills.{place}.level", item=skill, value="40")
        post(f"/cast/{keeper}/edit", path="move", value="12")
        post(f"/cast/{keeper}/copy", count=2)
        post("/cast/import", text="Mule. All stats are 2D except: lifting 5D. Move: 8.", place="cast")
        post("/cast/new", name="Orla", dexterity=7, knowledge=7, strength=7, blaster=4)
        post("/calls", skill="search", difficulty="moderate", secret_difficulty=1)
        post("/roll", by=pat, member=ilo, skill="search", faces="6")
        post(f"/log/{max(table.records('log'))}/spend", by=pat, member=ilo)
        post("/roll", level="4D+2", modifier="-1D +1", secret=1, note="the zqtrap")
        post("/roll/amount", amount="2D x 10")
        post("/undo")
        encounter = post("/fight/encounters", name="The toll")
        post(f"{encounter}/add", member=keeper, count=2)
        post(f"{encounter}/start")
        there = {key: one for key, one in table.records("fighter").items() if one["encounter"] in encounter}
        own, foe = (next(key for key, one in there.items() if one["member"] == who) for who in (ilo, keeper))
        post(f"/fight/fighters/{foe}/wounds", state="wounded")
        post(f"/fight/fighters/{own}/wounds", state="wounded")
        post("/fight/lightsaber-combat", by=pat, fighter=own, on=1)
        post(f"/fight/fighters/{own}/wounds", state="healthy")
        post("/fight/declare", by=pat, fighter=own, actions=2)
        post("/fight/attack", by=pat, fighter=own, target=foe, weapon="held 0 Blaster pistol", range="short")
        post("/fight/real-dice", by=pat, fighter=own, on=1)
        post("/fight/defend", by=pat, fighter=own, how="dodge")
        return SimpleNamespace(
            cookies=dict(pat.cookies), book=book, ilo=ilo, keeper=keeper, findings=findings
        )


@pytest.fixture(scope="module", params=RELEASES, ids=lambda commit: commit[:7])
def released(request, tmp_path_factory):
    return Swodes.released(request.param, tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def evening(released):
    return play_an_evening(released)


@pytest.fixture
def today(tmp_path):
    return Swodes(ROOT / "src", tmp_path)


def copy_campaign(released, today):
    for file in released.folder.glob("friday.swodes*"):
        shutil.copy(file, today.folder)
    return today.folder / "friday.swodes"


def test_every_released_name_and_option_is_still_there(released, today):
    then, now = (set(json.loads(swodes.python("-c", INTERFACE))) for swodes in (released, today))
    assert len(then) > 80
    assert then - now == set()


def test_a_released_campaign_opens_whole_and_undoes_to_its_start(released, evening, today):
    path = copy_campaign(released, today)
    stored = read_records(path)
    with contextlib.closing(open_campaign(path)) as campaign:
        assert_in_todays_shape(campaign)
        for kind in ("member", "book", "log", "seat"):
            assert campaign.snapshot()[kind].keys() == stored[kind].keys()
        ilo = campaign.state.character(evening.ilo)
        assert [(weapon.name, weapon.damage) for weapon in ilo.weapons][1] == ("Lightsaber", 13)
        assert (ilo.skill_points, ilo.notes) == (15 + 27 - 9 - 3, "Session 1\n- medpac")
        assert len(campaign.history(most=-1)) > 20
        assert evening.keeper not in assert_undoes_and_redoes(campaign).get("member", {})


def test_lightsaber_combat_stays_up_until_its_own_action_is_undone(released, evening, today):
    with contextlib.closing(open_campaign(copy_campaign(released, today))) as campaign:

        def is_up():
            return roster.of_member(campaign.state, evening.ilo).combatant.lightsaber_combat

        while "lightsaber combat" not in campaign.last_action().label.lower():
            assert is_up()
            campaign.undo(GM, None)
        assert is_up()
        campaign.undo(GM, None)
        assert not is_up()


def test_a_released_campaign_plays_on_and_its_books_gain_a_catalogue(released, evening, today):
    with contextlib.closing(open_campaign(copy_campaign(released, today))) as campaign:
        before = campaign.snapshot()
    with today.play("friday") as table:
        pat = table.visitor(evening.cookies)
        assert "Ilo Quennet" in pat.get("/").text
        assert "zqtrap" not in pat.get("/log").text
        assert "zqtrap" in table.gm.get("/log").text
        table.wait_for(lambda: "Salt Pick" in str(table.records("catalogue")))
        assert table.records("member")[evening.ilo] == before["member"][evening.ilo]
        converted = table.gm.get(f"/books/{evening.book}/download?anyway=1").text
        assert "Blaster 13" in converted
        assert "2D+1 damage" in converted
        table.post(f"/books/{evening.book}/fix", at=evening.findings["2D+2"], fix="3D+2")
        keeper = table.records("member")[evening.keeper]["character"]
        assert (keeper["statistics"]["dexterity"], keeper["skills"][0]["level"], keeper["move"]) == (
            8,
            13,
            "12",
        )
        for path in ("/", "/fight", "/books", "/cast", "/journal", "/campaign", f"/cast/{evening.ilo}/edit"):
            assert table.gm.get(path).status_code == 200, path


def test_released_files_mean_what_they_meant(released, today):
    today = Swodes(today.source, released.folder)
    released.run("character", "new", "issa.toml", "--name", "Issa", "--add", "dex=7", "--skill", "blaster=5")
    released.run("character", "raise", "issa.toml", "dodge")
    (released.folder / "rules.toml").write_text("version = 1\n[difficulties]\nmoderate = 14\n")
    shown = [
        json.loads(swodes.run("character", "show", "issa.toml", "--json")) for swodes in (released, today)
    ]
    for field in ("name", "statistics", "skills", "skill_points", "ledger"):
        assert shown[0][field] == shown[1][field]
    odds = ("odds", "issa.toml:blaster", "--vs", "moderate", "--rules", "rules.toml", "--json")
    assert today.run(*odds) == released.run(*odds)
    released.python("-c", "import typst; typst.compile(b'Hull: 4D+2, Shields: 2D', output='ship.pdf')")
    released.run("convert", "ship.pdf", "-o", "once.pdf")
    today.run("convert", "once.pdf", "-o", "twice.txt")
    assert "Hull: 11, Shields: +7" in (released.folder / "twice.txt").read_text()
