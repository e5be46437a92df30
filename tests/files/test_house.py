import json
from dataclasses import fields
from fractions import Fraction
from pathlib import Path

import pytest

from swodes import SwodesError
from swodes.files import house
from swodes.rules.house import HouseRules

SAMPLE = Path(__file__).with_name("house-rules-v1.toml")


def test_a_version_1_file_sets_every_setting_that_it_had():
    rules, usual = house.read_rules(SAMPLE), HouseRules()
    unset = [one.name for one in fields(HouseRules) if getattr(rules, one.name) == getattr(usual, one.name)]
    assert unset == ["shields_roll"]
    assert (rules.specialisation_cost, rules.advanced_cost) == (Fraction(1, 3), Fraction(3, 2))
    assert list(rules.difficulties.values()) == [5, 10, 13, 20, 25, 31]


def test_a_file_with_no_version_line_is_version_1():
    assert house.rules_from_toml("fumbles = false") == HouseRules(fumbles=False)
    assert house.rules_from_toml("") == HouseRules()


@pytest.mark.parametrize("rules", [HouseRules(), house.read_rules(SAMPLE)], ids=["usual", "changed"])
def test_rules_survive_toml_json_and_a_form(rules):
    assert house.rules_from_toml(house.rules_to_toml(rules)) == rules
    assert house.rules_from_dict(json.loads(json.dumps(house.rules_to_dict(rules)))) == rules
    values = {setting.key: setting.value(rules) for setting in house.SETTINGS}
    assert (
        house.rules_from_form({key: str(value) for key, value in values.items() if value is not False})
        == rules
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_alike_however_it_was_saved(tmp_path, encoding):
    path = tmp_path / "house.toml"
    path.write_bytes("# Zoë’s table\r\nfumbles = false\r\n".encode(encoding))
    assert house.read_rules(path) == HouseRules(fumbles=False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("fumble = false", "'fumble' is not a setting. Did you mean fumbles?"),
        ("zzz = 1", "'zzz' is not a setting. The settings are: fumbles, ties"),
        ('fumbles = "no"', "fumbles must be true or false"),
        ("fumbles = 0", "fumbles must be true or false"),
        ('ties = "gm"', 'ties must be one of "initiator"'),
        ("ties = [1]", "ties must be one of"),
        ("spend_cost = true", "spend_cost must be a whole number"),
        ("spend_cost = 2.5", "spend_cost must be a whole number"),
        ("spend_limit = -1", "spend_limit must be a whole number from 0"),
        ("advanced_cost = nan", "advanced_cost must be a number above 0"),
        ('advanced_cost = "1/0"', "advanced_cost must be a number above 0"),
        ("difficulties = 3", "difficulties must be a table"),
        ("[difficulties]\nmodrate = 3", "Did you mean difficulties.moderate?"),
        ("[difficulties]\neasy = 15", "difficulties.moderate (15) must be above difficulties.easy (15)"),
        ("[damage_margins]\nfumbles = false", "Move fumbles above the line [damage_margins]"),
        ("version = 3\nnew = 1", "newer swodes"),
        ('version = "one"', "version must be a whole number"),
        ("\nfumbles = no", "line 2"),
        pytest.param("fumbles = " + "[" * 5000, "nested", id="deep"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, words):
    path = tmp_path / "house.toml"
    path.write_text(text)
    with pytest.raises(SwodesError) as refusal:
        house.read_rules(path)
    assert str(refusal.value).startswith(str(path))
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"difficulties.difficult": "12"}, "“Difficult” (12) must be above “Moderate” (15)."),
        ({"spend_cost": "0"}, "The setting “Skill points that one spend costs” must be a whole number"),
    ],
)
def test_a_form_is_told_of_its_errors_by_its_own_labels(form, message):
    with pytest.raises(SwodesError) as refusal:
        house.rules_from_form(form)
    assert str(refusal.value).startswith(message)
