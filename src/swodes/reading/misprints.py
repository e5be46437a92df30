"""Tells whether `lD`, `ID` or `OD` in a sentence is a dice code that OCR has misread, or a word."""

from swodes.reading.context import CodeContext
from swodes.reading.sentences import sentence_of
from swodes.reading.words import pattern, word_set

_WITH_LETTERS = r"[0-9IlOoSsGBZi|!]{1,2}D"
# These are abbreviations or words too, so the sentence must speak for them.
_WORDS = r"[A-Z]+|[iso]+D"
_AFTER_AN_ID = word_set(
    """card cards badge badges chip chips number numbers tag tags code codes papers scan scanner scanners
    profile profiles transponder signal beacon disk photo plate plates check checks checkpoint checkpoints
    forgery"""
)
_OWNERS = word_set("his her its their your my our")
_CERTAIN_BEFORE = word_set("a every")  # since "ID" itself takes "an"

# These are matched on a sentence's symbols, which `cues` describes, with `@` for the code.
_RATING = r"(?:STAT|STRENGTH|SKILL|EITHER|GENERALS?|BODY|DAMAGE|DEVICE|SHIELDS|DIFFICULTY|ROLL|CHECK)"
_NOT_OWNED = r"(?<!POSS )(?<!the )"
_SPEAKS_FOR_CODE = "|".join(
    (
        r"@ (?:(?:PLAIN|EXTRA|more) )*UNIT\b|@ TIMES #|@ (?:HIGHER|LESS|LOWER|more) than",
        r"@ (?:(?:of|points of) )?(?:w |(?:(?:TYPE|SIZE|SCALE|HAZARD|LESS|more|EXTRA) )*)DAMAGE",
        rf"@ (?:{_RATING} )?(?:BONUS|PENALTY)|@ or (?:more|LESS|HIGHER|LOWER)|@ (?:of |in )?(?:POSS )?POOL",
        rf"{_NOT_OWNED}(?<!a )@ (?:to|in|on|from) (?:(?:POSS|the|all|any|EACH|a|w) ){{0,3}}{_RATING}",
        r"(?:ADD|LOSE|ROLL) (?:only |up to |\( )?@|(?:HARM|TAKE|GIVE) (?:only )?@ (?:for|EACH|IF|VS)",
        r"EXTRA @ (?:of|to|for|in|on|EACH|IF|VS)|a EXTRA @ (?:[.,;]|at|CAN|$)",
        r"(?:RAISE|LOWER) (?:[^.@ ]+ ){0,8}(?:by|to) (?:only )?@|SHARE @ (?:of|in|on|to|or)",
        rf"(?:BONUS|PENALTY|{_RATING}) (?:of|at) (?:only )?@",
        r"LIMIT (?:of )?@|(?:LOWER|LESS|more|HIGHER) than @",
        rf"{_NOT_OWNED}@ (?:DEVICE|SHIELDS)",
    )
)
# These are enough where real dice codes stand close by.
_HINTS_AT_CODE = (
    r"(?:^| )(?:at|to|from|only|than|as|for|HARM|GIVE|HAVE|RAISE|LOWER|EXTRA|BE|(?:ADD|LOSE) the) @"
    r"|\( @ (?:\)|, #|ADD|to)|@ (?:to|or) #|# / @"
)
_CODE_NEARBY = r"[0-9]D\b|[Il]D\+[12l]"
_NEARBY = 100  # characters


def is_code_in_sentence(context: CodeContext) -> bool:
    """Returns whether a code with letters for its dice is used as a dice code would be."""
    words, printed = context.words, context.printed
    if not context.first.damage or not pattern(_WITH_LETTERS).match(printed):
        return False
    if words.following in _AFTER_AN_ID or _is_part_of_name(context):
        return False
    sentence = sentence_of(context)
    symbols = " ".join((*sentence.before, "@", *sentence.after, ""))
    if pattern(_SPEAKS_FOR_CODE).search(symbols):
        return True
    if not pattern(_WORDS).fullmatch(printed):
        return words.previous not in _OWNERS
    is_one = printed == "ID" and words.previous in _CERTAIN_BEFORE
    return is_one or _has_sign(context) or _is_among_codes(context, symbols)


def _is_among_codes(context: CodeContext, symbols: str) -> bool:
    """Returns whether it has real codes close by, and stands in a column or a phrase as they might."""
    first, words = context.first, context.words
    if context.printed not in ("ID", "OD") or words.following == ":" or (context.cell and words.is_alone):
        return False
    if not pattern(_CODE_NEARBY).search(context.text, max(0, first.start - _NEARBY), first.end + _NEARBY):
        return False
    is_in_column = words.opens_line and words.ends_line and "#" in (words.previous, words.following)
    return is_in_column or bool(pattern(_HINTS_AT_CODE).search(symbols))


def _is_part_of_name(context: CodeContext) -> bool:
    """Returns whether a hyphen or an apostrophe joins it to a word, as in `ID-9` and `ID's`."""
    return bool(pattern(r"-[A-Za-z]{3}|-[0-9]+(?![0-9D])|['’][a-z]").match(context.text, context.first.end))


def _has_sign(context: CodeContext) -> bool:
    """Returns whether a sign stands before it, as opposed to a bullet or a dash between words."""
    first = context.first
    is_tight = first.sign_at + 1 == first.start
    is_minus = is_tight and context.text[first.sign_at - 1 : first.sign_at] in " (/\t\n"
    is_plus = first.sign == "+" and context.words.previous in ("str", "strength", "a", "at", ":", "(")
    return bool(first.sign) and (is_minus or is_plus)
