"""Makes a picture fit to be a handout or a portrait: checked, no larger than needed, and only its pixels."""

import io
from typing import TYPE_CHECKING

from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MOST_BYTES = 30 * MB
MOST_PIXELS = 64_000_000
LONGEST_SIDE = 3_200
PORTRAIT_SIDE = 400

_FACE = (0.5, 0.05)  # a tall picture keeps its upper part, where a face usually is


def reencode_picture(data: bytes) -> bytes:
    """A new JPEG of the picture as it is seen. Metadata, other frames and invisible pixels are dropped."""
    picture = _as_seen(data, LONGEST_SIDE)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return _jpeg(picture)


def square_picture(data: bytes, whole: bool = False) -> bytes:
    """Returns a small square JPEG of the picture. It is cut to fit, or else kept `whole` between margins."""
    from PIL import Image, ImageOps

    picture, size = _as_seen(data, 2 * PORTRAIT_SIDE), (PORTRAIT_SIDE, PORTRAIT_SIDE)
    if not whole:
        return _jpeg(ImageOps.fit(picture, size, centering=_FACE))
    scale = PORTRAIT_SIDE / max(picture.size)
    small = picture.resize((max(1, round(picture.width * scale)), max(1, round(picture.height * scale))))
    square = Image.new("RGB", size, small.getpixel((0, 0)))
    square.paste(small, ((PORTRAIT_SIDE - small.width) // 2, (PORTRAIT_SIDE - small.height) // 2))
    return _jpeg(square)


def _as_seen(data: bytes, side: int) -> "Picture":
    """Returns a picture's pixels, upright and on white. A JPEG is read only as finely as `side` needs."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = SwodesError(f"That picture is past the limit of {MOST_PIXELS // 10**6} million pixels.")
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF")) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            opened.draft(None, (side, side))
            upright = ImageOps.exif_transpose(opened)
            if upright.mode.startswith("I"):  # 16 bits of grey, which converting would clip to white
                upright = upright.point(lambda grey: grey / 257)
            seen = upright.convert("RGBA")
    except UnidentifiedImageError:
        raise SwodesError("That file is not a PNG, JPEG, WebP or GIF picture.") from None
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError) as error:
        raise SwodesError("That picture is damaged. Save it again, or choose another.") from error
    flat = Image.new("RGB", seen.size, "white")
    flat.paste(seen, mask=seen)
    return flat


def _jpeg(picture: "Picture") -> bytes:
    picture.save(encoded := io.BytesIO(), "JPEG", quality=88)
    return encoded.getvalue()
