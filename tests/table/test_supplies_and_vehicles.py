"""Items that are counted, the party's vehicle with its hold, and what templates and powers bring."""

from dataclasses import replace

import pytest

from swodes.books.cast import cast_data
from swodes.library.records import Book, CatalogueItem
from swodes.rules.character import Armour, Gear, Power, PowerRoll, Skill, Species, Vehicle, Weapon
from swodes.rules.creation import Plan
from swodes.rules.errors import OutOfDate, SwodesError
from swodes.rules.gear import belongings, find_medpac
from swodes.rules.weapons import is_used_up
from swodes.table.books.commands import add_book, correct_book, members_of
from swodes.table.books.records import Catalogue
from swodes.table.books.upgrade import upgrade_book
from swodes.table.core.member import Member
from swodes.table.core.seat import GM, Seat
from swodes.table.core.state import Forbidden
from swodes.table.fight import encounters, rounds
from swodes.table.gear import commands as gear
from swodes.table.gear.supplies import items_left, use_up
from swodes.table.gear.view import holds, offers, vehicle_choices
from swodes.table.members import commands as members
from swodes.table.members import editing
from swodes.table.members.view import hidden_patterns
from swodes.table.powers import commands as powers
from swodes.table.rolls.options import RollOptions
from swodes.table.rolls.view import log_of
from swodes.table.view import view_of
from tests.table.history_checks import assert_undoes_and_redoes
from tests.table.party import add, character, new_campaign, seat_player

HAULER = Vehicle(
    "Mule Hauler",
    hull=9,
    type="Light freighter",
    crew_skills=(Skill("space transports", 13),),
    details={"Cost": "800 (new), 300 (used)"},
    notes="Zyx has hidden a beacon aboard.",
)
CHOKE = Power("Choke", (PowerRoll("alter", "easy"),), dark_side="It earns a Dark Side Point.")


class Table:
    """Pat plays Ash and Kim plays Bo. The book's gear and vehicles are open, but its vehicles are hidden."""

    def __init__(self):
        self.campaign = new_campaign()
        self.state = self.campaign.state
        force = (Skill("alter", -1, kind="force"),)
        self.ash = add(self.campaign, character(credits=1000, skills=force, gear=(Gear("2 medpacs"),)))
        self.bo = add(self.campaign, character("Bo"))
        self.pat, self.kim = (
            seat_player(self.campaign, *who)[0] for who in (("Pat", self.ash), ("Kim", self.bo))
        )
        self.hauler, self.secret = self.do(self.stock)

    @staticmethod
    def stock(act):
        book = act.add(Book("Zyx's yard.txt", ""))
        items = (
            CatalogueItem("medpac", book, gear=Gear("Medpac", notes="For first aid.", cost=100)),
            CatalogueItem("flare", book, gear=Gear("Flare", cost=10)),
            CatalogueItem("plate", book, armour=Armour("Plate", 7, 4, cost=30)),
            CatalogueItem("choke", book, power=CHOKE),
            CatalogueItem("hum", book, power=Power("Hum")),
        )
        act.put(book, Catalogue(items))
        gear.open_sections(act, {book: ["gear", "armour", "power", "vehicle"]})
        vehicles = (HAULER, replace(HAULER, name="Zyx's freighter"))
        return [act.add(Member.of(one, hidden=True, book=book)) for one in vehicles]

    def do(self, command, *args, by=GM, **more):
        return self.campaign.do(by, None, command, *args, **more)

    def counts(self, member_id):
        member = self.state.member(member_id)
        owned = belongings(member.character or member.vehicle.hold)
        return {item.name.lower(): item.quantity for item in owned.values()}

    def key(self, member_id, name):
        member = self.state.member(member_id)
        owned = belongings(member.character or member.vehicle.hold)
        return next(key for key, item in owned.items() if item.name.lower() == name)

    def seen_by(self, seat):
        state = self.state
        return repr(
            (offers(state, seat), view_of(state, seat), holds(state, seat), log_of(self.campaign, seat))
        )


@pytest.fixture
def table():
    """Whatever a test has done must undo and redo."""
    table = Table()
    yield table
    assert_undoes_and_redoes(table.campaign)


def test_buying_adds_to_the_count_and_each_way_of_parting_takes_one(table):
    ash, pat = table.ash, table.pat
    for _ in range(5):
        table.do(gear.buy_item, ash, "flare", by=pat)
    key = table.key(ash, "flare")
    table.do(gear.sell_item, ash, key, by=pat)
    table.do(gear.give_item, ash, key, table.bo, by=pat)
    table.do(gear.drop_item, ash, key, by=pat)
    assert table.do(gear.use_item, ash, key, by=pat) == "Ash Verrow uses one Flare: 1 left."
    assert (table.counts(table.bo)["flare"], table.state.character(ash).credits) == (1, 955)
    (removed,) = editing.removed_from(table.state, pat, ash)
    table.do(editing.put_back, ash, removed, by=pat)
    assert table.counts(ash)["flare"] == 2
    for count in (0, 3):
        with pytest.raises(SwodesError):
            table.do(gear.give_item, ash, key, table.bo, count, by=pat)


