"""swodes convert"""

import os
import sys
from collections import Counter
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from typing import Any

import click

from swodes.books.batch import STANDARD, Source, changes_format, gather, is_collection
from swodes.books.convert import Book, read_book, read_source, refuse_unmatched, repacked
from swodes.cli.advice import explain
from swodes.cli.book_source import reading_options, standard_input
from swodes.cli.convert_report import counted, doubt_lines, finding_json, progress_bar, say, summary
from swodes.documents.decoding import decode
from swodes.documents.document import Progress
from swodes.files.safe import file_error, identity, refuse_existing, write_whole
from swodes.reading.findings import Finding
from swodes.rules.errors import SwodesError, prefix_errors, quoted

_MOST_NAMED = 10
_ADD_OCR = "To read those pages, add --ocr."


@click.command()
@click.argument("names", metavar="SOURCE...", nargs=-1, required=True)
@click.option(
    "-o",
    "--output",
    metavar="FILE|FOLDER",
    help="Where to write. A .txt name gives the text alone; .pdf typesets a text.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON; write only with -o.")
@click.option("--show-original", is_flag=True, help="Keep each code beside its number: 11 [4D+2].")
@click.option("--show-inferred", is_flag=True, help="Keep it only where the kind was inferred from prose.")
@click.option("--bare-numbers", is_flag=True, help="Write a doubtful number as 6, not as 6 [3D?].")
@click.option("--strict", is_flag=True, help="Fail, and write nothing, while doubts remain.")
@click.option("--force", is_flag=True, help="Replace a file that already exists.")
@reading_options
def convert(
    names: tuple[str, ...], output: str | None, as_json: bool, strict: bool, force: bool, **reading: Any
) -> None:
    """Convert a D6 book to SWODES numbers.

    SOURCE is a PDF, an office file, an e-book, a web page, a data file, a text or a picture; a folder or
    zip of them; or - for standard input. With no -o, one plain text file is printed and anything else is
    saved as NAME.swodes.EXT.

    \b
    Examples:
      swodes convert book.pdf
      swodes convert adventure.md -o converted.md --show-original
      swodes convert my-books -o converted-books
    """
    if "" in (*names, output):  # as from an unset shell variable; it would mean the current folder
        raise click.UsageError("A file's name is empty.")
    several = len(names) > 1 or is_collection(names[0])
    to_zip = several and len(names) == 1 and _is_zip_name(output) and not os.path.isdir(names[0])  # noqa: PTH112
    folder = None if to_zip else _output_folder(output, several=several)
    sources, passed = gather(names, folder)
    if passed:
        say(f"Passed over, as not documents: {_some(passed)}.")
    if not sources:
        raise SwodesError(f"{names[0]}: holds no documents to convert.")
    if as_json and output == STANDARD:
        raise click.UsageError("--json and -o - both need standard output. Give -o a file's name.")
    job = _Job(output, folder, several, as_json, strict, force, reading, {} if to_zip else None)
    if to_zip:
        job.check(Source(Path(names[0]), Path()), Path(str(output)))
    job.taken.update(identity(source.path) for source in sources if source.path)
    # A bar on the terminal would be torn by a document printed there.
    slow = several or (names[0].lower().endswith(".pdf") and output != STANDARD)
    with progress_bar(len(sources), wanted=slow) as advance:
        for done, source in enumerate(sources):
            advance(source.name, done)
            job.run(source, lambda part, whole: advance(source.name, done + part / max(whole, 1)))  # noqa: B023
    if job.packed is not None and len(job.packed) == len(sources):
        write_whole(Path(str(output)), repacked(read_source(Path(names[0])), job.packed), replace=force)
        say(f"Wrote {output}")
    elif to_zip:
        say(f"{output} was not written. To keep the books that did convert, give -o a folder.")
    if not job.finish(len(sources)):
        sys.exit(1)


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _is_zip_name(output: str | None) -> bool:
    return bool(output and output.lower().endswith(".zip"))


def _output_folder(output: str | None, *, several: bool) -> Path | None:
    if output is None:
        return None
    if os.path.isdir(output) or output.endswith(("/", os.sep)):  # noqa: PTH112
        return Path(output)
    if several and (output == STANDARD or os.path.lexists(output) or Path(output).suffix[1:].isalpha()):
        raise click.UsageError(f"Several files need a folder for -o, and {quoted(output)} is a file's name.")
    return Path(output) if several else None


