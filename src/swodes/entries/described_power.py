"""Reads a Force power whose name is known and whose description is a text of its own, as in Foundry VTT."""

from collections.abc import Sequence

from swodes.entries.find.labels import find_field_labels
from swodes.entries.find.listings import whole_text_entry
from swodes.entries.rated_text import RatedText
from swodes.entries.read.account import Account
from swodes.entries.read.power import read_power
from swodes.entries.results import CatalogueEntry
from swodes.reading.findings import Finding
from swodes.text.shown import shown_text
from swodes.text.structure import Structure


def described_power(name: str, structure: Structure, findings: Sequence[Finding]) -> CatalogueEntry:
    """Returns the Force power that a text describes, where the text holds nothing else."""
    book = RatedText(shown_text(structure), findings)
    entry = whole_text_entry(book, find_field_labels(book), name)
    account = Account(entry, book.whole)
    return CatalogueEntry(item=read_power(entry, account), doubts=account.doubts())
