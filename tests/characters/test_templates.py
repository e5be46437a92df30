"""Characters built from templates, and their credits."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from swodes import SwodesError
from swodes.files.character import from_toml, to_toml
from swodes.rules.advancement import buy
from swodes.rules.audit import audit
from swodes.rules.character import Character, CreditEntry, Gear
from swodes.rules.creation import Plan, create, draft
from swodes.rules.credits import add_credits
from swodes.rules.house import HouseRules
from swodes.rules.templates import spread_levels, suggested_skills
from tests.characters.people import ORROW, RULES, SAMPLES, TINKER, levels

FILE = SAMPLES / "template-2.toml"


def test_a_character_keeps_its_templates_statistics_and_belongings_and_adds_the_usual_skills():
    tam = create(Plan("Tam", skills={"droid repair": 7, "sense": 2}, template=TINKER), RULES)
    assert (tam.name, tam.type, tam.template, tam.move) == ("Tam", "Wandering Tinker", False, "10")
    assert (tam.statistics, levels(tam)) == (TINKER.statistics, {"sense": 1, "droid repair": 16})
    assert (tam.weapons, tam.gear, tam.powers) == (TINKER.weapons, TINKER.gear, TINKER.powers)
    assert (tam.skill_points, tam.force_points, tam.credits) == (15, 2, 1250)
    assert tam.credit_ledger == (CreditEntry(1250, "Starting credits"),)
    found = audit(from_toml(to_toml(buy(tam, "sense", RULES))), RULES)
    assert (found.problems, found.budget.levels_left) == ((), 16)


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"added": {"str": 1}}, "1 too many"),
        ({"skills": {"blaster": 8}}, "at most 7"),
        ({"skills": {"sense": 8}}, "at most 7"),
        ({"skills": {"alter": 1}}, "is learned for 30"),
        ({"species": ORROW}, "a template or a species"),
        ({"template": replace(TINKER, statistics={"strength": 2})}, "has no Dexterity or Knowledge"),
    ],
)
def test_a_template_is_held_to_the_budget(choices, message):
    with pytest.raises(SwodesError, match=message):
        create(Plan("Tam", **{"template": TINKER} | choices), RULES)


def test_only_real_skills_are_offered():
    assert list(suggested_skills(TINKER))[::4] == ["sense", "value", "tile games (perception)"]
    assert "whittling" not in suggested_skills(TINKER)


@pytest.mark.parametrize(("free", "cap"), [(25, 7), (25, 3), (0, 7), (9, 0), (200, 7)])
def test_the_spread_uses_what_it_can_of_the_budget_and_no_more(free, cap):
    rules = HouseRules(starting_skill_levels=free, starting_skill_cap=cap)
    budget = draft(Plan("", skills=spread_levels(TINKER, rules), template=TINKER), rules)[1]
    assert (budget.breaches, budget.levels_spent) == ((), min(free, 12 * cap))


def test_the_spread_starts_with_the_weapons_and_leaves_the_players_choices():
    assert list(spread_levels(TINKER, RULES))[:3] == ["blaster", "dodge", "sense"]
    spread = spread_levels(TINKER, RULES, {"Blasters": 1})
    assert (spread["Blasters"], "blaster" in spread, sum(spread.values())) == (1, False, 25)


def test_the_spread_favours_the_best_statistic_and_the_templates_vehicle():
    suggested = ("astrogation", "bargain", "beast riding", "brawling", "dodge", "space transports", "value")
    statistics = dict.fromkeys(TINKER.statistics, 4) | {"mechanical": 8}
    runner = Character("Runner", statistics, template=True, suggested_skills=suggested)
    few = HouseRules(starting_skill_levels=12)
    assert list(spread_levels(runner, few)) == ["dodge", "space transports", "astrogation"]
    owner = replace(runner, statistics=statistics | {"mechanical": 2}, gear=(Gear("Old light freighter"),))
    assert "space transports" in spread_levels(owner, few)


def test_a_force_skill_that_a_template_lists_with_no_dice_can_be_begun():
    adept = replace(TINKER, skills=(), powers=(), suggested_skills=("control", *TINKER.suggested_skills))
    built = create(Plan("Tam", skills=spread_levels(adept, RULES), template=adept), RULES)
    assert (levels(built)["control"], audit(built, RULES).problems) == (2, ())


def test_a_templates_own_budget_counts_in_the_command_and_in_its_check(run):
    run("character", "new", "tam.toml", "--template", SAMPLES / "template-3.toml", "--spread")
    built = from_toml(Path("tam.toml").read_bytes())
    assert (audit(built, RULES).budget.levels_spent, built.starting_skill_levels) == (60, None)
    assert [ability.name for ability in built.abilities] == ["Honest circuits"]
    assert run("character", "check", "tam.toml").exit_code == 0


def test_credits_are_explained_by_their_ledger():
    paid = add_credits(TINKER, -250, "Fuel")
    assert paid.credit_ledger == (CreditEntry(1250, "Opening balance"), CreditEntry(-250, "Fuel"))
    with pytest.raises(SwodesError, match="has 1,000 credits: 1 short"):
        add_credits(paid, -1001, "Bribe")
    assert "ledger adds up to 1000" in audit(replace(paid, credits=5), RULES).notes[-1]


def shown(run):
    return json.loads(run("character", "show", "tam.toml", "--json").output)


def test_the_command_builds_from_a_templates_file_and_keeps_its_credits(run):
    built = run("character", "new", "tam.toml", "--template", FILE, "--skill", "con=7", "--spread")
    assert "Credits 1,250" in built.output
    assert (shown(run)["skills"]["con"], shown(run)["unspent"]["skill_levels"]) == (14, 0)
    assert (
        "pays 50 credits"
        in run("character", "award", "tam.toml", "--credits", -50, "--reason", "Fuel").output
    )
    assert "50 short" in run("character", "award", "tam.toml", "--credits", -1250).output
    assert "    -50     1200  Fuel" in run("character", "show", "tam.toml", "--ledger").output
    assert run("character", "check", "tam.toml").exit_code == 0


def test_the_dialogue_needs_only_a_name(run):
    run("character", "new", "tam.toml", "--template", FILE, "--ask", input="Tam Orlo\n\n")
    assert (shown(run)["name"], shown(run)["unspent"]["skill_levels"]) == ("Tam Orlo", 0)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--template", "Tinker"], "with --book FILE"),
        (["--template", SAMPLES / "character-1.toml"], "is a character, not a template"),
        (["--template", "Tinker", "--book", "book.txt"], "has no template"),
        (["--spread"], "needs a --template"),
    ],
)
def test_a_template_that_cannot_be_found_is_explained(run, words, message):
    Path("book.txt").write_text("Tam Orlo. All stats are 2D except: blaster 4D+2.")
    assert message in run("character", "new", "tam.toml", *words).output
    assert not Path("tam.toml").exists()
