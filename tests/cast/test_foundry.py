import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from swodes import SwodesError
from swodes.books.cast import cast_data
from swodes.books.catalogue import catalogue_data
from swodes.books.foundry import cast_foundry, is_foundry
from swodes.rules.limits import MOST_TEXT
from tests.cast.lifting import cast, clean, levels, lifted, statistics


def item(name, kind, **system):
    return {"name": name, "type": kind, "system": system}


def listed(text):
    return catalogue_data(text.encode(), "pack.db").items


def attributes(**pips):
    return {
        key: {"base": pips.get(key, 6), "mod": 0, "score": 1}
        for key in ("agi", "kno", "mec", "per", "str", "tec")
    }


WARDEN = item(
    "Warden", "npc", attributes=attributes(agi=10), characterpoints={"value": 2}, fatepoints={"value": "1"}
) | {
    "_id": "a",
    "items": [
        item("Blaster", "skill", attribute="agi", base=1, mod=1),
        item("Carbine", "specialization", attribute="agi", base=5, skill="Blaster"),
        item("(A) Medicine", "skill", attribute="tec", base=3, isAdvancedSkill=True),
        item(
            "Carbine",
            "weapon",
            damage={"score": 15, "type": "e"},
            stats={"skill": "Blaster"},
            range={"short": 9, "medium": 30, "long": 90},
        ),
        item("Charge", "weapon", damage={"score": 0}, blast_radius={"1": {"damage": 6}, "2": {"damage": 3}}),
        item("Plate", "armor", pr=6, er=3)
        | {"effects": [{"changes": [{"key": "system.attributes.agi.mod", "value": "-3"}]}]},
        item("Alert", "specialability", description="<p>Gains +1D to <em>search</em>.</p>"),
    ],
}
SKIFF = item(
    "Skiff",
    "starship",
    toughness={"score": 12},
    maneuverability={"score": 9},
    shields={"value": 3},
    scale={"score": 18},
    sensors={"types": {"scan": {"score": 3, "range": 50}}},
) | {"items": [item("Laser", "starship-weapon", damage={"score": 18}, fire_control={"score": 6})]}


@pytest.mark.parametrize("key", ['"system"', '"data"'])
def test_an_actor(key):
    warden = clean(json.dumps(WARDEN).replace('"system":', f"{key}:"))
    assert statistics(warden) == [7, 2, 2, 2, 2, 2]
    assert levels(warden.skills) == {"blaster": 9, "blaster: carbine": 13, "medicine": -1}
    assert (warden.skill_points, warden.force_points) == (6, 1)
    assert [(w.damage, w.blast, w.ranges) for w in warden.weapons] == [(13, (), "9/30/90"), (16, (16, 6), "")]
    assert [(a.physical, a.energy, a.dexterity) for a in warden.armour] == [(7, 4, -4)]
    assert warden.abilities[0].text == "Gains +4 to search."


def test_a_ship():
    skiff = clean(json.dumps(SKIFF))
    assert (skiff.hull, skiff.maneuverability, skiff.shields, skiff.shields_source) == (9, 11, 4, "1D")
    assert (skiff.scale, skiff.sensors[0].bonus) == ("starfighter", 4)
    assert [(w.damage, w.fire_control) for w in skiff.weapons] == [(16, 7)]


@pytest.mark.parametrize(("damage", "doubts"), [({"muscle": False}, 1), ({"str": True}, 0)])
def test_an_old_melee_weapon_is_doubted(damage, doubts):
    axe = item("Axe", "weapon", subtype="Melee", damage={"score": 6, **damage})
    warden = lifted(json.dumps(WARDEN | {"items": [axe]}))
    assert (warden.member.weapons[0].damage, warden.member.weapons[0].adds_strength) == (7, True)
    assert len(warden.doubts) == doubts


def test_a_pack_reports_what_it_does_not_lift():
    records = [
        WARDEN,
        SKIFF,
        item("Rope", "gear", equipped={"value": False}),
        WARDEN | {"name": "Head Warden"},
    ]
    found = cast("\n".join((*map(json.dumps, records), '{"name": "cut')), "pack.db")
    assert [lifted.member.name for lifted in found.members] == ["Head Warden", "Skiff"]
    assert "Line 5" in found.warnings[0]
    assert "Rope" in found.warnings[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_known_by_content(encoding):
    assert is_foundry(json.dumps(WARDEN, indent=2).encode(encoding))
    assert not is_foundry(
        json.dumps({"name": "Ana", "type": "npc", "data": {"dexterity": "3D"}}).encode(encoding)
    )


def test_convert_points_to_cast(run, tmp_path):
    (tmp_path / "warden.json").write_text(json.dumps(WARDEN))
    result = run("convert", "warden.json")
    assert result.exit_code == 1
    assert "swodes cast" in result.stderr


@given(st.data())
def test_no_value_crashes_it(data):
    record = json.loads(json.dumps(data.draw(st.sampled_from([WARDEN, SKIFF]))))
    node = record
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not isinstance(node[key], dict | list) or data.draw(st.integers(0, 3)) == 0:
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, -7, 10**30, 1.5, "x", "\x1b", [], [1], {}, True]))
    found = cast_foundry(json.dumps(record).encode())
    assert len(found.members) + len(found.warnings) == 1


POWER = item(
    "Mind Haze",
    "manifestation",
    description="<p>Required Powers: Calm, Life Sense.</p>"
    "<p>Warning: A Jedi who uses it receives a Dark Side Point.</p>",
    activate=True,
    skills={
        "channel": {"value": True, "difficulty": "OD6S.DIFFICULTY_VERY_EASY"},
        "sense": {"value": False, "difficulty": "E"},
        "transform": {"value": True, "difficulty": "M"},
    },
)


