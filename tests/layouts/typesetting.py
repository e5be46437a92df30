"""Lays invented entries out as lines of styled text, whatever the format."""

from dataclasses import replace
from typing import NamedTuple

from tests.layouts.invented import Field

# No entry has this code, so it shows when a comment or a link's address is read as text.
DECOY = "19D"
VOWELS = set("aeiouy")
TIDE = (
    "The tide comes over the flats twice a day, and the crews who work there have learned to fear it. "
    "Nobody stays after dark unless the foreman has promised double wages, and he seldom does."
)


class Run(NamedTuple):
    """A stretch of a line. Its style is "", "bold", "italic", "link" or "comment"."""

    text: str
    style: str = ""


class Passage(NamedTuple):
    """A title, or none, over lines that are lists of runs."""

    title: str
    lines: list


def shuffled(rng, entry):
    """Returns the entry with its fields in any order that a person could still read."""
    groups = rng.sample(entry.groups, len(entry.groups))
    labels = [group[0].label for group in groups]
    if "Weapons" in labels:  # under a weapon, these would be the weapon's own
        last = max(labels.index(label) for label in ("Weapons", "Scale", "Skill", "Crew"))
        groups.insert(last, groups.pop(labels.index("Weapons")))
    return replace(entry, groups=groups)


def restyled(rng, entry):
    """Returns the entry in another house style: other capitals, colons, and a line for each skill."""
    case = rng.choice([str.upper, str.title, str.capitalize])
    colon = rng.choice(["", ":"])
    groups = [[part for field in group for part in _restyled(field, case, colon)] for group in entry.groups]
    return replace(entry, groups=groups)


def _restyled(field, case, colon):
    if not field.label and field.codes:
        skills = zip(field.value.split(", "), field.codes, strict=True)
        return [
            Field(words.rpartition(" ")[0].capitalize(), code.printed, (code,), colon)
            for words, code in skills
        ]
    if field.label.isupper():
        return [field._replace(label=case(field.label), colon=colon)]
    return [field._replace(label=case(field.label)) if field.colon else field]


def text_of(line):
    return "".join(run.text for run in line if run.style != "comment")


def plain_line(field):
    label = field.label and field.label + field.colon
    return [Run(f"{label} {field.value}".strip())]


def plain(entry):
    return Passage(entry.name, [plain_line(field) for field in entry.fields])


def run_together(entry, stop="."):
    """Returns the entry as one paragraph, with a stop after each field."""
    lines = [text_of(line) for line in plain(entry).lines]
    sentences = [line if line.endswith((".", ":")) else line + stop for line in lines]
    return Passage(entry.name, [[Run(" ".join(sentences))]])


def in_short_form(entry):
    """Returns the entry as one paragraph that opens with its name."""
    (line,) = run_together(entry).lines
    return Passage("", [[Run(f"{entry.name}. "), *line]])


def wrapped(rng, passage, width, *, hyphen=""):
    """Breaks plain lines at a width. Given a hyphen, it also breaks long words."""
    lines = [part for line in passage.lines for part in _wrap(rng, text_of(line), width, hyphen)]
    return Passage(passage.title, [[Run(line)] for line in lines])


def _wrap(rng, text, width, hyphen):
    line = ""
    for word in text.split():
        room = width - len(line) - 1
        if len(word) <= room or not line:
            line = f"{line} {word}".strip()
            continue
        cuts = [cut for cut in _syllable_ends(word.rstrip(".,:)")) if cut < room]
        if hyphen and cuts:
            cut = rng.choice(cuts)
            line, word = f"{line} {word[:cut]}{hyphen}", word[cut:]
        yield line
        line = word
    yield line


def _syllable_ends(word):
    """Returns roughly where a typesetter might break a word: with a vowel and a few letters on each side."""
    cuts = range(2, len(word) - 2) if word.isalpha() else ()
    return [cut for cut in cuts if all(VOWELS & set(side.lower()) for side in (word[:cut], word[cut:]))]


def named_in_bold(rng, passage):
    """Returns the passages for an entry whose name is the bold opening of a paragraph about it."""
    before, after = rng.choice([("", " is seen"), ("The ", " is seen"), ("", ". Often seen"), ("", " lurks")])
    opening = [Run(before), Run(passage.title, "bold"), Run(f"{after} around the harbour. {TIDE}")]
    return [Passage("", [opening]), Passage("", passage.lines)]


def marked_up(rng, entry, styles):
    """Returns the entry with styles on its labels and words. "spaces" among them adds stray spaces."""
    label_style = rng.choice([style for style in styles if style in ("bold", "italic")] or [""])
    colon_inside = rng.random() < 0.5
    lines = [
        _label_runs(rng, field, label_style, colon_inside, styles) + _value_runs(rng, field, styles)
        for field in entry.fields
    ]
    return Passage(entry.name, lines)


def _label_runs(rng, field, style, colon_inside, styles):
    if not field.label:
        return []
    if "link" in styles and rng.random() < 0.2:
        return [Run(field.label, "link"), Run(field.colon)]
    if colon_inside:
        return [Run(field.label + field.colon, style)]
    stray = " " if "spaces" in styles and field.colon and rng.random() < 0.15 else ""
    return [Run(field.label, style), Run(stray + field.colon)]


def _value_runs(rng, field, styles):
    runs = []
    for word in field.value.split():
        if runs or field.label:
            runs.append(Run(rng.choice([" ", " ", "  ", "\xa0", "   "]) if "spaces" in styles else " "))
            if "comment" in styles and rng.random() < 0.08:
                runs.append(Run(f"was Damage: {DECOY}", "comment"))
        style = rng.choice(styles) if styles and word.isalnum() and rng.random() < 0.2 else ""
        runs.append(Run(word, style if style in ("bold", "italic", "link") else ""))
    if "spaces" in styles and rng.random() < 0.2:
        runs.append(Run(" "))
    return runs


def prose():
    return Passage("", [[Run(TIDE)]])
