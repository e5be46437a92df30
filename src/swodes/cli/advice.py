"""What the command line tells the user to do about each type of error."""

from swodes.rules import errors

_ADVICE: dict[type[errors.SwodesError], str] = {
    errors.PasswordNeeded: "Give its password with --password.",
    errors.OcrNeeded: "To read a scan, use --ocr.",
    errors.EncodingNeeded: "Name it with --encoding, as in --encoding cp1251.",
    errors.FileExists: "Choose another name, or add --force to replace it.",
    errors.UnknownFinding: "Copy an id from the list of doubts, or from --json.",
}


def explain(error: errors.SwodesError) -> str:
    """The error's message, with the option that mends it."""
    return errors.add_advice(error, _ADVICE)
