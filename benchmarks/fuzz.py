"""Fuzz a parser with atheris: `python -m benchmarks.fuzz codes|text|blocks|rtf|lines SECONDS`.

The only failure allowed is a SwodesError. An input that fails otherwise is saved under build/fuzz.
"""

import contextlib
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["swodes"]):
    import swodes
    from swodes.books.catalogue import catalogue_book
    from swodes.books.contents import contents_of
    from swodes.books.convert import read_book
    from swodes.documents.rtf import RichText  # noqa: F401  (it would load later, with no instruments)
    from swodes.entries.cast import cast_of
    from swodes.reading.amounts import printed_amount
    from swodes.reading.findings import converted_text
    from swodes.reading.reader import read
    from swodes.rules.amounts import Amount
    from swodes.rules.difficulty import parse_difficulty
    from swodes.rules.notation import parse_level, parse_modifier
    from swodes.rules.rolls import parse_faces
    from swodes.table.members.sheet_lines import new_row
    from swodes.text.parse import structure_of

from tests.catalogue.test_entries import BOOKS, POWERS
from tests.documents.test_structure import BOOKS as STYLED
from tests.reading.test_phrases import CASES, phrases
from tests.table.party import character
from tests.text.order import check_order


def codes(text):
    for parse in (
        swodes.level,
        swodes.bonus,
        Amount.parse,
        parse_difficulty,
        parse_faces,
        parse_level,
        parse_modifier,
    ):
        with contextlib.suppress(swodes.SwodesError):
            parse(text)


def text(given):
    at = 0
    show = (False, True, "inferred")[len(given) % 3]
    findings = read(given, show_original=show)
    once = converted_text(given, findings)
    assert converted_text(once, read(once, show_original=show)) == once
    for finding in findings:
        if finding.kind == "amount":
            printed_amount(given, finding)
        assert at <= finding.start < finding.end <= len(given)
        for edit in finding.edits:
            assert max(at, finding.start) <= edit.start < edit.end <= finding.end
            at = edit.end
        at = finding.end


def blocks(given):
    for suffix in (".md", ".wiki"):
        check_order(structure_of(given, suffix))
    book = read_book(given.encode(), "book.txt")
    cast_of(contents_of(book))
    catalogue_book(book)


def rtf(given):
    book = read_book(rb"{\rtf1 " + given.encode(), "book.rtf")
    check_order(book.document.structure)
    book.written()


def lines(given):
    for part in ("skills", "weapons", "armour", "gear", "powers"):
        with contextlib.suppress(swodes.SwodesError):
            new_row(character(), part, given)


def seeds(target):
    if target == "codes":
        return ["4D+2", "-1D+1", "2D x 100", "very easy", "9,9,3", "3W6 - 1"]
    if target == "rtf":
        return [STYLED["rtf"].decode("latin-1").removeprefix(r"{\rtf1")]
    if target == "lines":
        return [
            "Blast vest (+1D physical, +1 energy)",
            "dodge 4D+2",
            "Axe (STR+3D, max 7D)",
            "Scope (+1D search)",
        ]
    adventure = (Path(swodes.__file__).parent / "demo" / "adventure.md").read_text(encoding="utf-8")
    return [
        *(case["given"] for case in (*CASES, *phrases())),
        *adventure.split("##"),
        *BOOKS.values(),
        POWERS,
    ]


def main(target, seconds):
    folder = Path("build", "fuzz", target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(target)):
        (folder / f"seed-{number}").write_text(seed, encoding="utf-8")
    parse = {"codes": codes, "text": text, "blocks": blocks, "rtf": rtf, "lines": lines}[target]

    def one_input(data):
        with contextlib.suppress(swodes.SwodesError):
            parse(data.decode(errors="replace"))

    flags = [f"-max_total_time={seconds}", "-max_len=1200", "-timeout=5", f"-artifact_prefix={folder}-"]
    atheris.Setup([sys.argv[0], str(folder), *flags], one_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
