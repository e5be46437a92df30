"""The pages of members and gear, as each seat is sent them."""

import contextlib
import re
from dataclasses import replace

import pypdfium2
import pytest

from swodes.library.records import Book, CatalogueItem
from swodes.rules.character import (
    Ability,
    Armour,
    Character,
    Gear,
    Power,
    Sensor,
    Skill,
    Species,
    Vehicle,
    Weapon,
)
from swodes.rules.combat.condition import Condition
from swodes.rules.combat.vehicles import Damage
from swodes.table.books.catalogue import catalogue
from swodes.table.books.records import Catalogue
from swodes.table.core.member import Member
from swodes.table.demo import stock_demo
from swodes.table.fight import roster
from swodes.table.gear.view import is_open, shop_of
from swodes.table.members import commands as members
from swodes.table.members.sheet_fields import LISTS, fields_of, keyed_fields
from tests.characters.people import TINKER
from tests.table.party import character
from tests.table.test_gear import open_shop

MARKUP = "\"'><img src=x>"


def test_no_page_tells_a_player_of_a_closed_item_a_hidden_template_or_a_book(live):
    live.do(open_shop)
    ash, hidden = live.add(character()), live.add(replace(TINKER, name="Zyx's apprentice"))
    pat, kim = live.client(live.seat("Pat", ash)), live.client(live.seat("Kim"))
    paths = (
        "/cast/shop",
        "/cast/shop?q=key",
        f"/cast/{ash}/gear?pages=9",
        "/cast/new",
        f"/cast/new?template={hidden}",
    )
    for client in (pat, kim):
        assert "Plate" in client.get(paths[0], follow_redirects=True).text
        for path in (*paths, f"/cast/{hidden}/gear", f"/cast/{hidden}/loot"):
            assert "Zyx" not in client.get(path, follow_redirects=True).text
    assert pat.post("/cast/new", data={"name": "Tam", "template": hidden}).status_code == 400
    assert pat.post(f"/cast/{ash}/buy", data={"item": "plate", "free": 1}).status_code == 400


def test_names_stay_text(live, gm):
    things = {
        "weapons": (Weapon(MARKUP, 4),),
        "gear": (Gear(MARKUP, notes=MARKUP),),
        "powers": (Power(MARKUP),),
    }
    ash = live.add(character(MARKUP, story=MARKUP, **things))
    tinker = live.add(
        replace(TINKER, name=MARKUP, story=MARKUP, suggested_skills=(f"{MARKUP} (dex)",), **things)
    )
    book = live.do(lambda act: act.add(Book(MARKUP, "")))
    live.do(
        lambda act: act.put(book, Catalogue((CatalogueItem("a", book, doubts=(MARKUP,), gear=Gear(MARKUP)),)))
    )
    own = [f"/cast/{one}{page}" for one in (ash, tinker) for page in ("", "/edit", "/gear", "/loot")]
    for path in (*own, "/cast", "/cast/shop", "/cast/new", f"/cast/new?template={tinker}"):
        text = gm.get(path).text
        assert ("&lt;img" in text, "<img src=x" in text) == (True, False), path


def test_a_sheet_leads_to_its_own_stat_block_and_doubts_and_the_list_names_its_book(live, gm):
    book = live.do(lambda act: act.add(Book("Toll Bridge.md", "")))
    (keeper,) = live.do(
        members.import_members, [Member.of(character(), book=book, problems=("Odd.",))], party=False
    )
    text = gm.get(f"/cast/{keeper}").text
    assert f'"/books/{book}?member={keeper}"' in text
    assert f'"/books/{book}/review?member={keeper}"' in text
    assert "· Toll Bridge" in gm.get("/cast").text


def test_the_partys_ship_prints_with_its_hold_and_its_present_damage(live, gm):
    ship = live.add(Vehicle("Mule", hull=9, shields=7))
    pat = live.client(live.seat("Pat", live.add(character())))
    assert pat.post(f"/cast/{ship}/hold/load", data={"name": "20 crates of ore"}).status_code == 200
    assert "Crate of ore ×20" in pat.get(f"/cast/{ship}/gear").text
    damaged = Condition(damage=Damage("heavy_damage", shield_dice_lost=1))
    live.do(lambda act: roster.put_condition(act, roster.of_member(act, ship), damaged))
    with contextlib.closing(pypdfium2.PdfDocument(gm.get(f"/cast/{ship}/print").content)) as pdf:
        (page,) = pdf
        text = " ".join(page.get_textpage().get_text_bounded().split())
    assert all(words in text for words in ("Crate of ore ×20", "Heavy damage", "+4 of +7"))


def test_the_demo_offers_its_gear_and_templates_once_its_books_are_read(live, gm):
    live.call(stock_demo, live.campaign)
    gm.get("/books").raise_for_status()
    live.settle()
    state = live.campaign.state
    assert sum(is_open(shop_of(state), item) for item in catalogue(state).values()) == 11  # two are powers
    templates = [one for one in state.cast.values() if one.character and one.is_pattern]
    assert [one.hidden for one in templates] == [False, False]


def test_credits_are_not_held_to_the_limit_on_levels(live, gm):
    ash = live.add(character())
    gm.post("/award", data={"member": ash, "amount": "25,000", "currency": "credits"}).raise_for_status()
    assert live.campaign.state.character(ash).credits == 25_000


@pytest.mark.parametrize(
    "sheet",
    [
        character(
            weapons=(Weapon("Knife", 1),),
            armour=(Armour("Vest"),),
            gear=(Gear("Rope"),),
            abilities=(Ability("Nose"),),
            powers=(Power("Calm"),),
        ),
        Character("Beast", {"strength": 9}, skills=(Skill("dodge", 4, "dexterity"),)),
        Vehicle(
            "Mule",
            weapons=(Weapon("Gun", 9),),
            crew_skills=(Skill("sensors", 6),),
            sensors=(Sensor("scan", "10", 4),),
            details={"cargo": "Ore"},
        ),
        Species("Folk", {"strength": (2, 9)}, abilities=(Ability("Nose"),)),
    ],
    ids=lambda sheet: sheet.name,
)
def test_edit_has_one_control_for_every_field_and_one_adder_for_every_list(live, gm, sheet):
    text = gm.get(f"/cast/{live.add(sheet, party_member=False)}/edit").text
    lists = LISTS[type(sheet)]
    paths = [field.name for field in fields_of(sheet)]
    paths += [f"{part}.{field.name}" for part, fields in keyed_fields(sheet).items() for field in fields]
    paths += [
        f"{part}.{one.name}" for part in lists for row in getattr(sheet, part) for one in fields_of(row)
    ]
    assert sorted(re.findall('data-path="([^"]+)"', text)) == sorted(paths)
    assert [text.count(f'id="add-{part}"') for part in lists] == [1] * len(lists)
