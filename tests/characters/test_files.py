import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swodes import SwodesError
from swodes.files.character import from_toml, to_toml, updated_toml
from swodes.files.character_data import from_dict, to_dict, to_report
from swodes.rules.advancement import award, buy
from swodes.rules.audit import audit
from swodes.rules.character import Ability, Character, Gear, Hold, PowerRoll, Skill, Vehicle
from swodes.rules.credits import add_credits
from tests.characters.people import ORROW, PILOT, RULES, SAMPLES, TINKER, TUG, built, damage_dealt, levels

TEXT = (SAMPLES / "character-1.toml").read_text(encoding="utf-8")


def test_version_1_files_still_read():
    assert (PILOT.name, levels(PILOT)["tile games"], PILOT.weapons[1].maximum) == ("Maëlle Torvân", 9, 13)
    assert PILOT.skills[1] == Skill("blaster: heavy pistol", 16, "dexterity", "specialisation", "blaster")
    assert (TUG.hull, TUG.sensors[1].bonus, ORROW.ranges["strength"]) == (11, 4, (6, 16))
    assert audit(PILOT, RULES).problems == ()


def test_version_2_files_read():
    assert (TINKER.credits, TINKER.weapons[0].cost, TINKER.armour[0].stowed) == (1250, 275, True)
    assert (TINKER.weapons[1].stun_only, damage_dealt(TINKER.weapons[1], 2, stun=True)) == (True, 6)
    assert TINKER.powers[0].rolls == (PowerRoll("sense", "easy", "Easy"),)
    assert [roll.difficulty for roll in TINKER.powers[1].rolls] == [12, None]


def test_version_3_files_read():
    droid, barge = (
        from_toml((SAMPLES / name).read_bytes()) for name in ("template-3.toml", "vehicle-3.toml")
    )
    assert (droid.starting_skill_levels, droid.weapons[0].quantity, droid.gear[0].quantity) == (60, 2, 3)
    assert [(one.name, one.quantity) for one in barge.hold.gear] == [("Crate of salt", 40)]
    assert (barge.hold.armour[0].quantity, barge.hold.weapons[0].damage) == (4, 13)


@pytest.mark.parametrize("sample", ["vehicle-1.toml", "vehicle-3.toml"])
@pytest.mark.parametrize("hold", [Hold(), Hold(gear=(Gear("Rope", quantity=2), Gear("Lamp")))])
def test_a_hold_can_change_in_a_vehicles_file(sample, hold):
    text = (SAMPLES / sample).read_bytes()
    changed = replace(from_toml(text), hold=hold)
    assert from_toml(updated_toml(text, changed)) == from_toml(to_toml(changed)) == changed


def test_a_version_1_file_becomes_version_3_when_it_is_changed_and_loses_nothing():
    assert "version = 3" in updated_toml(TEXT, award(PILOT, 3))
    richer = replace(add_credits(PILOT, 500, "Salvage"), powers=TINKER.powers)
    text = updated_toml(TEXT, richer)
    assert from_toml(text) == richer
    assert set(TEXT.splitlines()) - set(text.splitlines()) == {"version = 1"}
    assert text.startswith("version = 3\n")


def test_a_powers_rolls_can_change_in_a_file_that_has_them():
    changed = replace(TINKER, powers=(replace(TINKER.powers[0], rolls=TINKER.powers[1].rolls),))
    assert from_toml(updated_toml((SAMPLES / "template-2.toml").read_bytes(), changed)) == changed


def test_a_rows_identity_stays_out_of_files_and_json():
    marked = replace(PILOT, gear=(Gear("Rope", id="row-17"),))
    assert "row-17" not in to_toml(marked) + json.dumps(to_report(marked))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"easy"', '"tricky"', r"rolls\[1\].difficulty must be a number or one of very easy"),
        ("cost = 275", "quantity = 0", "quantity is past the limit: it must be from 1"),
        ("cost = 275", "cost = -1", "cost is past the limit"),
        ("credits = 1250", 'credits = "lots"', "credits must be a whole number"),
    ],
)
def test_a_mistake_in_a_version_2_key_is_reported(old, new, message):
    with pytest.raises(SwodesError, match=message):
        from_toml((SAMPLES / "template-2.toml").read_text(encoding="utf-8").replace(old, new))


ODD_SKILLS = (
    Skill("blaster", 9, "strength", source="4D"),
    Skill("dodge", 9),
    Skill("web spinning", 0),
    Skill("tiles: speed", 4, "perception", "specialisation", "tiles"),
    Skill("surgery", -1, kind="advanced", prerequisites=("first aid",)),
)


@pytest.mark.parametrize(
    "member", [PILOT, TUG, ORROW, TINKER, built(), Character("", {}, ODD_SKILLS), Vehicle("Raft", 0)]
)
def test_round_trips(member):
    assert from_toml(to_toml(member)) == member == from_dict(json.loads(json.dumps(to_dict(member))))


@settings(max_examples=60)
@given(st.text() | st.text("\"'\\\n\r\x1b\x7f#=[] a"))
def test_any_text_stays_text(text):
    member = replace(built(), name=text, notes=text, abilities=(Ability(text, text),))
    rewarded = award(member, 1, text)
    assert from_toml(updated_toml(to_toml(member), rewarded)) == rewarded
    assert from_toml(to_toml(replace(TUG, details={text: text}))).details == {text: text}


def test_a_skill_printed_twice_is_kept_twice():
    twice = Character("Echo", {}, (Skill("con", 4, "perception"), Skill("con", 6, "perception")))
    assert to_report(from_toml(to_toml(twice)))["skills"] == {"con": 4, "con (2)": 6}


