"""A page as a picture."""

import io
from contextlib import closing

from swodes.documents.pdf.source import damage_as_error, open_pages
from swodes.rules.errors import SwodesError

_MOST_PIXELS = 5000  # along either side


def render_page(data: bytes, page: int, *, width: int = 1400, password: str | None = None) -> bytes:
    """A JPEG of one page, counted from 1, as a viewer would display it."""
    with closing(open_pages(data, password)) as pages:
        if not 1 <= page <= len(pages):
            raise SwodesError(f"This PDF has no page {page}: its pages are 1 to {len(pages)}.")
        with damage_as_error(page):
            pages.init_forms()
            shown = pages[page - 1]
            across, down = shown.get_size()
            # Just under the width, since PDFium rounds the pixels up.
            scale = min((max(1, width) - 0.01) / across, _MOST_PIXELS / max(across, down))
            target = io.BytesIO()
            shown.render(scale=scale).to_pil().convert("RGB").save(target, "JPEG", quality=88, subsampling=0)
            return target.getvalue()
