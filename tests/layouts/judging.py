"""Reads a printed book with the public commands, and compares what comes back with what was printed."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from click.testing import CliRunner

from swodes.cli import swodes
from tests.layouts.invented import Holding
from tests.layouts.typesetting import DECOY


class Book(NamedTuple):
    """A file and its entries. `in_order` says that their codes are printed once each, in order."""

    name: str
    data: bytes
    entries: list
    in_order: bool = True


@dataclass
class EntryTally:
    """What became of the entries. Each list is of sentences that say what went wrong."""

    whole: int = 0
    marked: list = field(default_factory=list)
    wrong: list = field(default_factory=list)


@dataclass
class Tally(EntryTally):
    """What became of the entries and their codes, and of the entries of the `converted` books."""

    converted: EntryTally = field(default_factory=EntryTally)
    shared: list = field(default_factory=list)
    misconverted: list = field(default_factory=list)
    codes: int = 0
    doubted_codes: int = 0


def report_of(command, path, *options):
    result = CliRunner().invoke(swodes, [command, str(path), "--json", *options], catch_exceptions=False)
    return json.loads(result.stdout) if result.stdout else {"warnings": [result.stderr]}


def judge(book, path: Path, tally):
    """Saves the book at a path, reads it and its converted copy, and adds the results to the tally."""
    path.write_bytes(book.data)
    results, warnings = _entries_of(path)
    _judge_entries(book.entries, results, warnings, path, tally)
    tally.shared += [f"{path}: {fault}" for fault in _shared_words(book.entries, results)]
    converted = path.with_suffix(".swodes" + {".xls": ".xlsx"}.get(path.suffix, path.suffix))
    _judge_codes(book, report_of("convert", path, "-o", str(converted))["findings"], path, tally)
    _judge_entries(book.entries, *_entries_of(converted), converted, tally.converted)


def _entries_of(path):
    cast, catalogue = report_of("cast", path), report_of("catalogue", path)
    results = [*cast.get("cast", []), *catalogue.get("items", [])]
    return results, [*cast["warnings"], *catalogue["warnings"]] if results else []


def _marks(result):
    doubts = [f"{doubt['label']}: {doubt['reason']}" for doubt in result["doubts"]]
    return [*doubts, *result.get("missing", []), *result.get("unread", [])]


def _judge_entries(entries, results, warnings, path, tally):
    strays = list(results)
    lost = []
    for entry in entries:
        result = next((result for result in strays if result["name"] == entry.name), None)
        if result is None:
            lost.append(entry)
            continue
        strays.remove(result)
        faults = list(differences(entry.facts, result))
        if _marks(result):
            tally.marked.append(f"{path}: {entry.name} is marked {_marks(result)}; {faults}")
        elif faults:
            tally.wrong.append(f"{path}: {entry.name}: {'; '.join(faults)}")
        else:
            tally.whole += 1
    for entry in lost:
        heirs = [stray for stray in strays if any(word in json.dumps(stray) for word in entry.words)]
        is_told = warnings or any(map(_marks, heirs or strays))
        (tally.marked if is_told else tally.wrong).append(f"{path}: {entry.name} is not found")
    tally.wrong += [f"{path}: {stray['name']!r} was never printed" for stray in strays if not _marks(stray)]


def differences(facts, result, where=""):
    """Yields a sentence for each fact that the result does not bear out."""
    for key, expected in facts.items():
        actual = result.get(key)
        if isinstance(expected, dict) and isinstance(actual, list):
            yield from _list_differences(expected, actual, f"{where}{key}")
        elif not _agrees(expected, actual):
            yield f"{where}{key} {_contrast(expected, actual)}"


def _list_differences(expected, actual, where):
    names = [(part.get("name") or part.get("mode") or part["skill"]).lower() for part in actual]
    if sorted(names) != sorted(expected):
        yield f"{where} are {names}, not {list(expected)}"
        return
    for name, part in zip(names, actual, strict=True):
        yield from differences(expected[name], part, f"{where}: {name}: ")


def _agrees(expected, actual):
    if isinstance(expected, Holding):
        return expected in (actual or "")
    return expected == (set(actual or ()) if isinstance(expected, set) else actual)


def _contrast(expected, actual):
    if isinstance(expected, dict) and isinstance(actual, dict):
        same = [key for key in expected if expected[key] == actual.get(key)]
        expected, actual = (
            {key: side[key] for key in side if key not in same} for side in (expected, actual)
        )
    return f"is {actual!r}, not {expected!r}"


def _shared_words(entries, results):
    """Yields each way in which an entry's words reached another. No mark excuses a leaked secret."""
    texts = {f"{result['kind']} {result['name']!r}": json.dumps(result) for result in results}
    for name, text in texts.items():
        sources = [entry.name for entry in entries if any(word in text for word in entry.words)]
        if len(sources) > 1:
            yield f"{name} holds words of {sources}"
        if DECOY in text or "example.org" in text:
            yield f"{name} holds a comment or a link's address"
    for word in (word for entry in entries for word in entry.words):
        if len(holders := [name for name, text in texts.items() if word in text]) > 1:
            yield f"{word} is in {holders}"


def _judge_codes(book, findings, path, tally):
    findings = [finding for finding in findings if finding["original"].strip("+-") != DECOY]
    tally.codes += len(findings)
    tally.doubted_codes += sum(bool(finding["doubt"]) for finding in findings)
    codes = [code for entry in book.entries for field in entry.fields for code in field.codes]
    faults = _faults_in_order(codes, findings) if book.in_order else _faults_in_any_order(codes, findings)
    tally.misconverted += [f"{path}: {fault}" for fault in faults]


def _faults_in_order(codes, findings):
    if len(findings) != len(codes):
        yield f"{len(codes)} codes give {len(findings)} findings"
        return
    for code, finding in zip(codes, findings, strict=True):
        if finding["value"] != code.value and not finding["doubt"]:
            yield f"line {finding['line']}: {code} gives {finding['value']}, not {code.value}"


def _faults_in_any_order(codes, findings):
    printed = {code.printed for code in codes}
    for code in printed - {finding["original"].lstrip("+") for finding in findings}:
        yield f"{code} gives no finding"
    for finding in findings:
        if (finding["original"].lstrip("+"), finding["value"]) not in codes and not finding["doubt"]:
            yield f"{finding['original']} gives {finding['value']}"