def test_the_examples_in_a_new_file_work():
    head, examples = to_toml(built()).split("\n# [[weapons]]")
    mara = from_toml(head + re.sub(r"(?m)^#(?! The| Every)", "", "\n# [[weapons]]" + examples))
    assert (len(mara.weapons), len(mara.armour), len(mara.gear), audit(mara, RULES).problems) == (1, 1, 1, ())


def test_comments_and_layout_survive_and_only_changed_lines_differ():
    text = TEXT.replace("[[weapons]]", "# My guns\n[[weapons]]", 1).replace(
        "skill_points = 7", "skill_points = 7 # !"
    )
    after = buy(buy(award(PILOT, 30), "blaster", RULES), "con", RULES)
    expected = text.replace("= 7 # !", "= 16 # !").replace("blaster = 14", "blaster = 15")
    expected = expected.replace("version = 1", "version = 3")
    assert updated_toml(text, after).startswith(
        expected.replace("medicine = -1\n", "medicine = -1\ncon = 6\n")
    )


@pytest.mark.parametrize(
    "text",
    [
        'name = "A"\n[statistics]\ndexterity = 4',
        'Name = "A"\n"Skill Points" = 3\n[Statistics]\nDex = 4\n[Skills]\nBlasters = 6\nfirst_aid = 2',
        'name="A"\nstatistics = { dex = 4 }\nskills = { blaster = 6 }\nledger = [{points=0, reason=""}]',
        'name = "A"\nstatistics.dex = 4\nskills.blaster = 6\nledger = []',
        'name = "A"\n[statistics]\ndex = 4\n[skills.blaster]\nlevel = 6\nsource = "3D"',
        'name = "A"\n[statistics]\ndex = 4\n[skills]\nblaster = { level = 6, source = "3D" }',
        'name = "A"\n[statistics]\ndex = 4\n[skills]\nblaster = { source = "3D", level = 6 }',
        'name = "A"\n[[ledger]]\npoints=0\nreason=""\n[statistics]\ndex=4\n[[ledger]]\npoints=0\nreason="b"',
    ],
)
def test_a_players_own_layout_can_be_changed(text):
    text = f"# top\n{text}  # end"
    after = award(from_toml(text), 99)
    for name in ("blaster", "dex", "tiles (dex)"):
        after = buy(after, name, RULES)
    changed = updated_toml(text, after)
    assert to_dict(from_toml(changed)) == to_dict(after)
    assert ("# top" in changed, "# end" in changed) == (True, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_however_it_was_saved(encoding):
    saved = TEXT.replace("\n", "\r\n").encode(encoding)
    assert from_toml(saved) == PILOT
    assert updated_toml(saved, award(PILOT, 1)) == updated_toml(TEXT, award(PILOT, 1)).replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 4\nwings = 2", "version 4 file, from a newer swodes"),
        ("version = 1", 'version = "one"', "version must be a whole number"),
        ("dodge = 12", "dodge = 4D+2", "line 26 .* not a dice code"),
        ("dodge = 12", 'dodge = "4D+2"', r"skills.dodge .* 4D\+2 is 11 as a level"),
        ("dodge = 12", "dodge = 12\ndodge = 1", "line 27 .* twice"),
        ("dodge = 12", "dodge = 12\nDodge = 1", "skills.Dodge is there twice"),
        ("dodge = 12", "melee parry = 12", "line 26 .* in quotes"),
        ("version = 1", "```toml\nversion = 1", "line 1 .* Remove the ``` lines"),
        ("dodge = 12", "dodge =\u00a012", "line 26 .* no-break space"),
        ("dodge = 12", "doge = 12", "skills.doge is not a usual skill. Did you mean dodge"),
        ("dodge = 12", "dodge = 1.5", "skills.dodge must be a whole number"),
        ("dodge = 12", "dodge = true", "skills.dodge must be a whole number"),
        ("dodge = 12", "dodge = 10001", "skills.dodge is past the limit"),
        ("dodge = 12", "dodge = " + "9" * 5000, "too long"),
        ("dodge = 12", "dodge = " + "[" * 5000, "too deep"),
        ("dodge = 12", "force_points = 2", "skills.force_points .* Move"),
        ("strength = 3", "strenght = 3", "statistics.strenght.* Did you mean strength"),
        ("force_points = 2", "force_pionts = 2", "Did you mean force_points"),
        ("force_points = 2", "force_points = -2", "force_points .* from 0"),
        ('"Salvage pilot"', "“Salvage pilot”", "line 4 .* straight quotes"),
        ('name = "Spanner"', "", r"weapons\[2\].name is missing"),
        ('"physical"', '"sharp"', r"weapons\[2\].damage_type must be one of physical, energy"),
        ("dexterity = -4", "dexterity = 4", "Write it as -4"),
        ("[[armour]]", "[armour]", r"\[\[armour\]\]"),
        ('name = "Comlink"', 'name = "Comlink"\nmove = 3', "Move move above"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_reported_with_its_key_or_line(old, new, message):
    with pytest.raises(SwodesError, match=message) as caught:
        from_toml(TEXT.replace(old, new, 1))
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("member", [PILOT, TUG, ORROW])
def test_a_value_of_any_wrong_shape_is_a_swodes_error(member):
    lines, refused = to_toml(member).splitlines(), 0
    for rank, line in enumerate(lines):
        for value in ('""', "[]", "[[1]]", "{}", "{ a = 1 }", "1.5", "2020-01-01") if " = " in line else ():
            try:
                from_toml("\n".join([*lines[:rank], f"{line.split(' = ')[0]} = {value}", *lines[rank + 1 :]]))
            except SwodesError:
                refused += 1
    assert refused > 3 * len(lines)
