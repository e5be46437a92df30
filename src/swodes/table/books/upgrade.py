"""Brings a book that an older swodes read up to date. Sheets follow the new reading, and lose no edit."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from swodes.entries.read.item_notes import ADDED_WORDS
from swodes.entries.results import Cast, Lifted
from swodes.library.records import CatalogueItem
from swodes.rules.character import CastMember, Character, Power, Vehicle
from swodes.rules.gear import ITEM_LISTS, belongings
from swodes.rules.quantities import counted
from swodes.table.books.commands import BookRecords, book_member, book_of, members_of, name_blocks
from swodes.table.books.figures import with_figures_mended
from swodes.table.books.merge import merge_correction
from swodes.table.books.records import BookSummary, Catalogue
from swodes.table.core.member import Member
from swodes.table.core.state import ONLY, Action
from swodes.table.gear.view import is_open, shop_of

_WORD = re.compile(r"[^\W\d_]+")
_FEWEST_NEW_WORDS = 3  # fewer are a label, or a word that is spelt better
_GAINED = ("powers", "credits")
_GAINED_BY_TEMPLATES = (
    *_GAINED,
    "template",
    "suggested_skills",
    "starting_skill_levels",
    "abilities",
    "story",
    "move",
    "weapons",
    "armour",
    "gear",
)


def upgrade_book(
    act: Action,
    book_id: str,
    cast: Cast,
    found: BookRecords,
    originals: Mapping[str, Member],
    unedited: Collection[str],
    title: str = "",
) -> None:
    """Stores what today's reading of a book found.

    `originals` are the book's members as first lifted, with any that the GM has removed since.
    """
    book = replace(book_of(act, book_id), found_title=title)
    act.put(book_id, book)
    act.label, act.undoable = f"Catalogued {book.title}", False
    # Later on, the history may no longer show which of a book's members the GM has removed.
    may_add = act.get(BookSummary, book_id) is None
    earlier = act.get(Catalogue, book_id)
    for record in found:
        act.put(book_id, record)
    if earlier:  # only the demo opens its shop before it has a catalogue
        keep_offers(act, earlier.items, act.all(Catalogue)[book_id].items)
    blocks, members = name_blocks(cast), members_of(act, book_id)
    # One sheet for each of the old blocks, and for choice the one that the GM has not changed.
    old = {members.get(member_id, one).block: one for member_id, one in sorted(originals.items())}
    recorded = set(old)
    for member in members.values():
        old.setdefault(member.block, member)
    old.pop("", None)
    # Today's reading has the GM's corrections in it, which only the sheets as they stand have too.
    standing = [(member.block, member) for member in members.values() if member.block]
    renamed, offered = _match_blocks([*old.items(), *standing], blocks), set()
    for member_id, member in members.items():
        if block := renamed.get(member.block):
            now = book_member(blocks[block], book_id, block)
            is_template = bool(now.character and now.character.template)
            if is_template and member_id in unedited:
                act.put(member_id, replace(now, hidden=member.hidden))
            else:
                stays_template = is_template and member_id in originals and not member.party
                gained = _GAINED_BY_TEMPLATES if stays_template else _GAINED
                was, own = (_with_counts(one.sheet, now.sheet) for one in (old[member.block], member))
                act.put(member_id, replace(member, block=block))
                act.put_sheet(member_id, _fill_in(own, was, now.sheet, gained))
                # With no record of how it was lifted, an edit cannot be told from a misreading.
                if member.block in recorded:
                    act.put(member_id, with_figures_mended(act.member(member_id), was, now.sheet))
            if is_template and member.party and member_id in originals:
                offered.add(block)  # a player has made it her own, so the others need a fresh one
        elif member.block in blocks:  # the name is now another block's
            act.put(member_id, replace(member, block=""))
    for block in blocks if may_add else ():
        if block in offered or block not in renamed.values():
            act.add(book_member(blocks[block], book_id, block))


def keep_offers(act: Action, earlier: Sequence[CatalogueItem], items: Sequence[CatalogueItem]) -> None:
    """Lets players read no more than they could before. A new item, or new text in one, may be a secret."""
    shop = shop_of(act)
    offered = {item.id: item for item in earlier if is_open(shop, item)}
    for item in items:
        if item.id in offered and _has_new_text(item, offered[item.id]):
            del offered[item.id]
            act.log(f"{item.name} has more text than it had. Read it, and offer it again.", secret=True)
    changed = {item.id: item.id in offered for item in items if is_open(shop, item) != (item.id in offered)}
    if changed:
        act.put(ONLY, replace(shop, exceptions={**shop.exceptions, **changed}))


def _has_new_text(item: CatalogueItem, earlier: CatalogueItem) -> bool:
    return len(_words_of(item) - _words_of(earlier) - ADDED_WORDS) >= _FEWEST_NEW_WORDS


def _words_of(item: CatalogueItem) -> set[str]:
    text = item.thing.description if isinstance(item.thing, Power) else item.thing.notes
    return set(_WORD.findall(f"{item.name} {text}".lower()))


def _with_counts(sheet: CastMember, now: CastMember) -> CastMember:
    """Returns the sheet with "3 medpacs" as three of the book's medpac, so that corrections still find it."""
    if not (isinstance(sheet, Character) and isinstance(now, Character)):
        return sheet
    names = {item.name for item in belongings(now).values()}
    lists: dict[str, Any] = {
        part: tuple(counted(item) if counted(item).name in names else item for item in getattr(sheet, part))
        for part in ITEM_LISTS.values()
    }
    return replace(sheet, **lists)


