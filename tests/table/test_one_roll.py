"""A sheet, a call, a fight and the shown odds give the same terms, whatever the situation."""

import random
from dataclasses import replace

import pytest

from swodes import SwodesError, chance
from swodes.library.records import Book, CatalogueItem
from swodes.rules.character import Armour, Gear, Skill, Weapon
from swodes.rules.combat.attack import Aim
from swodes.rules.combat.losses import typed_loss
from swodes.rules.notation import Score
from swodes.rules.powers import LIGHTSABER_COMBAT_ID
from swodes.rules.terms import total
from swodes.table.books.records import Catalogue
from swodes.table.core import pending
from swodes.table.core.log import Entry
from swodes.table.core.seat import GM
from swodes.table.fight import (
    actions,
    attack_options,
    attacks,
    encounters,
    force_points,
    gm_overrides,
    results,
)
from swodes.table.fight.harm import deal_damage, logged_damage
from swodes.table.fight.panel import Draft, panel_view
from swodes.table.powers import commands as powers
from swodes.table.rolls import commands as rolling
from swodes.table.rolls.odds import find_odds, party_chances
from swodes.table.rolls.options import RollOptions
from swodes.table.rolls.records import Call
from swodes.table.rolls.view import copy_sheet
from swodes.table.view import view_of
from tests.table.fight.arena import FREIGHTER, JEDI, LIFT_ID, STARFIGHTER, Arena, brawl
from tests.table.party import logged_roll

AXE = Weapon("Vibro-axe", 7, adds_strength=True, damage_type="physical", bonus=1)
PISTOL = Weapon("Heavy pistol", 13, stun=9)
SPARE_SKILLS = (
    Skill("blaster", 9, "dexterity"),
    Skill("blaster: heavy pistol", 12, "dexterity", "specialisation", "blaster"),
    Skill("dodge", 7, "dexterity"),
    Skill("space transports", 11, "mechanical"),
    Skill("space transports: mule", 16, "mechanical", "specialisation", "space transports"),
    Skill("starship gunnery", 9, "mechanical"),
    Skill("medicine", 2, kind="advanced"),
)
SPARE_GEAR = (Gear("Sight", 4, ("blaster",)), Gear("Frame", 4, ("strength",)), Gear("Kit", 4, ("first aid",)))


def some(rng, choices):
    return tuple(one for one in choices if rng.random() < 0.5)


def any_situation(seed):
    """Ash in a fight with a random sheet, wounds, powers, turn and seat. Bo needs first aid."""
    rng = random.Random(seed)
    arena = brawl(
        skills=JEDI["skills"] + some(rng, SPARE_SKILLS),
        weapons=(JEDI["weapons"][0], AXE, PISTOL),
        powers=JEDI["powers"],
        gear=some(rng, SPARE_GEAR),
        armour=some(rng, [Armour("Plate", 7, 4, -4)]),
    )
    ash, (mule,) = arena["Ash"], arena.add(FREIGHTER, in_party=True)
    arena.add(STARFIGHTER)
    arena.do(gm_overrides.set_wounds, arena["Bo"], "wounded")
    steps = [
        (gm_overrides.set_wounds, ash, rng.choice(["wounded", "wounded_twice"])),
        (gm_overrides.add_effect, ash, "Dazzled", rng.choice([-2, -1, 1]), 2),
        (encounters.board, ash, mule, "pilot" if rng.random() < 0.7 else "gunner"),
        (gm_overrides.set_damage, mule, "light_damage", rng.randrange(2), rng.randrange(2)),
        (gm_overrides.add_effect, mule, "Ionised", -1, 2),
        (powers.keep_up, ash, LIGHTSABER_COMBAT_ID),
        (powers.keep_up, ash, LIFT_ID),
        (actions.declare, ash, rng.randrange(1, 4)),
        (attacks.attack, ash, arena["Thug 3"]),
        (force_points.force_point, ash),
    ]
    for step in some(rng, steps):
        arena.do(*step)
    return arena


