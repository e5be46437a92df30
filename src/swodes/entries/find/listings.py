"""Finds the items and Force powers that are printed as a title and labelled fields."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from swodes.entries.entry import Entry, EntryKind, Field, Title
from swodes.entries.find.fields import split_fields, with_following
from swodes.entries.find.groups import LabelGroup
from swodes.entries.find.heads import Head, Neighbours
from swodes.entries.find.labels import FieldLabel, within
from swodes.entries.find.title_places import TitleHints, TitlePlace, find_title, is_subheading
from swodes.entries.rated_text import RatedText
from swodes.entries.results import Doubt
from swodes.entries.terms import DIFFICULTY, KIT_KEYS, LONG_TERMS, POWER_TERMS, ROLL_TERMS, field_key
from swodes.entries.titles import item_title, may_name, member_title, shared_words
from swodes.text.titles import is_title
from swodes.text.vocabulary import key_of, keys_with

_OPENING_TERMS = frozenset(("name", "model", "type"))
_PRICE_TERMS = frozenset(("cost", "availability"))
_COMBAT_TERMS = keys_with("weapon detail", "damage", "armour") - {"hazard", "worn armour"}
_OTHER_TERMS = {"scale", "skill", "fire control", "crew", "cover", "hull", "weight", "size", "length", "move"}
ITEM_TERMS = (
    _OPENING_TERMS | _PRICE_TERMS | LONG_TERMS | POWER_TERMS | _COMBAT_TERMS | _OTHER_TERMS | {"source"}
)

_NOT_MONEY = re.compile(
    r"(?i)[\s≈~]*+(?:[^0-9]|[0-9][0-9,. ]*+(?:%|character|skill|force|cp|xp|point|action|x ))"
)
_FORCE_SECTION = re.compile(r"(?i)(?:control|sense|alter) powers")
_CHART_LINE = re.compile(r"(?:[A-Za-z ]{1,30} )?[-+0-9#±][-+0-9#±,. ]*")
_CAPITALISED = re.compile(r"\b[A-Z][^\W\d_]{2,}")
_SENTENCE = re.compile(r"[A-Z]\w*(?: \S+){3,}[.!]")
_NOT_NAMES = frozenset(("the", "and", "for", "with", "jedi", "force", "dark", "imperial", "rebel"))
_DIFFICULTY = re.compile(DIFFICULTY, re.IGNORECASE)
_LONGEST_ITEM, _LONGEST_POWER, _FARTHEST_TITLE, _LONGEST_WRAP = 6000, 12_000, 2500, 50
_NOT_BESIDE = Doubt("name", "", "Its title is not directly above it.")
_CUT_SHORT = Doubt("entry", "", "It seems to be cut short.")


def listing_head(book: RatedText, group: LabelGroup, before: Head | None, floor: int) -> Head | None:
    """Returns the head of the item or power that a group of labels opens, if it opens one.

    `before` is the last head, and the title is looked for after `floor`.
    """
    kind = _likely_kind(book, group)
    if not kind:
        return None
    title = _title_place(book, group, before, floor)
    is_titled = bool(title and not title.far)
    if kind == "power":
        opens = is_titled or not _goes_on_with_power(book, group, before)
    elif before and before.run and not _is_parted_from_block(book, before.end, group.start):
        opens = _is_item_after_block(book, group, is_titled)
    else:
        opens = _is_item(book, group)
    return Head(kind, group.start, group.end, title) if opens else None


def listing_entry(
    book: RatedText, labels: Sequence[FieldLabel], head: Head, neighbours: Neighbours, limit: int
) -> Entry:
    """Returns the entry of an item or a power, which ends at `limit` if not before."""
    fields = _with_wrapped_values(_fields(book, labels, head, neighbours, limit))
    title, is_beside = _title(book, head, fields, neighbours.before)
    terms = {field.term for field in fields}
    is_whole = head.kind == "power" or terms & {*_PRICE_TERMS, *LONG_TERMS, "damage", "physical", "armour"}
    start = head.start if "name" in terms else head.claim
    end = max([head.end, *(field.end for field in fields)])
    doubts = [] if is_beside else [_NOT_BESIDE]
    return Entry(
        kind=head.kind,
        title=title,
        fields=[field for field in fields if field.value and field.term != "name"],
        spans=[(start, end)],
        section=book.section_at(head.start),
        doubts=tuple(doubts if is_whole else [*doubts, _CUT_SHORT]),
    )


def whole_text_entry(book: RatedText, labels: Sequence[FieldLabel], name: str) -> Entry:
    """Returns the entry of a power that is known by name, and whose fields are all of the text."""
    span = (0, len(book.text))
    fields = _with_wrapped_values(list(split_fields(book, labels, span, "power")))
    return Entry("power", Title(name), [field for field in fields if field.value], [span])


# Whether a group is an entry


def _likely_kind(book: RatedText, group: LabelGroup) -> EntryKind | None:
    if group.subject in ("character", "vehicle") or _is_in_cell(book, group):
        return None
    if _is_power(book, group):
        return "power"
    # A key that explains the labels has "Type: The kind ..." and "Cost: The price ...".
    is_key = {one.term for one in group.labels if book.shape.startswith("The ", one.end)} >= {"type", "cost"}
    return "item" if group.terms & {*_PRICE_TERMS, "model", "damage", "physical"} and not is_key else None


def _is_in_cell(book: RatedText, group: LabelGroup) -> bool:
    """Returns whether the group starts in a cell or a record's value that is too short to hold an entry."""
    block = book.shown.block_at(group.start)
    return bool(block and block.kind in ("cell", "field") and "\n" not in book.shape[block.start : block.end])


