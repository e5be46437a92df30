import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pypdfium2
import pytest

from swodes import convert_file
from tests.documents.samples import EACH_FORMAT, text_of

DOUBTFUL = "Hull: 4D\n\nThe gizmo is rated 3D.\n"


def write(name, content="Hull: 4D\n"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


def files():
    return sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())


def doubt_id(run):
    return next(
        found["id"]
        for found in json.loads(run("convert", "a.md", "--json").stdout)["findings"]
        if found["doubt"]
    )


def test_one_text_goes_to_standard_output(run):
    write("a.md", b"caf\xe9\r\nHull: 4D\r\nShields: 2D\r\n")
    result = run("convert", "a.md")
    assert result.stdout_bytes == b"caf\xe9\r\nHull: 9\r\nShields: +7\r\n"
    assert result.stderr == "a.md: 2 converted (1 level, 1 bonus), none doubtful.\n"
    assert files() == ["a.md"]


def test_standard_input(run):
    assert run("convert", "-", "--show-original", input="Hull: 4D+2").stdout == "Hull: 11 [4D+2]"
    assert "+7" in text_of(run("convert", "-", input=EACH_FORMAT["book.docx"]).stdout_bytes)


@pytest.mark.parametrize("name", list(EACH_FORMAT)[1:])
def test_anything_else_is_saved_beside_its_source(run, name):
    write(name, EACH_FORMAT[name])
    result, target = run("convert", name), name.replace(".", ".swodes.")
    assert (result.exit_code, result.stdout) == (0, "")
    assert f"Wrote {target}" in result.stderr
    assert "+7" in text_of(Path(target).read_bytes())
    assert Path(name).read_bytes() == EACH_FORMAT[name]


def test_text_with_no_codes_says_so(run):
    result = run("convert", "-", input="A quiet day.")
    assert (result.exit_code, result.stdout) == (0, "A quiet day.")
    assert "no dice codes" in result.stderr


def test_json_is_the_report_and_writes_only_with_o(run):
    write("a.md", "Tërn\r\nShields: 2D")
    (found,) = json.loads(run("convert", "a.md", "--json").stdout)["findings"]
    assert found.pop("id") and found.pop("cue")
    assert found == {
        **{"file": "a.md", "start": 15, "end": 17, "line": 2, "page": None},
        **{"original": "2D", "replacement": "+7", "kind": "bonus", "value": 7, "doubt": None},
        "inferred": False,
        "readings": [],
    }
    assert files() == ["a.md"]
    assert json.loads(run("convert", "a.md", "--json", "-o", "b.md").stdout)["files"][0]["output"] == "b.md"
    assert files() == ["a.md", "b.md"]


def test_a_doubt_is_listed_with_its_line_id_and_words(run):
    write("a.md", DOUBTFUL.replace("gizmo", "giz\x1b[2Jmo"))
    result = run("convert", "a.md", "-o", "b.md")
    assert result.exit_code == 0
    assert f"line 3, id {doubt_id(run)}: 3D" in result.stderr
    assert "The giz?[2Jmo is rated 3D." in result.stderr


@pytest.mark.parametrize(("fix", "written"), [("bonus", "+11"), ("level:5D", "13"), ("ignore", "3D")])
def test_strict_fails_until_the_doubt_is_fixed(run, fix, written):
    write("a.md", DOUBTFUL)
    assert run("convert", "a.md", "--strict", "-o", "b.md").exit_code == 1
    assert json.loads(run("convert", "a.md", "--strict", "--json").stdout)["findings"]
    assert files() == ["a.md"]
    assert run("convert", "a.md", "--strict", "-o", "b.md", "--fix", f"{doubt_id(run)}={fix}").exit_code == 0
    assert Path("b.md").read_text().endswith(f"rated {written}.\n")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.md"], "missing.md: cannot be read"),
        (["noise.md"], "noise.md: is not a document"),
        (["a.md", "--fix", "abc=level"], "a.md: No finding has the id 'abc'"),
        (["a.md", "--fix", "abc=banana"], "'banana' is not a fix"),
        (["a.md", "--encoding", "klingon"], "no such encoding"),
        (["actor.json"], 'swodes cast "actor.json"'),
    ],
)
def test_bad_input_gets_one_line_and_no_file(run, words, cause):
    write("a.md")
    write("noise.md", bytes(range(256)))
    write(
        "actor.json",
        json.dumps({"name": "Vel", "type": "npc", "system": {"attributes": {"agi": {"base": 9}}}}),
    )
    result = run("convert", *words, "-o", "out.md", "--json")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
    assert not Path("out.md").exists()


@pytest.mark.parametrize(
    "words",
    [
        [],
        [""],
        ["a.md", "-o", ""],
        ["a.md", "--fix", "level"],
        ["a.md", "b.md", "-o", "c.md"],
        ["a.md", "--json", "-o", "-"],
    ],
)
def test_bad_usage(run, words):
    assert run("convert", *words).exit_code == 2


def test_nothing_is_replaced_without_force(run):
    write("a.md")
    write("b.md", "mine")
    assert "already exists" in run("convert", "a.md", "-o", "b.md").stderr
    assert "is the source itself" in run("convert", "a.md", "-o", "./a.md").stderr
    assert (Path("a.md").read_text(), Path("b.md").read_text()) == ("Hull: 4D\n", "mine")
    assert run("convert", "a.md", "-o", "b.md", "--force").exit_code == 0
    assert Path("b.md").read_text() == "Hull: 9\n"


