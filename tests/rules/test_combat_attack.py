"""The terms of an attack: each is itemised, and each counts once."""

from dataclasses import replace
from fractions import Fraction

import pytest

from swodes import SwodesError
from swodes.rules.character import STATISTICS, Armour, Character, Gear, Skill, Vehicle, Weapon
from swodes.rules.combat.attack import Aim, Defence, chances, plan
from swodes.rules.combat.condition import Combatant, Condition, Effect, KeptPower, after_result, after_round
from swodes.rules.combat.vehicles import Damage
from swodes.rules.combat.wounds import Wounds
from swodes.rules.house import HouseRules
from swodes.rules.purposes import AttackRoll, ResistanceRoll, Situation, SkillRoll
from swodes.rules.terms import penalty, terms, total
from swodes.rules.weapons import UNARMED, blast_zones, skill_of

RULES = HouseRules()
PISTOL = Weapon("Heavy blaster pistol", 13, stun=9)
AXE = Weapon(
    "Vibro-axe", 7, adds_strength=True, maximum=16, damage_type="physical", notes="Moderate to wield"
)
SABER = Weapon("Lightsaber", 13)
CANNON = Weapon("Cannon", 13, fire_control=7)
SHIP = Combatant(Vehicle("Mule", 9, 11, 7, scale="Starfighter", skill="Space transports"))
JEDI = (
    Skill("lightsaber", 9, "dexterity"),
    Skill("sense", 2, kind="force"),
    Skill("control", -1, kind="force"),
)


def person(*skills, strength=6, armour=(), gear=(), **standing):
    statistics = dict.fromkeys(STATISTICS, 6) | {"strength": strength}
    return Combatant(Character("Ash", statistics, skills, armour=armour, gear=gear), **standing)


def shot(attacker, weapon=PISTOL, target=None, aim=None, mount=None, actions=1, **more):
    attack, situation = AttackRoll(weapon, mounted=bool(mount)), Situation(actions=actions, vehicle=mount)
    return plan(attacker, attack, target or person(), situation, RULES, aim or Aim(), **more)


def piloting(pilot, ship):
    return terms(pilot, SkillRoll("space transports"), Situation(vehicle=ship, piloting=True))


def test_reference_figure_strength_8_wounded_twice_with_armour_7_resists_at_15():
    hurt = Condition(Wounds("wounded_twice"), effects=(Effect("Stunned", -1, 2),))
    target = person(strength=8, armour=(Armour("Plate", 7, 4, -4),), condition=hurt)
    assert terms(target, ResistanceRoll("physical")) == (("Strength", 8), ("Plate", 7))
    assert total(terms(target, ResistanceRoll("energy"))) == 12


@pytest.mark.parametrize(
    ("state", "stuns", "actions", "value"),
    [("healthy", 0, 1, 0), ("wounded", 0, 1, -4), ("healthy", 1, 1, -4), ("healthy", 0, 2, -4),
     ("wounded", 0, 2, -7), ("healthy", 2, 1, -7), ("wounded_twice", 0, 2, -11), ("wounded", 1, 3, -14)],
)  # fmt: skip
def test_penalties_add_up_in_dice_and_convert_once(state, stuns, actions, value):
    condition = Condition(Wounds(state), effects=(Effect("Stunned", -1, 2),) * stuns)
    assert total(penalty(condition, actions)) == value


def test_an_attack_itemises_gear_armour_and_penalties_and_its_damage_suffers_none():
    attacker = person(
        Skill("blaster", 9, "dexterity"),
        armour=(Armour("Plate", 7, 4, -4),),
        gear=(Gear("Visor", 4, ("blaster",)), Gear("Rope", 4, ("climbing",))),
        condition=Condition(Wounds("wounded")),
    )
    planned = shot(attacker, replace(PISTOL, bonus=1), aim=Aim(modifier=2), actions=2)
    assert planned.attack == (
        ("Blaster", 9),
        ("Visor", 4),
        ("Plate", -4),
        ("Heavy blaster pistol", 1),
        ("Wounded, 2 actions", -7),
        ("Modifier", 2),
    )
    assert planned.damage == (("Heavy blaster pistol", 13),)


