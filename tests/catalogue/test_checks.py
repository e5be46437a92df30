import json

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
It is a [Moderate (15) task, using climbing/jumping]. => climbing/jumping: moderate 15
an [easy (8) task that requires the security] skill => security: easy 8
a [difficulty 20 action (using her Strength or lifting]) => strength, lifting: 20
Each driver makes repulsorlift operation rolls. The [difficulty is 8]. => repulsorlift operation: 8
Make a stamina check each hour; the [difficulty for this roll is Moderate (12)]. => stamina: moderate 12
She rolls her con or persuasion, and the [target number is 14]. => con, persuasion: 14
They slip past the dogs ([Sneak, 15]). => sneak: 15
The seam can be seen ([search or Perception roll, 12]+). => search, perception: 12
a sled ([Easy Mechanical] 9 to start it) => mechanical: easy 9
It stings, and [stamina vs Moderate] or faint. => stamina: moderate
Each mode has an [Easy sensors] difficulty. => sensors: easy
a [pickpocket roll (Easy)] => pick pocket: easy
a [cap ship gunnery roll against 12] => capital ship gunnery: 12
an [Easy shields roll] => shields: easy
a [Moderate speeder piloting roll] => speeder piloting: moderate
a [Moderate piloting roll] => piloting: moderate
a [Moderate starship piloting roll] => starfighter piloting, space transports: moderate
a [Moderate [sneak](https://example.org/sneak) <!-- or hide --> roll] => sneak: moderate
a [Difficult repulsor-\\nlift operation roll] => repulsorlift operation: difficult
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
It is an easy task, using sensors.
She makes a search roll. The door is shut. The difficulty is 8.
She makes a search roll and a sneak roll. The difficulty is 8.
She makes a search roll. The difficulty is 2D.
See the rules (Sneak, 115) and the index (Dodge, 87).
Calm (Control, 10)
He carries a kit (rope, medicine, 2).
"""


def checks_of(text, name="book.md"):
    return catalogue_data(text.encode(), name).checks


def unescaped(line):
    return line.replace("\\n", "\n").replace("\\u00ad", "\xad")


@pytest.mark.parametrize("line", CALLS.replace("\xad", "\\u00ad").splitlines())
def test_each_phrasing(line):
    marked, expected = unescaped(line).split(" => ")
    start, end = marked.index("["), marked.rindex("]")
    text = marked[:start] + marked[start + 1 : end] + marked[end + 1 :]
    (check,) = checks_of(text)
    skills = ", ".join((check.skill, *check.alternatives))
    assert f"{skills}: {check.difficulty} {check.number or ''}".strip() == expected
    assert (check.start, check.end) == (start, end - 1)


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


def test_the_report_lists_the_skills_that_fit_a_short_name(run):
    report = run("catalogue", "-", "--json", input="Holding out takes an Easy shields roll.").stdout
    (check,) = json.loads(report)["checks"]
    assert check["skill"] == "shields"
    assert check["alternatives"] == ["capital ship shields", "starship shields"]
