import pytest

import swodes
from tests.documents.samples import EACH_FORMAT


def test_a_text_and_its_file_have_the_same_findings(tmp_path):
    text = "Tern\nHull: 4D\nShields: 2D\n"
    (tmp_path / "a.md").write_bytes(text.encode())
    result = swodes.convert_file(str(tmp_path / "a.md"), tmp_path / "b.md")
    assert result.findings == swodes.convert_text(text).findings
    assert (tmp_path / "b.md").read_text() == swodes.convert_text(text).text == "Tern\nHull: 9\nShields: +7\n"


def test_a_fix_that_matches_nothing_is_an_error():
    with pytest.raises(swodes.SwodesError, match="No finding has the id 'abc'"):
        swodes.convert_text("Hull: 4D", fixes={"abc": "bonus"})


def test_a_file_is_replaced_only_by_force(tmp_path):
    source, target = tmp_path / "a.md", tmp_path / "b.md"
    source.write_text("Hull: 4D")
    target.write_text("mine")
    with pytest.raises(swodes.SwodesError, match="already exists"):
        swodes.convert_file(source, target)
    assert target.read_text() == "mine"
    swodes.convert_file(source, target, force=True)
    assert target.read_text() == "Hull: 9"


@pytest.mark.parametrize("name", EACH_FORMAT)
def test_a_txt_target_gets_the_text_of_any_format(name, tmp_path):
    (tmp_path / name).write_bytes(EACH_FORMAT[name])
    swodes.convert_file(tmp_path / name, tmp_path / "out.TXT")
    text = (tmp_path / "out.TXT").read_text(encoding="utf-8")
    assert "+7" in text
    assert not set(text) & set('<{"\0')


@pytest.mark.parametrize(
    ("name", "target"), [("book.docx", "b.pdf"), ("book.xlsx", "b.csv"), ("book.md", "b.docx")]
)
def test_a_target_of_another_format_is_refused(name, target, tmp_path):
    (tmp_path / name).write_bytes(EACH_FORMAT[name])
    with pytest.raises(swodes.SwodesError, match="keeps its format"):
        swodes.convert_file(tmp_path / name, tmp_path / target)
    assert not (tmp_path / target).exists()


def test_a_markdown_target_never_gets_a_binary_file(tmp_path):
    (tmp_path / "a.docx").write_bytes(EACH_FORMAT["book.docx"])
    swodes.convert_file(tmp_path / "a.docx", tmp_path / "a.md")
    assert "+7" in (tmp_path / "a.md").read_text(encoding="utf-8")
