"""Takes the markup out of marked text, and puts a few odd layouts into the usual one."""

import re

from swodes.entries.marked import BULLET, CODE, HEADING, INDEX, LEVEL, RULE
from swodes.entries.vocabulary import key_of
from swodes.rules.character import STATISTICS

_BREAK = re.compile(r"<br ?/?>\n?|</(?:p|li|div)>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,8};")
# In order: the characters without which a pattern is not tried, the pattern, and what it leaves.
# Each opens with a fixed character, and gives up early on a line of prose, as a book has many.
_MARKUP = (
    # A line of the next column has come between the halves of a word.
    ("\xad", r"\xad *\n\n?([A-Z0-9][^\n]{0,60})\n\n?([a-z][^\n]*)", r"\2\n\n\1"),
    ("\xad", r"\xad\s*", ""),
    ("_", rf"__(?<!___)_*(?= ?{CODE})", " "),
    (".", rf"\.\.(?<!\.\.\.)\.*(?= ?{CODE})", " "),
    ("<", r"</?(?i:[biup]|em|strong|span|div|li|ul|ol|font|small|big|center|nowiki)\b[^<>]{0,200}>", ""),
    ("[/", r"\[/?(?i:[biu]|size|color|font|list|center|quote|code|spoiler|url)(?:=[^\[\]]{0,200})?\]", ""),
    ("[*", r"\[\*\]", f"{BULLET} "),
    ("[", rf"\[({LEVEL}{INDEX})\]", r"(\1)"),
    ("[", r"\[\[(?:File|Image|Category):[^\[\]]{0,300}\]\]", ""),
    ("[", r"\[\[(?:[^\[\]|]{0,200}\|)?([^\[\]]{0,200})\]\]", r"\1"),
    ("!", r"!\[[^\[\]]{0,200}\]\([^()]{0,300}\)", ""),
    ("[", r"\[([^\[\]]{1,200})\]\([^()\s]{1,300}\)", r"\1"),
    ("[", r"\[https?:[^\s\[\]]{0,300} ([^\[\]]{0,200})\]", r"\1"),
    ("", r"\n(?![a-zA-Z]) *(?:[-_=*~─] ?){3,200} *(?=\n)", f"\n{RULE}"),
    ("`", r"\n *```[a-z]*(?=\n)|`", ""),
    (">", r"\n(?: ?>)+ ?", "\n"),
    ("#", r"\n(?![a-zA-Z]) *#{1,6} +([^\n]*)", f"\n{HEADING}\\1"),
    ("=", r"\n={1,6} ?([^=\n]+)={1,6} *(?=\n)", f"\n{HEADING}\\1"),
    ("*'", r"\n\*(?=''')", f"\n{BULLET} "),
    ("*", r"\*\*(?=\S)([^*\n]{1,300})\*\*", r"\1"),
    ("*", r"\*(?<![\w*]\*)(?=[^\s*])([^*\n]{1,200})(?<! )\*(?!\w)", r"\1"),
    ("_", r"_(?<!\w_)_?(?=[^\s_])([^_\n]{1,200})__?(?!\w)", r"\1"),
    ("'", r"''+", ""),
    ("", r"\n(?![a-zA-Z])( *)(?:[-+–] +|-(?=[A-Za-z])|\*+ *|• *)", f"\n\\1{BULLET} "),
    ("", r"\n:+ *", "\n  "),
    ("*", r"\*(?<= \*)(?=[A-Z0-9])", f"{BULLET} "),
    ("", r"  (?<=[^ \n]  ) *", " "),
    # "Farmhand: 2D in everything except ..."
    (
        "",
        rf"({LEVEL}(?<=[:.,;] .){INDEX}) (?:in|for) "
        r"(everything(?: else)?|all (?:other )?(?:stats|attributes))",
        r"\2 \1",
    ),
)
_TEMPLATE = r"\{\{[^{}|]{1,60}(\|[^{}]{1,20000})\}\}"
_CODES_FIRST = re.compile(
    rf"{LEVEL}{INDEX} [DKMPST][A-Za-z]{{2,9}}(?:[,;\s]{{1,3}}{LEVEL}{INDEX} \w+){{2,5}}"
)
_BEFORE_A_RUN = r"(\w+)\W{0,4}\Z"


def without_markup(text: str) -> str:
    """Headings, rules and bullets stay as one character each, and indentation stays."""
    if "<" in text and _BREAK.search(text):
        rows = (_BREAK.sub("; ", row) if row.startswith("|") else row for row in text.split("\n"))
        text = _BREAK.sub("\n", "\n".join(rows))
    if "&" in text:
        text = _ENTITY.sub(_character, text)
    for sign, pattern, plain in _MARKUP:
        if all(character in text for character in sign):
            text = re.sub(pattern, plain, text)
    if "{" in text:
        text = re.sub(_TEMPLATE, _template_fields, text)
    return _CODES_FIRST.sub(_labels_first, text)


def _character(entity: re.Match[str]) -> str:
    import html

    character = html.unescape(entity[0])
    return character if character.isprintable() else " "


def _template_fields(template: re.Match[str]) -> str:
    """A wiki's `{{Character |name = Ulla |dexterity = 3D}}`, as a label on each line."""
    if LEVEL not in template[1]:
        return template[0]
    fields = re.sub(r"\|\s*([^=|\n]{1,40})= *", lambda key: f"\n{key[1].strip().title()}: ", template[1])
    lines = (line.strip() for line in fields.split("\n"))
    return "\n".join(("", *filter(None, lines), RULE, ""))


def _labels_first(run: re.Match[str]) -> str:
    """ "3D Dexterity, 2D Knowledge", unless a label before it or a code after it shows the usual order."""
    before = re.search(_BEFORE_A_RUN, run.string[max(0, run.start() - 16) : run.start()])
    pair = rf"({LEVEL}{INDEX}) (\w+)"
    if (
        (before and key_of(before[1]) in STATISTICS)
        or re.match(rf"[ :]*\n?{CODE}(?! [a-z])", run.string[run.end() : run.end() + 9])
        or any(key_of(label) not in STATISTICS for _, label in re.findall(pair, run[0]))
    ):
        return run[0]
    return re.sub(pair, r"\2 \1", run[0])
