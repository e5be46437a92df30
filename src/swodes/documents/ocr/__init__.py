"""Giving scanned pages a layer of text: with OCRmyPDF where it is found, or else with the `ocr` extra."""

from collections.abc import Sequence
from importlib.util import find_spec

from swodes.documents.document import Progress
from swodes.documents.ocr.ocrmypdf import find_ocrmypdf, run_ocrmypdf
from swodes.rules.errors import SwodesError

_HOW_TO_GET = (
    'OCR is not installed. Add it with `pip install ".[ocr]"` in the swodes folder, '
    "or install OCRmyPDF: `sudo apt install ocrmypdf` on Linux, `brew install ocrmypdf` on macOS."
)


def is_available() -> bool:
    return _has_extra() or find_ocrmypdf() is not None


def _has_extra() -> bool:
    return all(find_spec(name) for name in ("rapidocr", "onnxruntime"))


def recognise(
    data: bytes,
    password: str | None,
    textless: Sequence[int],
    garbled: Sequence[int],
    progress: Progress | None,
) -> bytes:
    """The PDF with these pages, counted from 1, turned upright and read. Garbled pages become pictures."""
    import pikepdf

    from swodes.documents.pdf.source import damage_as_error, open_objects, save

    if not is_available():
        raise SwodesError(_HOW_TO_GET)
    with open_objects(data, password) as pdf, damage_as_error():
        locked = pdf.is_encrypted and bool(pdf.encryption.user_password or password)
        has_form = "/AcroForm" in pdf.Root
        if pdf.is_encrypted:
            data = save(pdf, locked=False)
    read = None
    if program := find_ocrmypdf():
        try:
            read = run_ocrmypdf(program, data, textless, garbled, has_form=has_form)
        except SwodesError:  # it needs Tesseract and Ghostscript too, and refuses some files
            if not _has_extra():
                raise
    if read is None:
        from swodes.documents.ocr.text_layer import add_text_layer

        read = add_text_layer(data, textless, garbled, progress)
    if not (locked and password):
        return read
    with open_objects(read, None) as pdf, damage_as_error():
        return save(pdf, locked=pikepdf.Encryption(user=password, owner=password))
