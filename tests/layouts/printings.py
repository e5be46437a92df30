"""The ways in which a book may be printed. Each takes a `random.Random`, and returns one book."""

from functools import partial

from tests.layouts import formats
from tests.layouts.invented import KINDS, invent
from tests.layouts.judging import Book
from tests.layouts.tabulating import (
    ROW_KINDS,
    cells_of,
    invent_rows,
    merged_across,
    merged_down,
    under_a_banner,
)
from tests.layouts.typesetting import (
    in_short_form,
    marked_up,
    named_in_bold,
    plain,
    prose,
    restyled,
    run_together,
    shuffled,
    wrapped,
)

ALL_STYLES = ["bold", "italic", "link", "comment", "spaces"]
FORM_KINDS = ["ship", "species", "weapon", "armour", "gear", "power"]  # all their fields have labels


def _entries(rng, *, shuffle=False):
    """Returns one entry of each kind, so that over several books each kind follows every other."""
    entries = invent(rng, rng.sample(KINDS, len(KINDS)))
    return [shuffled(rng, entry) for entry in entries] if shuffle else entries


def as_usual(rng, *, shuffle=False, gap="\n"):
    entries = _entries(rng, shuffle=shuffle)
    return Book("book.txt", formats.text(map(plain, entries), gap), entries)


def in_another_style(rng):
    entries = [restyled(rng, entry) for entry in _entries(rng)]
    return Book("book.txt", formats.text(map(plain, entries)), entries)


def as_forms(rng):
    entries = [shuffled(rng, entry) for entry in invent(rng, rng.sample(FORM_KINDS, len(FORM_KINDS)))]
    return Book("book.md", formats.markdown_forms(entries), entries)


def among_prose(rng):
    entries, width = _entries(rng), rng.randint(40, 200)
    passages = [passage for entry in entries for passage in (plain(entry), wrapped(rng, prose(), width))]
    return Book("book.txt", formats.text(passages), entries)


def after_short_forms(rng):
    """Prints entries of any kind straight after a minor character's paragraph."""
    kinds = [kind for other in rng.sample(KINDS, 4) for kind in ("extra", other)]
    entries, width = invent(rng, kinds), rng.choice([40, 70, 400])
    passages = [plain(entry) if at % 2 else in_short_form(entry) for at, entry in enumerate(entries)]
    return Book("book.txt", formats.text([wrapped(rng, one, width) for one in passages]), entries)


def at_any_width(rng, *, hyphen="", shuffle=False, layout=plain):
    entries, width = _entries(rng, shuffle=shuffle), rng.randint(24, 72)
    passages = [wrapped(rng, layout(entry), width, hyphen=hyphen) for entry in entries]
    return Book("book.txt", formats.text(passages), entries)


def with_markup(rng, *, name, write, styles=ALL_STYLES, shuffle=True):
    entries = _entries(rng, shuffle=shuffle)
    return Book(name, write([marked_up(rng, entry, styles) for entry in entries]), entries)


def with_names_in_prose(rng, *, name, write):
    entries = invent(rng, rng.choices(["creature", "character"], k=4))
    passages = [
        passage for entry in entries for passage in named_in_bold(rng, marked_up(rng, entry, ["bold"]))
    ]
    return Book(name, write(passages), entries)


def as_pdf(rng, *, columns, across=False):
    entries = _entries(rng, shuffle=rng.random() < 0.5)
    width = rng.randint(34, 48) if columns == 2 else rng.randint(60, 100)
    passages = [wrapped(rng, plain(entry), width, hyphen="-") for entry in entries]
    return Book("book.pdf", formats.pdf(passages, columns, across=across), entries)


def as_records(rng, *, name, write):
    entries = invent_rows(rng, rng.choice(list(ROW_KINDS)))
    return Book(name, write(entries), entries)


def as_table(rng, *, name, write, merge=False):
    entries, turned = invent_rows(rng, rng.choice(list(ROW_KINDS))), rng.random() < 0.3
    rows = cells_of(entries, turned=turned)
    if merge:
        rows = merged_across(rows) if turned else merged_down(rows)
        rows = under_a_banner(rows) if rng.random() < 0.3 else rows
    return Book(name, write(rows), entries, in_order=False)


def _markup(suffix, write, **options):
    return partial(with_markup, name=f"book.{suffix}", write=write, **options)


def _table(suffix, write, **options):
    return partial(as_table, name=f"book.{suffix}", write=write, **options)


PRINTINGS = {
    "usual": as_usual,
    "any order": partial(as_usual, shuffle=True),
    "no blank lines": partial(as_usual, gap=""),
    "any order and no blank lines": partial(as_usual, shuffle=True, gap=""),
    "among prose": among_prose,
    "after short forms": after_short_forms,
    "any width": at_any_width,
    "hyphens": partial(at_any_width, hyphen="-"),
    "soft hyphens": partial(at_any_width, hyphen="\xad"),
    "any order and hyphens": partial(at_any_width, hyphen="-", shuffle=True),
    "one paragraph": partial(at_any_width, hyphen="-", layout=run_together),
    "semicolons": partial(at_any_width, layout=partial(run_together, stop=";")),
    "other house styles": in_another_style,
    "windows text": _markup("txt", formats.windows_text, styles=[]),
    "markdown lists": _markup("md", formats.markdown_lists),
    "markdown forms": as_forms,
    "stray spaces": _markup("txt", formats.text, styles=["spaces"], shuffle=False),
    "markdown in the usual order": _markup("md", formats.markdown, shuffle=False),
    "markdown": _markup("md", formats.markdown),
    "markdown with bold titles": _markup("md", formats.markdown_with_bold_titles),
    "wiki": _markup("wiki", formats.wiki),
    "html": _markup("html", formats.html),
    "html with line breaks": _markup("html", formats.html_with_line_breaks),
    "epub": _markup("epub", formats.epub),
    "docx": _markup("docx", formats.docx),
    "odt": _markup("odt", formats.odt),
    "rtf": _markup("rtf", formats.rtf),
    "markdown names in prose": partial(with_names_in_prose, name="book.md", write=formats.markdown),
    "docx names in prose": partial(with_names_in_prose, name="book.docx", write=formats.docx),
    "pdf": partial(as_pdf, columns=1),
    "pdf in two columns": partial(as_pdf, columns=2),
    "pdf drawn across its columns": partial(as_pdf, columns=2, across=True),
    "json": partial(as_records, name="book.json", write=formats.json_records),
    "yaml": partial(as_records, name="book.yaml", write=formats.yaml_records),
    "markdown table": _table("md", formats.markdown_table),
    "csv table": _table("csv", formats.csv_table),
    "tsv table": _table("tsv", formats.tsv_table),
    "xls table": _table("xls", formats.xls_table),
    "pdf table": _table("pdf", formats.pdf_table),
    "html merged cells": _table("html", formats.html_table, merge=True),
    "wiki merged cells": _table("wiki", formats.wiki_table, merge=True),
    "docx merged cells": _table("docx", formats.docx_table, merge=True),
    "odt merged cells": _table("odt", formats.odt_table, merge=True),
    "ods merged cells": _table("ods", formats.ods_table, merge=True),
    "rtf merged cells": _table("rtf", formats.rtf_table, merge=True),
    "xlsx merged cells": _table("xlsx", formats.xlsx_table, merge=True),
}
