"""The shop, money, gifts and loot."""

import pytest

from swodes.library.records import Book, CatalogueItem
from swodes.rules.character import Ability, Armour, CreditEntry, Gear, Power, PowerRoll, Weapon
from swodes.rules.combat.condition import Combatant
from swodes.rules.errors import SwodesError
from swodes.rules.gear import belongings
from swodes.rules.purposes import SkillRoll
from swodes.rules.terms import terms, total
from swodes.table.books.records import Catalogue
from swodes.table.core.seat import GM
from swodes.table.core.state import Forbidden
from swodes.table.fight.records import Encounter, Fighter
from swodes.table.gear import commands as gear
from swodes.table.gear.view import has_loot, loot_of, offers
from swodes.table.members import commands as members
from swodes.table.rolls.view import log_of
from swodes.table.view import view_of
from tests.table.fight.arena import brawl
from tests.table.party import add, character, new_campaign, seat_player

HEAR = Power("Hear the fault", (PowerRoll("sense", "easy"),), description="The user hears what will fail.")


def stock(act):
    """Add a book with a catalogue. Whatever has Zyx in it is the GM's secret."""
    book = act.add(Book("Zyx's armoury.txt", ""))
    items = (
        CatalogueItem("carbine", book, weapon=Weapon("Démolition carbine", 13, skill="blaster", cost=900)),
        CatalogueItem("relic", book, weapon=Weapon("Old sabre", 9), doubts=("Zyx wrote no cost.",)),
        CatalogueItem("plate", book, armour=Armour("Plate", 7, 4, -4, cost=300)),
        CatalogueItem("scope", book, gear=Gear("Scope", 4, ("search",), "fits a carbine", cost=101)),
        CatalogueItem("key", book, gear=Gear("Zyx's key", cost=1)),
        CatalogueItem("hear", book, power=HEAR),
    )
    act.put(book, Catalogue(items))
    return book


def open_shop(act):
    gear.open_sections(act, {stock(act): ["weapon", "armour", "gear", "power"]})
    gear.set_offer(act, "key", is_open=False)


@pytest.fixture
def campaign():
    campaign = new_campaign()
    campaign.do(GM, None, open_shop)
    return campaign


@pytest.fixture
def ash(campaign):
    return add(campaign, character(credits=1000))


@pytest.fixture
def bo(campaign):
    return add(campaign, character("Bo", weapons=()))


@pytest.fixture
def pat(campaign, ash):
    return seat_player(campaign, "Pat", ash)[0]


def key_of(campaign, member_id, name):
    return next(
        key for key, item in belongings(campaign.state.character(member_id)).items() if item.name == name
    )


def names(found):
    return [offer.thing.name for offer in found.shown]


def seen_by(campaign, seat):
    return repr((offers(campaign.state, seat), view_of(campaign.state, seat), log_of(campaign, seat)))


def test_players_browse_nothing_until_the_gm_opens_it():
    campaign = new_campaign()
    book, pat = campaign.do(GM, None, stock), seat_player(campaign, "Pat")[0]
    assert (len(offers(campaign.state, GM).shown), offers(campaign.state, pat).kinds) == (6, {})
    campaign.do(GM, None, gear.open_sections, {book: ["armour"]})
    campaign.do(GM, None, gear.set_offer, "scope", is_open=True)
    campaign.do(GM, None, gear.set_price, "scope", 80)
    assert [(one.id, one.price) for one in offers(campaign.state, pat).shown] == [
        ("plate", 300),
        ("scope", 80),
    ]


def test_a_player_learns_nothing_of_a_closed_item_or_of_the_book(campaign, ash, bo, pat):
    with pytest.raises(SwodesError) as closed:
        campaign.do(pat, None, gear.buy_item, ash, "key")
    with pytest.raises(SwodesError) as absent:
        campaign.do(pat, None, gear.buy_item, ash, "no such thing")
    assert str(closed.value) == str(absent.value)
    campaign.do(GM, None, gear.buy_item, bo, "key", 0)
    campaign.do(GM, None, gear.buy_item, ash, "relic")
    assert "Zyx" not in seen_by(campaign, pat)
    assert names(offers(campaign.state, pat, "zyx")) == []
    assert "Check Old sabre" in campaign.state.member(ash).problems[0]