def test_an_older_campaigns_medpacs_are_counted_and_the_last_is_spent_once(table):
    table.do(gear.buy_item, table.ash, "medpac", by=table.pat)
    key = find_medpac(items_left(table.state, table.ash))
    assert table.counts(table.ash)["medpac"] == 3
    with pytest.raises(Forbidden):
        table.do(gear.use_item, table.ash, key, by=table.kim)
    for _ in range(3):
        table.do(gear.use_item, table.ash, key, by=table.pat)
    with pytest.raises(OutOfDate, match="none of that left"):
        table.do(gear.use_item, table.ash, key)
    assert find_medpac(items_left(table.state, table.ash)) is None


def test_an_older_reading_of_a_book_gains_its_counts_and_still_follows_corrections():
    table = Table()  # an upgrade is never undone
    text = "Gate Guard. All stats are 2D except: blaster 4D. Move: 10. Equipment: 2 grenades ({}), lamp."
    cast, corrected = (cast_data(text.format(code).encode(), "gate.txt") for code in ("5D", "6D"))
    book = Book("gate.txt", "")
    book_id = table.do(add_book, book, cast)
    ((guard, lifted),) = members_of(table.state, book_id).items()
    grenades = replace(lifted.character.weapons[0], name="2 grenades", quantity=1)
    older = replace(lifted, character=replace(lifted.character, weapons=(grenades,)))
    table.do(lambda act: act.put(guard, older))
    table.do(upgrade_book, book_id, cast, (), {guard: older}, {guard})
    assert table.state.member(guard) == lifted
    table.do(correct_book, book_id, book, cast, corrected)
    assert [(one.quantity, one.damage) for one in table.state.character(guard).weapons] == [(2, 16)]


def test_a_second_suit_is_counted_and_protects_once(table):
    for _ in range(2):
        table.do(gear.buy_item, table.ash, "plate", by=table.pat)
    assert [(one.name, one.quantity) for one in table.state.character(table.ash).worn_armour] == [
        ("Plate", 2)
    ]


def test_a_player_types_counts_but_cannot_multiply_what_would_sell(table):
    ash, pat = table.ash, table.pat
    for part, line in (("gear", "rations (4)"), ("gear", "3 grenades (5D)"), ("weapons", "Darts (6)")):
        table.do(editing.add_row, ash, part, line, by=pat)
    assert {"ration": 4, "grenade": 3, "darts": 1}.items() <= table.counts(ash).items()
    table.do(gear.buy_item, ash, "flare", by=pat)
    row = table.key(ash, "flare").partition(".")[2]
    for path, text in (("gear.quantity", "9"), ("gear.name", "9 flares"), ("gear.quantity", "0")):
        with pytest.raises(SwodesError, match=r"Only the GM|1 or more"):
            table.do(editing.edit_field, ash, editing.FieldPath(path, row), text, by=pat)


@pytest.mark.parametrize(
    ("name", "used_up"),
    [
        ("Stun grenade", True),
        ("Thermal detonator", True),
        ("Grenade launcher", False),
        ("Throwing knife", False),
    ],
)
def test_only_explosives_are_used_up(name, used_up):
    assert is_used_up(Weapon(name, 13)) == used_up


def test_each_copy_in_a_fight_has_its_own_grenades_and_is_looted_of_the_rest(table):
    thug = add(table.campaign, character("Thug", weapons=(Weapon("Grenade", 13, quantity=4),)), party=False)
    first, second = table.do(rounds.add_fighters, table.do(encounters.new_encounter, "Dock"), thug, 2)
    key = table.key(thug, "grenade")
    assert table.do(lambda act: use_up(act, thug, key, first).quantity) == 3
    table.do(gear.loot, thug, [key], table.bo, first)
    assert table.counts(table.bo)["grenade"] == 1
    table.do(gear.loot, thug, [key], table.bo, first, every=True)
    assert (table.counts(table.bo)["grenade"], key in items_left(table.state, thug, first)) == (3, False)
    assert items_left(table.state, thug, second)[key].quantity == 4