@dataclass
class _Job:
    """One run of the command."""

    output: str | None
    folder: Path | None
    several: bool
    as_json: bool
    strict: bool
    force: bool
    reading: dict[str, Any]  # the options of read_book
    packed: dict[str, tuple[str, bytes]] | None  # each result's suffix and bytes, where they go into a zip
    taken: set[object] = field(default_factory=set)  # files that this run reads or has written
    found: list[tuple[str, Finding]] = field(default_factory=list)
    files: list[dict[str, Any]] = field(default_factory=list)

    def run(self, source: Source, progress: Progress) -> None:
        outcome: dict[str, Any] = {"file": source.name, "output": None, "warnings": [], "error": None}
        self.files.append(outcome)
        try:
            self._convert(source, progress, outcome)
        except (SwodesError, MemoryError) as error:
            too_large = f"{source.name}: is too large for this computer's memory."
            outcome["error"] = explain(error) if isinstance(error, SwodesError) else too_large
            say(f"Error: {outcome['error']}")

    def finish(self, count: int) -> bool:
        """Prints what concerns the whole run, and returns whether all went well."""
        failed = [outcome["file"] for outcome in self.files if outcome["error"]]
        if self.as_json and (self.several or self.found or not failed):
            import json

            findings = [finding_json(name, finding) for name, finding in self.found]
            click.echo(json.dumps({"findings": findings, "files": self.files}, indent=1))
        if doubt := next((finding for _, finding in self.found if finding.doubt), None):
            say(f"To settle a doubt, add --fix {doubt.id}=level (or bonus, amount, ignore, or a code).")
        if self.several:
            say(f"Converted {count - len(failed):,} of {counted(count, 'file')}.")
            if failed:  # their errors may have scrolled away
                say(f"Not converted: {_some(failed)}.")
            fixes = self.reading["fixes"]
            for key, uses in Counter(found.id for _, found in self.found if found.id in fixes).items():
                if uses > 1:
                    say(f"Warning: --fix {key} applied in {uses} files, which share that id.")
            refuse_unmatched(fixes, (finding for _, finding in self.found))
        return not failed

    def _convert(self, source: Source, progress: Progress, outcome: dict[str, Any]) -> None:
        data = source.read() if source.path else standard_input()
        target = self._target(source, None)
        if target:
            self.check(source, target)  # before the slow part
        book = read_book(data, source.name, progress=progress, **self.reading)
        if not self.several:
            with prefix_errors(source.name):
                refuse_unmatched(self.reading["fixes"], book.findings)
        doubts = [finding for finding in book.findings if finding.doubt]
        refused = self.strict and doubts
        if not refused:
            outcome["output"] = self._write(source, book)
        report = book.report(Path(self.output) if self.output and not self.folder else None)
        self.found += zip(repeat(source.name), report.findings)
        outcome["warnings"] = [*report.warnings, *([_ADD_OCR] if book.document.needs_ocr else [])]
        say(summary(source.name, report.findings, converted=book.document.converted))
        for doubt in doubts:
            say(*doubt_lines(book, doubt))
        for warning in outcome["warnings"]:
            say(f"  Warning: {warning}")
        if outcome["output"]:
            say(f"Wrote {outcome['output']}")
        if refused:
            remain = counted(len(doubts), "doubt remains", "doubts remain")
            raise SwodesError(f"{source.name}: {remain}, so --strict wrote nothing.")

    def _target(self, source: Source, book: Book | None) -> Path | None:
        """Returns the file to write, or None if there is none or it depends on a book not yet read."""
        if self.output == STANDARD or (self.as_json and not self.output) or self.packed is not None:
            return None
        if self.output and not self.folder:
            return Path(self.output)
        if not book and changes_format(source.name, "?"):
            return None
        if self.folder or self.several:
            return source.target(self.folder, book.suffix if book and source.inside.suffix else "")
        if source.path and (not book.is_plain_text if book else source.path.suffix.lower() == ".pdf"):
            return source.target(None, book.suffix if book else "")
        return None

    def check(self, source: Source, target: Path) -> None:
        real = identity(target)
        if source.path and real == identity(source.path):
            if not self.force:
                raise SwodesError(f"{target}: is the source itself. Choose another name for the result.")
        elif real in self.taken:
            raise SwodesError(f"{source.name}: its result would replace {target}. Convert it on its own.")
        elif not self.force:
            refuse_existing(target)

    def _write(self, source: Source, book: Book) -> str | None:
        if self.packed is not None:
            self.packed[source.member] = (book.suffix, book.written())
            return None
        target = self._target(source, book)
        if target is None:
            if not self.as_json:
                _print(book, self.reading["encoding"])
            return None
        self.check(source, target)
        data = book.written_for(target) if self.output and not self.folder else book.written()
        if self.folder or source.member:
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise file_error(target.parent, "made", error) from error
        write_whole(target, data, replace=self.force)
        self.taken.add(identity(target))
        return str(target)


def _print(book: Book, encoding: str | None) -> None:
    data = book.written()
    if not sys.stdout.isatty():
        click.echo(data, nl=False)
    elif book.suffix:
        raise SwodesError(f"{book.name}: a {book.suffix} file cannot be shown here. Name a file with -o.")
    else:
        # A terminal wants its own encoding, and must not be steered by the book.
        click.echo(decode(data, encoding).text.replace("\x1b", "?").replace("\x9b", "?"), nl=False)
