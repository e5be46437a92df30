"""The other pages and downloads, without a browser."""

import contextlib
import io
import random
import re
import tomllib
import zipfile

from swodes.files.character import from_toml
from swodes.rules.character import STATISTICS, Gear, Species, Vehicle, Weapon
from swodes.table.core.log import Entry
from swodes.table.features import open_campaign
from swodes.table.rolls import commands as rolling
from swodes.web.app import ROUTES
from tests.table.party import character

MARKUP = '<u x="1">&amp;'


def words(response):
    return " ".join(re.sub(r"<[^>]*>|&nbsp;", " ", response.raise_for_status().text).split())


def test_names_stay_text_on_every_page(live, gm):
    weapons = (Weapon(MARKUP, 4),)
    ash = live.add(character(MARKUP, type=MARKUP, notes=MARKUP, weapons=weapons))
    others = [
        live.add(Vehicle(MARKUP, weapons=weapons, details={MARKUP: MARKUP})),
        live.add(Species(MARKUP, {})),
    ]
    player = live.client(live.seat(MARKUP, ash))
    gm.post("/calls", data={"skill": "search", "member": ash})
    player.post("/roll", data={"member": ash, "skill": "dodge", "force_point": 1})
    gm.post("/award", data={"member": ash, "amount": 1, "currency": "skill", "reason": MARKUP})
    paths = [
        "/",
        "/log",
        "/cast",
        "/players",
        "/campaign",
        "/odds?of=dodge",
        "/cast/new",
        f"/cast/{ash}/raise",
    ]
    paths += [f"/cast/{member}{page}" for member in (ash, *others) for page in ("", "/edit")]
    for page in (player.get("/"), *map(gm.get, paths)):
        assert "&lt;u x=" in page.raise_for_status().text
        assert "<u " not in page.text, page.url


def test_the_odds_page_gives_the_reference_figures_beside_d6(live, gm):
    assert "Difficult 20 30% 30% 30.5% 35.4%" in words(gm.get("/odds?of=13"))
    assert re.search(r"Difficult 20 \S+ \S+ \S+ 53%", words(gm.get("/odds", params={"of": "5D+2"})))
    live.add(character())
    live.add(character("Bo", skills=()))
    party = words(gm.get("/odds?of=blaster&modifier=-1D"))
    assert "Ash Verrow: Blaster 9 −4" in party
    assert "Bo: Blaster (Dexterity) 5 −4" in party
    assert "Did you mean blaster" in words(gm.get("/odds?of=blastr"))
    for extreme in ("10000", "-10000", "999D", "0D"):
        assert "Heroic" in words(gm.get(f"/odds?of={extreme}"))


def test_the_cast_is_searched_by_any_of_its_words(live, gm):
    live.add(character("Guard", weapons=(Weapon("Pike", 4),)), party_member=False)
    live.add(character("Cook"), party_member=False)
    found = words(gm.get("/cast?search=PIKE"))
    assert ("Guard" in found, "Cook" in found) == (True, False)


def test_the_builder_uses_a_species_ranges(live, gm):
    species = live.add(Species("Tall", dict.fromkeys(STATISTICS, (3, 6)), 20))
    assert "19 left of 23" in words(gm.get(f"/cast/new?species={species}&strength=4"))
    refusal = gm.post("/cast/new", data={"name": "Oke", "species": species, "strength": 4})
    assert "range is 3 to 6" in refusal.text
    gm.post("/cast/new", data={"name": "Oke", "species": species, "strength": 4, "override": 1})
    assert [member.character.statistics["strength"] for member in live.campaign.state.party.values()] == [7]


def test_house_rules_are_saved_exported_and_imported(live, gm):
    assert "must be a whole number" in gm.post("/rules", data={"spend_bonus": "lots"}).text
    gm.post("/rules", data={"spend_bonus": 5, "difficulties.easy": 9})
    exported = gm.get("/rules/export").text
    assert tomllib.loads(exported)["spend_bonus"] == 5
    gm.post("/rules/import")
    assert live.campaign.state.rules.spend_bonus == 4
    gm.post("/rules/import", data={"text": exported})
    gm.post("/roll", data={"level": 9, "faces": 0, "difficulty": "easy"})
    assert "Success by 0, against 9" in words(gm.get("/log"))


def test_a_backup_is_a_whole_campaign_and_characters_export_as_their_files(live, gm, tmp_path):
    ash = live.add(character())
    gm.post("/roll", data={"member": ash, "skill": "dodge"})
    (tmp_path / "backup").write_bytes(gm.get("/campaign/backup").content)
    with contextlib.closing(open_campaign(tmp_path / "backup")) as backup:
        assert backup.snapshot() == live.call(live.campaign.snapshot)
        assert len(backup.snapshot()[Entry.KIND]) == 1
    assert from_toml(gm.get(f"/cast/{ash}/export").content) == character()
    files = zipfile.ZipFile(io.BytesIO(gm.get("/cast/export").content))
    assert from_toml(files.read("party/ash-verrow.toml")) == character()


def test_sheets_cards_and_the_reference_print(live, gm):
    ash, ship = live.add(character()), live.add(Vehicle("Tub", 9), party_member=False)
    for path in (
        f"/cast/{ash}/print",
        f"/cast/{ship}/print",
        "/cast/cards",
        "/cast/blank?paper=letter",
        "/reference",
    ):
        assert gm.get(path).content.startswith(b"%PDF"), path


def test_odd_fields_on_any_route_get_a_refusal_and_never_a_fault(live, gm):
    ash, rng = live.add(character()), random.Random(1)
    ids = {"member": ash, "entry": live.do(rolling.roll_skill, ash, "dodge")}
    names = "skill level difficulty modifier faces against amount path item value name to cost page of number"
    odd = [
        "",
        "1",
        "-10000",
        "9" * 30,
        "²",
        "999D",
        ":",
        "\0",
        "é",
        "dodge",
        "skills.level",
        "gear",
        *ids.values(),
    ]
    slow_or_final = (
        "/events",
        "/books",
        "/reference",
        "blank",
        "print",
        "export",
        "import",
        "secret",
        "remove",
    )
    for route in ROUTES:
        path = re.sub(r"\{(\w+)\}", lambda name: ids.get(name[1], "gone"), route.path)
        for _ in range(0 if path.endswith(slow_or_final) else 4):
            fields = {name: rng.choice(odd) for name in rng.sample(names.split(), 6)}
            assert gm.request(route.method, path, params=fields).status_code < 500, (path, fields)


def test_gear_shows_beside_a_skill_that_was_never_raised(live, gm):
    ash = live.add(character(gear=(Gear("Line", bonus=4, skills=("climbing/jumping",)),)))
    assert "<span>Climbing/jumping</span><small>+4</small>" in gm.get(f"/cast/{ash}").text


def test_the_whole_log_is_paged(live, gm):
    def roll_many(act):
        for number in range(130):
            act.log(f"Line {number}.")

    live.do(roll_many)
    first = gm.get("/log")
    older = gm.get(re.search(r'href="(/log\?before=\w+)"', first.text)[1])
    assert re.findall(r">Line (\d+)", first.text + older.text) == [str(n) for n in range(129, -1, -1)]