def tried(arena, read, *command, **options):
    """What `read` finds after the command, which is then undone."""
    found = read(arena.do(*command, **options))
    arena.campaign.undo(GM, None)
    return found


def logged_terms(arena):
    return lambda entry_id: arena.state.get(Entry, entry_id).throws[0].terms


def action_terms(arena, slot="roll"):
    return lambda action_id: arena.action(action_id).rolls[slot].terms


def sheet_of(arena, member_id=None):
    return view_of(arena.state, GM).standing(member_id or arena.ash)


def sheet_rolls(arena, weapon_name, member_id=None):
    row = next(row for row in sheet_of(arena, member_id).weapon_rows() if row.weapon.name == weapon_name)
    return {roll.words: roll for roll in row.rolls}


def skill_terms(arena, skill):
    """The terms of a skill, once the sheet's page, its roll, a call and both kinds of odds have agreed."""
    shown = view_of(arena.state, arena.player).standing(arena.ash).skill(skill).terms
    assert tried(arena, logged_terms(arena), rolling.roll_skill, arena.ash, skill, seat=arena.player) == shown
    arena.do(rolling.call_for_roll, skill, [arena.ash])
    (call,) = arena.state.all(Call)
    assert tried(arena, logged_terms(arena), rolling.answer_call, call, arena.ash, seat=arena.player) == shown
    arena.campaign.undo(GM, None)
    (odds,), _ = find_odds(arena.state, arena.player, skill, Score())
    assert odds.level + odds.modifier == total(shown)
    chances = dict(party_chances(arena.state, skill, total(shown) + 5))
    assert chances["Ash"] == chance(0, 5, stress=True)
    return shown


every_situation = pytest.mark.parametrize("seed", range(24))


@every_situation
def test_each_skill_that_a_fight_rolls_has_the_terms_of_the_sheet_the_call_and_the_odds(seed):
    arena = any_situation(seed)
    ash, in_fight = arena.fighter("Ash"), action_terms(arena)
    evades = "space transports" if ash.record.pilot else "dodge"
    assert tried(arena, in_fight, actions.defend, ash.id) == skill_terms(arena, evades)
    assert tried(arena, in_fight, actions.first_aid, ash.id, arena["Bo"]) == skill_terms(arena, "first aid")
    parries = [skill_terms(arena, skill) for skill in ("lightsaber", "melee parry", "brawling parry")]
    assert tried(arena, in_fight, actions.defend, ash.id, parry=True) in parries
    if ash.record.aboard:
        gun = attack_options.options_of(arena.state, ash)[0]
        fired = tried(arena, in_fight, attacks.attack, ash.id, arena["Wasp"], gun.key)
        assert fired == skill_terms(arena, "starship gunnery")
        assert ("Fire control", 7) in fired
    if "Lift kept up" not in arena.badges("Ash"):
        use = tried(arena, lambda _: arena.view().uses[-1], powers.use_power, ash.id, LIFT_ID)
        assert use.steps[0].shown.roll.terms == skill_terms(arena, "alter")