def _is_power(book: RatedText, group: LabelGroup) -> bool:
    terms, first = group.terms, group.labels[0]
    if terms & {*ROLL_TERMS, "required powers", "kept up"}:
        return bool(terms.intersection(ROLL_TERMS)) or not terms & {"cost", "model", "damage"}
    if first.term == "rolls":
        line = book.line_start(first.start)
        is_bold = book.shown.bold_end(line) > line and _DIFFICULTY.search(book.shape, first.start, first.end)
        return first.start - line <= 60 and bool(is_bold or terms & {*POWER_TERMS, "effect"})
    return terms >= {"difficulty", "effect"} and bool(_FORCE_SECTION.search(book.section_at(group.start)))


def _goes_on_with_power(book: RatedText, group: LabelGroup, before: Head | None) -> bool:
    """Returns whether an untitled group holds only the later fields of the power before it."""
    if not before or before.kind != "power" or book.headings_in(before.end, group.start):
        return False
    so_far = book.shape[before.start : group.start]
    rolls = [label.words for label in group.labels if label.term in ROLL_TERMS]
    return not rolls or not ("Effect" in so_far or any(f"{words}:" in so_far for words in rolls))


def _is_parted_from_block(book: RatedText, start: int, end: int) -> bool:
    """Returns whether a heading, other than one such as Weapons, comes after a stat block."""
    keys = map(field_key, book.heading_words(start, end))
    return any(key not in KIT_KEYS for key in keys)


def _is_described_item(terms: set[str]) -> bool:
    has_model = "model" in terms and len(terms & ITEM_TERMS) > 1
    return has_model or bool(terms & _OPENING_TERMS and terms & _PRICE_TERMS)


def _is_item_after_block(book: RatedText, group: LabelGroup, is_titled: bool) -> bool:
    """Returns whether it is an item. A block's weapons and price are its own, unless a title parts them."""
    terms, opens_line = group.terms, book.line_start(group.start) == group.start
    if _is_described_item(terms):
        return True
    is_whole = terms & {"availability", "damage", "game notes"} or (opens_line and terms <= ITEM_TERMS)
    return is_titled and "cost" in terms and bool(is_whole) and not terms & {"move", "size", "arc"}


def _is_item(book: RatedText, group: LabelGroup) -> bool:
    terms = group.terms
    if _is_described_item(terms) or terms >= _PRICE_TERMS or terms >= {"physical", "energy"}:
        return True
    if "arc" not in terms and _has_damage_field(book, group):
        return bool(terms & _PRICE_TERMS) or _is_hand_held(terms)
    return any(label.term == "cost" and not _NOT_MONEY.match(book.shape, label.end) for label in group.labels)


def _has_damage_field(book: RatedText, group: LabelGroup) -> bool:
    return any(one.term == "damage" and ":" in book.shape[one.start : one.end + 1] for one in group.labels)


def _is_hand_held(terms: set[str]) -> bool:
    return not terms & {"fire control", "crew"} and bool(terms & {*_OPENING_TERMS, "skill", "range", "ammo"})


# Titles


def _model_and_type(book: RatedText, group: LabelGroup) -> str:
    ends = (*(label.start for label in group.labels[1:]), book.shape.find("\n", group.end))
    pairs = zip(group.labels, ends, strict=True)
    return " ".join(book.text[label.end : end] for label, end in pairs if label.term in ("model", "type"))


