"""Replacing an XLSX formula by its converted result."""

import re
from collections.abc import Sequence

from swodes.documents.office.package import Element, attribute
from swodes.documents.zip_file import DAMAGED
from swodes.rules.errors import SwodesError

_PIECE_OF_TEXT = re.compile(r"(?s).{1,250}")  # Excel allows 255 characters between quotation marks


def set_result(cell: Element, result: str) -> None:
    """Makes a formula's cell give this result. It stays a formula, as the workbook lists it among them."""
    formula, value = cell.find("{*}f"), cell.find("{*}v")
    assert formula is not None
    if value is not None:
        value.text = result
    if re.fullmatch("-?[0-9]+", result) and cell.get("t", "n") == "n":
        set_formula(formula, result)
    else:
        pieces = (piece.replace('"', '""') for piece in _PIECE_OF_TEXT.findall(result))
        set_formula(formula, "&".join(f'"{piece}"' for piece in pieces))
        cell.set("t", "str")


def set_formula(formula: Element, text: str) -> None:
    formula.attrib.clear()
    formula.text = text


def own_formulas(replaced: Sequence[Element], formulas: Sequence[Element]) -> dict[Element, str]:
    """Returns its own text for each formula that only refers to the shared one of a replaced cell."""
    holders = (formula for cell in replaced for formula in cell.iterfind("{*}f[@si]") if formula.text)
    shared = {_group(formula): formula for formula in holders}
    return {
        formula: _moved(holder, formula)
        for formula in (formulas if shared else ())
        if not formula.text and (holder := shared.get(_group(formula))) is not None
    }


def _group(formula: Element) -> tuple[Element, str | None]:
    return formula.getroottree().getroot(), formula.get("si")


def _moved(holder: Element, formula: Element) -> str:
    """Returns the holder's text as it reads from the other formula's cell."""
    from openpyxl.formula.tokenizer import TokenizerError
    from openpyxl.formula.translate import Translator, TranslatorError

    origin, target = (attribute(each.getparent(), "r") for each in (holder, formula))
    try:
        return str(Translator(f"={holder.text}", origin).translate_formula(target))[1:]
    except (TokenizerError, TranslatorError, ValueError, LookupError) as error:
        raise SwodesError(DAMAGED) from error
