"""Pages, or parts of them, as pictures."""

import io
import math
from contextlib import closing

from swodes.documents.pdf.geometry import PageBox
from swodes.documents.pdf.source import damage_as_error, open_pages
from swodes.rules.errors import SwodesError

_MOST_PIXELS = 5000  # along either side
_MOST_SCALE = 20  # pixels to a point


def render_page(data: bytes, page: int, *, width: int = 1400, password: str | None = None) -> bytes:
    """A JPEG of one page, counted from 1, as a viewer would display it."""
    return render_region(data, PageBox(page, 0, 0, 1, 1), width=width, password=password)


def render_region(data: bytes, region: PageBox, *, width: int = 1400, password: str | None = None) -> bytes:
    """A JPEG of a part of a page. It has no metadata, and no pixel from outside that part."""
    page, left, top = region.page, max(region.left, 0), max(region.top, 0)
    right, bottom = min(region.left + region.width, 1), min(region.top + region.height, 1)
    if not (left < right and top < bottom):  # nor if any is NaN
        raise SwodesError("That region holds nothing of the page. Mark another.")
    with closing(open_pages(data, password)) as pages:
        if not 1 <= page <= len(pages):
            raise SwodesError(f"This PDF has no page {page}: its pages are 1 to {len(pages)}.")
        with damage_as_error(page):
            pages.init_forms()
            shown = pages[page - 1]
            across, down = shown.get_size()
            wide, high = (right - left) * across, (bottom - top) * down
            # Just under the width, since PDFium rounds the pixels up.
            scale = min((max(1, width) - 0.01) / wide, _MOST_PIXELS / max(wide, high), _MOST_SCALE)
            cut = (left * across, (1 - bottom) * down, (1 - right) * across, top * down)
            for size, one, other in ((across, cut[0], cut[2]), (down, cut[1], cut[3])):
                if math.ceil(size * scale) <= math.ceil(one * scale) + math.ceil(other * scale):
                    raise SwodesError("That region is too small to show. Mark a larger one.")
            target = io.BytesIO()
            picture = shown.render(scale=scale, crop=cut).to_pil().convert("RGB")
            picture.save(target, "JPEG", quality=88, subsampling=0)
            return target.getvalue()
