"""The fight's pages, as each seat is sent them."""

import random
import re

import pytest

from swodes import SwodesError
from swodes.rules.character import Character, Vehicle, Weapon
from swodes.table.fight import encounters, roster
from tests.table import party
from tests.table.fight.arena import FREIGHTER, JEDI, LIFT_ID, SNIPER, STARFIGHTER, THUG
from tests.table.fight.test_fight_undo import any_action
from tests.web.fight_table import FightTable


@pytest.fixture
def table(live):
    return FightTable(live, **JEDI)


def test_every_page_draws_whatever_happens_and_no_players_holds_a_secret(table, live, gm):
    table.add(THUG, 2), table.add(STARFIGHTER), table.add(SNIPER, hidden=True)
    live.do(encounters.board, table["Bo"], table.add(FREIGHTER, in_party=True)[0], "pilot")
    table.start()
    secrets, player = f"Zyx|Needle|to hit|{table[SNIPER.name]}|{table.encounter}", live.client(table.secret)
    live.campaign.rng = rng = random.Random(6)
    for _ in range(60):
        try:
            live.do(*live.call(any_action, table, rng))
        except SwodesError:
            continue
        anyone = rng.choice(live.call(roster.current_fighters, table.state)).id
        assert gm.get("/fight", params={"as": anyone}).status_code == 200
        assert gm.get(f"/fight/fighters/{anyone}").status_code == 200
        assert not re.search(secrets, player.get("/fight").raise_for_status().text)
        if (
            len(live.call(roster.current_fighters, table.state)) < 5
        ):  # or the rest would be played on an empty stage
            gm.post("/undo").raise_for_status()


def test_nothing_that_a_hidden_npc_does_unseen_stirs_a_player(table, live, gm):
    table.add(THUG)
    table.start(8, 1, 6)
    player = live.client(table.secret)
    before = [player.get(path).text for path in ("/", "/fight", "/log")]
    with live.listening(table.secret) as stream:
        (sniper,) = table.add(SNIPER, hidden=True)
        table.load(1)
        for path, fields in {
            "/fight/declare": {"actions": 3},
            "/fight/cover": {"cover": 2},
            "/fight/attack": {"target": table["Ash"], "range": "long"},
            "/fight/defend": {"how": "dodge"},
            f"/fight/fighters/{sniper}/wounds": {"state": "wounded"},
            f"/fight/fighters/{sniper}/effect": {"label": "Dazzled", "dice": -1, "rounds": 2},
            "/fight/end-turn": {},
            "/undo": {},
            f"/fight/fighters/{sniper}/remove": {},
        }.items():
            gm.post(path, data={"fighter": sniper, **fields}).raise_for_status()
            assert [player.get(page).text for page in ("/", "/fight", "/log")] == before, path
        gm.post("/roll", data={"level": 4320, "faces": 1})
        assert [name for name, _ in stream.until("4321")] == ["log"]


def test_no_dice_code_stands_where_a_swodes_number_should(table, live, gm):
    (thug,), (wasp,) = table.add(THUG), table.add(STARFIGHTER)
    table.start()
    for one in (thug, table["Ash"]):
        gm.post(f"/fight/fighters/{one}/wounds", data={"state": "wounded"}).raise_for_status()
        gm.post(f"/fight/fighters/{one}/effect", data={"label": "Dazzled", "dice": -2, "rounds": 2})
        gm.post("/fight/declare", data={"fighter": one, "actions": 2}).raise_for_status()
    gm.post("/fight/attack", data={"fighter": thug, "target": table["Ash"]}).raise_for_status()
    player = live.client(table.secret)
    pages = [player.get("/"), player.get("/fight"), gm.get(f"/fight?as={thug}")]
    pages += [gm.get(f"/fight/fighters/{one}") for one in (thug, wasp)]
    assert "The next is at −14" in pages[1].text
    assert not any(
        re.search(r"\b[0-9]+D\b", page.text.partition("<main")[2].partition("</main")[0]) for page in pages
    )


def test_a_prepared_encounter_names_its_foes_and_whoever_has_joined_the_party_since(table, live, gm):
    table.add(THUG, 2)
    live.do(encounters.board, table["Bo"], table.add(FREIGHTER)[0], "pilot")
    live.add(party.character("Cy"))
    page = gm.get("/fight").text
    assert ">Thug ×2" in page and "Without Cy<" in page


