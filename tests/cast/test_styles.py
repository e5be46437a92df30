"""Each stat block of styles.txt gives exactly what is written under it."""

import re
from pathlib import Path

import pytest

from swodes.files.character import from_toml, to_toml
from swodes.rules.character import STATISTICS, Character, Vehicle
from swodes.rules.checks import check
from swodes.rules.skills import canonical
from tests.cast.lifting import cast

_PARTS = re.split(r"(?m)^@@ ?(.*)\n", Path(__file__).with_name("styles.txt").read_text(encoding="utf-8"))
CASES = dict(zip(_PARTS[1::4], zip(_PARTS[2::4], _PARTS[4::4], strict=True), strict=True))


def damage(weapon):
    if weapon.stun_only:
        return f"stun {weapon.stun}"
    return f"STR{weapon.damage:+}" if weapon.adds_strength else str(weapon.damage)


def summary(member):
    if isinstance(member, Character):
        counts = {
            "move": member.move,
            "points": member.skill_points,
            "force": member.force_points,
            "dark": member.dark_side_points,
        }
        scores = [member.statistics.get(name) for name in STATISTICS]
        lists = [
            (f"{skill.name} {skill.level}" for skill in member.skills),
            map(damage, member.weapons),
            (f"{armour.physical}/{armour.energy}/{armour.dexterity}" for armour in member.armour),
            (f"{label} {count}" for label, count in counts.items() if count),
        ]
    elif isinstance(member, Vehicle):
        scores = [member.hull, member.maneuverability, member.shields]
        lists = [
            (f"{skill.name} {skill.level}" for skill in member.crew_skills),
            (f"{weapon.damage}:{weapon.fire_control}" for weapon in member.weapons),
        ]
    else:
        scores = [f"{least}/{most}" for least, most in member.ranges.values()]
        lists = [(), (), (), [f"total {member.statistic_total}"]]
    numbers = " ".join("-" if score is None else str(score) for score in scores)
    return " | ".join((member.name, numbers, *map(", ".join, lists)))


def parts(line):
    """Any spelling of a skill will do."""
    name, scores, skills, *rest = map(str.strip, f"{line}||||".split("|")[:6])
    levels = (skill.rpartition(" ") for skill in skills.split(", "))
    return name, scores, {canonical(skill): level for skill, _, level in levels}, *rest


@pytest.mark.parametrize("title", CASES)
def test_style(title):
    text, expected = CASES[title]
    found = cast(text, "book.txt")
    assert [parts(summary(one.member)) for one in found.members] == [
        parts(line) for line in expected.split("\n") if line
    ]
    if title.endswith("(warns)"):
        assert any(one.problems for one in found.members)
    else:
        assert found.warnings == ()
        for one in found.members:
            assert (one.missing, one.unread, [doubt for doubt in one.doubts if not doubt.id]) == ((), (), [])


def test_a_layout_that_is_not_known_is_not_passed_over_in_silence():
    found = cast("Varo Dax\n3D is his Dexterity, 2D Knowledge and 4D Mechanical, with 3D in Perception\n")
    assert found.members == ()
    assert "is in no stat block" in found.warnings[0]


@pytest.mark.parametrize(
    ("paragraph", "unread"),
    [("He will not fight unless he is cornered.", 0), ("He has a knife (STR+1D) that he will not use.", 1)],
)
def test_the_paragraph_after_a_block_on_a_web_page_is_a_note_unless_it_has_figures(paragraph, unread):
    lines = ("Garr", "DEX 3D, KNO 2D, MEC 2D, PER 4D, STR 3D, TEC 2D", "Move: 10", paragraph)
    (garr,) = cast(f"<html><body><p>{'</p><p>'.join(lines)}</p></body></html>", "page.html").members
    assert len(garr.unread) == unread
    assert paragraph[:14] in garr.member.notes


@pytest.mark.parametrize("title", CASES)
def test_a_lifted_member_comes_back_from_its_file_unchanged(title):
    for one in cast(CASES[title][0]).members:
        assert from_toml(to_toml(one.member)) == one.member


def test_a_short_skill_name_is_rolled_for_the_full_one():
    [lio] = cast(CASES["skills after a colon on the statistic's line"][0]).members
    assert check(lio.member, "repulsorlift repair").level == 16
