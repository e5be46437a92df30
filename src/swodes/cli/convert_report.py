"""What `swodes convert` tells the user: its progress, summary, doubts and JSON."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from swodes.books.convert import Book
from swodes.reading.findings import Finding, Kind

_FIELDS = (
    "id",
    "start",
    "end",
    "line",
    "page",
    "original",
    "replacement",
    "kind",
    "value",
    "cue",
    "doubt",
    "inferred",
    "readings",
)
_AROUND = 40
_NOUNS: dict[Kind, tuple[str, str]] = {
    "level": ("level", "levels"),
    "bonus": ("bonus", "bonuses"),
    "points": ("mention of points", "mentions of points"),
    "budget": ("budget", "budgets"),
    "amount": ("amount", "amounts"),
}

# Told the file's name and the number of files done, which may have a fraction.
Advance = Callable[[str, float], None]


def say(*lines: str) -> None:
    """Prints to standard error. A book's text must not steer the terminal."""
    for line in lines:
        click.echo(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", "?", line), file=sys.stderr)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def summary(name: str, findings: Sequence[Finding], *, converted: bool) -> str:
    kinds = Counter(finding.kind for finding in findings if _is_converted(finding))
    if converted and not kinds:
        return f"{name}: already converted, so nothing was changed."
    if not findings:
        return f"{name}: no dice codes found, so nothing was changed."
    parts = ", ".join(counted(kinds[kind], *nouns) for kind, nouns in _NOUNS.items() if kind in kinds)
    kept = len(findings) - kinds.total()
    doubts = sum(1 for finding in findings if finding.doubt)
    return (
        f"{name}: {kinds.total():,} converted{f' ({parts})' if parts else ''}, "
        f"{f'{kept:,} left as printed, ' if kept else ''}{f'{doubts:,}' if doubts else 'none'} doubtful."
    )


def _is_converted(finding: Finding) -> bool:
    """Returns whether it gets more than the mark of a doubt."""
    return bool(finding.edits) and not (finding.doubt and finding.value is None)


def doubt_lines(book: Book, finding: Finding) -> tuple[str, str]:
    """Returns the doubt, then the words around it: enough to settle it by, or to search for."""
    change = f"{finding.original} -> {finding.replacement}" if finding.edits else f"{finding.original} kept"
    text = book.document.text
    before = text[max(finding.start - _AROUND, 0) : finding.start]
    after = text[finding.end : finding.end + _AROUND]
    before = before.rpartition("\n")[2] if "\n" in before or len(before) < _AROUND else f"...{before}"
    after = after.partition("\n")[0] if "\n" in after or len(after) < _AROUND else f"{after}..."
    change = " ".join(change.split())
    return (
        f"  {book.document.where(finding)}, id {finding.id}: {change} ({finding.kind}). {finding.doubt}",
        f"      {' '.join(f'{before}{finding.original}{after}'.split())}",
    )


def finding_json(file: str, finding: Finding) -> dict[str, object]:
    return {"file": file} | {field: getattr(finding, field) for field in _FIELDS}


@contextmanager
def progress_bar(files: int, *, wanted: bool) -> Iterator[Advance]:
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield lambda name, done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=files)
        yield lambda name, done: bar.update(task, completed=done, description=_label(name))


def _label(name: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in name[-40:])
