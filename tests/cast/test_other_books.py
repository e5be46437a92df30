"""Other languages, other games and damaged text."""

import pytest

from tests.cast.lifting import CREATURE, FOREMAN, FREIGHTER, cast, clean, levels, lifted, statistics

FRENCH = """Garde
DEXTÉRITÉ 3D
Esquive 4D
SAVOIR 2D
MÉCANIQUE 2D
PERCEPTION 2D
VIGUEUR 2D+2
TECHNIQUE 2D
Points de Force : 1
Points de Personnage : 5
Déplacement : 10
Équipement : vibrolame (VIG+1D), armure (+2D physique, +1D énergie), 200 crédits
"""
GERMAN = """Wache
GESCHICKLICHKEIT 3W
Ausweichen 4W
WISSEN 2W
MECHANIK 2W
WAHRNEHMUNG 2W
STÄRKE 2W+2
TECHNIK 2W
Machtpunkte: 1
Charakterpunkte: 5
Bewegung: 10
Ausrüstung: Messer (STÄ+1W), Schutzweste (+2W physisch, +1W Energie), 200 Credits
"""
SPANISH = """Guardia
DESTREZA 3D
Esquivar 4D
CONOCIMIENTO 2D
MECÁNICA 2D
PERCEPCIÓN 2D
FORTALEZA 2D+2
TÉCNICA 2D
Puntos de Fuerza: 1
Puntos de Personaje: 5
Movimiento: 10
Equipo: cuchillo (FUE+1D), armadura (+2D físico, +1D energía), 200 créditos
"""


@pytest.mark.parametrize("text", [FRENCH, GERMAN, SPANISH], ids=["fr", "de", "es"])
def test_a_block_in_another_language(text):
    guard = lifted(text).member
    assert (statistics(guard), levels(guard.skills)) == ([6, 2, 2, 2, 4, 2], {"dodge": 9})
    assert (guard.force_points, guard.skill_points, guard.move, guard.credits) == (1, 15, "10", 200)
    assert [(w.damage, w.adds_strength) for w in guard.weapons] == [(4, True)]
    assert [(a.physical, a.energy) for a in guard.armour] == [(7, 4)]


@pytest.mark.parametrize("neighbour", [FOREMAN, CREATURE, FREIGHTER])
@pytest.mark.parametrize(
    "other",
    [
        "Duellist: Reflexes 3D, melee combat 4D, Coordination 2D, Physique 3D, Knowledge 5D, Presence 2D.",
        "Duellist\nAgility 3D, Coordination 2D, Physique 2D, Intellect 3D, Acumen 3D, Charisma 2D",
        "Duellist\nMight: 2D, Agility: 2D, Wit: 2D, Charm: 2D\nSkills: Dodge 5D, sword 4D",
    ],
)
def test_another_games_block_is_listed_and_joins_no_neighbour(neighbour, other):
    found = cast(f"{neighbour}{other}\n{neighbour}", "a.txt")
    assert [one.member for one in found.members] == [clean(neighbour)] * 2
    (warning,) = found.warnings
    assert "unsupported: Duellist (line " in warning


def test_one_other_statistic_is_a_custom_skill():
    assert levels(clean(FOREMAN.replace("Search 4D", "Charisma 4D")).skills)["charisma"] == 9


def test_a_zero_for_a_d_is_a_doubt():
    orsk = lifted(FOREMAN.replace("STRENGTH 4D", "STRENGTH 40"))
    assert ([(doubt.label, doubt.original) for doubt in orsk.doubts], orsk.missing) == (
        [("Strength", "40")],
        ("strength",),
    )


def test_words_that_a_paste_glued_or_broke():
    text = (
        "Clerk\nDEXTERITY 3DBlaster 4D, brawlingparry 4D, me-\nlee combat 5DKNOWLEDGE 2D"
        "MECHANICAL 2D+1PERCEP-\n"
        "TION 3DSTRENGTH 3DTECHNICAL 2DMove: 10Equip-\nment: Hold-\nout pis-\ntol (4D)\n"
    )
    clerk = clean(text, "a.txt")
    assert (statistics(clerk), clerk.move) == ([6, 2, 3, 6, 6, 2], "10")
    assert levels(clerk.skills) == {"blaster": 9, "brawling parry": 9, "melee combat": 13}
    assert clerk.weapons[0].name == "Hold-out pistol"


@pytest.mark.parametrize("end", ["Blaster 4D", "KNOWLEDGE 2D\nTact", "padded vest (+1D phys"])
def test_a_block_that_is_cut_short(end):
    whole, cut = cast(f"{CREATURE}\n{FOREMAN[: FOREMAN.index(end) + len(end)]}").members
    assert whole.problems == ()
    assert "the end" in [doubt.label for doubt in cut.doubts]
