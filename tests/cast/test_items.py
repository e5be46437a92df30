import pytest

from swodes import SwodesError
from swodes.books.catalogue import catalogue_data
from swodes.entries.read.typed_lines import parse_armour, parse_item, parse_sensor, parse_weapon
from swodes.rules.character import Sensor
from tests.cast.lifting import lifted


@pytest.mark.parametrize(
    "line",
    [
        "Blast vest (+1D physical, +1 energy)",
        "Vibro-ax (STR+3D, max 7D)",
        "Gas grenade (4D/3D/2D stun)",
        "Cloak (+1D to hide and sneak)",
        "Rope (20 m)",
    ],
)
def test_a_typed_line_means_what_a_books_does(line):
    guard = lifted(f"Guard. All stats are 2D.\nEquipment: {line}").member
    assert (parse_item(line),) == (*guard.weapons, *guard.armour, *guard.gear)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("STR+3D (max 7D)", {"name": "", "damage": 11, "adds_strength": True, "maximum": 20}),
        ("Knife, STR+2", {"name": "Knife", "damage": 2}),
        ("STR", {"damage": 0, "adds_strength": True}),
        ("STR+1D stun", {"damage": None, "stun": 4, "stun_adds_strength": True}),
        ("Stun pistol (4D)", {"damage": None, "stun": 9}),
        ("Stun baton (STR+1D, 5D stun)", {"damage": 4, "stun": 13}),
        ("Strength +4, at most 13", {"damage": 4, "maximum": 13, "notes": ""}),
        ("Blaster (damage 13, stun 9)", {"damage": 13, "stun": 9, "notes": ""}),
        ("13/9/6", {"damage": 13, "blast": (13, 9, 6)}),
    ],
)
def test_a_typed_weapon(line, wanted):
    assert {key: getattr(parse_weapon(line), key) for key in wanted} == wanted


@pytest.mark.parametrize(
    ("parse", "line"),
    [(parse_armour, "Vest (4 or so)"), (parse_weapon, "Gun (about 4 or so)"), (parse_sensor, "Scan 4")],
)
def test_figures_that_cannot_be_read_are_refused(parse, line):
    with pytest.raises(SwodesError, match="Write"):
        parse(line)


def test_a_typed_sensor():
    assert (parse_sensor("Scan: 25/1D"), parse_sensor("Focus")) == (
        Sensor("scan", "25", 4),
        Sensor("focus", "", 0),
    )


def item(**fields):
    text = "## Thing\n" + "".join(f"**{label}:**  {value}\n" for label, value in fields.items())
    (entry,) = catalogue_data(text.encode(), "a.md").items
    return entry


def test_an_entrys_fields():
    weapon = item(Range="3-10/30/120", Damage="5D (ignores shields)", Notes="Jams on 2D damage.").item
    assert (weapon.damage, weapon.ranges) == (13, "3-10/30/120")
    assert weapon.notes == "Jams on 2 damage. Damage: 13 (ignores shields)."


def test_damage_that_is_only_a_bonus_adds_strength_with_a_doubt():
    entry = item(Cost="20", Damage="+3D")
    assert (entry.item.damage, entry.item.adds_strength, bool(entry.doubts)) == (11, True, True)