@every_situation
def test_each_attack_damage_and_resistance_has_the_terms_of_the_sheet_and_of_the_forecast(seed):
    arena = any_situation(seed)
    ash, thug = arena.fighter("Ash"), arena["Thug 1"]
    for option in attack_options.weapon_options(ash.combatant.sheet.weapons, False):
        for words, shown in sheet_rolls(arena, option.weapon.name).items():
            aim = Aim(stun=words == "stun", difficulty=-99)
            in_fight = arena.action(arena.do(attacks.attack, ash.id, thug, option.key, aim)).rolls
            if words == "attack":
                arena.campaign.undo(GM, None)
            # Damage is rolled after its attack.
            shown = sheet_rolls(arena, option.weapon.name)[words]
            rolled = tried(arena, logged_terms(arena), rolling.roll_from_sheet, arena.ash, shown.key)
            assert in_fight["roll" if words == "attack" else "damage"].terms == rolled == shown.terms
            if words != "attack":
                arena.campaign.undo(GM, None)
        level = sheet_rolls(arena, option.weapon.name)["attack"].total
        attack_id = arena.view(arena.player).controls[ash.id].attack_id
        draft = Draft(attack_id, option.key, option.key, Aim(difficulty=level + 5))
        forecast = panel_view(arena.state, GM, arena.view(), ash.id, draft).attack.odds[thug]
        assert forecast.chances.hit == chance(0, 5, stress=True)
    for name in ("Ash", "Mule"):
        shown = sheet_of(arena, arena.fighter(name).key).resistances()
        resisted = action_terms(arena, "resistance")
        dealt = [
            tried(arena, lambda made, read=resisted: read(made[0]), deal_damage, [arena[name]], kind, 5)
            for kind in ("physical", "energy")
        ]
        assert [roll.terms for roll in shown] == list(dict.fromkeys(dealt))


def test_reference_figure_lightsaber_combat_attacks_at_18_for_damage_24_from_the_sheet():
    arena = Arena(**JEDI)
    arena.do(powers.keep_up, arena.ash, LIGHTSABER_COMBAT_ID)
    rolls = sheet_rolls(arena, "Lightsaber")
    assert (rolls["attack"].total, rolls["damage"].total) == (18, 24)
    assert sheet_of(arena).skill("lightsaber").total == 18


def test_a_force_point_doubles_strength_in_melee_damage_and_is_not_wasted_on_a_gun():
    arena = Arena(weapons=(AXE, PISTOL))
    with pytest.raises(SwodesError, match="would add nothing"):
        key = sheet_rolls(arena, "Heavy pistol")["damage"].key
        arena.do(rolling.roll_from_sheet, arena.ash, key, RollOptions(force_point=True))
    key = sheet_rolls(arena, "Vibro-axe")["damage"].key
    entry = arena.do(rolling.roll_from_sheet, arena.ash, key, RollOptions(force_point=True))
    assert logged_terms(arena)(entry) == (("Strength", 5), ("Force Point", 10), ("Vibro-axe", 7))


def test_reference_figure_strength_8_wounded_twice_with_armour_7_resists_at_15_from_the_sheet():
    arena = Arena(statistics={"strength": 8}, skills=(), armour=(Armour("Plate", 7, 7),))
    arena.do(gm_overrides.set_wounds, arena.ash, "wounded_twice")
    entry = arena.do(rolling.roll_from_sheet, arena.ash, "resist", seat=arena.player)
    roll = arena.state.get(Entry, entry).throws[0]
    assert (total(roll.terms), roll.stress, roll.spend_limit) == (15, True, 5)


def test_a_damaged_ships_sheet_has_what_is_left_and_cannot_fire_a_weapon_that_is_out():
    arena = brawl()
    (wasp,) = arena.add(replace(STARFIGHTER, shields=7))
    member = arena.fighter("Wasp").key
    key = sheet_rolls(arena, "Twin cannon", member)["damage"].key
    arena.do(gm_overrides.set_damage, wasp, "light_damage", 1, 1, ["Twin cannon"])
    sheet = sheet_of(arena, member)
    assert (sheet.maneuverability, sheet.shields, sheet.resistances()[0].total) == (4, 4, 6)
    assert sheet.skill("starfighter piloting").terms == tried(
        arena, action_terms(arena), actions.defend, wasp
    )
    assert sheet_rolls(arena, "Twin cannon", member) == {}
    with pytest.raises(SwodesError, match="no longer offers"):
        arena.do(rolling.roll_from_sheet, member, key)


