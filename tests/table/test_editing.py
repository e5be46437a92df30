"""Rows keep their identities, and what is typed means what it would in a book."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swodes.books.cast import cast_data
from swodes.rules.character import Ability, Armour, Gear, Power, PowerRoll, Sensor, Skill, Vehicle, Weapon
from swodes.rules.character_rows import plain_rows_by_id, rows_by_id, rows_with_ids
from swodes.rules.errors import SwodesError
from swodes.table.core.seat import GM
from swodes.table.core.state import Forbidden
from swodes.table.core.storage.serialisation import to_plain
from swodes.table.gear.commands import drop_item
from swodes.table.members.editing import FieldPath, add_row, edit_field, put_back, remove_row, removed_from
from swodes.table.rolls.view import log_of
from tests.characters.people import damage_dealt
from tests.table.party import add, character, new_campaign, seat_player


class Sheet:
    """A member in a campaign of its own, with a player."""

    def __init__(self, sheet=None, **changes):
        self.campaign = new_campaign()
        self.id = add(self.campaign, sheet or character(**changes))
        self.pat = seat_player(self.campaign, "Pat", self.id)[0]

    @property
    def now(self):
        return self.campaign.state.member(self.id).sheet

    def ids(self, part):
        return list(rows_by_id(getattr(self.now, part)))

    def do(self, command, *args, seat=GM):
        return self.campaign.do(seat, None, command, self.id, *args)

    def edit(self, path, text, was=None, *, row=None, seat=GM):
        """A number in the path, as in `weapons.1.damage`, picks that row of the sheet as it stands."""
        part, *rest = path.split(".")
        if rest[1:]:
            path, row = f"{part}.{rest[1]}", row or self.ids(part)[int(rest[0])]
        self.do(edit_field, FieldPath(path, row or ""), text, was, seat=seat)


NAMES = st.sampled_from(["Knife", "Rope", "Dirk"])


@given(st.lists(NAMES, max_size=5), st.lists(st.tuples(st.integers(0, 9), st.none() | NAMES), max_size=6))
def test_identities_outlast_any_renaming_and_removal(names, steps):
    rows = rows_by_id(Gear(name) for name in names)
    assert len(rows) == len(names)
    for rank, name in steps:
        if rows:
            key = list(rows)[rank % len(rows)]
            rows = {
                one: replace(row, name=name) if one == key else row
                for one, row in rows.items()
                if name or one != key
            }
        stored = rows_with_ids(rows)
        assert list(rows_by_id(stored)) == list(plain_rows_by_id(to_plain(stored))) == list(rows)
        rows = rows_by_id(stored)


def test_an_edit_finds_its_row_after_a_namesake_above_it_is_removed():
    ash = Sheet(weapons=(Weapon("Knife", 1), Weapon("Knife", 2), Weapon("Knife", 3)))
    first, second, _ = ash.ids("weapons")
    ash.do(remove_row, "weapons", first)
    ash.edit("weapons.1.damage", "12", "2", row=second, seat=ash.pat)
    assert [weapon.damage for weapon in ash.now.weapons] == [12, 3]
    with pytest.raises(SwodesError, match="removed by someone else"):
        ash.edit("weapons.0.notes", "Blunt", "", row=first)


def test_a_new_row_never_takes_the_edits_of_a_removed_one():
    ash = Sheet(gear=(Gear("Rope"),))
    (old,) = ash.ids("gear")
    ash.do(remove_row, "gear", old)
    ash.do(add_row, "gear", "Rope")
    with pytest.raises(SwodesError, match="removed"):
        ash.edit("gear.0.notes", "Frayed", row=old)


def test_a_renamed_weapon_takes_the_next_edits_made_as_they_were_typed():
    ash = Sheet()
    (row,) = ash.ids("weapons")
    for field, text, was in (
        ("name", "Old Betsy", "Blaster pistol"),
        ("damage", "5D", "9"),
        ("damage", "5D+1", "5D"),
    ):
        ash.edit(f"weapons.0.{field}", text, was, row=row)
    assert (ash.now.weapons[0].name, ash.now.weapons[0].damage) == ("Old Betsy", 14)


def test_skills_move_with_their_statistic():
    ash = Sheet()
    ash.edit("statistics.dexterity", "4D+1")
    assert [skill.level for skill in ash.now.skills] == [14, 12, 8]
    ash.edit("statistics.dexterity", "5")
    assert ash.now.skills == character().skills
    beast = Sheet(statistics={}, skills=(Skill("con", 3, "perception"), Skill("search", 8, "perception")))
    beast.edit("statistics.perception", "6")
    assert [skill.level for skill in beast.now.skills] == [6, 8]


LINES = [
    ("armour", "Blast vest (+1D physical, +1 energy)", {"physical": 4, "energy": 1}),
    ("armour", "Plate (+2D physical, +1D energy, -1D Dexterity)", {"physical": 7, "dexterity": -4}),
    ("weapons", "Vibro-ax (STR+3D, max 7D)", {"damage": 11, "adds_strength": True, "maximum": 20}),
    ("weapons", "Carbine (5D)", {"damage": 13, "adds_strength": False}),
    ("weapons", "Grenade (5D/4D/3D)", {"blast": (13, 9, 6)}),
    ("weapons", "Stun grenade (5D stun)", {"damage": None, "stun": 13}),
    ("gear", "Tool roll (+1D to droid repair)", {"bonus": 4, "skills": ("droid repair",)}),
]


@pytest.mark.parametrize(("part", "line", "figures"), LINES)
def test_a_typed_line_means_what_a_books_does_wherever_it_is_typed(part, line, figures):
    (lifted,) = cast_data(f"Tam. All stats are 2D. Equipment: {line}".encode(), "a.txt").members
    name, _, description = line.removesuffix(")").partition(" (")
    field = {"weapons": "damage", "armour": "physical", "gear": "bonus"}[part]
    ash = Sheet(weapons=(), armour=())
    for typed_under, text in ((part, line), ("gear", line), (part, name), (part, name)):
        ash.do(add_row, typed_under, text)
    ash.edit(f"{part}.2.name", line, name)
    ash.edit(f"{part}.3.{field}", description, "")
    rows = (*getattr(lifted.member, part), *getattr(ash.now, part))
    assert [{"name": row.name} | {key: getattr(row, key) for key in figures} for row in rows] == [
        {"name": name} | figures
    ] * 5


def test_damage_is_typed_with_its_cap_and_keeps_the_rest_of_the_weapon():
    ash = Sheet()
    ash.edit("weapons.0.damage", "STR+3D (max 7D)", "9")
    weapon = ash.now.weapons[0]
    assert (weapon.name, weapon.skill, damage_dealt(weapon, 5), damage_dealt(weapon, 12)) == (
        "Blaster pistol",
        "blaster",
        16,
        20,
    )


def test_a_stun_setting_may_add_to_strength():
    ash = Sheet()
    ash.edit("weapons.0.stun", "STR+1D")
    assert (damage_dealt(ash.now.weapons[0], 5), damage_dealt(ash.now.weapons[0], 6, stun=True)) == (9, 10)


def test_a_typed_code_is_converted_again_when_it_comes_to_add_to_strength():
    ash = Sheet()
    ash.edit("weapons.0.damage", "3D")
    ash.edit("weapons.0.adds_strength", "on")
    assert ash.now.weapons[0].damage == 11


@pytest.mark.parametrize("part", ["weapons", "armour", "gear"])
@pytest.mark.parametrize("name", ["DL-44 (modified)", "Mk 2 thing (spare)", "R2D2's gift", "Rope (20 m)"])
def test_a_name_with_no_figures_stays_as_it_was_typed(part, name):
    ash = Sheet()
    ash.do(add_row, part, name)
    assert getattr(ash.now, part)[-1].name == name


@pytest.mark.parametrize(("path", "text"), [("weapons.0.damage", "lots"), ("armour.0.physical", "thick")])
def test_figures_that_cannot_be_read_are_refused(path, text):
    with pytest.raises(SwodesError):
        Sheet().edit(path, text)


def test_skills_abilities_and_sensors_are_typed_with_their_dice():
    ash, tug = Sheet(skills=()), Sheet(Vehicle("Tug"))
    for line in ("con 4D+2", "sneak: 9", "blaster: carbine 5D", "space transports: YT 1300"):
        ash.do(add_row, "skills", line)
    ash.do(add_row, "abilities", "Keen nose: +1D to search")
    assert [(skill.name, skill.level) for skill in ash.now.skills] == [
        ("con", 11), ("sneak", 9), ("blaster: carbine", 13), ("space transports: yt 1300", 5),
    ]  # fmt: skip
    assert ash.now.abilities[0].text.startswith("+4")
    tug.do(add_row, "sensors", "Scan 25/1D")
    tug.do(add_row, "weapons", "Laser (fire control 2D, damage 4D)")
    assert replace(tug.now.sensors[0], mode="") == Sensor("", "25", 4)
    assert (tug.now.weapons[0].fire_control, tug.now.weapons[0].damage) == (7, 9)


def test_a_powers_rolls_are_typed_and_keep_the_books_words():
    ash = Sheet(powers=(Power("Hear", (PowerRoll("sense", None, "By distance"),)),))
    ash.edit("powers.0.rolls", "Sense, control: Very Easy, alter 12", "sense")
    wanted = (
        PowerRoll("sense", None, "By distance"),
        PowerRoll("control", "very easy"),
        PowerRoll("alter", 12),
    )
    assert ash.now.powers[0].rolls == wanted
    with pytest.raises(SwodesError, match="not a power's roll"):
        ash.edit("powers.0.rolls", "dodge easy")


@pytest.mark.parametrize("path", ["credits", "template", "weapons.0.cost", "powers.0.name"])
def test_a_player_cannot_edit_money_or_powers(path):
    ash = Sheet(powers=(Power("Hear"),))
    with pytest.raises(Forbidden):
        ash.edit(path, "900", seat=ash.pat)


def test_the_gm_alone_is_told_when_a_player_changes_a_number():
    ash = Sheet(armour=(Armour("Vest"),))
    ash.edit("notes", "Hates sand.", seat=ash.pat)
    ash.edit("armour.0.physical", "+40", seat=ash.pat)
    ash.do(add_row, "weapons", "Cannon (12D)", seat=ash.pat)
    told = [entry.text for entry in log_of(ash.campaign, GM).values() if entry.secret]
    assert told == ["Pat gives Ash Verrow 'Cannon (12D)'.", "Pat sets Ash Verrow's Vest physical to '+40'."]


STORY = "\n".join(f"Day {day}: nothing to report." for day in range(9))
FULL = character(
    gear=(Gear("Rope", notes="Frayed", cost=5), Gear("Rope", 4, ("climbing",), cost=9)),
    abilities=(Ability("Keen nose", "Tracks by scent."),),
    story=STORY,
    move="10",
)
TUG = Vehicle(
    "Tug",
    sensors=(Sensor("scan", "25", 4),),
    crew_skills=(Skill("astrogation", 6),),
    details={"cargo": "Ore"},
)


def remove_last(part):
    return lambda sheet: sheet.do(remove_row, part, sheet.ids(part)[-1], seat=sheet.pat)


def type_over(path, text=""):
    return lambda sheet: sheet.edit(path, text, seat=sheet.pat)


@pytest.mark.parametrize(
    ("start", "destroy"),
    [
        (FULL, lambda sheet: sheet.do(drop_item, f"gear.{sheet.ids('gear')[-1]}", seat=sheet.pat)),
        *((FULL, remove_last(part)) for part in ("weapons", "armour", "gear", "abilities")),
        *((FULL, type_over(path)) for path in ("story", "move", "gear.0.notes", "abilities.0.text")),
        (FULL, type_over("story", "x")),
        *((TUG, remove_last(part)) for part in ("sensors", "crew_skills")),
        (TUG, type_over("details.cargo")),
    ],
)
def test_whatever_a_player_destroys_is_logged_and_she_can_put_it_back_once(start, destroy):
    sheet = Sheet(start)
    lines = len(log_of(sheet.campaign, GM))
    destroy(sheet)
    assert sheet.now != start
    assert len(log_of(sheet.campaign, GM)) == lines + 1
    (removed,) = removed_from(sheet.campaign.state, sheet.pat, sheet.id)
    kit, _ = seat_player(sheet.campaign, "Kit")
    assert removed_from(sheet.campaign.state, kit, sheet.id) == {}
    with pytest.raises(Forbidden):
        sheet.do(put_back, removed, seat=kit)
    sheet.do(put_back, removed, seat=sheet.pat)
    assert sheet.now == start
    with pytest.raises(SwodesError, match="already"):
        sheet.do(put_back, removed, seat=sheet.pat)


def test_a_player_cannot_put_back_what_the_gm_took_or_has_already_given_back():
    ash = Sheet()
    assert "Undo" in ash.do(drop_item, f"weapons.{ash.ids('weapons')[0]}")
    remove_last("armour")(ash)
    ash.campaign.undo(GM, None)
    assert removed_from(ash.campaign.state, ash.pat, ash.id) == {}


def test_armour_that_is_put_back_does_not_pile_on_the_armour_worn_since():
    ash = Sheet()
    remove_last("armour")(ash)
    ash.do(add_row, "armour", "Plate (+2D physical)")
    ash.do(put_back, *removed_from(ash.campaign.state, ash.pat, ash.id), seat=ash.pat)
    assert [armour.name for armour in ash.now.worn_armour] == ["Plate"]