def test_a_folder_goes_on_past_a_bad_file(run):
    for name in ("a.md", "ships/c.TXT", "a.swodes.md", ".git/d.md", "~$e.docx", "map.png"):
        write(f"in/{name}")
    write("in/b.docx", EACH_FORMAT["book.docx"][:300])
    result = run("convert", "in", "-o", "out")
    assert result.exit_code == 1
    assert [name for name in files() if name.startswith("out")] == ["out/a.md", "out/ships/c.TXT"]
    assert "b.docx: is damaged" in result.stderr
    assert "map.png" in result.stderr
    assert "Converted 2 of 3 files.\nNot converted: in" in result.stderr


def test_several_files_are_saved_beside_their_sources(run):
    write("a.md")
    write("b.md")
    assert run("convert", "a.md", "b.md", "a.md").exit_code == 0
    assert run("convert", ".", "-o", ".", "--force").exit_code == 0
    assert files() == ["a.md", "a.swodes.md", "b.md", "b.swodes.md"]
    assert Path("a.md").read_text() == "Hull: 4D\n"


def test_one_result_never_replaces_another(run):
    write("a/x.md")
    write("b/x.md", "Shields: 2D")
    assert run("convert", "a", "b", "-o", "out", "--force").exit_code == 1
    assert Path("out/x.md").read_text() == "Hull: 9\n"


def test_a_fix_among_several_files_needs_to_match_only_one(run):
    write("a.md", DOUBTFUL)
    write("b.md")
    assert (
        run("convert", "a.md", "b.md", "--json", "--strict", "--fix", f"{doubt_id(run)}=level").exit_code == 0
    )
    assert run("convert", "a.md", "b.md", "--json", "--fix", "abc=level").exit_code == 1


def test_plain_text_loads_no_heavy_library():
    script = (
        "import sys; from swodes.cli import swodes; swodes(['convert', '-'], standalone_mode=False);"
        "print(sorted({'rich', 'lxml', 'yaml', 'pikepdf', 'pypdfium2'} & set(sys.modules)))"
    )
    done = subprocess.run([sys.executable, "-c", script], input=b"Hull: 4D ", capture_output=True, check=True)
    assert done.stdout.strip() == b"Hull: 9 []"


def test_a_source_is_known_by_any_of_its_names(run):
    """As Books/a.md and books/a.md are one file on macOS and Windows."""
    write("in/a.md")
    Path("out").mkdir()
    Path("out/a.md").hardlink_to("in/a.md")
    assert run("convert", "in", "-o", "out", "--force").exit_code == 0
    assert (Path("out/a.md").read_text(), Path("out/a.swodes.md").read_text()) == ("Hull: 4D\n", "Hull: 9\n")


def test_show_inferred_keeps_the_original_beside_inferred_numbers_only(run):
    write("a.md", "Hull: 4D\nIt does 5D damage.\n")
    assert run("convert", "a.md", "--show-inferred").stdout == "Hull: 9\nIt does 13 [5D] damage.\n"
    findings = json.loads(run("convert", "a.md", "--json").stdout)["findings"]
    assert [found["inferred"] for found in findings] == [False, True]


def test_a_text_is_typeset_where_the_target_is_a_pdf(run):
    write("a.md", "# Tug\n\nHull: 4D\n")
    assert run("convert", "a.md", "-o", "a.pdf").exit_code == 0
    assert "Hull: 9" in pypdfium2.PdfDocument("a.pdf")[0].get_textpage().get_text_range()


def pack(**members):
    with zipfile.ZipFile("in.zip", "w") as archive:
        for name, content in members.items():
            archive.writestr(name.replace("__", "/").replace("_", "."), content)


def test_a_zip_is_a_folder(run):
    pack(ships__tug_md="Hull: 4D", map_svg="<svg/>")
    assert run("convert", "in.zip").exit_code == 0
    assert Path("in.swodes/ships/tug.md").read_text() == "Hull: 9"


def test_a_zip_can_come_back_as_a_zip_with_its_other_files(run):
    pack(ships__tug_md="Hull: 4D", map_svg="<svg/>")
    assert run("convert", "in.zip", "-o", "out.zip").exit_code == 0
    assert len(convert_file("in.zip", "also.zip").findings) == 1
    for name in ("out.zip", "also.zip"):
        with zipfile.ZipFile(name) as archive:
            assert (archive.read("ships/tug.md"), archive.read("map.svg")) == (b"Hull: 9", b"<svg/>")
    assert "exists" in run("convert", "in.zip", "-o", "out.zip").stderr


def test_no_zip_is_written_with_a_book_left_unconverted(run):
    pack(tug_md="Hull: 4D", bad_pdf="%PDF-1.4 and no more")
    result = run("convert", "in.zip", "-o", "out.zip")
    assert (result.exit_code, files()) == (1, ["in.zip"])
    assert "out.zip was not written" in result.stderr


ITALIAN = """Guardia del molo, stanca dopo una notte di pioggia
AGILITÀ 3D
Schivare 4D
CONOSCENZA 2D
PERCEZIONE 2D
FORZA 2D+2
Il fucile infligge 5D di ferite a chiunque passi dal cancello.
"""


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        (ITALIAN, True),
        ("DEXTÉRITÉ 3D\nEsquive 4D\nSAVOIR 2D\nVIGUEUR 2D+2\nIl garde le quai toute la nuit.", False),
        ("The gizmo is 3D and the widget 4D, with a sprocket of 2D for the rest, and 5D at dawn.", False),
    ],
)
def test_a_book_in_a_language_that_we_lack_gets_one_warning(run, text, warned):
    write("a.txt", text)
    assert run("convert", "a.txt").stderr.count("language that swodes cannot read") == warned