@pytest.mark.parametrize("asked", ["space transports", "piloting"])
def test_a_seated_pilots_called_roll_adds_maneuverability(asked):
    skills = (Skill("space transports", 11, "mechanical"), Skill("starfighter piloting", 30, "mechanical"))
    arena = brawl(skills=skills)
    (mule,) = arena.add(replace(FREIGHTER, maneuverability=7), in_party=True)
    arena.do(encounters.board, arena["Ash"], mule, "pilot")
    arena.do(rolling.call_for_roll, asked, [arena.ash], RollOptions(difficulty=20))
    (call,) = arena.state.all(Call)
    roll = arena.state.get(Entry, arena.do(rolling.answer_call, call, arena.ash, dice=[5])).throws[0]
    assert (roll.total, roll.outcome) == (23, "success")
    assert sheet_of(arena, arena.fighter("Mule").key).counts_maneuverability


def test_a_bare_statistic_is_no_action_and_a_skill_is_the_next_one():
    arena = brawl()
    arena.attack("Ash", "Thug 1")
    assert (sheet_of(arena).skill("perception").modifier, sheet_of(arena).skill("search").modifier) == (0, -4)


def test_points_spent_from_the_sheet_rule_out_a_force_point_that_round():
    arena = brawl()
    arena.do(pending.spend, logged_roll(arena.do(rolling.roll_skill, arena.ash, "search")))
    with pytest.raises(SwodesError, match="same round as skill points"):
        arena.do(force_points.force_point, arena["Ash"])


def test_a_melee_weapon_takes_the_difficulty_of_its_namesake_in_a_book():
    arena = brawl(weapons=(AXE,))
    assert total(arena.action(arena.attack("Ash", "Thug 1")).difficulty) == 10

    def add_book(act):
        book = act.add(Book("gear.md", "file"))
        item = CatalogueItem("axe", book, weapon=Weapon("Vibroax", 7, True, notes="Difficulty: Moderate"))
        act.put(book, Catalogue((item,)))

    arena.do(add_book)
    assert total(arena.action(arena.attack("Ash", "Thug 2")).difficulty) == 15


def test_stun_damage_knocks_out_however_high_it_is_and_a_logged_stun_roll_is_known_for_one():
    arena = brawl(weapons=(PISTOL,))
    (hit,) = arena.do(deal_damage, [arena["Thug 1"]], "energy", 40, stun=True)
    arena.do(results.accept, hit)
    assert arena.badges("Thug 1") == ("Knocked out",)
    entries = [arena.do(rolling.roll_level, 13, gm_text=words) for words in ("does 13 stun damage", "a fall")]
    keys = (sheet_rolls(arena, "Heavy pistol")[words].key for words in ("stun", "damage"))
    entries += [arena.do(rolling.roll_from_sheet, arena.ash, key) for key in keys]
    assert [logged_damage(arena.state, entry).stun for entry in entries] == [True, False, True, False]
    with pytest.raises(SwodesError, match="nothing to a vehicle"):
        arena.do(deal_damage, arena.add(FREIGHTER), "energy", 13, stun=True)


def test_a_grenade_with_one_damage_number_catches_several():
    arena = brawl(weapons=(Weapon("Grenade", 13),))
    made = arena.do(attacks.blast, arena["Ash"], {arena["Thug 1"]: 0, arena["Thug 2"]: 0})
    assert [arena.terms(action, "damage") for action in made] == [{"Grenade": 13}] * 2


@pytest.mark.parametrize("how", ["accept", "change", "change to nothing", "accept all"])
def test_what_is_typed_from_a_ships_damage_table_is_kept_however_the_hit_is_settled(how):
    arena = brawl()
    (mule,) = arena.add(FREIGHTER)
    (hit,) = arena.do(deal_damage, [mule], "energy", 21)
    if how == "accept all":
        arena.do(results.accept_all, [hit], {hit: typed_loss("Fuel leak")})
    else:
        result = {"accept": "", "change": "heavy_damage", "change to nothing": "none"}[how]
        arena.do(results.accept, hit, result, losses=[typed_loss("Fuel leak")])
    assert arena.fighter("Mule").combatant.condition.damage.other_losses == ("Fuel leak",)


