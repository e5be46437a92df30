"""What a page carries of OCR's work: that its layer is swodes' own, and the mends that were converted."""

import json
from dataclasses import asdict

import pikepdf
from pikepdf import Dictionary

from swodes.documents.pdf.extract.mends import Mends
from swodes.documents.pdf.source import damaged, entries
from swodes.documents.pdf.unpacking import unpack

_LAYER, _MENDS = "/SwodesOcr", "/SwodesMends"


def _record(page: pikepdf.Page, key: str) -> pikepdf.Object:
    return entries(entries(entries(page.obj, "/PieceInfo"), key), "/Private")


def _set_record(page: pikepdf.Page, key: str, record: Dictionary) -> None:
    # A copy, since pages may share the dictionary.
    page.obj.PieceInfo = Dictionary(dict(entries(page.obj, "/PieceInfo").items()))
    page.obj.PieceInfo[key] = Dictionary(Private=record)


def record_layer(page: pikepdf.Page, *, has_unread: bool) -> None:
    _set_record(page, _LAYER, Dictionary(Unread=has_unread))


def layer_record(page: pikepdf.Page) -> tuple[bool, bool]:
    """Returns whether swodes gave a page its text, and whether it left some print unread."""
    unread = _record(page, _LAYER).get("/Unread")
    return unread is not None, bool(unread)


def record_mends(pdf: pikepdf.Pdf, page: pikepdf.Page, mends: Mends) -> None:
    _set_record(page, _MENDS, Dictionary(Mends=pdf.make_stream(json.dumps(asdict(mends)).encode())))


def recorded_mends(page: pikepdf.Page) -> Mends | None:
    """Returns the mends that a page was converted with, so that it reads the same with or without OCR."""
    record = _record(page, _MENDS)
    if "/Mends" not in record:
        return None
    import cattrs

    try:
        return cattrs.structure(json.loads(unpack(record.Mends).data), Mends)
    except cattrs.BaseValidationError as error:
        raise damaged() from error
