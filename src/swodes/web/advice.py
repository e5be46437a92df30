"""What the web pages tell the user to do about each type of error."""

from swodes.rules import errors

_ADVICE: dict[type[errors.SwodesError], str] = {
    errors.PasswordNeeded: "Give its password under Options, then add it again.",
    errors.OcrNeeded: "To read a scan, add it again with OCR.",
    errors.EncodingNeeded: "Name it under Options, as in cp1251, then add the file again.",
    errors.BookLost: "Drop the book on Books again, and all that you did with it is kept.",
    errors.UnknownFinding: "Reload the page.",
    errors.OutOfDate: "Reload the page.",
}


def explain(error: errors.SwodesError) -> str:
    """The error's message, with what to do about it on the page."""
    return errors.add_advice(error, _ADVICE)
