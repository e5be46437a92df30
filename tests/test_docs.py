"""The manual's examples are run and its links are followed, and it must name the whole public interface."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

import swodes
from swodes.cli import swodes as commands

ROOT = Path(__file__).resolve().parents[1]
GUIDE = ROOT / "src" / "swodes" / "guide"
PAGES = [page for folder in (ROOT, ROOT / "docs", GUIDE) for page in sorted(folder.glob("*.md"))]
ADVENTURE = Path(swodes.__file__).parent / "demo" / "adventure.md"
BLOCK = re.compile(r"^```(console|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LOOSE = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def text_of(page):
    return page.read_text(encoding="utf-8")


def output_of(line, run):
    """A little shell: `swodes ...`, `cat FILE`, and `echo TEXT` or `printf TEXT` into either or a file."""
    words, piped = shlex.split(line, comments=True), None
    if words[0] in ("echo", "printf"):
        piped = words[1] + "\n" if words[0] == "echo" else words[1].replace(r"\n", "\n")
        if words[2] == ">":
            Path(words[3]).write_text(piped, encoding="utf-8")
            return ""
        words = words[3:]
    if words[0] == "cat":
        return text_of(Path(words[1]))
    assert words[0] == "swodes", line
    return run(*words[1:], input=piped).output


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda p: p.name
)
def test_examples(page, run):
    shutil.copy(ADVENTURE, "adventure.md")
    names = {}
    for language, block in BLOCK.findall(text_of(page)):
        if language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=LOOSE).run(test, clear_globs=False).failed
            names = test.globs
            continue
        for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            line, _, want = example.partition("\n")
            got = output_of(line, run)
            assert doctest.OutputChecker().check_output(want, got, LOOSE), f"$ {line}\n{got}"


def links_of(page):
    """Returns the file and the heading, if any, that each link or picture leads to."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page))
    return [((page.parent / path).resolve() if path else page, heading) for path, heading in links]


def headings_of(page):
    headings = re.findall(r"^#+ (.+)", text_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for file, heading in links_of(page):
        assert file.exists()
        assert not heading or heading in headings_of(file), (file.name, heading)


def test_the_readme_leads_to_every_page_of_the_reference():
    assert set((ROOT / "docs").glob("*.md")) <= {file for file, _ in links_of(ROOT / "README.md")}


def test_the_guide_uses_all_its_pages_and_pictures_and_nothing_outside_them():
    linked = {file for page in GUIDE.glob("*.md") for file, _ in links_of(page)}
    assert linked | {GUIDE / "README.md"} == {*GUIDE.glob("*.md"), *GUIDE.glob("images/*")}


def every_command(group=commands, prefix="swodes"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from every_command(command, f"{prefix} {name}")
        else:
            yield pytest.param(f"{prefix} {name}", command, id=f"{prefix} {name}")


@pytest.mark.parametrize(("name", "command"), list(every_command()))
def test_every_command_and_option_is_in_the_manual_and_has_an_example(name, command):
    assert name in command.help
    rows = [row for row in text_of(ROOT / "docs" / "commands.md").splitlines() if f"`{name}" in row]
    options = [option for param in command.params for option in param.opts if option.startswith("--")]
    assert rows
    assert [option for option in options if option not in " ".join(rows)] == []


def test_every_public_name_is_in_the_manual():
    page = text_of(ROOT / "docs" / "library.md")
    assert [name for name in swodes.__all__ if f"`{name}" not in page] == []
