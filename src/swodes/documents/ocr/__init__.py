"""Reading the ink of scanned pages, with two models that ONNX Runtime runs.

`text_layer` gives a page with no text a layer of it, and `second_reading` checks any such layer by the ink.
Without the `ocr` extra, only this module, `models` and `second_reading.wanted` are imported.
"""

from collections.abc import Sequence
from importlib.util import find_spec

from swodes.documents.document import Progress
from swodes.documents.ocr.models import model_folder
from swodes.rules.errors import SwodesError

_HOW_TO_GET = 'OCR is not installed. Add it with `pip install ".[ocr]"` in the swodes folder.'


def is_available() -> bool:
    """Returns whether the `ocr` extra is installed, without loading any of it."""
    return model_folder() is not None and all(find_spec(name) for name in ("onnxruntime", "numpy"))


def recognise(
    data: bytes,
    password: str | None,
    textless: Sequence[int],
    garbled: Sequence[int],
    progress: Progress | None,
) -> bytes:
    """Returns the PDF with these pages, from 1, turned upright and read. Garbled pages become pictures."""
    if not is_available():
        raise SwodesError(_HOW_TO_GET)
    import pikepdf

    from swodes.documents.ocr.text_layer import add_text_layer
    from swodes.documents.pdf.source import damage_as_error, open_objects, save

    with open_objects(data, password) as pdf, damage_as_error():
        locked = pdf.is_encrypted and bool(pdf.encryption.user_password or password)
        if pdf.is_encrypted:
            data = save(pdf, locked=False)
    read = add_text_layer(data, textless, garbled, progress)
    if not (locked and password):
        return read
    with open_objects(read, None) as pdf, damage_as_error():
        return save(pdf, locked=pikepdf.Encryption(user=password, owner=password))
