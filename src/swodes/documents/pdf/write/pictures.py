"""The pictures that the layer draws on a scan, as PDF objects."""

import pikepdf
from pikepdf import Name
from PIL import Image

from swodes.documents.pdf.geometry import Colour
from swodes.documents.pdf.write.paper import Paper


def ink_picture(pdf: pikepdf.Pdf, ink: Image.Image, colour: Colour) -> pikepdf.Object:
    return _masked(pdf, bytes(round(255 * part) for part in colour) * (ink.width * ink.height), ink)


def paper_picture(pdf: pikepdf.Pdf, paper: Paper) -> pikepdf.Object:
    picture = _masked(pdf, paper.jpeg, paper.mask)
    picture.Filter = Name.DCTDecode
    return picture


def _masked(pdf: pikepdf.Pdf, pixels: bytes, mask: Image.Image) -> pikepdf.Object:
    shape = {"Subtype": Name.Image, "Width": mask.width, "Height": mask.height, "BitsPerComponent": 8}
    cover = pdf.make_stream(mask.tobytes(), ColorSpace=Name.DeviceGray, **shape)
    return pdf.make_stream(pixels, ColorSpace=Name.DeviceRGB, SMask=cover, **shape)
