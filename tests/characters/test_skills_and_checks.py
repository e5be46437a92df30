from dataclasses import replace

import pytest

from swodes import SwodesError, level
from swodes.rules import skills
from swodes.rules.character import Character, Gear, Skill
from swodes.rules.checks import check, fitting_skills
from swodes.rules.combat.condition import Combatant
from swodes.rules.purposes import SkillRoll
from swodes.rules.terms import terms, total
from tests.characters.people import PILOT


def rolled(character, name, force_point=False):
    return terms(Combatant(character, force_point=force_point), SkillRoll(name))


def test_every_name_and_alias_leads_to_its_own_skill():
    for name in (*skills.STATISTIC_OF, *skills.FORCE_SKILLS, *skills.ADVANCED_SKILLS):
        assert skills.usual_skill(name.title()) == name
    for alias, name in skills.ALIASES.items():
        assert skills.usual_skill(alias) == name == skills.usual_skill(name)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Alien Races", "alien species"),
        ("first_aid", "first aid"),
        ("Lightsabre", "lightsaber"),
        ("Repulsorlift Op.", "repulsorlift operation"),
        ("(A) Medicine", "medicine"),
        ("Blasters:Heavy  Pistol", "blaster: heavy pistol"),
    ],
)
def test_spellings(written, name):
    assert skills.canonical(written) == name


@pytest.mark.parametrize(
    ("typed", "meant"), [("blastr", "blaster"), ("astro", "astrogation"), ("tile gmes", "tile games")]
)
def test_a_mistyped_name_suggests_the_nearest(typed, meant):
    with pytest.raises(SwodesError, match=f"Did you mean {meant}"):
        check(PILOT, typed)


def test_an_unraised_skill_rolls_at_its_statistic():
    assert rolled(PILOT, "Astrogation") == (("Astrogation (Mechanical)", 9),)


def test_a_specialisation_that_was_not_taken_rolls_at_its_skill():
    assert [check(PILOT, name).level for name in ("blaster: rifle", "heavy pistol", "con: bluff")] == [
        14,
        16,
        5,
    ]


def test_a_skill_that_has_overtaken_its_specialisation_is_rolled_instead():
    who = replace(PILOT, skills=(Skill("con", 9, "perception"), Skill("con: bluff", 7, "perception")))
    assert check(who, "con: bluff").level == 9


def test_a_speciality_does_not_hide_a_statistic():
    who = replace(PILOT, skills=(Skill("scholar: knowledge", 20, "knowledge"),))
    assert check(who, "knowledge").level == 4


def test_armour_slows_dexterity_and_its_skills_only():
    assert rolled(PILOT, "dex")[1:] == rolled(PILOT, "running")[1:] == (("Salvage suit", -4),)
    assert rolled(PILOT, "strength")[1:] == ()


def test_an_advanced_skill_joins_its_prerequisite_as_its_level_plus_5():
    assert rolled(PILOT, "first aid")[1:] == (("Medicine (advanced)", 4), ("Field kit", 4))
    assert total(rolled(PILOT, "medicine")) == -1


def test_a_force_point_doubles_the_dice_of_levels_and_not_bonuses():
    who = Character("Ana", {"strength": level("4D")})
    assert total(rolled(who, "lifting", force_point=True)) == level("8D")
    assert total(rolled(PILOT, "first aid", force_point=True)) == 2 * (7 + 4) + 5 + 4


def test_gear_joins_a_skills_specialisations_and_a_statistics_skills():
    who = replace(PILOT, armour=(), gear=(Gear("Sight", 2, ("Blasters",)), Gear("Frame", 4, ("str",))))
    assert [total(rolled(who, name)[1:]) for name in ("heavy pistol", "lifting", "dodge", "medicine")] == [
        2,
        4,
        0,
        0,
    ]


def test_a_first_edition_skill_is_rolled_for_each_of_its_parts():
    who = replace(PILOT, skills=(Skill("hide/sneak", 11, "perception"),))
    assert check(who, "hide").level == check(who, "sneak").level == 11


def test_what_cannot_be_rolled():
    with pytest.raises(SwodesError, match="has not learned control"):
        check(PILOT, "control")
    with pytest.raises(SwodesError, match="has no Knowledge"):
        check(Character("Marsh cat", {"strength": 9}), "survival")
    assert check(PILOT, "barge poling", fallback="mechanical").level == 9


@pytest.mark.parametrize(
    ("asked", "learned", "fitting"),
    [
        ("shields", ["starship shields", "sensors"], ["starship shields"]),
        ("Shield", ["capital ship shields"], ["capital ship shields"]),
        ("piloting", ["space transports", "beast riding"], ["space transports"]),
        ("piloting", ["starship piloting"], ["starfighter piloting", "space transports"]),
        ("piloting", ["podracer piloting"], ["podracer piloting"]),
        ("piloting", ["piloting"], ["piloting"]),
        ("piloting", ["space transports: old barges"], ["mechanical"]),
        ("repair", ["computer programming/repair", "first aid"], ["computer programming/repair"]),
        ("repair", [], ["technical"]),
        ("gunnery", ["blaster"], ["mechanical"]),
        ("parry", ["melee parry", "brawling parry"], ["brawling parry", "melee parry"]),
        ("engineering", [], ["engineering"]),
        ("engineering", ["droid engineering"], ["droid engineering"]),
        ("blaster", ["vehicle blasters"], ["blaster"]),
        ("xenobotany", [], ["xenobotany"]),
    ],
)
def test_a_short_name_gives_the_skills_that_fit_or_their_statistic(asked, learned, fitting):
    character = replace(PILOT, skills=tuple(Skill(name, 9) for name in learned))
    assert list(fitting_skills(character, asked)) == fitting
