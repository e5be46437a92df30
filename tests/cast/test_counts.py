"""The prose just above a block may say how many there are."""

import pytest

from tests.cast.lifting import cast

BLOCK = ". All stats are 2D except: blaster 4D. Move: 10.\n\n"


@pytest.mark.parametrize(
    ("prose", "name", "count"),
    [
        ("Six pirates on speeder bikes come over the ridge.", "Pirates", 6),
        ("Six pirates on speeder bikes:", "Pirate Raider", 6),
        ("Twenty meters on, 3 heavily armed crewmen guard the door.", "Crewman", 3),
        ("A pair of thugs waits here.", "Thug", 2),
        ("Half a dozen mercenaries sleep in the hold.", "Mercenary", 6),
        ("Six pirates follow their captain.", "Pirate Captain", 1),
        ("Four to six pirates are on watch.", "Pirates", 1),
        ("Of the 40 sailors aboard, five sailors are awake.", "Sailors", 1),
        ("When two pirates meet, they fight.", "Pirates", 1),
        ("Three hundred pirates riot.", "Pirates", 1),
        ("A hundred and six pirates riot.", "Pirates", 1),
        ("Four squads of five pirates attack.", "Pirates", 1),
        ("A squad of five pirates attacks.", "Pirates", 5),
        ("Two dozen pirates attack.", "Pirates", 24),
        ("The pirates have six days of food.", "Pirates", 1),
        ("Six pirates come over the ridge.", "Pirates (×4)", 4),
    ],
)
def test_a_count_in_the_prose_above(prose, name, count):
    assert [one.count for one in cast(f"{prose}\n\n{name}{BLOCK}").members] == [count]


def test_blocks_that_stand_together_share_the_prose_above_them():
    text = (
        f"Two thugs and a dozen dockers wait.\n\nThug{BLOCK}Dockers{BLOCK}The rest is quiet.\n\nThug{BLOCK}"
    )
    assert [one.count for one in cast(text).members] == [2, 12, 1]