def test_a_specialisation_serves_the_weapon_that_it_names():
    attacker = person(Skill("blaster", 9, "dexterity"), Skill("blaster: heavy pistol", 14, "dexterity"))
    assert [total(shot(attacker, one).attack) for one in (PISTOL, Weapon("Blaster pistol", 9))] == [14, 9]


@pytest.mark.parametrize(
    ("name", "difficulty"), [("point-blank", 5), ("short", 10), ("medium", 15), ("long", 20)]
)
@pytest.mark.parametrize(("dice", "cover"), [(0, 0), (1, 4), (2, 7), (4, 14)])
def test_range_and_cover_set_the_difficulty(name, difficulty, dice, cover):
    planned = shot(person(), aim=Aim(name), cover_dice=dice)
    assert total(planned.difficulty()) == difficulty + cover
    assert total(planned.difficulty([Defence("Dodge", 3)])) == 3 + cover
    assert total(planned.difficulty([Defence("Full dodge", 3, full=True)])) == difficulty + 3 + cover


@pytest.mark.parametrize(
    ("strength", "force", "damage"), [(6, False, 13), (9, False, 16), (13, False, 16), (1, True, 14)]
)
def test_melee_damage_is_strength_plus_the_weapon_up_to_its_cap(strength, force, damage):
    planned = shot(person(strength=strength, force_point=force), AXE, cover_dice=4)
    assert (total(planned.damage), total(planned.difficulty()), planned.close) == (damage, 15, True)


@pytest.mark.parametrize(
    ("weapon", "namesake", "difficulty"),
    [
        (SABER, None, 20),
        (UNARMED, None, 5),
        (Weapon("Claws", 4, True), None, 5),
        (Weapon("Knife", 4, True), None, 10),
        (Weapon("Knife", 4, True, notes="Difficult to spot in a search"), None, 10),
        (Weapon("Knife", 4, True, notes="Easy to hide. Difficulty: 12"), None, 12),
        (Weapon("Knife", 4, True), Weapon("Knife", notes="Difficulty: Very Easy"), 5),
        (AXE, Weapon("Vibro-axe", notes="Difficulty: Very Difficult"), 15),
    ],
)
def test_close_combat_has_the_weapons_difficulty_or_its_namesakes_or_the_usual(weapon, namesake, difficulty):
    assert total(shot(person(), weapon, namesake=namesake).difficulty()) == difficulty


@pytest.mark.parametrize(
    ("weapon", "zones"),
    [
        (Weapon("Grenade", 13), (13,)),
        (Weapon("Stun grenade", stun=9), (9,)),
        (Weapon("Thermal detonator", 30, blast=(30, 23)), (30, 23)),
        (Weapon("Pipe", 9, notes="Blast radius: 4 meters"), (9,)),
        (Weapon("Charge", 4, adds_strength=True), ()),
        (PISTOL, ()),
    ],
)
def test_whatever_explodes_has_at_least_one_zone(weapon, zones):
    assert blast_zones(weapon) == zones


def test_a_force_point_doubles_levels_but_no_bonus_and_no_weapon():
    strong = person(Skill("blaster", 9, "dexterity"), armour=(Armour("Vest", 4, 4),), force_point=True)
    planned = shot(strong, replace(PISTOL, bonus=4))
    assert (total(planned.attack), total(planned.damage), total(planned.resistance(strong))) == (27, 13, 21)


def test_stun_settings_and_blast_zones_have_their_own_damage():
    assert total(shot(person(), aim=Aim(stun=True)).damage) == 9
    assert total(shot(person(), replace(PISTOL, stun=None), aim=Aim(stun=True)).damage) == 13
    assert shot(person(), Weapon("Stunner", stun=6)).stun
    grenade = Weapon("Grenade", 13, blast=(13, 9, 6))
    assert [total(shot(person(), grenade, aim=Aim(zone=zone)).damage) for zone in range(3)] == [13, 9, 6]


def test_lightsaber_combat_adds_sense_and_control_as_level_plus_5_and_only_once():
    jedi = person(*JEDI, condition=Condition(powers=(KeptPower("Lightsaber combat", 2, paid=True),)))
    planned = shot(jedi, SABER, aim=Aim(added="sense"))
    assert planned.attack == (("Lightsaber", 9), ("Sense", 7))
    assert planned.damage == (("Lightsaber", 13), ("Control", 4))
    assert total(terms(jedi, SkillRoll("lightsaber"))) == 16
    assert total(shot(jedi).attack) == total(terms(jedi, SkillRoll("dodge"))) == 6
    assert total(shot(person(*JEDI), SABER).attack) == 9
    assert total(shot(replace(jedi, force_point=True), SABER).attack) == 37  # 4D and 2D, doubled