def test_taps_on_the_sheet_in_a_fight_are_actions_and_calls_and_secret_rolls_are_not():
    arena = brawl()
    arena.do(rolling.call_for_roll, "search", [arena.ash])
    arena.do(rolling.roll_skill, arena.ash, "search", seat=arena.player)
    arena.do(rolling.roll_skill, arena.ash, "sneak", RollOptions(secret=True))
    key = sheet_rolls(arena, "Blaster pistol")["attack"].key
    entries = [arena.do(rolling.roll_skill, arena.ash, "dodge")]
    entries += [arena.do(rolling.roll_from_sheet, arena.ash, key) for _ in range(2)]
    assert [total(logged_terms(arena)(entry)[1:]) for entry in entries] == [0, -4, -7]


def test_a_copys_sheet_rolls_as_that_copy():
    arena = brawl()
    thug = arena.fighter("Thug 2")
    arena.do(gm_overrides.set_wounds, thug.id, "wounded")
    in_fight = tried(arena, action_terms(arena), attacks.attack, thug.id, arena["Ash"])
    attack, _ = copy_sheet(arena.state, thug.record.member, thug.id).standing.weapon_rows()[0].rolls
    assert (
        logged_terms(arena)(arena.do(rolling.roll_from_sheet, thug.id, attack.key))
        == attack.terms
        == in_fight
    )
    assert list(view_of(arena.state, GM).copies[thug.record.member].values()) == [
        "Thug 1",
        "Thug 2",
        "Thug 3",
    ]
    with pytest.raises(SwodesError, match="not your character"):
        arena.do(rolling.roll_from_sheet, thug.id, attack.key, seat=arena.player)


def test_a_ships_own_crew_neither_flies_nor_fires_once_someone_has_its_seat():
    arena = brawl()
    arena.do(encounters.board, arena["Ash"], arena.add(STARFIGHTER, in_party=True)[0], "pilot")
    wasp = arena.fighter("Wasp").key
    assert list(sheet_rolls(arena, "Twin cannon", wasp)) == ["damage"]
    for skill in ("starfighter piloting", "starship gunnery"):
        with pytest.raises(SwodesError, match="Someone aboard"):
            arena.do(rolling.roll_skill, wasp, skill)


@pytest.mark.parametrize(("attacker", "target"), [("Wasp", "Ash"), ("Ash", "Wasp")])
def test_a_weapons_damage_that_is_dealt_from_the_log_keeps_its_scale(attacker, target):
    arena = brawl()
    arena.add(STARFIGHTER)
    shot = tried(arena, arena.action, attacks.attack, arena[attacker], arena[target], sure=True)
    member = arena.fighter(attacker).key
    entry = arena.do(rolling.roll_from_sheet, member, sheet_rolls(arena, shot.label, member)["damage"].key)
    (dealt,) = arena.do(deal_damage, [arena[target]], "energy", None, entry)
    for slot in ("damage", "resistance"):
        assert action_terms(arena, slot)(dealt) == shot.rolls[slot].terms


def test_one_who_is_out_is_not_called_with_the_rest_has_no_odds_and_rolls_marked():
    arena = Arena()
    arena.do(gm_overrides.set_wounds, arena.ash, "incapacitated")
    arena.do(rolling.call_for_roll, "search", [])
    assert [call.waiting for call in arena.state.all(Call).values()] == [(arena.bo,)]
    assert dict(party_chances(arena.state, "search", 10))["Ash"] is None
    entry = arena.do(rolling.roll_skill, arena.ash, "stamina", seat=arena.player)
    assert arena.state.get(Entry, entry).throws[0].label == "Stamina, while incapacitated"
