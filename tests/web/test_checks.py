"""A book's checks against the party."""

import re

import pytest

from swodes.rules.character import Skill
from swodes.table.rolls.records import Call
from tests.table.party import character
from tests.web.test_books import upload

ADVENTURE = """# The gate

Finding the latch takes a Moderate search roll. Lifting the bar takes a Heroic lifting roll.

# The keeper

An Easy con or persuasion roll gets them past.
"""


def test_the_preparation_view_points_out_what_nobody_can_make_and_a_call_asks_for_each_ones_best(live, gm):
    book = upload(live, gm, ADVENTURE, "gate.md")
    assert "There is no party yet" in gm.get(f"/books/{book}/checks").text
    ash, bo = live.add(character()), live.add(character("Bo", skills=(Skill("persuasion", 9, "perception"),)))
    page = gm.get(f"/books/{book}/checks").text
    assert re.findall(r'<td class="\w*">([^<]*)<', page) == ["30%", "0%", "0%", "0%", "50%", "90%"]
    assert re.search(r"Nobody can make this one:</b>\s*<a [^>]*>Heroic lifting</a>\.", page)
    gm.post(re.findall(r'formaction="(/books/[^"]*)"', page)[-1]).raise_for_status()
    calls = [(call.skill, call.waiting, call.difficulty) for call in live.campaign.state.all(Call).values()]
    assert calls == [("con", (ash,), 10), ("persuasion", (bo,), 10)]
    gm.post("/undo")
    assert not live.campaign.state.all(Call)


@pytest.mark.parametrize(
    ("words", "skill", "statistic"),
    [
        ("an Easy shields roll", "starship shields", "mechanical"),
        ("a Moderate piloting roll", "space transports", "mechanical"),
        ("a Moderate repair roll", "droid repair", "technical"),
    ],
)
def test_a_short_name_asks_each_character_for_her_best_fitting_skill(live, gm, words, skill, statistic):
    book = upload(live, gm, f"# The storm\n\nGetting through takes {words}.\n", "storm.md")
    others = ("capital ship shields", "starfighter piloting", "armor repair")
    skills = (*(Skill(name, 7, statistic) for name in others), Skill(skill, 20, statistic))
    ash, bo = live.add(character()), live.add(character("Bo", skills=skills))
    page = gm.get(f"/books/{book}/checks").text
    assert "Nobody can" not in page
    assert re.findall(r'<td class="\w*">([^<]*)<', page)[1] == "100%"
    gm.post(re.findall(r'formaction="(/books/[^"]*)"', page)[0]).raise_for_status()
    calls = [(call.skill, call.waiting) for call in live.campaign.state.all(Call).values()]
    assert calls == [(statistic, (ash,)), (skill, (bo,))]
