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


def test_a_check_asks_those_who_are_ticked_or_the_one_whose_name_is_tapped(live, gm, open_page):
    from playwright.sync_api import expect

    book = upload(live, gm, ADVENTURE, "gate.md")
    ash, bo, cy = (live.add(character(name)) for name in ("Ash", "Bo", "Cy"))
    page = open_page(live.gm_secret, f"/books/{book}")

    def asked_by(tap):
        with page.expect_response(re.compile("/calls")):
            tap()
        return [*live.campaign.state.all(Call).values()][-1].waiting

    page.get_by_role("button", name="Choose who").click()
    page.locator("#called").get_by_label("Ash").check()
    page.locator("#called").get_by_label("Cy").check()
    page.reload()
    expect(page.locator("#call-summary")).to_have_text("asks Ash, Cy")
    check = page.get_by_role("button", name="Call for Moderate search roll")
    check.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Asks Ash, Cy")
    assert asked_by(page.get_by_role("button", name="Ask only Bo for Moderate search").click) == (bo,)
    assert asked_by(lambda: check.press("Enter")) == (ash, cy)
    page.mouse.move(0, 0)
    page.keyboard.press("Tab")
    assert asked_by(lambda: page.keyboard.press("Enter")) == (ash,)
    assert asked_by(lambda: check.press("Enter")) == (ash, bo, cy)
    for path in (f"/books/{book}", f"/books/{book}/checks"):
        page = open_page(live.gm_secret, path, phone=True)
        if not path.endswith("checks"):
            page.locator("#book-menu > summary").tap()
            page.get_by_role("button", name="Odds").tap()
        assert asked_by(page.get_by_role("button", name="Ask only Cy for Moderate search").tap) == (cy,)