def _fill_in(own: CastMember, was: CastMember, now: CastMember, names: tuple[str, ...]) -> CastMember:
    """Returns `own` with those of the named fields that it has never had."""
    if not isinstance(own, Character):
        return own
    lacking = (name for name in names if not getattr(own, name) and not getattr(was, name))
    gained: dict[str, Any] = {name: getattr(now, name) for name in lacking}
    return merge_correction(own, was, replace(was, **gained))[0]


def _match_blocks(old: Sequence[tuple[str, Member]], new: Mapping[str, Lifted]) -> dict[str, str]:
    """Returns each old block's new name, by the surest evidence first. Alike blocks pair off in order."""
    matched: dict[str, str] = {}
    for evidence in _evidence():
        waiting: dict[Hashable, list[str]] = {}
        for block, member in old:
            waiting.setdefault((member.kind, evidence(member.name, member.sheet)), []).append(block)
        taken = set(matched.values())
        for block, lifted in new.items():
            names = (lifted.member.name, lifted.printed_name)
            keys = ((lifted.kind, evidence(name, lifted.member)) for name in names)
            alike = (was for key in keys for was in waiting.get(key, ()) if was not in matched)
            if block not in taken and (was := next(alike, None)):
                matched[was] = block
    return matched


def _evidence() -> Iterator[Callable[[str, CastMember], Hashable]]:
    yield lambda name, sheet: (name.casefold(), _ratings(sheet), _skills(sheet))
    yield lambda name, sheet: (name.casefold(), _ratings(sheet))
    yield lambda name, sheet: (_ratings(sheet), _skills(sheet))
    yield lambda name, sheet: name.casefold()
    yield lambda name, sheet: _ratings(sheet)
    yield lambda name, sheet: _ratings(sheet, without="dexterity")  # the first release did not read Agility


def _ratings(sheet: CastMember, without: str = "") -> Hashable:
    if isinstance(sheet, Vehicle):
        return sheet.hull, sheet.maneuverability, sheet.shields
    ratings = sheet.statistics if isinstance(sheet, Character) else sheet.ranges
    return frozenset(rating for rating in ratings.items() if rating[0] != without)


def _skills(sheet: CastMember) -> Hashable:
    if isinstance(sheet, Character):
        return tuple(sorted(skill.level for skill in sheet.skills))
    return tuple(weapon.damage for weapon in sheet.weapons) if isinstance(sheet, Vehicle) else ()
