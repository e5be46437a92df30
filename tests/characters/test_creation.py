from dataclasses import replace

import pytest

from swodes import SwodesError
from swodes.rules.audit import audit
from swodes.rules.character import STATISTICS, Species
from swodes.rules.creation import Plan, create, draft
from swodes.rules.house import HouseRules
from tests.characters.people import ORROW, RULES, built, levels

FULL = {"dex": 7, "mec": 7, "per": 7}


def test_rule_8_humans_start_at_2_and_add_21_with_at_most_7_to_one():
    mara = built(added=FULL)
    assert list(mara.statistics.values()) == [9, 2, 9, 9, 2, 2]
    assert (mara.species, mara.skill_points, mara.force_points) == ("Human", 15, 1)


def test_rule_8_other_species_have_other_base_scores():
    grul = built(base={"str": 6, "kno": -1, "tec": 0}, added={"str": 7})
    assert list(grul.statistics.values()) == [2, -1, 2, 2, 13, 0]


def test_rule_9_skills_start_at_their_statistic():
    mara = built(added=FULL, skills={"blaster: rifle": 2, "Blasters": 7, "tiles (per)": 1, "con: bluff": 3})
    assert levels(mara) == {"blaster": 16, "blaster: rifle": 18, "tiles": 10, "con: bluff": 12}


def test_exactly_25_free_levels_are_allowed():
    assert draft(Plan("M", skills={"con": 7, "hide": 7, "sneak": 7, "dodge": 4}), RULES)[1].breaches == ()


def test_unspent_points_are_allowed_and_counted():
    budget = audit(built(added={"dex": 5}, skills={"dodge": 3}), RULES).budget
    assert (budget.points_left, budget.levels_left) == (16, 22)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"added": {"dex": 8}}, "Dexterity takes 8 points, but at most 7"),
        ({"added": FULL | {"str": 1}}, "take 22 points, but there are 21"),
        ({"added": {"dex": -1}}, "Dexterity is 1, below its base of 2"),
        ({"skills": {"con": 8}}, "Con takes 8 free levels, but at most 7"),
        ({"skills": {"con": -1}}, "below the 2 at which it starts"),
        ({"skills": {"con": 7, "hide": 7, "sneak": 7, "dodge": 5}}, "26 free levels, but there are 25"),
        ({"skills": {"control": 1}}, "learned for 30 skill points"),
        ({"skills": {"medicine": 1}}, "learned for 6 skill points"),
        ({"species": ORROW, "added": {"kno": 8}}, "Knowledge is 10, but the species' range is 2 to 9"),
    ],
)
def test_overspending_is_refused_unless_the_gm_overrides_it(choices, message):
    with pytest.raises(SwodesError, match=message):
        built(**choices)
    found = audit(create(Plan("Mara", **choices), RULES, override=True), RULES)
    assert found.problems == ()
    assert message in found.notes[0]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"added": {"dex": 1, "Dexterity": 2}}, "given twice"),
        ({"skills": {"blaster": 1, "blasters": 2}}, "given twice"),
        ({"skills": {"blaster": 0, "dex": 2}}, "not a skill"),
        ({"added": {"strenght": 1}}, "Did you mean strength"),
        ({"skills": {"doge": 1}}, "Did you mean dodge"),
        ({"added": {"dex": 10**9}}, "past the limit"),
        ({"species": ORROW, "base": {"str": 4}}, "not both"),
        ({"species": Species("Half", {"dexterity": (2, 9)})}, "no range for Knowledge"),
    ],
)
def test_mistakes_that_no_override_allows(choices, message):
    with pytest.raises(SwodesError, match=message):
        create(Plan("Mara", **choices), RULES, override=True)


def test_a_human_by_ranges_comes_out_as_rule_8():
    human = Species("Human", dict.fromkeys(STATISTICS, (2, 9)), statistic_total=12)
    mara, budget = draft(Plan("Mara", added=FULL, species=human), RULES)
    assert (sum(mara.statistics.values()), budget.points_left, budget.breaches) == (33, 0, ())


@pytest.mark.parametrize(("total", "points"), [(12, 25), (8, 21), (5, 21), (None, 21)])
def test_a_species_shares_out_its_total_or_its_minimums_plus_21(total, points):
    assert draft(Plan("Grul", species=replace(ORROW, statistic_total=total)), RULES)[1].points == points


def test_a_species_ranges_replace_the_cap_of_7():
    grul = built(species=ORROW, added={"str": 10})
    assert (grul.statistics["strength"], grul.move, grul.abilities) == (16, "8", ORROW.abilities)


def test_house_rules_set_the_starting_skills():
    rules = HouseRules(starting_skill_levels=9, starting_skill_cap=9, starting_skill_points=0)
    assert built(rules=rules, skills={"con": 9}).skill_points == 0
    with pytest.raises(SwodesError, match="there are 9"):
        built(rules=rules, skills={"con": 9, "hide": 1})
