"""Cuts running text into stat blocks: grows each run of ratings back to its name, and on to its end."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import NamedTuple

from swodes.entries.block_end import own_fields
from swodes.entries.excerpt import ANY_FINDING, LEVEL, Excerpt, unclosed_brackets
from swodes.entries.fields import StatBlock, split_fields
from swodes.entries.labels import COUNT_KEYS, OPENERS, Field, Label, all_labels, field_key, within
from swodes.entries.names import Name, Title, find_title, is_generic, is_title, name_in, title_on_line
from swodes.entries.skills import lists_skills
from swodes.entries.source import Source
from swodes.entries.stat_runs import StatRun, stat_runs
from swodes.rules.character import STATISTICS
from swodes.text.structure import Span
from swodes.text.vocabulary import key_of

_LOOK_BACK, _LOOK_BACK_FOR_FORM = 600, 2000
_LONGEST_VALUE, _USUAL_BLOCK, _LONGEST_SHEET, _LONGEST_BLOCK = 200, 2_000, 6_000, 20_000
_ABOUT = (*COUNT_KEYS, "type", "species", "scale", "move", "detail", "notes", "story")
_OPENING = (*OPENERS, *_ABOUT, "other", "force skills")
_VEHICLE_OPENING = (*_OPENING, "skill", "crew", "crew skill")
_OR_ANOTHER = re.compile(r"[^\n,;.]{0,40} or #")
_EXPLANATION = re.compile(
    r" *(?:The|This|A) [^\n:]*\b[a-z]+ [a-z]+ [a-z]+\b|[^:]{0,200}\b(?:the|and|of) [^:]*[a-z]\.\s"
)
_SKILL_LINE = re.compile(r"\n[ •]*(?:([^\n:#]{2,70}): )?([^\n:#]{3,40}#.*)")
_PROSE = re.compile(r"\n[A-Z][^:\n]{0,40}\n[^:]{300}")  # a title, then text with no labels
_TWO_LEVELS = re.compile(rf"#{LEVEL}[^\n#]++#.*")
_MANY_LEVELS = re.compile(rf"#{LEVEL}(?:[^#]{{1,40}}+{LEVEL}){{3,}}")
_STRAY_WEAPON = re.compile(r"Fire (?:Arc|Control):")
_TWO_TITLES = "Two titles stand together here, so it may be {}."
_NO_TITLE = "The block has no title, so its Type was used."


class _Head(NamedTuple):
    run: StatRun
    start: int  # of its first label
    title: Title | None
    is_form: bool = False  # it opens with "Name:", as a character sheet does


def find_blocks(
    source: Source, labels: Sequence[Label], span: Span, *, named: bool = False
) -> tuple[list[StatBlock], list[Span]]:
    """The blocks in a stretch of text, and the stretches outside them that look like part of one.

    In a `named` stretch, such as a record's value, a block needs no title.
    """
    return _Finder(source, source.shape, labels, *span, named).blocks()


@dataclass
class _Finder:
    source: Source
    shape: str
    labels: Sequence[Label]
    start: int
    end: int
    named: bool

    def blocks(self) -> tuple[list[StatBlock], list[Span]]:
        heads, passed = list[_Head](), deque[Span]()
        for run in stat_runs(self.source, within(self.labels, self.start, self.end)):
            if head := self._head(run, heads[-1].run.end if heads else None):
                heads.append(head)
            elif len(run.labels) > 1 or "all" in run.keys or self._is_cut_short(run):
                passed.append((run.start, run.end))
        blocks, strays, at = list[StatBlock](), list[Span](), self.start
        claims = [*(head.title.start if head.title else head.start for head in heads), self.end]
        for index, claimed in enumerate(claims):
            for start, end in self._without_tables(at, claimed):
                blocks += self._skill_blocks(start, end)
                strays += self._strays(start, end, passed)
            if index < len(heads):
                fields = self._fields(heads[index], claims[index + 1], alone=len(heads) == 1)
                blocks.append(self._block(heads[index], fields, heads[index - 1] if index else None))
                at = blocks[-1].extent[0][1]
        return blocks, strays

    def _without_tables(self, start: int, end: int) -> Iterator[Span]:
        for label in within(self.labels, start, end):
            if label.key == "roster":
                yield start, label.start
                start = label.end
        yield start, end

    def _is_cut_short(self, run: StatRun) -> bool:
        """Whether the text ends soon after the first few statistics."""
        first = len(run.keys) < len(STATISTICS) and run.keys == set(STATISTICS[: len(run.keys)])
        return first and self.shape[run.start - 1] == "\n" and len(self.shape) - run.end < 80

    def _head(self, run: StatRun, last_end: int | None) -> _Head | None:
        """None if the run is only prose."""
        weight, floor = (
            len(run.labels) + (run.keys == {"all"}),
            min(last_end or max(0, self.start - 1), run.start),
        )
        if not self._is_promising(run, weight):
            return None
        base = max(floor, run.start - _LOOK_BACK_FOR_FORM)
        if not re.search(r"(?:ame|AME|om|bre) ?[:\n]", self.shape[base : run.start]):
            base = max(floor, run.start - (_LONGEST_VALUE if run.keys & {"craft", "total"} else _LOOK_BACK))
        found = all_labels(self.source, self.labels, base, run.start)
        form = self._form(found, run.start)
        opening = form or self._opening(found, run)
        start, keys = opening[0].start if opening else run.start, {label.key for label in opening} | run.keys
        opened = not keys.isdisjoint(OPENERS)
        title = None if form else find_title(self.source, floor, start, vehicle=run.family == "vehicle")
        if last_end and not (title or opened) and run.start - floor < _LOOK_BACK_FOR_FORM:
            start, opening = run.start, []  # those fields were the end of the block before
        titled = bool(title and not title.far) or (self.named and start == self.start)
        if run.family == "vehicle":
            real = weight > 1 or "craft" in keys or (bool(keys & {"crew", "move"}) and "model" not in keys)
        else:
            real = titled or opened or weight > 2 - bool(title and ("all" not in keys or title.stated))
        line = self.shape[max(0, start - 80) : start].rpartition("\n")[2].strip(" \t•")
        in_sentence = bool(re.search(r"[a-z]{2} [a-z]+:?\Z|[a-z],?\Z", line)) and not (opening or titled)
        return _Head(run, start, title, bool(form)) if real and not in_sentence else None

    def _is_promising(self, run: StatRun, weight: int) -> bool:
        after = self.shape[run.end : min(self.end, run.end + 400)]
        if run.keys == {"craft"}:  # the rest may be in another column, unless this is a key to the labels
            own = all_labels(self.source, self.labels, run.end, run.end + len(after.partition("Craft:")[0]))
            return len(own) > 2 and not _EXPLANATION.match(after)
        if not (run.labels[0].field or ANY_FINDING.search(self.shape, run.start, run.end)):
            return False
        if run.keys == {"all"}:  # "all stats 2D or 3D" is advice on making someone up
            return not _OR_ANOTHER.match(after)
        listed = run.family == "character" and lists_skills(after.partition("\n")[0])
        return weight > 1 or run.keys == {"hull"} or listed or self._is_cut_short(run)

    def _form(self, found: list[Label], end: int) -> list[Label]:
        """All from a "Name:" onwards, if nothing but opening fields follows it."""
        own = list(takewhile(lambda label: label.key in _VEHICLE_OPENING, reversed(found)))
        for at, label in enumerate(own):
            if label.key == "name":
                titles = self.source.titles_in(label.end, end)
                return own[at::-1] if all(is_generic(title) or field_key(title) for title in titles) else []
        return []

    def _opening(self, found: list[Label], run: StatRun) -> list[Label]:
        """The labels that come between a block's name and its run."""
        vehicle, opening = run.family == "vehicle", list[Label]()
        end, opened, known = run.start, run.labels[0].key == "craft", set(run.keys)
        while found and (label := found.pop()).key in (_VEHICLE_OPENING if vehicle else _OPENING):
            if label.key in known or (opened and label.key not in ("model", "species")):
                break
            # Notes are the end of the block before, unless a Type shows that this one has begun.
            ending = label.key in ("notes", "story") and all(other.key != "type" for other in found)
            if (ending and not vehicle) or self._ends_with_name(label, end, vehicle):
                break
            opening.insert(0, label)
            known |= {label.key} - {"detail", "other"}
            end, opened = label.start, opened or (label.key in OPENERS and not vehicle)
        return opening

    def _ends_with_name(self, label: Label, end: int, vehicle: bool) -> bool:
        value, titles = self.shape[label.end : end].rstrip(" •"), self.source.titles_in(label.end, end)
        parted = self.source.rule_after(label.end) <= end or not all(map(is_generic, titles))
        if parted or len(value) > _LONGEST_VALUE:
            return True
        lines = [line.strip() for line in value.split("\n") if line.strip() and not is_generic(line)]
        if label.key in OPENERS:  # a wrapped line ends in a space
            return len(lines) > 1 and bool(re.search(r"[^ \n]\n\n+[^a-z\n]", value.strip()))
        if len(lines) > 1 and (is_title(lines[-1].strip("• :")) or lines[-1][-1] == "."):
            return not lines[-2].endswith((",", ":"))
        first, last = title_on_line(value, vehicle=vehicle) or (0, 0)
        worded = label.key in ("species", "scale", "skill", "force sensitive", "crew") and "\n" not in value
        return bool(value[:first].strip()) and not (worded and not value[last:].strip(" .,:;|"))

    def _fields(self, head: _Head, limit: int, *, alone: bool) -> list[Field]:
        run, limit = head.run, min(limit, head.run.end + _LONGEST_BLOCK)
        if self.shape[head.start - 1] == "(":  # a block in brackets, in the middle of prose
            inside = re.compile(r"(?:[^()]++|\([^()]*+\))*+(?=\))").match(self.shape, head.start, limit)
            limit = inside.end() if inside else limit
        if alone and head.is_form and self.end - self.start < _LONGEST_SHEET:  # all of one player's sheet
            return list(split_fields(self.source, self.labels, (head.start, limit), run.family))
        # Most blocks are short and are followed by pages of prose, so try without those first.
        prose = _PROSE.search(self.shape, run.end, run.end + _USUAL_BLOCK)
        for end in (*([prose.end()] if prose else []), run.end + _USUAL_BLOCK, limit):
            stream = split_fields(self.source, self.labels, (head.start, min(end, limit)), run.family)
            fields, certain = own_fields(self.source, stream, run)
            if certain or end >= limit:
                break
        return fields

    def _block(self, head: _Head, fields: list[Field], before: _Head | None) -> StatBlock:
        name, title = self._name(head, fields, before)
        end = max([head.run.end, *(field.end for field in fields)])
        last = fields[-1].text.shape if fields and end > len(self.shape) - 5 else ""
        cut = self._is_cut_short(head.run) or (
            bool(unclosed_brackets(last)) and bool(ANY_FINDING.search(last))
        )
        fields = [*self._lead(title.end, head), *fields] if title and not title.spare else fields
        return StatBlock(head.run.family, name, fields, [(title.start if title else head.start, end)], cut)

    def _lead(self, start: int, head: _Head) -> Iterator[Field]:
        """What stands between a block's title and its first label."""
        if "\n" in self.shape[start : start + 2]:
            for field in split_fields(self.source, self.labels, (start, head.start), head.run.family):
                yield field if field.key in _ABOUT else Field("lead", "", field.whole)
        elif (text := self.source.line(start, head.start).strip(" .:,;(—–|-•")) and not is_generic(
            text.shape
        ):
            yield Field("lead", "", text)

    def _name(self, head: _Head, fields: list[Field], before: _Head | None) -> tuple[Name, Title | None]:
        """From its Name field, the title over it, what else it says of itself, or a title further up."""
        own = {field.key: field.text.converted() for field in reversed(fields) if field.key and field.text}
        title, species = head.title, head.run.family == "species"
        name = name_in(self.source.text[title.start : title.end]) if title else Name()
        if "name" in own and (not title or title.far):
            return Name(own["name"]), None
        if species and (page := self._page_species(head, before, name.text)):
            return Name(own.get("species") or page), None
        if title and not title.far:
            return name._replace(doubt=title.spare and _TWO_TITLES.format(title.spare)), title
        if before and before.title and before.title.spare:
            other = name_in(self.source.text[before.title.start : before.title.end]).text
            return name_in(before.title.spare)._replace(doubt=_TWO_TITLES.format(other)), None
        described = _craft(fields) or own.get("species", "") * species
        said = described or own.get("type", "")
        if _words(name.printed) & _words(said):
            return name, title
        mentioned = title and name.text.removeprefix("The ") in self.source.text[title.end : head.start]
        if title and (not said or (title.stated and (mentioned or not described))):
            return name._replace(doubt=title.doubt), title
        return Name(said, doubt=_NO_TITLE if said and not (described or head.is_form) else ""), None

    def _page_species(self, head: _Head, before: _Head | None, title: str) -> str:
        """A wiki page names its species at the top, and the title over its statistics may be anything."""
        before = before if before and before.run.family == "species" else None
        start = max(before.run.end if before else self.start, head.start - _LONGEST_BLOCK)
        page = self.shape[start : head.start + _USUAL_BLOCK]
        if title and (self.source.structure.guessed or page.lower().count(title.lower()[:-1]) > 2):
            return title if head.title and head.title.far and not self.source.structure.guessed else ""
        named = re.findall(r"\nSpecies: *([^\n:]{1,60})\n", self.source.text[start : head.start])
        lines = (line.strip() for line in page[: head.start - start].split("\n", 30)[:30] if not before)
        often = (line for line in lines if is_title(line, strict=True) and page.count(line[:-1]) > 3)
        return str(named[-1]).strip() if named else next(often, "")

    def _strays(self, start: int, end: int, passed: deque[Span]) -> Iterator[Span]:
        """A weapon with no craft, the runs that were passed over, or else many levels among statistics."""
        if weapon := _STRAY_WEAPON.search(self.shape, start, end):
            yield weapon.start(), weapon.start() + 300
        runs = []
        while passed and passed[0][0] < end:
            runs += [span] if (span := passed.popleft())[0] >= start else []
        yield from runs
        for levels in () if runs else _MANY_LEVELS.finditer(self.shape, start, end):
            first = max(self.shape.rfind("\n", start, levels.start()) + 1, levels.start() - 20, 0)
            words = re.findall(r"[^\W\d_]+", self.shape[first : levels.end()])
            if len(set(map(key_of, words)) & set(STATISTICS)) > 2:
                yield first, levels.end()

    def _skill_blocks(self, start: int, end: int) -> Iterator[StatBlock]:
        """Each who is given only a name and a line of skills."""
        for levels in _TWO_LEVELS.finditer(self.shape, start, end):
            first = self.shape.rfind("\n", max(0, start - 1), levels.start())
            line = _SKILL_LINE.match(self.shape, first, end) if first >= 0 else None
            if not line or not lists_skills(line[2]):
                continue
            if line[1] and field_key(line[1]) != "skills":
                title = Title(*line.span(1)) if not field_key(line[1]) and is_title(line[1].strip()) else None
            else:
                title = find_title(self.source, max(0, start - 1, first - 200), first + 1, vehicle=False)
            if title and not title.far:
                opening = Label(line.start(2), line.start(2), "skills", "Skills")
                fields = list(split_fields(self.source, self.labels, line.span(2), "character", opening))
                name = name_in(self.source.text[title.start : title.end])
                yield StatBlock("character", name, fields, [(title.start, line.end())])


def _craft(fields: list[Field]) -> str:
    """The Craft field, with the lines that it runs over."""
    craft, *others = [*dropwhile(lambda field: field.key != "craft", fields), Field("", "", Excerpt())]
    wrapped = takewhile(lambda field: not (field.key or field.after_blank or field.mark), others)
    return " ".join(field.text.converted() for field in (craft, *wrapped)).strip()


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{2,}", text.lower()))
