"""Tell a file's format by its content, and open it. Each format's module loads only when it is needed."""


from swodes.documents.decoding import decode
from swodes.documents.document import Document, Progress
from swodes.documents.text import TextDocument
from swodes.documents.unsupported import refuse_unsupported


def open_document(
    data: bytes,
    name: str,
    *,
    encoding: str | None = None,
    password: str | None = None,
    ocr: bool = False,
    progress: Progress | None = None,
) -> Document:
    """The name only settles what the content leaves open, such as CSV against prose."""
    if is_pdf(data):
        from swodes.documents.pdf import open_pdf

        return open_pdf(data, password=password, ocr=ocr, progress=progress)
    refuse_unsupported(data)
    return TextDocument(decode(data, encoding))


def is_pdf(data: bytes) -> bool:
    """Viewers allow junk before the header, but a note that mentions the header is not a PDF."""
    return data.startswith(b"%PDF-") or (b"%PDF-" in data[:1024] and b"endobj" in data)


def is_package(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))
