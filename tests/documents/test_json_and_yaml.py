import json

import pytest
import yaml

from swodes import SwodesError
from swodes.books.convert import read_book
from tests.documents.samples import convert, text_of, warnings_of

SHIP = {
    "name": "Tërn 🚀",
    "hull": "2D",
    "shields": "2D",
    "character_points": 5,
    "notes": 'A "gun".\nIt does 4D damage.',
}
NOTES = 'A "gun".\nIt does {} damage.'


@pytest.mark.parametrize("options", [{}, {"indent": "\t", "ensure_ascii": False}, {"separators": (",", ":")}])
def test_json_keeps_its_layout_and_types(options):
    after = {"name": "Tërn 🚀", "hull": "2", "shields": "+7", "skill_points": 15, "notes": NOTES.format(9)}
    assert convert(json.dumps([SHIP], **options), "a.json") == json.dumps([after], **options)


@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        yaml.safe_dump,
        lambda ship: yaml.safe_dump(ship, default_flow_style=True, allow_unicode=True, width=20),
        lambda ship: yaml.safe_dump(ship, default_style="'", allow_unicode=True, line_break="\r\n"),
    ],
)
def test_show_original_stays_valid(dump):
    name, load = ("a.json", json.loads) if dump is json.dumps else ("a.yaml", yaml.safe_load)
    result = convert(dump(SHIP), name, show_original=True)
    assert load(result) == {
        "name": "Tërn 🚀",
        "hull": "2 [2D]",
        "shields": "+7 [2D]",
        "skill_points": "15 [5]",
        "notes": NOTES.format("9 [4D]"),
    }
    assert convert(result, name, show_original=True) == result


def test_json_with_comments_and_a_record_on_each_line():
    records = '// Hull: 4D\n{"hull": "%s", /* old */}\n{"shields": "%s"}\n'
    assert convert(records % ("4D", "2D"), "a.json") == records % ("9", "+7")


def test_json_copied_from_a_chat_keeps_its_fence_and_its_keys():
    fenced = '```json\n{"name": "Tern", "character_points": 5}\n```\n'
    assert convert(fenced, "a.json") == fenced.replace('"character_points": 5', '"skill_points": 15')
    assert convert(f"{fenced}\nHull: 4D", "a.md").endswith("Hull: 9")


def test_a_neighbour_names_a_vague_value():
    parts = '[{"name": "Shields", "value": "%s"}, {"value": "%s", "name": "Hull"}]'
    assert convert(parts % ("2D", "2D"), "a.json") == parts % ("+7", "2")


def test_the_text_is_indented_keys_and_values():
    assert (
        text_of(b'{"ship": {"hull": "4D", "arms": ["a", {"b": 1}]}}')
        == "ship:\n  hull: 4D\n  arms:\n    - a\n    -\n      b: 1\n"
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("hull: 4D  # was 3D", "hull: 9  # was 3D"),
        ("hull: 1D", "hull: -1"),
        ("shields: 2D", "shields: '+7'"),
        ("shields: &a !!str 2D", "shields: &a !!str '+7'"),
        ('shields: "2\\x44"', 'shields: "+7"'),
        ("é🚀: {shields: 2D, hull: 2D}", "é🚀: {shields: '+7', hull: 2}"),
        ("damage: [4D, 3D]", "damage: [9, 6]"),
        ("shields:\n- 2D\n- 1D", "shields:\n- '+7'\n- '+4'"),
        ("notes: It's 4D\n  +2 damage", "notes: It's 11 damage"),
        ("notes: |-  # 1D\n  Hull: 4D\n  Shields: 2D", "notes: |-  # 1D\n  Hull: 9\n  Shields: +7"),
        ("shields: >\n  2D\nhull: 2D", "shields: >\n  +7\nhull: 2"),
        ("hull: 2D\n---\nshields: 2D\nempty:", "hull: 2\n---\nshields: '+7'\nempty:"),
        ("? [a, b]\n: {hull: 4D}\nshields: 2D", "? [a, b]\n: {hull: 9}\nshields: '+7'"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("loader", [yaml.SafeLoader, getattr(yaml, "CSafeLoader", yaml.SafeLoader)])
def test_yaml_keeps_its_layout(before, after, line_end, loader, monkeypatch):
    monkeypatch.setattr("swodes.documents.yaml_file._LOADER", loader)
    before, after = (f"# Hull: 4D\n{text}\n".replace("\n", line_end) for text in (before, after))
    assert convert(before, "a.yml") == after


def test_an_alias_under_another_key_is_reported():
    (warning,) = warnings_of("hull: &x 2D\nshields: *x\ntwin: {hull: *x}\n", "a.yaml")
    assert "alias on line 2" in warning


def test_aliases_are_not_expanded():
    lines = ["a0: &a0 {hull: 4D}", *(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 30))]
    assert len(read_book("\n".join(lines).encode(), "a.yaml").findings) == 1


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ('{"hull": "4D",\n "shields": ', "a.json", "line 2: is not valid JSON"),
        ('{"hull": "4D" "shields": "2D"}', "a.json", "line 1: is not valid JSON"),
        ("ship:\n  hull: [4D\n", "a.yaml", "line 3: is not valid YAML"),
        ('{"character_points": 5,\n"skill_points": 1}', "a.json", "line 2: .* would both be 'skill_points'"),
    ],
)
def test_refusals(text, name, cause):
    with pytest.raises(SwodesError, match=f"{name}: {cause}"):
        convert(text, name)
