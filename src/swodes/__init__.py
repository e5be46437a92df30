"""Play Star Wars D6 with one ten-sided die.

The names in `__all__` are public. Every subpackage is internal and may change in any release.
"""

# Each name loads on first use: a roll does not wait for the reader, and nothing slow runs before the
# command line can catch Ctrl-C. Even `typing` is left unloaded.
TYPE_CHECKING = False

_MODULES = {
    "rules.errors": ("SwodesError", "EncodingNeeded", "OcrNeeded", "PasswordNeeded"),
    "rules.dice": ("bonus", "level", "skill_points"),
    "rules.odds": ("Contest", "chance", "contest"),
    "rules.rolls": ("Roll", "roll"),
    "reading.findings": ("Finding",),
    "books.convert": ("ConvertedFile", "ConvertedText", "convert_file", "convert_text"),
}

__all__ = [
    "Contest",
    "ConvertedFile",
    "ConvertedText",
    "EncodingNeeded",
    "Finding",
    "OcrNeeded",
    "PasswordNeeded",
    "Roll",
    "SwodesError",
    "bonus",
    "chance",
    "contest",
    "convert_file",
    "convert_text",
    "level",
    "roll",
    "skill_points",
]

if TYPE_CHECKING:
    from swodes.books.convert import ConvertedFile, ConvertedText, convert_file, convert_text
    from swodes.reading.findings import Finding
    from swodes.rules.dice import bonus, level, skill_points
    from swodes.rules.errors import EncodingNeeded, OcrNeeded, PasswordNeeded, SwodesError
    from swodes.rules.odds import Contest, chance, contest
    from swodes.rules.rolls import Roll, roll
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"swodes.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'swodes' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