def test_a_vehicle_is_for_sale_only_when_known_and_on_offer(table):
    ash, pat = table.ash, table.pat
    assert "vehicle" not in offers(table.state, pat).kinds
    with pytest.raises(OutOfDate, match="no longer on offer"):
        table.do(gear.buy_item, ash, table.hauler, by=pat)
    before = table.seen_by(pat)
    table.do(gear.set_price, table.secret, 5)
    assert table.seen_by(pat) == before
    table.do(gear.set_offer, table.hauler, is_open=True)
    table.do(gear.buy_item, ash, table.hauler, 800, by=pat)
    (ship,) = holds(table.state, table.kim)
    assert table.state.member(ship) == Member.of(replace(HAULER, crew_skills=(), notes=""), party=True)
    assert (table.state.vehicle(table.hauler), table.state.character(ash).credits) == (HAULER, 200)
    assert "Zyx" not in table.seen_by(table.state.get(Seat, pat.id))
    with pytest.raises(SwodesError, match="600 short"):
        table.do(gear.buy_item, ash, table.hauler, by=pat)


def test_everyone_in_the_party_shares_the_hold(table):
    ash, bo, ship = table.ash, table.bo, table.do(gear.give_vehicle, table.hauler)
    table.do(gear.put_in_hold, ash, table.key(ash, "medpac"), ship, by=table.pat)
    table.do(gear.load_hold, ship, "20 crates of ore", by=table.kim)
    assert table.counts(ship) == {"medpac": 1, "crate of ore": 20}
    key = table.key(ship, "medpac")
    table.do(gear.take_from_hold, bo, key, ship, by=table.kim)
    with pytest.raises(OutOfDate, match="left the hold"):
        table.do(gear.take_from_hold, ash, key, ship, by=table.pat)
    with pytest.raises(Forbidden, match="no such vehicle"):
        table.do(gear.put_in_hold, ash, table.key(ash, "medpac"), table.secret, by=table.pat)
    assert (table.counts(ash)["medpac"], table.counts(bo)["medpac"]) == (1, 1)


def test_a_templates_vehicle_is_chosen_by_its_player_or_later_by_the_gm(table):
    line = Gear("Stock light freighter")
    plan = Plan("Tam", template=character("Runner", template=True, gear=(line, Gear("Starship tool kit"))))
    with pytest.raises(OutOfDate, match="no longer on offer"):
        table.do(members.build_character, plan, vehicle_id=table.secret, by=table.kim)
    waiting = table.do(members.build_character, plan, by=table.kim)
    assert "Choose its vehicle" in table.seen_by(GM)
    table.do(gear.choose_vehicle, waiting, table.key(waiting, "stock light freighter"), table.hauler)
    table.do(gear.set_offer, table.hauler, is_open=True)
    assert vehicle_choices(table.state, table.kim, line) == {table.hauler: "Mule Hauler"}
    assert vehicle_choices(table.state, table.kim, Gear("Swoop")) == {}
    built = table.do(members.build_character, plan, vehicle_id=table.hauler, by=table.kim)
    assert [hold.vehicle for hold in holds(table.state, GM).values()] == ["Mule Hauler", "Mule Hauler 2"]
    assert "stock light freighter" not in {**table.counts(built), **table.counts(waiting)}


def test_offering_them_all_covers_species(table):
    species = add(table.campaign, Species("Orrow", {}))
    assert (list(hidden_patterns(table.state, GM)), hidden_patterns(table.state, table.pat)) == (
        [species],
        {},
    )


def test_a_power_too_many_warns_the_gm_and_can_be_removed(table):
    ash, pat = table.ash, table.pat
    assert table.do(gear.buy_item, ash, "choke", by=pat) == "Ash Verrow learns Choke."
    table.do(gear.buy_item, ash, "hum", by=pat)
    assert "knows 2 powers, but has the Force skills for 1" in repr(log_of(table.campaign, GM))
    hum = table.state.character(ash).powers[1].id
    table.do(powers.keep_up, ash, hum)
    with pytest.raises(Forbidden):
        table.do(powers.remove_power, ash, hum, by=table.kim)
    table.do(powers.remove_power, ash, hum, by=pat)
    listed = view_of(table.state, GM).powers.of(ash, table.state.member(ash))
    assert ([row.power.name for row in listed.rows], listed.too_many) == (["Choke"], "")


def test_a_dark_power_offers_the_gm_its_point_once_and_a_roll_below_the_total_turns(table):
    ash = table.ash
    table.do(gear.buy_item, ash, "choke")
    table.do(powers.use_power, ash, table.state.character(ash).powers[0].id, by=table.pat)
    (offer,) = view_of(table.state, GM).powers.dark_side
    assert not view_of(table.state, table.pat).powers.dark_side
    with pytest.raises(SwodesError, match="six-sided"):
        table.do(powers.answer_dark_side, offer, RollOptions(faces=(7,)), give=True)
    assert "does not turn" in table.do(powers.answer_dark_side, offer, RollOptions(faces=(1,)), give=True)
    with pytest.raises(OutOfDate):
        table.do(powers.answer_dark_side, offer, give=True)
    assert "turns to the dark side" in table.do(powers.give_dark_side_point, ash, "", RollOptions(faces=(1,)))
    assert table.state.character(ash).dark_side_points == 2
