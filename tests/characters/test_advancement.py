from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swodes import SwodesError
from swodes.files.character import from_toml, to_toml, updated_toml
from swodes.rules.advancement import award, buy, price, step_cost, with_skill
from swodes.rules.audit import audit
from swodes.rules.character import Character, Gear, Skill
from swodes.rules.house import HouseRules
from tests.characters.people import PILOT, RULES, built, levels


def costs(character, name, to=None, rules=RULES):
    return [step.cost for step in price(character, name, rules, to).steps]


def test_rule_9_a_raise_costs_the_new_level():
    mara = built(9, added={"dex": 4})
    assert costs(mara, "dodge", 9) == [7, 8, 9]
    after = buy(mara, "dodge", RULES, 9)
    assert (levels(after), after.skill_points, after.ledger[-1].points) == ({"dodge": 9}, 0, -24)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("skill", [1, 1, 1, 2, 3, 4, 5]),
        ("force", [1, 1, 1, 2, 3, 4, 5]),
        ("specialisation", [1, 1, 1, 1, 2, 2, 3]),
        ("advanced", [2, 2, 2, 4, 6, 8, 10]),
        ("statistic", [1, 1, 10, 20, 30, 40, 50]),
    ],
)
def test_the_cost_of_reaching_levels_minus_1_to_5(kind, expected):
    assert [step_cost(kind, level, RULES) for level in range(-1, 6)] == expected


def test_a_statistic_takes_its_own_skills_up_with_it():
    after = buy(award(PILOT, 83), "dex", RULES)
    gained = {name: level - levels(PILOT)[name] for name, level in levels(after).items()}
    assert [name for name in gained if gained[name]] == ["blaster", "blaster: heavy pistol", "dodge"]
    assert (after.statistics["dexterity"], after.skill_points, sum(gained.values())) == (9, 0, 3)


def test_a_specialisation_starts_at_its_skill_and_then_moves_alone():
    mara = buy(built(100, skills={"con": 4}), "con: bluff", RULES)
    assert (levels(mara), mara.ledger[-1].points) == ({"con": 6, "con: bluff": 7}, -4)
    assert levels(buy(mara, "con", RULES, 8)) == {"con": 8, "con: bluff": 7}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("medicine", [6, 2, 2, 4]),
        ("(A) cybernetics", [6, 2, 2, 4]),
        ("control", [30, 1, 1, 2]),
        ("farsight (Force)", [30, 1, 1, 2]),
    ],
)
def test_advanced_and_force_skills_are_learned_at_minus_1(name, expected):
    assert costs(built(), name, 2) == expected
    learned = buy(built(15), name, RULES)
    assert (learned.skills[0].level, learned.skills[0].statistic) == (-1, None)
    assert costs(learned, name, 2) == expected[1:]


def test_house_rules_set_every_cost():
    rules = HouseRules(
        cheapest_raise=2,
        statistic_cost=5,
        specialisation_cost=Fraction(1),
        advanced_cost=Fraction(3),
        learn_advanced_cost=9,
        learn_force_cost=12,
    )
    mara = built(base={"str": -1})
    assert costs(mara, "lifting", 3, rules) == [2, 2, 2, 3]
    assert costs(mara, "dex", None, rules) + costs(mara, "con: bluff", None, rules) == [15, 3]
    assert costs(mara, "medicine", 0, rules) + costs(mara, "sense", None, rules) == [9, 6, 12]


def test_one_point_short_is_refused_unless_the_gm_steps_in():
    mara = built(8, added={"dex": 4})
    with pytest.raises(SwodesError, match=r"costs 24 skill points \(7 \+ 8 \+ 9\), but Mara has 23"):
        buy(mara, "dodge", RULES, 9)
    assert buy(mara, "dodge", RULES, 9, override=True).skill_points == -1
    assert buy(mara, "dodge", RULES, 9, free=True).skill_points == 23


@pytest.mark.parametrize(
    ("name", "to", "message"),
    [
        ("dodge", 2, "already 2"),
        ("sense", -2, "begins at -1"),
        ("dodge", 10_001, "past the limit"),
        ("medicine: surgery", None, "must learn medicine"),
        ("", None, "not a skill"),
        ("blaster:", None, "not a skill"),
    ],
)
def test_purchases_that_make_no_sense(name, to, message):
    with pytest.raises(SwodesError, match=message):
        price(built(), name, RULES, to)


def test_a_balance_from_elsewhere_enters_the_ledger():
    converted = Character("Old hand", {"strength": 6}, skill_points=9)
    assert [(row.points, row.reason) for row in award(converted, 3).ledger] == [
        (9, "Opening balance"),
        (3, "Award"),
    ]
    edited = award(replace(PILOT, skill_points=50), 1)
    assert (edited.ledger[-2].points, audit(edited, RULES).notes) == (
        43,
        ("Ledger: Balance edited by hand, +43.",),
    )


def test_a_converted_character_is_held_to_no_budget():
    found = audit(
        Character("Old hand", {"strength": 30}, (Skill("lifting", 44, "strength"),), skill_points=9), RULES
    )
    assert (found.problems, found.budget) == ((), None)


@pytest.mark.parametrize(
    ("edited", "problem"),
    [
        (replace(PILOT, skill_points=8), "skill_points is 8, but the ledger adds up to 7"),
        (with_skill(PILOT, PILOT.skills[0], 16), "Blaster is 2 higher than the ledger explains"),
        (with_skill(PILOT, Skill("con", 5, "perception"), 8), "26 free levels"),
        (with_skill(PILOT, Skill("alter", -2, kind="force"), -1), "learned for 30"),
        (replace(PILOT, statistics={**PILOT.statistics, "strength": 4}), "22 points"),
        (
            replace(PILOT, skills=PILOT.skills[:-1]),
            "raised medicine to -1, but the character does not have it",
        ),
        (replace(PILOT, gear=(Gear("Lens", 4, ("serch",)),)), "Did you mean search"),
        (replace(PILOT, gear=(Gear("Lens", 4),)), "no skills for it to join"),
    ],
)
def test_edits_by_hand_are_found(edited, problem):
    [found] = audit(edited, RULES).problems
    assert problem in found


NAMES = [
    "dex",
    "str",
    "blaster",
    "blasters: rifle",
    "blaster: pistol",
    "lifting",
    "lifting: crates",
    "medicine",
]
NAMES += ["medicine: surgery", "sense", "tiles (str)", "(A) cybernetics", "nonsense"]
ACTIONS = st.integers(-40, 200) | st.tuples(
    st.sampled_from(NAMES),
    st.none() | st.integers(-2, 12),
    st.sampled_from([{}, {"override": True}, {"free": True}]),
)


@settings(max_examples=60)
@given(st.lists(ACTIONS, min_size=3, max_size=14))
def test_the_ledger_always_explains_the_balance_and_the_levels(actions):
    mara = built(base={"str": -1}, added={"dex": 3}, skills={"blaster": 2, "blaster: rifle": 1})
    text = to_toml(mara)
    for action in actions:
        try:
            mara = (
                award(mara, action)
                if isinstance(action, int)
                else buy(mara, action[0], RULES, action[1], **action[2])
            )
        except SwodesError:
            continue
        text = updated_toml(text, mara)
        found = audit(mara, RULES)
        assert sum(entry.points for entry in mara.ledger) == mara.skill_points
        assert (found.problems, found.budget.points_left, found.budget.levels_left) == ((), 18, 22)
    assert from_toml(text) == mara
