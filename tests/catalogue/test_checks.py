import pytest

from swodes.books.catalogue import catalogue_data

# The check's own words are in square brackets. Then its skills, and its difficulty and number.
CALLS = """\
It takes a [Moderate sneak roll] to pass. => sneak: moderate
a [very difficult computer programming/repair check] => computer programming/repair: very difficult
a [Very\\nEasy  first   aid\\nskill roll] => first aid: very easy
a [Mod\\u00ad\\nerate Per\\u00ad\\nception roll] => perception: moderate
a **[Difficult** *con* total] => con: difficult
an [Easy Perception or search roll] => perception, search: easy
a [Heroic Perception/search roll] => perception, search: heroic
a [Very Easy (A) medicine roll] => medicine: very easy
a [Moderate (12) security test] => security: moderate 12
a [Moderate to Difficult bargain roll] => bargain: moderate
a [Difficult blaster: rifle roll] => blaster: difficult
a [Difficult survival (desert) roll] => survival: difficult
a [Moderate difficulty climbing roll] => climbing/jumping: moderate
a [Moderate streewise roll] => streetwise: moderate
a [Difficult xenobotany roll] => xenobotany: difficult
[Difficult STR] to break free => strength: difficult
A bluff ([Moderate Con], 14) works. => con: moderate 14
([Easy Sneak check], difficulty 8) => sneak: easy 8
Mending it: [Easy (droid repair)] => droid repair: easy
a [search roll at Moderate] difficulty => search: moderate
a [search roll against a Difficult] difficulty => search: difficult
a [lifting roll with a difficulty of 18] => lifting: 18
a [dodge roll (Moderate)] => dodge: moderate
a [stamina check (difficulty 12)] => stamina: 12
a [Perception roll, difficulty Easy] => perception: easy
She rolls [stamina vs Moderate] or faints. => stamina: moderate
Roll [persuasion against 15]. => persuasion: 15
The [first aid difficulty is Moderate]. => first aid: moderate
[Security (Difficult)] opens it. => security: difficult
[Search: Easy] => search: easy
([Climbing difficulty 10]) => climbing/jumping: 10
a [DC 20 demolitions check] => demolitions: 20
a [search roll of 15] or more => search: 15
a [Moderate roll using her willpower] => willpower: moderate
a [Difficult check against Strength] => strength: difficult
"""
NO_CALLS = """\
It is difficult to hide, and easy to search.
Her search roll of 15 finds nothing.
an Easy skill roll
Control Difficulty: Moderate. Sense Difficulty: Easy.
Skill: Melee combat\\nDifficulty: Easy
moderate strength and easy command of Basic
Difficulty: Easy\\nStrength 3D
a Moderate difficulty level check
Moderate terrain. Roll it.
"""


def checks_of(text, name="book.md"):
    return catalogue_data(text.encode(), name).checks


def unescaped(line):
    return line.replace("\\n", "\n").replace("\\u00ad", "\xad")


@pytest.mark.parametrize("line", CALLS.replace("\xad", "\\u00ad").splitlines())
def test_each_phrasing(line):
    marked, expected = unescaped(line).split(" => ")
    text = marked.replace("[", "").replace("]", "")
    (check,) = checks_of(text)
    skills = ", ".join((check.skill, *check.alternatives))
    assert f"{skills}: {check.difficulty} {check.number or ''}".strip() == expected
    assert (check.start, check.end) == (marked.index("["), marked.index("]") - 1)


@pytest.mark.parametrize("line", NO_CALLS.splitlines())
def test_what_calls_for_no_roll(line):
    assert checks_of(unescaped(line), "book.txt") == ()


def test_rows_of_checks_count_but_a_weapons_difficulty_does_not():
    text = (
        "Task\tSkill\tDifficulty\nThe gate\tSecurity\tModerate (13)\nThe wall\tClimbing\t9\n\n"
        "Name\tSkill\tDifficulty\tDamage\nKnife\tMelee combat\tEasy\tSTR+1D\n"
    )
    found = [(check.skill, check.difficulty, check.number, check.line) for check in checks_of(text, "a.txt")]
    assert found == [("security", "moderate", 13, 2), ("climbing/jumping", 9, None, 3)]
