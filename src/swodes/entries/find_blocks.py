"""Cuts running text into stat blocks: grows each run of ratings back to its name, and on to its end."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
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
_ABOUT = (*COUNT_KEYS, "species", "scale", "move", "detail", "other", "notes", "story")
_OPENING = (*OPENERS, *_ABOUT, "force skills")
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


class _Head(NamedTuple):
    run: StatRun
    start: int  # of its first label
    title: Title | None
    is_form: bool = False  # it opens with "Name:", as a character sheet does

    @property
    def claimed(self) -> int:
        return self.title.start if self.title else self.start


def find_blocks(
    source: Source, labels: Sequence[Label], span: Span, *, named: bool = False
) -> tuple[list[StatBlock], list[Span]]:
    """The blocks in a stretch of text, and the stretches outside them that look like part of one.

    In a `named` stretch, such as a record's value, a block needs no title.
    """
    return _Finder(source, labels, *span, named).blocks()


class _Finder:
    def __init__(self, source: Source, labels: Sequence[Label], start: int, end: int, named: bool) -> None:
        self.named = named
        self.source, self.shape, self.labels, self.start, self.end = source, source.shape, labels, start, end

    def blocks(self) -> tuple[list[StatBlock], list[Span]]:
        heads, passed = list[_Head](), deque[StatRun]()
        for run in stat_runs(self.source, within(self.labels, self.start, self.end)):
            floor = min(heads[-1].run.end, run.start) if heads else max(0, self.start - 1)
            if head := self._head(run, floor, after_another=bool(heads)):
                heads.append(head)
            elif len(run.labels) > 1 or "all" in run.keys or self._is_cut_short(run):
                passed.append(run)
        blocks, strays, at = list[StatBlock](), list[Span](), self.start
        claims = [*(head.claimed for head in heads), self.end]
        for index, claimed in enumerate(claims):
            rosters = [one for one in within(self.labels, at, claimed) if one.key == "roster"]
            outside = list(
                zip(
                    (at, *(one.end for one in rosters)),
                    (*(one.start for one in rosters), claimed),
                    strict=True,
                )
            )
            blocks += (block for span in outside for block in self._skill_blocks(*span))
            if weapon := _STRAY_WEAPON.search(self.shape, at, claimed):
                strays.append((weapon.start(), weapon.start() + 300))
            known = len(strays)
            while passed and passed[0].start < claimed:
                strays += [(run.start, run.end)] * ((run := passed.popleft()).start >= at)
            strays += (
                one for span in outside * (len(strays) == known) for one in self._unknown_layouts(*span)
            )
            if index < len(heads):
                fields = self._fields(heads[index], claims[index + 1], alone=len(heads) == 1)
                blocks.append(self._block(heads[index], fields, heads[index - 1] if index else None))
                at = blocks[-1].extent[0][1]
        return blocks, strays

    def _is_cut_short(self, run: StatRun) -> bool:
        opens_line = self.shape[run.start - 1] == "\n" and run.keys == {"dexterity"}
        return opens_line and self.end - run.end < _LONGEST_VALUE

    def _head(self, run: StatRun, floor: int, *, after_another: bool) -> _Head | None:
        """None if the run is only prose."""
        shape, weight = self.shape, len(run.labels) + (run.keys == {"all"})
        if not self._is_promising(run, weight):
            return None
        base = max(floor, run.start - _LOOK_BACK_FOR_FORM)
        if not re.search(r"(?:ame|AME|om|bre) ?[:\n]", shape[base : run.start]):
            base = max(floor, run.start - (_LONGEST_VALUE if run.keys & {"craft", "total"} else _LOOK_BACK))
        found = all_labels(self.source, self.labels, base, run.start)
        form = self._form(found, run.start)
        opening = form or self._opening(found, run)
        start = opening[0].start if opening else run.start
        keys = {label.key for label in opening} | run.keys
        title = None if form else find_title(self.source, floor, start, vehicle=run.family == "vehicle")
        if (
            not title
            and after_another
            and run.start - floor < _LOOK_BACK_FOR_FORM
            and keys.isdisjoint(OPENERS)
        ):
            start, opening = run.start, []  # those fields were the end of the block before
        titled = bool(title and not title.far) or (self.named and start == self.start)
        if run.family == "vehicle":
            real = weight > 1 or "craft" in keys or (bool(keys & {"crew", "move"}) and "model" not in keys)
        else:
            real = titled or not keys.isdisjoint(OPENERS) or weight > 2
            real = real or (weight > 1 and bool(title and ("all" not in keys or title.stated)))
        line = shape[max(0, start - 80) : start].rpartition("\n")[2].strip(" \t•")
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
        return weight > 1 or run.keys == {"hull"} or listed

    def _form(self, found: list[Label], end: int) -> list[Label]:
        """All from a "Name:" onwards, if nothing but opening fields follows it."""
        own = list(takewhile(lambda label: label.key in _VEHICLE_OPENING, reversed(found)))
        named = next((at for at, label in enumerate(own) if label.key == "name"), None)
        if named is None:
            return []
        titles = (self.shape[one.start : one.end] for one in self.source.headings_in(own[named].end, end))
        return own[named::-1] if all(is_generic(title) or field_key(title) for title in titles) else []

    def _opening(self, found: list[Label], run: StatRun) -> list[Label]:
        """The labels that come between a block's name and its run."""
        vehicle, opening = run.family == "vehicle", list[Label]()
        end, opened, known = run.start, run.labels[0].key == "craft", set(run.keys)
        for index, label in reversed(list(enumerate(found))):
            if label.key not in (_VEHICLE_OPENING if vehicle else _OPENING) or label.key in known - {
                "detail",
                "other",
            }:
                break
            # Notes are the end of the block before, unless a Type shows that this one has begun.
            ending = (
                label.key in ("notes", "story")
                and not vehicle
                and all(one.key != "type" for one in found[:index])
            )
            if (
                ending
                or (opened and label.key not in ("model", "species"))
                or self._ends_with_name(label, end, vehicle)
            ):
                break
            opening.insert(0, label)
            known.add(label.key)
            end, opened = label.start, opened or (label.key in OPENERS and not vehicle)
        return opening

    def _ends_with_name(self, label: Label, end: int, vehicle: bool) -> bool:
        value = self.shape[label.end : end].rstrip(" •")
        titles = (self.shape[one.start : one.end] for one in self.source.headings_in(label.end, end))
        if (
            len(value) > _LONGEST_VALUE
            or not all(map(is_generic, titles))
            or self.source.rule_after(label.end) <= end
        ):
            return True
        lines = [line.strip() for line in value.split("\n") if line.strip() and not is_generic(line)]
        if label.key in OPENERS:  # a wrapped line ends in a space
            return len(lines) > 1 and bool(re.search(r"[^ \n]\n\n+[^a-z\n]", value.strip()))
        if len(lines) > 1 and (is_title(lines[-1].strip("• :")) or lines[-1][-1] == "."):
            return not lines[-2].endswith((",", ":"))
        title = title_on_line(value, vehicle=vehicle)
        worded = label.key in ("species", "scale", "skill", "force sensitive", "crew") and "\n" not in value
        return bool(
            title and value[: title[0]].strip() and not (worded and not value[title[1] :].strip(" .,:;|"))
        )

    def _fields(self, head: _Head, limit: int, *, alone: bool) -> list[Field]:
        run, limit = head.run, min(limit, head.run.end + _LONGEST_BLOCK)
        if self.shape[head.start - 1] == "(":  # a block in brackets, in the middle of prose
            limit = _closing_bracket(self.shape, head.start, limit)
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
        name, titled = self._name(head, fields, before)
        end = max([head.run.end, *(field.end for field in fields)])
        lead = self._lead(head.title, head) if head.title and titled else []
        at_end = fields and end > len(self.shape) - 5 and fields[-1].key not in ("detail", "notes", "story")
        last = fields[-1].text.shape if at_end else ""
        cut = bool(unclosed_brackets(last)) or last.endswith(",")
        return StatBlock(
            head.run.family, name, lead + fields, [(head.claimed if titled else head.start, end)], cut
        )

    def _lead(self, title: Title, head: _Head) -> list[Field]:
        """What stands between a block's title and its first label."""
        start = title.end
        if title.spare:
            return []
        if "\n" not in self.shape[start : start + 2]:
            text = self.source.line(start, head.start).strip(" .:,;(—–|-•")
            return (
                [Field("lead", "", text)]
                if any(map(str.isalpha, text.shape)) and not is_generic(text.shape)
                else []
            )
        fields = split_fields(self.source, self.labels, (start, head.start), head.run.family)
        return [
            one if one.key in (*_ABOUT, "type") and one.key != "other" else Field("lead", "", one.whole)
            for one in fields
        ]

    def _name(self, head: _Head, fields: list[Field], before: _Head | None) -> tuple[Name, bool]:
        """From its Name field, the title over it, what else it says of itself, or a title further up.

        The flag says whether the title was used.
        """
        title, own = (
            head.title,
            {field.key: field.text.converted() for field in reversed(fields) if field.text},
        )
        if "name" in own and (not title or title.far):
            return Name(own["name"]), False
        words = self.source.text[title.start : title.end] if title else ""
        if head.run.family == "species" and (page := self._page_species(head, before, words, fields)):
            return Name(own.get("species") or page), False
        if title and not title.far:
            return name_in(words, _TWO_TITLES.format(title.spare) if title.spare else ""), True
        if before and before.title and before.title.spare:
            other = name_in(self.source.text[before.title.start : before.title.end]).text
            return name_in(before.title.spare, _TWO_TITLES.format(other)), False
        described = _craft(fields)
        described = described or (own.get("species", "") if head.run.family == "species" else "")
        said = described or own.get("type", "")
        if title and _alike(words, said):
            return name_in(words), True
        if title and (not said or (title.stated and not (described and not self._is_mentioned(title, head)))):
            return name_in(words, title.doubt), True
        doubt = "The block has no title, so its Type was used." if said and not described else ""
        return Name(said, doubt="" if head.is_form else doubt), False

    def _is_mentioned(self, title: Title, head: _Head) -> bool:
        name = name_in(self.source.text[title.start : title.end]).text.removeprefix("The ")
        return bool(name) and name in self.source.text[title.end : head.start]

    def _page_species(self, head: _Head, before: _Head | None, title: str, fields: list[Field]) -> str:
        """A wiki page names its species at the top, and the title over its statistics may be anything."""
        start = max(before.run.end if before else self.start, head.start - _LONGEST_BLOCK)
        page = self.source.text[start : fields[-1].end if fields else head.start]
        if self.source.structure.guessed or (
            title and page.lower().count(name_in(title).text.lower()[:-1]) > 2
        ):
            return ""
        named = re.findall(r"\nSpecies: *([^\n:]{1,60})\n", page[: head.start - start])
        titles = (line.strip() for line in self.shape[start : head.start].split("\n", 30)[:30] if not before)
        often = (one for one in titles if is_title(one, strict=True) and page.count(one[:-1]) > 3)
        return str(named[-1]).strip() if named else next(often, "")

    def _unknown_layouts(self, start: int, end: int) -> Iterator[Span]:
        """Many levels close together, among the names of several statistics, are somebody's block."""
        for run in _MANY_LEVELS.finditer(self.shape, start, end):
            first = max(self.shape.rfind("\n", 0, run.start()) + 1, run.start() - 20)
            words = re.findall(r"[^\W\d_]+", self.shape[first : run.end()])
            if len(set(map(key_of, words)) & set(STATISTICS)) > 2:
                yield first, run.end()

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


def _alike(title: str, description: str) -> bool:
    return bool(set(re.findall(r"\w{2,}", title.lower())) & set(re.findall(r"\w{2,}", description.lower())))


def _closing_bracket(shape: str, start: int, end: int) -> int:
    depth = 1
    for bracket in re.compile(r"[()]").finditer(shape, start, end):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return bracket.start()
    return end