def _title_place(book: RatedText, group: LabelGroup, before: Head | None, floor: int) -> TitlePlace | None:
    """Returns where the title is. One over prose must be a heading, or share a word with the model."""
    said = _model_and_type(book, group)
    title = find_title(book, floor, group.start, TitleHints(is_listing=True, said=said, is_one_of_many=True))
    if not title or not title.far:
        return title
    is_stated = title.stated and not _is_subheading_of(book, title, before)
    is_own = is_stated or not said or shared_words(book.text[title.start : title.end], said)
    return title if is_own and group.start - title.start <= _FARTHEST_TITLE else None


def _is_subheading_of(book: RatedText, title: TitlePlace, block: Head | None) -> bool:
    """Returns whether a title is under a stat block's heading, where it may tell a secret of that block."""
    over = book.shown.block_at(block.claim) if block and block.run else None
    own = book.shown.block_at(title.start)
    return bool(over and own and over.kind == own.kind == "heading" and own.depth > over.depth)


def _title(book: RatedText, head: Head, fields: list[Field], before: Head | None) -> tuple[Title, bool]:
    """Returns the entry's title, and whether it can be trusted."""
    own = {field.term: field.value.words() for field in reversed(fields) if field.value}
    said = f"{own.get('model', '')} {own.get('type', '')}"
    spare = before.title.spare if before and before.title else ""
    if "name" in own:
        return item_title(own["name"]), True
    if head.title and not (head.title.far and spare):
        return item_title(book.text[head.title.start : head.title.end], said), True
    return item_title(spare or own.get("model") or own.get("type", ""), said), "model" in own and not spare


# Where an entry ends


def _fields(
    book: RatedText, labels: Sequence[FieldLabel], head: Head, neighbours: Neighbours, limit: int
) -> list[Field]:
    limit = min(limit, head.end + (_LONGEST_POWER if head.kind == "power" else _LONGEST_ITEM))
    after, names = neighbours.after, _names_beside(book, head, neighbours)
    labels = within(labels, head.start, limit)
    if head.kind == "item":  # A power's effect may hold such a table, as a chart of its damage.
        limit = next((one.start for one in labels if one.is_table_row and one.start >= head.end), limit)
    fields = split_fields(
        book, [one for one in labels if not one.is_table_row], (head.start, limit), head.kind
    )
    stream = takewhile(lambda field: field.start < head.end or not _is_about(field, names), fields)
    if head.kind == "item":
        return list(_item_fields(book, stream, head))
    return _power_fields(book, stream, head, bool(after and after.kind == "power" and after.claim <= limit))


def _names_beside(book: RatedText, head: Head, neighbours: Neighbours) -> set[str]:
    """Returns the words that name the characters on each side of an entry, and are not in its own title."""
    characters = (one for one in neighbours if one and one.kind == "character")
    return {word for one in characters for word in _title_words(book, one)} - _title_words(book, head)


def _title_words(book: RatedText, head: Head) -> set[str]:
    name = member_title(book.text[head.title.start : head.title.end]).name if head.title else ""
    return _capitalised(name.title()) - _NOT_NAMES


def _capitalised(text: str) -> set[str]:
    return {word.lower() for word in _CAPITALISED.findall(text)}


def _is_about(field: Field, names: set[str]) -> bool:
    """Returns whether it is prose that names one of these characters, and so may be the GM's secret."""
    return bool(names and field.term not in ITEM_TERMS and names & _capitalised(field.whole.text))


def _item_fields(book: RatedText, stream: Iterator[Field], head: Head) -> Iterator[Field]:
    terms, last, is_in_chart = set[str](), None, False
    for field, following in with_following(stream):
        is_announced = is_in_chart or bool(last and last.value.shape.endswith(":"))
        is_in_chart = is_announced and _is_chart_line(field, following)
        is_sure = field.start < head.end or is_in_chart
        if last and not is_sure and not _goes_on(book, field, last, following, terms):
            if _is_description(book, field, terms):
                yield field._replace(key="notes", label="Description")
            return
        yield field
        terms.add(field.term)
        last = field


def _goes_on(book: RatedText, field: Field, last: Field, following: Field | None, terms: set[str]) -> bool:
    """Returns whether a field after the item's group of labels is still the item's."""
    if field.mark == "heading" or book.rule_after(last.start) <= field.start:
        return False
    has_notes = bool(terms & LONG_TERMS)
    if not field.label:
        return not _is_next_title(field, following) and _is_own_line(book, field, last, has_notes)
    if field.term in ITEM_TERMS:
        return field.term not in (*terms, "name", "model")
    return not field.after_blank or field.mark == "item" or has_notes


