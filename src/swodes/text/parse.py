"""The structure of a bare text: Markdown, wiki text or plain."""

import re

from swodes.text.plain import plain_structure
from swodes.text.structure import Structure
from swodes.text.typed_tables import with_typed_tables

MARKDOWN = (".md", ".markdown")
WIKI = (".wiki", ".mediawiki", ".wikitext", ".adoc")

_SAMPLE = 50_000
_MARKDOWN_SIGN = re.compile(r"\n#{1,6} \S[^\n]{0,100}\n|\*\*\w[^*\n]{0,100}\*\*|\n```")
_WIKI_SIGN = re.compile(
    r"\n={2,6}[^=\n]{1,100}=*+\r?\n|'''[^'\n][^\n]{0,100}?'''"
    r"|\n\{[|{]|\[\[[^\]\n]{1,100}\]\]"
)
_ONLY_WIKI = re.compile(r"'''|\n==")


def structure_of(text: str, suffix: str = "") -> Structure:
    """Returns a text's structure, by the markup that it shows. Its file's suffix settles a tie."""
    sample = f"\n{text[:_SAMPLE]}\n"
    markdown, wiki = count_signs(text[:_SAMPLE])
    # One stray mark does not make a long text Markdown. Notes in Markdown often have [[links]].
    if max(markdown, wiki) > len(sample) // 10_000 and suffix not in WIKI:
        is_wiki = wiki > markdown and (suffix not in MARKDOWN or bool(_ONLY_WIKI.search(sample)))
        suffix = WIKI[0] if is_wiki else MARKDOWN[0]
    if suffix in MARKDOWN:
        from swodes.text.markdown import markdown_structure

        return with_typed_tables(markdown_structure(text))
    if suffix in WIKI:
        from swodes.text.wiki import wiki_structure

        return with_typed_tables(wiki_structure(text))
    return with_typed_tables(plain_structure(text))


def count_signs(text: str) -> tuple[int, int]:
    """Returns how many marks of Markdown a text has, and how many of wiki text."""
    lines = f"\n{text}\n"
    return len(_MARKDOWN_SIGN.findall(lines)), len(_WIKI_SIGN.findall(lines))