def test_search_ignores_accents_and_puts_names_first(campaign, pat):
    assert names(offers(campaign.state, pat, "CARBINE")) == ["Démolition carbine", "Scope"]
    assert names(offers(campaign.state, pat, "demol", "weapon")) == ["Démolition carbine"]


def test_a_purchase_is_paid_for_and_joins_rolls(campaign, ash, pat):
    assert (
        campaign.do(pat, None, gear.buy_item, ash, "scope", 101) == "Ash Verrow buys Scope for 101 credits."
    )
    sheet = campaign.state.character(ash)
    assert (sheet.credits, sheet.credit_ledger[-1]) == (899, CreditEntry(-101, "Bought Scope"))
    assert total(terms(Combatant(sheet), SkillRoll("search"))) == 12


def test_what_is_picked_from_the_catalogue_works_in_a_fight():
    arena = brawl(weapons=())
    arena.do(stock)
    for item in ("carbine", "plate"):
        arena.do(gear.buy_item, arena.ash, item, 0)
    shot, reply = arena.attack("Ash", "Thug 1"), arena.attack("Thug 2", "Ash", sure=True)
    assert (arena.action(shot).label, sum(arena.terms(shot, "damage").values())) == ("Démolition carbine", 13)
    assert (arena.terms(shot)["Plate"], sum(arena.terms(reply, "resistance").values())) == (-4, 5 + 4)


@pytest.mark.parametrize(
    ("item", "price", "message"),
    [("scope", 1, "is now 101 credits"), ("relic", 0, "has no price"), ("carbine", 900, "1 short")],
)
def test_a_player_buys_only_at_the_shops_price(campaign, ash, pat, item, price, message):
    campaign.do(pat, None, gear.change_credits, ash, 101, "Docking")
    before = campaign.snapshot()
    with pytest.raises(SwodesError, match=message):
        campaign.do(pat, None, gear.buy_item, ash, item, price)
    assert campaign.snapshot() == before


def test_the_gm_changes_or_waives_a_price(campaign, ash, pat):
    campaign.do(GM, None, gear.buy_item, ash, "carbine", 0)
    campaign.do(GM, None, gear.buy_item, ash, "carbine", 10)
    campaign.do(GM, None, gear.set_price, "relic", 40)
    campaign.do(pat, None, gear.buy_item, ash, "relic", 40)
    assert campaign.state.character(ash).credits == 950


def test_bonuses_of_a_second_suit_or_a_spare_do_not_pile_up(campaign, ash, bo, pat):
    assert "Stowed, so that the bonuses do not add up: Flak vest" in campaign.do(
        pat, None, gear.buy_item, ash, "plate"
    )
    for _ in range(2):
        campaign.do(pat, None, gear.buy_item, ash, "scope")
    sheet = campaign.state.character(ash)
    assert (
        [one.name for one in sheet.worn_armour],
        total(terms(Combatant(sheet), SkillRoll("search"))[1:]),
    ) == (["Plate"], 4)
    campaign.do(pat, None, gear.give_item, ash, key_of(campaign, ash, "Plate"), bo)
    assert terms(Combatant(campaign.state.character(bo)), SkillRoll("dodge"))[1:] == ()
    campaign.do(GM, None, gear.stow_item, bo, key_of(campaign, bo, "Plate"), stowed=False)
    assert total(terms(Combatant(campaign.state.character(bo)), SkillRoll("dodge"))[1:]) == -4


def test_a_player_sells_at_the_shops_share_of_the_cost(campaign, ash, pat):
    campaign.do(pat, None, gear.buy_item, ash, "scope")
    scope, pistol = (key_of(campaign, ash, name) for name in ("Scope", "Blaster pistol"))
    for key, price, message in ((scope, 101, "is now 50 credits"), (pistol, 5, "has no price")):
        with pytest.raises(SwodesError, match=message):
            campaign.do(pat, None, gear.sell_item, ash, key, price)
    campaign.do(pat, None, gear.sell_item, ash, scope, 50)
    with pytest.raises(SwodesError, match="no longer has that"):
        campaign.do(pat, None, gear.sell_item, ash, scope, 50)
    campaign.do(GM, None, gear.sell_item, ash, pistol, 251)
    assert campaign.state.character(ash).credits == 1200


