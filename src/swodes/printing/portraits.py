"""Makes a portrait ready for a layout."""

import base64
import io

from swodes.rules.character import CastMember, Vehicle

_HEIGHT = 320  # pixels, which is 300 to the inch on a sheet
_NARROWEST, _WIDEST, _WIDEST_VEHICLE = 0.8, 1.0, 1.35  # width over height


def portrait_svg(jpeg: bytes, member: CastMember) -> str | None:
    """Returns the picture cropped to fit a frame, or None if it cannot be read.

    Typst takes only text as input, so the picture is wrapped in an SVG.
    """
    from PIL import Image, ImageOps

    try:
        picture = ImageOps.exif_transpose(Image.open(io.BytesIO(jpeg), formats=["JPEG"])).convert("RGB")
    except (OSError, Image.DecompressionBombError):
        return None
    widest = _WIDEST_VEHICLE if isinstance(member, Vehicle) else _WIDEST
    width = round(_HEIGHT * min(max(picture.width / picture.height, _NARROWEST), widest))
    # A face is usually above the middle of a tall picture.
    cropped = ImageOps.fit(picture, (width, _HEIGHT), centering=(0.5, 0.2))
    cropped.save(saved := io.BytesIO(), "JPEG", quality=85)
    size, data = f'width="{width}" height="{_HEIGHT}"', base64.b64encode(saved.getvalue()).decode()
    image = f'<image {size} href="data:image/jpeg;base64,{data}"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{image}</svg>'