def test_names_stay_text(table, live, gm):
    marked = '<i>Mob</i> & "co"'
    (mob,) = table.add(party.character(marked, weapons=(Weapon(marked, 9),)))
    pages = [gm.get(f"/fight/encounters/{table.encounter}"), gm.get("/fight")]
    table.start()
    gm.post("/fight/attack", data={"fighter": mob, "target": table["Ash"]}).raise_for_status()
    pages += [
        gm.get(f"/fight?as={mob}"),
        gm.get(f"/fight/fighters/{mob}"),
        live.client(table.secret).get("/fight"),
    ]
    assert all("&lt;i&gt;Mob" in page.text and "<i>Mob" not in page.text for page in pages)


def test_sheets_that_lack_numbers_are_explained_not_guessed(table, gm):
    (blob,), (cart,) = table.add(Character("Blob", {})), table.add(Vehicle("Cart"))
    assert "a sheet lacks a number" in gm.get(f"/fight/encounters/{table.encounter}").text
    table.start()
    page = gm.get("/fight", params={"as": table["Ash"]}).text
    assert "Blob has no Strength" in page and "Cart has no hull" in page and "(assumed)" in page
    assert all(gm.get("/fight", params={"as": one}).status_code == 200 for one in (blob, cart))
    refusal = gm.post("/fight/attack", data={"fighter": cart, "target": blob})
    assert (refusal.status_code, refusal.text) == (400, "Cart has no working weapon.")


def test_a_retried_attack_is_rolled_once(table, live):
    table.add(THUG)
    table.start()
    player, fields = live.client(table.secret), {"fighter": table["Ash"], "target": table["Thug"]}
    for _ in range(2):
        player.post("/fight/attack", data=fields, headers={"X-Request-Id": "one"}).raise_for_status()
    assert live.call(roster.get, table.state, table["Ash"]).turn.used == 1


@pytest.mark.parametrize("junk", ["", "x", "-99999", "10"])
def test_bad_fields_are_refused_or_harmless(table, live, gm, junk):
    from swodes.web.routes.fight import routes

    table.add(THUG)
    table.start()
    names = "range zone added modifier actions cover faces result count state stuns dice rounds station"
    names += " control step difficulty skill name"
    known = {
        "fighter": table["Ash"],
        "target": table["Thug"],
        "slot": "roll",
        "user": table["Ash"],
        "power": LIFT_ID,
    }
    known[f"zone-{table['Thug']}"] = junk
    for route in routes:
        path = route.path.replace("{id}", table.encounter if "encounters" in route.path else known["target"])
        if not path.endswith(("/end", "/remove")):
            answer = gm.request(route.method, path, params=dict.fromkeys(names.split(), junk) | known)
            assert answer.status_code in (200, 204, 303, 400), path


def test_a_stat_block_starts_a_fight_or_joins_the_running_one_in_one_undoable_step(table, live, gm):
    thug, sniper = (live.add(sheet, party_member=False) for sheet in (THUG, SNIPER))
    before = live.call(live.campaign.snapshot)
    answer = gm.post("/fight/start-or-join", data={"member": thug, "count": 3})
    assert (answer.headers["X-Go-To"], table.view().round) == ("/fight", 1)
    gm.post("/fight/start-or-join", data={"member": sniper}).raise_for_status()
    names = {row.name for row in table.view().rows}
    assert names == {"Ash", "Bo", "Thug 1", "Thug 2", "Thug 3", SNIPER.name}
    for _ in range(2):
        gm.post("/undo").raise_for_status()
    assert live.call(live.campaign.snapshot) == before


def test_a_row_rolled_from_the_gms_book_is_hers_until_she_makes_it_the_loss(table, live, gm):
    book = "# Ship damage\n\nRoll 1D.\n\n"
    book += "| Roll | Result |\n|---|---|\n| 1-3 | A pipe bursts. |\n| 4-6 | The lamps fail. |\n"
    gm.post("/books", params={"name": "ships.md"}, content=book).raise_for_status()
    live.settle()
    (mule,) = table.add(FREIGHTER, in_party=True)
    table.start()
    gm.post("/fight/harm", data={"target": mule, "type": "energy", "level": 21}).raise_for_status()
    (hit,), player = table.view().actions, live.client(table.secret)
    before = player.get("/fight").text
    (table_id,) = hit.loss_tables.titles
    gm.post("/ships/roll-loss", data={"vehicle": mule, "table": table_id, "faces": 5}).raise_for_status()
    assert player.get("/fight").text == before
    loss = re.search(r'value="([^"]+)">Make it the loss', gm.get("/fight").text)[1]
    gm.post("/fight/accept", data={"deed": hit.id, "loss": loss}).raise_for_status()
    assert "The lamps fail." in player.get("/fight").text
    assert "Make it the loss" not in gm.get("/fight").text