def test_credits_dark_side_points_background_and_powers():
    own = {
        "custom1": {"value": "3"},
        "credits": {"value": 12500},
        "background": {"content": "<p>A barge</p>"},
    }
    warden = clean(json.dumps(WARDEN | {"system": WARDEN["system"] | own, "items": [POWER]}))
    assert (warden.dark_side_points, warden.credits, warden.notes) == (3, 12500, "Background: A barge")
    (haze,) = warden.powers
    assert [(roll.skill, roll.difficulty) for roll in haze.rolls] == [
        ("control", "very easy"),
        ("alter", "moderate"),
    ]
    assert (haze.kept_up, haze.requires) == (True, ("Calm", "Life Sense"))
    assert haze.dark_side == "A Jedi who uses it receives a Dark Side Point."


def test_a_weapon_that_only_stuns():
    net = item("Net", "weapon", damage={"score": 12, "str": True}, stun={"stun_only": True, "score": 0})
    (weapon,) = clean(json.dumps(WARDEN | {"items": [net]})).weapons
    assert (weapon.damage, weapon.stun, weapon.adds_strength) == (None, 9, False)


def test_a_template():
    scores = dict.fromkeys(("agi", "kno", "mec", "per", "str", "tec"), 9)
    items = [{"name": "Dodge", "type": "skill"}, {"name": "Rope", "type": "gear"}]
    scout = clean(
        json.dumps(item("Scout", "character-template", attributes=scores, credits=500, items=items))
    )
    assert (scout.template, statistics(scout), scout.credits) == (True, [6] * 6, 500)
    assert (scout.suggested_skills, scout.gear[0].name) == (("dodge",), "Rope")


def test_items_for_the_catalogue():
    rope = item("Rope", "gear", equipped={"value": False}, cost=25)
    entries = listed(json.dumps([WARDEN, rope, POWER]))
    assert [(entry.kind, entry.item.name) for entry in entries] == [("gear", "Rope"), ("power", "Mind Haze")]
    assert entries[0].item.cost == 25


STILL_WATER = """
<p><strong>Control Difficulty:</strong>&nbsp;<span>Mod</span><span style="color: red">erate.</span></p>
<p><b>Sense Difficulty: </b></p><ul><li>Easy for a pond;</li><li>Difficult for a sea.</li></ul>
<p><b>Alter Difficulty:</b></p><ul><li>Heroic, modified by proximity.</li></ul>
<p><strong>Required Powers:&nbsp;</strong><em>Calm,&nbsp;@Compendium[world.powers.a1]{Taste Rain}</em></p>
<p><em>This power must be kept &ldquo;up.&rdquo;</em></p>
<p><b>Effect: </b>The waves die down, and swimmers gain +1<i>D</i> to swimming.</p><h3>Storms</h3>
<p>They take a minute longer.</p>"""


@pytest.mark.parametrize("indent", [None, 4])
def test_a_pack_of_powers_is_read_from_its_descriptions(indent):
    powers = [item(name, "manifestation", description=STILL_WATER) for name in ("Still Water", "Flat Calm")]
    first, second = listed("\n".join(json.dumps(power, indent=indent) for power in powers))
    power = first.item
    assert (power.name, second.item.name, first.doubts) == ("Still Water", "Flat Calm", ())
    assert [(roll.skill, roll.difficulty) for roll in power.rolls] == [
        ("control", "moderate"),
        ("sense", None),
        ("alter", "heroic"),
    ]
    assert "Difficult for a sea" in power.rolls[1].text
    assert (power.requires, power.kept_up) == (("Calm", "Taste Rain"), True)
    assert "gain +4 to swimming" in power.description
    assert power.description.endswith("a minute longer.")


@pytest.mark.parametrize("description", ["", "It hums."])
def test_a_power_with_no_rolls_is_listed_to_check(description):
    (entry,) = listed(json.dumps(item("Hum", "manifestation", description=description)))
    assert (entry.item.description, len(entry.doubts)) == (description, 1)


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_a_compendium_export_gives_its_records(dump):
    records = [item("Rope", "gear", cost=25), item("Dart", "weapon", damage={"score": 9}), WARDEN]
    folder = item("#[CF_tempEntity]", "gear")
    export = dump({"package": "world.kit", "metadata": {"system": "od6s"}, "items": [*records, folder]})
    assert [entry.item.name for entry in listed(export)] == ["Rope", "Dart"]
    assert [one.member.name for one in cast(export, "kit.json").members] == ["Warden"]


def test_armour_that_is_not_equipped_is_stowed():
    coats = [item("Coat", "armor", pr=3, er=0, equipped={"value": worn}) for worn in (True, False)]
    warden = clean(json.dumps(WARDEN | {"items": coats}))
    assert [(armour.physical, armour.stowed) for armour in warden.armour] == [(4, False), (4, True)]
    assert [entry.item.stowed for entry in listed(json.dumps(coats))] == [False, False]


def test_records_in_yaml():
    found = cast(yaml.safe_dump_all([WARDEN, SKIFF]), "pack.yml")
    assert found == cast(json.dumps([WARDEN, SKIFF]), "pack.json")


def test_a_file_past_the_limit_is_refused_unparsed(monkeypatch):
    monkeypatch.setattr(json, "loads", lambda *_, **__: pytest.fail("It was parsed."))
    with pytest.raises(SwodesError, match="past the limit"):
        cast_data(b'[{"name": "A", "system": {}}' + b" " * MOST_TEXT + b"]", "big.json")
