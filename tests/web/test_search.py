"""One search over the campaign, in which players find only what they may see."""

import html
import re

from swodes.table.books.catalogue import catalogue
from swodes.table.gear import commands as gear
from swodes.table.members import commands as members
from tests.table.party import character
from tests.web.test_books import finding_ids, named, upload

SECRETS = """# The Zqvault

The TWI’LEK keeps a zqkey. The door has Hull: 4D.

**Zqwarden.** All stats are 2D except: blaster 3D. Move: 10.

| Weapon | Damage | Cost |
|---|---|---|
| Zqcarbine | 5D | 900 |
| Zqknife | STR+1D | 25 |
"""


def found(client, query):
    """The address of each result."""
    page = client.get("/search", params={"q": query, "part": "long"}).raise_for_status().text
    return [html.unescape(address) for address in re.findall(r'href="([^"]*)"', page)]


def test_a_result_lands_on_its_marked_passage_and_follows_corrections_and_removal(live, gm):
    book = upload(live, gm, SECRETS, "zqbook.md")
    (address,) = found(gm, "twi'lek")
    assert '<mark class="current">TWI’LEK</mark>' in gm.get(address).text
    assert found(gm, "zqward")[0] == f"/cast/{named(live, 'Zqwarden')}"
    assert '<mark>Zqcarb</mark>ine</b> <span class="tag">weapon' in gm.get("/search?q=zqcarb").text
    assert found(gm, "door hull 9")
    gm.post(f"/books/{book}/fix", data={"at": finding_ids(live, book)["4D"], "fix": "6D"})
    assert (len(found(gm, "door hull 9")), len(found(gm, "door hull 16"))) == (0, 1)
    gm.post(f"/books/{book}/remove?cast=1")
    assert not found(gm, "zq")
    gm.post("/undo")
    live.settle()
    assert found(gm, "door hull 16")


def test_a_player_finds_only_what_she_may_see(live, gm):
    book = upload(live, gm, SECRETS, "zqbook.md")
    own, other = live.add(character(notes="zqmine")), live.add(character("Bo", notes="zqtheirs"))
    player = live.client(live.seat("Pat", own))
    for note in (
        {"text": "zqprivate"},
        {"text": "zqabout", "member": own},
        {"text": "zqshared", "shared": "on"},
    ):
        gm.post("/notes", data=note).raise_for_status()
    knife = next(key for key, item in catalogue(live.campaign.state).items() if item.name == "Zqknife")
    live.do(gear.set_offer, knife, is_open=True)

    def words(client):
        page = re.sub("</?mark>", "", client.get("/search?q=zq").text)
        return set(re.findall(r"zq(\w+)", page.lower())), page

    assert words(gm)[0] >= {"private", "about", "shared", "theirs", "carbine", "warden", "key", "book"}
    seen, page = words(player)
    assert seen == {"mine", "shared", "knife"}
    assert book not in page
    assert other not in "".join(found(player, "zq"))
    live.do(gear.set_offer, knife, is_open=False)
    live.do(members.place_member, own, "hidden")
    assert words(player)[0] == {"shared"}
    assert live.client().get("/search?q=zq").status_code == 303
