"""The templates and static files that the code names are all there."""

import re
from pathlib import Path

from swodes import web
from tests.table.party import character

WEB = Path(web.__file__).parent
SOURCES = [path for path in WEB.rglob("*") if path.suffix in (".py", ".html")]


def named(pattern):
    return {name for path in SOURCES for name in re.findall(pattern, path.read_text(encoding="utf-8"))}


def test_every_template_that_is_named_exists_and_every_template_is_named():
    templates = WEB / "templates"
    there = {path.relative_to(templates).as_posix() for path in templates.rglob("*.html")}
    assert named(r"""["']([\w/]+\.html)["']""") == there


def test_every_static_file_that_is_named_exists():
    names = named(r"""static\(["']([^"']+)["']\)""")
    assert names
    assert [name for name in names if not (WEB / "static" / name).is_file()] == []


def test_a_sheet_with_letters_that_the_font_lacks_is_printed_after_a_warning(live, gm):
    address = f"/cast/{live.add(character('李 🚀'))}/print"
    warning = gm.get(address)
    assert (warning.status_code, "Before you download" in warning.text) == (200, True)
    assert gm.get(f"{address}?anyway=1").content.startswith(b"%PDF")
