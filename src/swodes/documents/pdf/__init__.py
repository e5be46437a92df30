"""PDF: read the words from where they stand, and draw the numbers over the codes in one layer.

`extract` finds what is on each page, `layout` puts it in reading order, and `write` draws the numbers.
`reader` runs the first two, and every measure that they go by is in `thresholds`.
"""

from swodes.documents.pdf.document import PdfDocument, open_pdf
from swodes.documents.pdf.geometry import PageBox
from swodes.documents.pdf.render import render_page, render_region
from swodes.documents.pdf.some_pages import first_pages

__all__ = ["PageBox", "PdfDocument", "first_pages", "open_pdf", "render_page", "render_region"]
