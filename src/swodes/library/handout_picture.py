"""Makes an uploaded picture fit to hand out: checked, no larger than a screen needs, and only its pixels."""

import io

from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB

MOST_BYTES = 30 * MB
MOST_PIXELS = 64_000_000
LONGEST_SIDE = 3_200


def reencode_picture(data: bytes) -> bytes:
    """A new JPEG of the picture as it is seen. Metadata, other frames and invisible pixels are dropped."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = SwodesError(f"That picture is past the limit of {MOST_PIXELS // 10**6} million pixels.")
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP", "GIF")) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            opened.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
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
    flat.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    flat.save(encoded := io.BytesIO(), "JPEG", quality=88)
    return encoded.getvalue()