def test_an_advanced_skill_that_joins_by_itself_is_not_added_again():
    sniping = Skill("sniping", 2, kind="advanced", prerequisites=("blaster",))
    assert total(shot(person(sniping), aim=Aim(added="sniping")).attack) == 6 + 7


def test_a_gunner_adds_fire_control_and_a_pilot_maneuverability_and_both_feel_ionisation():
    ship = replace(
        SHIP, condition=Condition(damage=Damage(maneuver_dice_lost=1), effects=(Effect("Ionised", -1, 2),))
    )
    crew = person(Skill("starship gunnery", 9, "mechanical"), condition=Condition(Wounds("wounded")))
    assert [value for _, value in shot(crew, CANNON, SHIP, mount=ship).attack] == [9, 7, -7]
    assert [value for _, value in piloting(crew, ship)] == [6, 7, -7]
    assert [value for _, value in piloting(ship, ship)] == [2, 7, -4]


def test_fire_control_in_place_of_skill_is_a_level():
    automatic = Weapon("Auto-turret", 9, fire_control_level=9)
    assert total(shot(SHIP, automatic, SHIP, mount=SHIP).attack) == 9
    assert (
        total(shot(person(Skill("starship gunnery", 13, "mechanical")), automatic, SHIP, mount=SHIP).attack)
        == 13
    )


def test_scale_helps_the_small_to_hit_and_dodge_and_the_large_to_harm_and_resist():
    up = shot(person(), target=SHIP)
    assert (total(up.attack), total(up.damage), total(up.resistance(SHIP))) == (6 + 21, 13, 9 + 7 + 21)
    assert total(up.difficulty([Defence("Evasion", 12)])) == 12
    down = shot(person(), CANNON, mount=SHIP)
    assert (total(down.attack), total(down.damage), total(down.resistance(person()))) == (6 + 7, 13 + 21, 6)
    assert (total(down.difficulty()), total(down.difficulty([Defence("Dodge", 12)]))) == (10, 12 + 21)
    assert total(shot(person(), replace(CANNON, scale="character"), mount=SHIP).damage) == 13


def test_a_stun_lasts_this_round_and_the_next_but_stays_counted():
    condition = after_result(person(), "stunned")
    costs = []
    for _ in range(3):
        costs.append(total(penalty(condition)))
        condition = after_round(condition)
    assert (costs, condition.wounds.stuns) == ([-4, -4, 0], 1)


def test_the_chances_of_an_attack_are_exact():
    odds = chances(
        shot(person(Skill("blaster", 13, "dexterity")), aim=Aim("long")), person(), RULES, stress=True
    )
    assert (odds.hit, odds.results["killed"]) == (Fraction(3, 10), Fraction(109, 1100))
    assert odds.at_least(2) == Fraction(3, 10) * Fraction(811, 1100)


@pytest.mark.parametrize(
    ("weapon", "skill"),
    [(PISTOL, "blaster"), (AXE, "melee combat"), (SABER, "lightsaber"), (Weapon("Claw", 4, True), "brawling"),
     (Weapon("Frag grenade", 13), "grenade"), (Weapon("Throwing knife", 4, True), "thrown weapons"),
     (Weapon("Odd thing", 9, skill="firearms"), "firearms")],
)  # fmt: skip
def test_a_weapon_with_no_skill_is_known_by_its_name(weapon, skill):
    assert skill_of(weapon) == skill


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"weapon": Weapon("Net")}, "no damage"),
        ({"aim": Aim("far")}, "not a range"),
        ({"aim": Aim(zone=2)}, "no blast zone"),
        ({"aim": Aim(added="sense")}, "no skill"),
        ({"aim": Aim(stun=True), "target": SHIP}, "nothing to a vehicle"),
    ],
)
def test_an_attack_that_cannot_be_worked_out_says_why(options, words):
    with pytest.raises(SwodesError, match=words):
        shot(person(), **options)