def _is_chart_line(field: Field, following: Field | None) -> bool:
    """Returns whether it is a header or the figures of a table that a PDF left with one cell on each line."""
    lines = (one.value.shape for one in (field, following) if one and not (one.key or one.mark))
    return not field.key and any(map(_CHART_LINE.fullmatch, lines))


def _is_next_title(field: Field, following: Field | None) -> bool:
    return is_title(field.value.text) and bool(field.after_blank or field.value.text.isupper() or following)


def _is_own_line(book: RatedText, field: Field, last: Field, has_notes: bool) -> bool:
    if field.mark == "item":
        return _is_own_bullet(book, field, last, has_notes)
    may_go_on = has_notes or not book.shown.guessed or book.is_wrapped(last.end)
    return may_go_on and not _opens_block(book, field)


def _is_own_bullet(book: RatedText, field: Field, last: Field, has_notes: bool) -> bool:
    """Returns whether a bullet is more about the item, and not the next item under a bold name."""
    above = book.shown.block_at(last.start)
    is_in_list = above and above.kind == "item"
    is_next = is_in_list and book.shown.bold_end(field.start) > field.start and not last.mark
    return bool(is_in_list or has_notes) and not is_next


def _opens_block(book: RatedText, field: Field) -> bool:
    block = book.shown.block_at(field.start)
    return bool(block and block.start == field.start)


def _is_description(book: RatedText, field: Field, terms: set[str]) -> bool:
    """Returns whether it is a paragraph about the item. That is clear only under stated headings."""
    block = book.shown.block_at(field.start)
    if book.shown.guessed or terms & LONG_TERMS or field.key or not block or block.kind != "paragraph":
        return False
    is_bold = book.shown.bold_end(field.start) > field.start
    return not (is_bold or is_title(field.value.text)) and book.rule_after(field.start - 8) > field.start


def _power_fields(book: RatedText, stream: Iterator[Field], head: Head, reaches_power: bool) -> list[Field]:
    """Returns a power's fields, which run to a heading, a rule or the next entry."""
    fields, rule = list[Field](), book.rule_after(head.end)
    for field in stream:
        is_parted = field.start >= rule or (field.mark == "heading" and not _heads_field(field))
        if is_parted and field.start >= head.end:
            return fields
        fields.append(field)
    # In plain text a table's lone cell looks like a heading, so only the next power shows which are not.
    if not reaches_power:
        fields = _before_first_heading(book, fields, head.end)
    while fields and fields[-1].start >= head.end and not fields[-1].key and _heads_section(book, fields[-1]):
        fields.pop()
    return fields


def _heads_field(field: Field) -> bool:
    words = field.label or field.value.text
    return key_of(words) in ITEM_TERMS or is_subheading(words)


def _heads_section(book: RatedText, field: Field) -> bool:
    words = field.value.text
    is_title_like = may_name(words) and not words.endswith(".")
    return is_title_like and ("powers" in words.lower() or not book.shown.guessed)


def _before_first_heading(book: RatedText, fields: list[Field], sure_end: int) -> list[Field]:
    for at, field in enumerate(fields):
        block = book.shown.block_at(field.start) if field.start >= sure_end and not field.key else None
        if block and block.kind == "heading" and key_of(field.value.text) not in LONG_TERMS:
            return fields[:at]
    return fields


def _with_wrapped_values(fields: list[Field]) -> list[Field]:
    """Returns the fields with each stray line joined to the value that it ends, or else made a note."""
    joined: list[Field] = []
    for field in fields:
        last = joined[-1] if joined else None
        if last and _ends_value(last, field):
            value = (last.value + " " + field.whole).strip()
            joined[-1] = last._replace(value=value, end=field.end)
        elif last and _is_more_prose(last, field):
            joined.append(field._replace(key="", label="", value=field.whole))
        else:
            joined.append(field)
    return [field._replace(value=field.value.strip(" ·|;,•")) for field in joined]


def _is_more_prose(last: Field, field: Field) -> bool:
    """Returns whether a line with an unknown label is only one more paragraph of the notes."""
    return field.key == "other" and last.term in (*LONG_TERMS, "") and field.term not in ITEM_TERMS


def _ends_value(last: Field, field: Field) -> bool:
    if field.key or last.term == "force skills":
        return False
    if not last.value:
        return True
    if field.mark == "heading" or last.mark == "heading":
        return False
    is_new_paragraph = field.after_blank or field.mark
    if last.term in (*LONG_TERMS, ""):
        return not is_new_paragraph and last.value.shape[-1] not in ".!?:" and len(last.value) > 20
    if _SENTENCE.fullmatch(field.value.shape) and last.value.shape[-1].isdigit():
        return False
    return not is_new_paragraph or len(field.value) <= _LONGEST_WRAP