def test_a_player_moves_only_their_own_money_and_only_within_the_party(campaign, ash, bo, pat):
    spy = add(campaign, character("Zyx"), party=False)
    campaign.do(pat, None, gear.give_credits, ash, 400, bo)
    for refused in (
        lambda: campaign.do(pat, None, gear.give_credits, bo, 1, ash),
        lambda: campaign.do(pat, None, gear.change_credits, ash, 5, income=True),
    ):
        with pytest.raises(Forbidden):
            refused()
    for amount, to in ((-5, bo), (601, bo), (1, ash), (1, spy), (1, "nobody")):
        with pytest.raises(SwodesError, match=r"1 credit or more|1 short|someone else in the party"):
            campaign.do(pat, None, gear.give_credits, ash, amount, to)
    campaign.do(GM, None, members.award_points, [ash, spy], 50, "credits")
    campaign.do(GM, None, gear.give_credits, spy, 7, ash)
    assert [campaign.state.character(one).credits for one in (ash, bo, spy)] == [657, 400, 43]
    assert "Zyx" not in seen_by(campaign, pat)


def test_a_power_from_the_catalogue_fills_in_one_that_was_only_named(campaign):
    jedi = add(campaign, character(powers=(Power("hear the fault"),)))
    campaign.do(GM, None, gear.buy_item, jedi, "hear")
    assert campaign.state.character(jedi).powers == (HEAR,)
    with pytest.raises(SwodesError, match="already"):
        campaign.do(GM, None, gear.buy_item, jedi, "hear")


def test_looting_one_copy_leaves_the_others_their_things(campaign, ash, pat):
    thug = add(campaign, character("Zyx", credits=30), party=False)
    fight = campaign.do(GM, None, lambda act: act.add(Encounter("Brawl")))
    first, second = (
        campaign.do(GM, None, lambda act: act.add(Fighter(fight, thug, copy=True))) for _ in "12"
    )
    everything = [*loot_of(campaign.state, thug, first).items, "credits"]
    campaign.do(GM, None, gear.loot, thug, everything, ash, first)
    assert [has_loot(campaign.state, thug, one) for one in (first, second)] == [False, True]
    assert (campaign.state.character(ash).credits, campaign.state.character(ash).weapons[0].quantity) == (
        1030,
        2,
    )
    assert "Zyx" not in seen_by(campaign, pat)
    with pytest.raises(SwodesError, match="already been taken"):
        campaign.do(GM, None, gear.loot, thug, ["credits"], ash, first)


def test_looting_a_sheet_empties_it_and_claws_are_no_loot(campaign, ash):
    body = {
        "weapons": (Weapon("Claws", 4, True),),
        "armour": (Armour("Hide", 4),),
        "abilities": (Ability("Hide"),),
    }
    beast = add(campaign, character("Beast", gear=(Gear("Collar"),), credits=2, **body), party=False)
    campaign.do(GM, None, gear.loot, beast, [key_of(campaign, beast, "Collar"), "credits"], ash)
    left = campaign.state.character(beast)
    assert (left.gear, left.credits, has_loot(campaign.state, beast)) == ((), 0, False)


def test_every_deal_can_be_undone_and_redone(campaign, ash, bo, pat):
    vest, pistol = (key_of(campaign, ash, name) for name in ("Flak vest", "Blaster pistol"))
    deals = [
        (gear.buy_item, ash, "plate"),
        (gear.buy_item, ash, "hear"),
        (gear.give_item, ash, vest, bo),
        (gear.give_credits, ash, 5, bo),
        (gear.sell_item, ash, pistol, 9),
        (gear.loot, bo, ["credits"], ash),
        (gear.set_resale, 10),
    ]
    for deal in deals:
        before = campaign.snapshot()
        campaign.do(GM, None, *deal)
        after, number = campaign.snapshot(), campaign.last_action().number
        campaign.undo(GM, None)
        assert campaign.snapshot() == before != after
        campaign.redo(GM, None, number)
        assert campaign.snapshot() == after
