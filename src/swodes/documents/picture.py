"""A photograph, scan or screenshot as a book. It becomes a PDF of one page, which OCR reads."""

import io
import math
import struct
import warnings
from typing import TYPE_CHECKING

from swodes.documents.document import Progress
from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB

if TYPE_CHECKING:
    from PIL.Image import Image

    from swodes.documents.pdf import PdfDocument

MOST_PICTURE = 100 * MB
MOST_PIXELS = 120_000_000

_KEPT_PIXELS = 16_000_000  # a larger picture is made smaller, since OCR gains nothing from it
_LEAST_WIDTH = 1600  # pixels; a smaller one is enlarged, since OCR misreads a screen's small type
_MOST_ENLARGED = 3
_LONGEST_SIDE = 20_000  # pixels
_PAGE_WIDTH = 8.27  # inches
_LEAST_RESOLUTION = 200
_HEIC_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx")
_AS_PDF = "A picture cannot be changed in place, so it comes back as a PDF."


def is_picture(data: bytes) -> bool:
    """Whether it opens as a PNG, JPEG or HEIC file does."""
    return data.startswith((b"\x89PNG\r\n", b"\xff\xd8\xff")) or _is_heic(data)


def _is_heic(data: bytes) -> bool:
    brands = data[8 : min(int.from_bytes(data[:4]), 64)]
    return data[4:8] == b"ftyp" and any(brand in brands for brand in _HEIC_BRANDS)


def open_picture(data: bytes, progress: Progress | None = None) -> "PdfDocument":
    from swodes.documents.pdf import open_pdf

    document = open_pdf(picture_as_pdf(data), ocr=True, progress=progress)
    if not document.text.strip():
        raise SwodesError("OCR found no text in this picture. Use a sharp one, taken square on to the page.")
    document.warnings.insert(0, _AS_PDF)
    return document


def picture_as_pdf(data: bytes) -> bytes:
    """It has none of the picture's metadata, such as where it was taken."""
    from PIL import Image

    if len(data) > MOST_PICTURE:
        raise SwodesError(f"This picture is past the limit of {MOST_PICTURE // MB} MB. Save a smaller copy.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            picture = _decode(data)
    except Image.DecompressionBombError as error:
        raise _too_many_pixels() from error
    except (OSError, EOFError, SyntaxError, ValueError, RuntimeError, TypeError, struct.error) as error:
        raise SwodesError("This picture is damaged or cut short. Get a fresh copy.") from error
    target = io.BytesIO()
    resolution = max(_LEAST_RESOLUTION, min(picture.size) / _PAGE_WIDTH)
    picture.save(target, "PDF", resolution=resolution, quality=92, creationDate=None, modDate=None)
    return target.getvalue()


def _too_many_pixels() -> SwodesError:
    return SwodesError(
        f"This picture is past the limit of {MOST_PIXELS // MB} megapixels. Save a smaller copy."
    )


def _decode(data: bytes) -> "Image":
    """The picture upright, on white, and at a size that suits OCR."""
    from PIL import Image, ImageOps

    formats = ["PNG", "JPEG"]
    if _is_heic(data):
        import pi_heif

        pi_heif.register_heif_opener()
        formats = ["HEIF"]
    picture: Image.Image = Image.open(io.BytesIO(data), formats=formats)
    if picture.width * picture.height > MOST_PIXELS:
        raise _too_many_pixels()
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip
        picture = picture.point(lambda level: level / 257).convert("L")
    if picture.has_transparency_data:
        see_through = picture.convert("RGBA")
        picture = Image.new("RGB", picture.size, "white")
        picture.paste(see_through, mask=see_through)
    width, height = picture.size
    scale = min(
        max(1, min(_MOST_ENLARGED, _LEAST_WIDTH / min(width, height))),
        math.sqrt(_KEPT_PIXELS / (width * height)),
        _LONGEST_SIDE / max(width, height),
    )
    size = max(32, round(width * scale)), max(32, round(height * scale))
    picture = picture.convert("RGB").resize(size, Image.Resampling.LANCZOS)
    picture.info.clear()
    return picture
