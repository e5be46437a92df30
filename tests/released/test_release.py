"""What the released swodes stored opens whole, and what was written against it still works."""

import contextlib
import json
import shutil
from types import SimpleNamespace

import pytest

from swodes.table.core.seat import GM
from swodes.table.features import open_campaign
from tests.released.release import ROOT, Swodes, read_records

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
import click, json, re, swodes
from swodes.cli import swodes as commands
from swodes.web.app import ROUTES

def options(group, prefix):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from options(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}"
            flags = (flag for one in command.params for flag in one.opts if "-" in flag)
            yield from (f"{prefix} {name} {flag}" for flag in flags)

routes = [route.method + " " + re.sub(r"{.*?}", "{}", route.path) for route in ROUTES]
print(json.dumps([*swodes.__all__, *routes, *options(commands, "swodes")]))
"""


def play_an_evening(swodes):
    """Use most of the released routes, and stop in the middle of a fight. Gives the player's cookies."""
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
        post("/fight/declare", by=pat, fighter=own, actions=2)
        post("/fight/attack", by=pat, fighter=own, target=foe, weapon="held 0 Blaster pistol", range="short")
        post("/fight/real-dice", by=pat, fighter=own, on=1)
        post("/fight/defend", by=pat, fighter=own, how="dodge")
        return SimpleNamespace(
            cookies=dict(pat.cookies), book=book, ilo=ilo, keeper=keeper, findings=findings
        )


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return Swodes.released(tmp_path_factory.mktemp("released"))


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


def test_every_released_name_option_and_route_is_still_there(released, today):
    then, now = (set(json.loads(swodes.python("-c", INTERFACE))) for swodes in (released, today))
    assert len(then) > 150
    assert then - now == set()


def test_the_released_routes_take_the_same_fields(today):
    evening = play_an_evening(today)
    ilo = read_records(today.folder / "friday.swodes")["member"][evening.ilo]["character"]
    assert [(weapon["name"], weapon["damage"]) for weapon in ilo["weapons"]][1] == ("Lightsaber", 13)
    assert (ilo["skill_points"], ilo["notes"]) == (15 + 27 - 9 - 3, "Session 1\n- medpac")


def test_a_released_campaign_opens_whole_and_undoes_to_its_start(released, evening, today):
    path = copy_campaign(released, today)
    stored = read_records(path)
    with contextlib.closing(open_campaign(path)) as campaign:
        assert campaign.snapshot() == stored == campaign.replayed()
        history = [event for event in campaign.history(most=-1) if event.status == "done"]
        assert len(history) > 20
        campaign.undo(GM, None, history[-1].number)
        assert evening.keeper not in campaign.state.cast
        for event in reversed(history):
            campaign.redo(GM, None, event.number)
        assert campaign.snapshot() == stored


def test_a_released_campaign_plays_on_and_its_books_gain_a_catalogue(released, evening, today):
    before = read_records(copy_campaign(released, today))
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
        (waiting,) = (key for key, one in table.records("deed").items() if one["kind"] == "defence")
        table.post("/fight/faces", by=pat, deed=waiting, slot="roll", faces="5")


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
