"""PDF: read the words from where they stand, and draw the numbers over the codes in one layer.

`reader` goes gathering -> heads -> sidebars -> columns and grids -> transcript.
`writer` goes patches -> looks, scans or fields -> typeset -> overlay.
"""

from swodes.documents.pdf.document import PdfDocument, open_pdf
from swodes.documents.pdf.geometry import PageBox
from swodes.documents.pdf.render import render_page

__all__ = ["PageBox", "PdfDocument", "open_pdf", "render_page"]
