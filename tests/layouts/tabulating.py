"""Invents entries that fit a table's row or a flat record, and lays them out as cells."""

from tests.layouts.formats import Cell
from tests.layouts.invented import SKILLS, Entry, Field, Inventor, rating, weapon_facts


def _character(inventor):
    statistics = {name: inventor.level(6, 8) for name in SKILLS}
    skills = {name: inventor.level(12, 14) for name in ("blaster", "dodge")}
    fields = [rating(name.capitalize(), code) for name, code in (statistics | skills).items()]
    facts = {
        "kind": "character",
        "statistics": {name: code.value for name, code in statistics.items()},
        "skills": {name: code.value for name, code in skills.items()},
    }
    return "Guard", fields, facts


def _ship(inventor):
    ratings = {
        "hull": inventor.level(9, 11),
        "shields": inventor.bonus(),
        "maneuverability": inventor.bonus(),
    }
    scale = inventor.rng.choice(["starfighter", "capital"])
    fields = [
        Field("Scale", scale.capitalize()),
        *(rating(key.capitalize(), code) for key, code in ratings.items()),
    ]
    return (
        "Barge",
        fields,
        {"kind": "vehicle", "scale": scale} | {key: code.value for key, code in ratings.items()},
    )


def _weapon(inventor):
    damage, cost = inventor.level(12, 14), inventor.rng.choice([500, 1250])
    skill = inventor.rng.choice(["blaster", "firearms"])
    fields = [
        Field("Skill", skill.capitalize()),
        rating("Damage", damage),
        Field("Range", "3-10/30/120"),
        Field("Cost", f"{cost:,}"),
    ]
    return "Pistol", fields, {"kind": "weapon", "cost": cost} | weapon_facts(damage, skill)


def _armour(inventor):
    physical, energy, cost = inventor.bonus(), inventor.bonus(), inventor.rng.choice([300, 2000])
    fields = [
        Field("Physical", f"+{physical}", (physical,)),
        Field("Energy", f"+{energy}", (energy,)),
        Field("Cost", f"{cost:,}"),
    ]
    return (
        "Vest",
        fields,
        {"kind": "armour", "cost": cost, "physical": physical.value, "energy": energy.value},
    )


ROW_KINDS = {"character": _character, "ship": _ship, "weapon": _weapon, "armour": _armour}


def invent_rows(rng, kind, count=4):
    """Returns entries of one kind whose fields stand in one order, which is any order."""
    inventor, entries, order = Inventor(rng), [], None
    for word in inventor.words(count):
        noun, fields, facts = ROW_KINDS[kind](inventor)
        order = order or rng.sample(range(len(fields)), len(fields))
        entries.append(
            Entry(name=f"{word} {noun}", groups=[[fields[at]] for at in order], facts=facts, words=[word])
        )
    return entries


def cells_of(entries, *, turned=False):
    """Returns a table with a row for each entry, or if it is `turned`, a column for each."""
    rows = [["Name", *(field.label for field in entries[0].fields)]]
    rows += [[entry.name, *(field.value for field in entry.fields)] for entry in entries]
    return [[Cell(text) for text in row] for row in (zip(*rows, strict=True) if turned else rows)]


def merged_down(rows):
    """Merges each run of equal cells in a column."""
    rows = [list(row) for row in rows]
    for column in range(len(rows[0])):
        top = 0
        for number in range(1, len(rows)):
            first = rows[top][column]
            if rows[number][column].text == first.text:
                rows[top][column] = first._replace(down=first.down + 1)
                rows[number][column] = Cell(first.text, covered="from above")
            else:
                top = number
    return rows


def merged_across(rows):
    """Merges each run of equal cells in a row."""
    columns = merged_down(list(zip(*rows, strict=True)))
    return [
        [Cell(cell.text, across=cell.down, covered=cell.covered and "from the left") for cell in row]
        for row in zip(*columns, strict=True)
    ]


def under_a_banner(rows):
    """Adds a first row of one cell that spans the table."""
    width = len(rows[0])
    return [
        [Cell("Seen at the harbour", across=width), *[Cell("", covered="from the left")] * (width - 1)],
        *rows,
    ]
