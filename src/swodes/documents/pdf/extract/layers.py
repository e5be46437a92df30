"""The one layer that holds every change, and the record by which a converted page is known again."""

import json

import pikepdf
from pikepdf import Array, Dictionary

from swodes.documents.pdf.source import entries
from swodes.documents.pdf.unpacking import unpack
from swodes.rules.errors import SwodesError

VERSION = 1
NAME = "SWODES numbers"

# Where some printed characters start (along and across), how many they are, and what now stands there.
Change = tuple[float, float, int, str]


def _names(layers: pikepdf.Object | None) -> list[str]:
    listed = layers.as_list() if isinstance(layers, Array) else ()
    return [str(each.get("/Name")) for each in listed if isinstance(each, Dictionary)]


def all_layers(pdf: pikepdf.Pdf) -> list[str]:
    return _names(entries(pdf.Root, "/OCProperties").get("/OCGs"))


def hidden_layers(pdf: pikepdf.Pdf) -> set[str]:
    """The names that belong only to layers that are switched off."""
    off, every = _names(entries(entries(pdf.Root, "/OCProperties"), "/D").get("/OFF")), all_layers(pdf)
    return {name for name in off if off.count(name) >= every.count(name)}


def is_converted(page: pikepdf.Page) -> bool:
    return "/Version" in _record(page)


def _record(page: pikepdf.Page) -> pikepdf.Object:
    return entries(entries(entries(page.obj, "/PieceInfo"), "/Swodes"), "/Private")


def remove_layer(page: pikepdf.Page) -> list[Change]:
    """Empty a converted page's layer, so that the page reads as it first did, and say what it had changed."""
    record = _record(page)
    if record.get("/Version") != VERSION:
        raise SwodesError("This PDF was converted by a newer swodes. Update swodes, or use the original.")
    if "/Changes" not in record:
        return []
    for form in record.Forms.as_list():
        form.write(b"")
    listed = json.loads(unpack(record.Changes).data)
    return [(float(along), float(across), int(count), str(text)) for along, across, count, text in listed]
