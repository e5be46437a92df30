"""Deciding what each code is for, from its sign, its label, its headers and its sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from swodes.reading import cues, labels
from swodes.reading.codes import Printed
from swodes.reading.context import Context, around, clean
from swodes.reading.findings import Cell
from swodes.reading.runs import Run, runs_of
from swodes.reading.tables import CellFinder, heads_roll_table, loose_header
from swodes.reading.verdict import Reading, Verdict
from swodes.reading.vocabulary import Role

_SCALES = {"character": 0, "speeder": 2, "walker": 4, "starfighter": 6, "capital": 12, "death star": 24}
_SCALE_NAME = re.compile(rf"\b({'|'.join(_SCALES)})(?:[ -]scale)?[ :|(=-]*\Z")
_LIST_GAP = re.compile(r"\)?[,;.]? ?(?:and |- |• )?(?:[\w'/&.()#-]+:? ?){1,6}[,(]? ?")
_PROSE = re.compile(r"\b(?:the|an?|is|are|has|have|to|for|with|by|if|it|he|she|they|roll|rolls|but|or)\b")
_BARE_GAP = re.compile(r"[\s#/—|-]*")
_RANGES_NEXT = re.compile(r"[,;] ?(?:ranges?|ammo|blast|#[#/ ]+#)")
_ATTRIBUTE_DICE = re.compile(r"(?:attributes? dice|attribute total|attributswürfel)[ :=|]*\Z")
_SKILL_LIST = re.compile(r"(?:skills?|except|speciali[sz]ations?):[^.:]{0,40}:?\Z")

RATE = "This is a rate. Add up the dice first, then convert the total."
SUM = "This is part of a sum worked in dice. The converted numbers may not add up the same way."
UNKNOWN = "Nothing says what this code is for."


class Judge:
    """Reads codes in order, remembering only the last one and whether a vehicle is being described."""

    def __init__(self, text: str, cells: Sequence[Cell], scanned: Sequence[tuple[int, int]]) -> None:
        self.text = text
        self.cells = CellFinder(cells)
        self.scanned = CellFinder([Cell(start, end, ()) for start, end in scanned])
        self.last: Reading | None = None
        self.vehicle_at = -10_000

    def readings(self, codes: list[Printed]) -> Iterator[Reading]:
        for run in runs_of(self.text, codes):
            for reading in self._read(run):
                self.last = reading
                yield reading

    def _read(self, run: Run) -> list[Reading]:
        first = run.codes[0]
        cell = self.cells.at(first.start)
        bounds = (cell.start, cell.end) if cell else (0, None)
        context = around(self.text, run.start, run.codes[-1].end, *bounds)
        verdict = self._decide(run, context, cell)
        if verdict is None:
            return []
        verdicts = [self._doubted(verdict, run, context)] * len(run.codes)
        if len(run.codes) > 1 and (pairs := labels.paired_labels(context, len(run.codes))) and not run.signed:
            verdicts = [labels.by_role(label, role, True) for label, role in pairs]
        if verdict.role == "body" or verdict.label in ("maneuverability", "fire control", "passive", "scan"):
            self.vehicle_at = first.start
        elif verdict.role in ("statistic", "skill"):
            self.vehicle_at = -10_000
        return [Reading(*each) for each in zip(run.codes, verdicts, run.range_starts, strict=True)]

    def _decide(self, run: Run, context: Context, cell: Cell | None) -> Verdict | None:
        """None where it is no dice code at all."""
        first = run.codes[0]
        label = labels.label_before(context)
        if first.needs_label and len(run.codes) == 1 and not self._is_labelled(first, context, label, cell):
            return None
        closed = label is not None and (context.ends_line or context.after[0] in ",;.")
        if first.sides not in (0, 6):
            return Verdict("amount", "another die")
        if (
            not closed
            and (cue := cues.first_cue(cues.AMOUNTS, context))
            and not (
                label and context.before[-1] == ":" and label[1] != "damage" and "#" in context.after[:20]
            )
        ):
            return self._by_cue(cue, context)
        if run.signed:
            if first.sides and context.before.endswith("#"):
                return Verdict("amount", "six-sided dice")
            return Verdict("bonus", "sign", label=label[0] if label else "")
        if not closed and self._is_name(run, context, label):
            return None
        if _ATTRIBUTE_DICE.search(context.before[-30:]):
            return Verdict("budget", "attribute dice")
        if verdict := labels.sensor_range(context) or self._in_loose_table(run, context, cell):
            return verdict
        if (
            not closed
            and (cue := cues.first_cue(cues.OVERRIDES, context))
            and not (label and context.before[-1] == ":" and cue.meaning != "level")
        ):
            return self._by_cue(cue, context)
        if label and (closed or label[1] != "general" or ":" in context.before[-2:]):
            return self._by_label(run, context, label, cell)
        return self._unlabelled(run, context, label, cell)

    def _unlabelled(
        self, run: Run, context: Context, label: tuple[str, Role] | None, cell: Cell | None
    ) -> Verdict:
        first = run.codes[0]
        headed = labels.by_headers(cell.headers, self._on_vehicle(first)) if cell else None
        if headed and not context.before.strip("#/ "):
            cue = cues.first_cue(cues.PHRASES, context) if context.after and headed.role != "device" else None
            return self._by_cue(cue, context) if cue and cue.meaning != "subject" else headed
        ends_item = context.ends_line or context.after[0] in ",;.)"
        if ends_item and (verdict := self._in_skill_list(run, context)):
            return verdict
        cue = cues.first_cue(cues.PHRASES, context)
        after = labels.label_after(context)
        if after and (cue is None or cue.meaning == "subject" or cue.name == "harm done") and not first.sides:
            return self._by_label_after(context, after)
        if first.sides and not headed and (cue is None or cue.meaning in ("subject", "budget")):
            return Verdict("amount", "six-sided dice")
        if cue:
            verdict = self._by_cue(cue, context)
            if first.sides and verdict.kind != "amount":
                return replace(verdict, doubt="Written with D6, it may be a random number instead.")
            return verdict
        if label:
            return labels.by_role(*label, False)
        return headed or self._by_position(run, context, cell) or self._guess(context)

    def _is_labelled(
        self, code: Printed, context: Context, label: tuple[str, Role] | None, cell: Cell | None
    ) -> bool:
        """Whether something as odd as `SD` or `3 D` stands where only a dice code would."""
        if cell and not context.before and not context.after:
            headed = labels.by_headers(cell.headers, False)
            return bool(
                headed
                and headed.role
                and labels.is_label(cell.headers[0] if cell.headers else "")
                and not context.before
                and self.text[code.start : code.end] not in cell.headers
            ) or bool(
                headed
                and len(cell.headers) > 1
                and headed.role in ("device", "body", "statistic")
                and not labels.is_label(cell.headers[0])
                and cell.headers[0].strip().lower() in ("", "value", "code", "dice")
            )
        if labels.sensor_range(context) or _ATTRIBUTE_DICE.search(context.before[-30:]):
            return True
        if re.match(r"(?:stun )?damage\b(?!:)", context.after) and not context.ends_line:
            return bool(code.damage)
        ends_item = context.ends_line or context.after[0] in ",;.)(/"
        if label is None:
            if not ends_item or not code.damage:
                return False
            in_scan = self.scanned.at(code.start) is not None
            return in_scan and self._in_skill_list(Run([code], [-1], code.start), context) is not None
        if self.text[code.start : code.end] in ("ID", "AD", "OD", "SD", "TD", "BD", "GD"):
            # Also everyday abbreviations: "a security ID", "forgery: ID cards".
            if context.opens_line and not context.before.endswith(":"):
                return False
            if label[1] in ("weapon", "general", "armour") or context.before[-1] in ",":
                return False
            if label[1] in ("skill", "either") and _PROSE.search(labels.item_before(context)):
                return False
            return ends_item or bool(re.match(r"[a-z /]{1,30}:? ?(?:#|[ilos]d\b)", context.after))
        return (
            label[1] != "general"
            and (ends_item or label[1] != "weapon")
            and not (
                self.text[code.end - 1] == "W"
                and (label[1] in ("weapon", "armour") or not code.code or code.code.dice > 20)
            )
        )

    def _is_name(self, run: Run, context: Context, label: tuple[str, Role] | None) -> bool:
        first = run.codes[0]
        if (
            not first.code
            or first.code.pips
            or first.sides
            or (label and label[1] not in ("weapon", "general"))
        ):
            return False
        if first.code.dice in (2, 3) and (
            cues.first_cue(cues.PICTURES, context)
            or (
                re.search(
                    r"\b(?:shown|rendered|displayed|projected|drawn|mapped|appears?|full|glorious) (?:in )?\Z",
                    f"{context.before[-20:]} ",
                )
            )
        ):
            return True
        if label or labels.label_after(context) or re.match(r"(?:\w+ )?damage", context.after):
            return False
        if re.search(
            r"\b(?:Level|Floor|Block|Class|Type)[ \xa0]\Z", self.text[max(0, first.start - 7) : first.start]
        ):
            return not context.before.endswith(("skill level", "skills level"))
        return (
            len(run.codes) == 1
            and cues.first_cue(cues.NAMES, context) is not None
            and not (context.opens_line and context.before.endswith(tuple("abcdefghijklmnopqrstuvwxyz")))
            and self._in_skill_list(run, context) is None
        )

    def _on_vehicle(self, code: Printed) -> bool:
        return code.start - self.vehicle_at < 400

    def _by_label(self, run: Run, context: Context, label: tuple[str, Role], cell: Cell | None) -> Verdict:
        name, role = label
        if role == "either":
            return self._either(run, context, name, cell)
        verdict = labels.by_role(name, role, False)
        colon = context.before.endswith(":")
        if (
            verdict.kind == "bonus"
            and not colon
            and labels.specialised_skill(context)
            and self._follows_skill(run)
        ):
            if role == "armour" or name in ("cover", "shield", "scan", "focus"):
                return Verdict("level", "specialisation", role="skill")
        if role != "statistic" and not colon and not context.ends_line and context.after[0].isalpha():
            cue = cues.first_cue(cues.PHRASES, context)
            if cue and cue.name == "damage" and not re.match(r"damage:? ?(?:#|str)", context.after):
                doubt = "The words before it and after it disagree." if role == "device" else None
                return Verdict("level", "damage", doubt, role="damage")
            after = labels.label_after(context)
            if after and after[1] in ("device", "armour") and verdict.kind == "level":
                return labels.by_role(*after, True)
            if cue and cue.meaning in ("gain", "loss") and verdict.kind == "level" and role != "damage":
                return self._by_cue(cue, context)
        if role != "statistic" and re.search(
            r"\b(?:bonus|penalty|modifier) (?:to|on) [a-z' ]+ (?:of|is)\Z", context.before[-60:]
        ):
            return Verdict("bonus", "bonus of", direction=-1 if "penalty" in context.before[-60:] else 1)
        if (
            name in ("physical", "energy")
            and re.search(r"damage:?[^.]{0,25}\Z", context.line)
            and "armo" not in context.line
        ):
            return Verdict("level", "label: damage", "It may be damage, or armour against it.", role="damage")
        if name == "backup" and self.last and self.last.verdict.role == "weapon":
            return Verdict("level", "label: weapon", role="weapon")
        return verdict

    def _either(self, run: Run, context: Context, name: str, cell: Cell | None) -> Verdict:
        """`sensors`, `shields` and `search` name a skill, and also a device."""
        if cell and (headed := labels.by_headers((name, *cell.headers), self._on_vehicle(run.codes[0]))):
            return headed
        item = labels.item_before(context)
        colon = context.before.endswith(":")
        skill = Verdict("level", f"skill: {name}", role="skill", label=name)
        device = Verdict("bonus", f"device: {name}", role="device", label=name)
        if (
            _SKILL_LIST.search(context.line)
            and not (colon and name == "shields")
            or re.search(r"\bskills?\b[a-z ]*\Z", item)
        ):
            return skill
        if name == "shields":
            return (
                skill if self._follows_skill(run) and not (colon and not self._last_had_colon()) else device
            )
        if self._follows_skill(run):
            return skill
        if self._on_vehicle(run.codes[0]) or (
            name == "search" and re.search(r"sensors:? [^.]*search", context.before[-70:])
        ):
            return device
        if name == "search" or not colon and not context.before.endswith("("):
            return skill
        return replace(device, doubt="It may be the skill, or a ship's own sensors.")

    def _last_had_colon(self) -> bool:
        start = self.last.printed.start if self.last else 0
        line = around(self.text, start, start).line
        return line.endswith(":") and not line.endswith(("skill:", "skills:"))

    def _by_label_after(self, context: Context, label: tuple[str, Role]) -> Verdict:
        name, role = label
        verdict = labels.by_role(name, role, name == "shields" and not context.after.startswith("in "))
        if role == "device" and re.match(r"(?:worth )?of ", context.after):
            return replace(verdict, direction=1)
        return replace(verdict, role="general") if role in ("statistic", "skill") else verdict

    def _by_cue(self, cue: cues.Cue, context: Context) -> Verdict:
        if cue.meaning in ("gain", "loss"):
            return Verdict("bonus", cue.name, cue.doubt, 1 if cue.meaning == "gain" else -1)
        if cue.meaning == "subject" or cue.meaning == "name":
            named = labels.subject(context) if cue.name != "in a skill" else None
            if named and (named[1] in ("device", "armour") or named[0] == "shields"):
                doubt = (
                    "It may limit the bonus, or the roll that the bonus joins."
                    if cue.name == "limit"
                    else None
                )
                return Verdict("bonus", f"{cue.name}: {named[0]}", doubt, -1 if named[0] == "penalty" else 0)
            return Verdict("level", cue.name)
        return Verdict(cue.meaning, cue.name, cue.doubt)

    def _gap(self, run: Run, most: int = 90) -> str | None:
        """The cleaned text since the last code, if that is near."""
        if not self.last or run.start - self.last.printed.end > most:
            return None
        return clean(self.text[self.last.printed.end : run.start]).replace("\n", " ").strip()

    def _follows_skill(self, run: Run) -> bool:
        if not self.last or self.last.verdict.role not in ("statistic", "skill"):
            return False
        gap = self._gap(run)
        return (
            gap is not None
            and len(gap) < 70
            and bool(_LIST_GAP.fullmatch(gap[:70]))
            and not _PROSE.search(gap.replace("(a)", ""))
        )

    def _in_skill_list(self, run: Run, context: Context) -> Verdict | None:
        if context.before.endswith("(") or not context.before:
            return None
        if skill := labels.specialised_skill(context):
            if not _PROSE.search(context.before.rpartition(":")[2][-50:].replace("(a)", "")):
                return Verdict("level", f"specialisation: {skill}", role="skill")
        if re.search(
            r"\b(?:move|speed|time|duration|cost|range|number|size|crew|roll)\W*\Z", context.before[-14:]
        ):
            return None
        if self._follows_skill(run) or (
            _SKILL_LIST.search(context.line) and not _PROSE.search(labels.item_before(context))
        ):
            return Verdict("level", "skill list", role="skill")
        return None

    def _in_loose_table(self, run: Run, context: Context, cell: Cell | None) -> Verdict | None:
        """A table that has lost its lines, as tables do when copied from a PDF."""
        if cell:
            return None
        first = run.codes[0]
        if context.opens_line and len(run.codes) == 1 and heads_roll_table(self.text, first):
            return (
                None
                if labels.label_before(context) and context.before[-1] == ":"
                else Verdict("amount", "head of a table")
            )
        if not (context.after[:1] == "#" or context.before[-1:] == "#"):
            return None
        header = loose_header(self.text, run.start)
        if header:
            return labels.by_role(*header, True, f"column: {header[0]}")
        return None

    def _by_position(self, run: Run, context: Context, cell: Cell | None) -> Verdict | None:
        """For a code whose own words say nothing: what stands just before it, or the field it is in."""
        first = run.codes[0]
        scale = _SCALE_NAME.search(context.before[-30:])
        if scale and first.code and first.code.dice == _SCALES[scale[1]] and not first.code.pips:
            return Verdict("bonus", "scale", role="device")
        if verdict := self._in_skill_list(run, context):
            return verdict
        if not cell and (header := loose_header(self.text, run.start)):
            return labels.by_role(*header, True, f"column: {header[0]}")
        gap = self._gap(run, 120)
        field = re.search(r"([a-z ]+):[^:.]{0,70}\Z", context.line) or re.search(
            r"([a-z ]+):[^:.a-z]{0,30}\Z", context.before
        )
        if (
            field
            and (label := labels.label_of(field[1].split()))
            and label[1] in ("damage", "body", "device", "statistic", "skill", "either")
        ):
            return labels.by_role(*label, self._on_vehicle(first), f"field: {label[0]}")
        if self.last and gap is not None and self.last.verdict.kind in ("level", "bonus"):
            last = self.last.verdict
            if (
                re.fullmatch(r"(?:\([^()]*\))?(?:[,;/(]|,? ?(?:and|or)| ?\.\.\.) ?(?:and|or)?", gap)
                and last.cue != "sign"
            ):
                return replace(last, cue="as the one before")
            if _BARE_GAP.fullmatch(gap):
                return replace(
                    last, cue="as the one before", doubt="It is in a table whose columns cannot be told."
                )
        if _RANGES_NEXT.match(context.after):
            return Verdict("level", "weapon's ranges", role="weapon")
        named = labels.subject(context)
        if named and named[1] == "weapon" and ("(" in context.before[-30:] or ":" in context.before[-2:]):
            return Verdict("level", f"weapon: {named[0]}", role="weapon")
        if (
            named
            and named[1] in ("skill", "statistic", "damage", "body", "general")
            and re.search(r"\b(?:is|be|of|at|to|has|have|with|as|only|now|becomes)\Z", context.before)
        ):
            return Verdict("level", f"sentence: {named[0]}")
        if cell:
            return (
                self._unlabelled(run, around(self.text, run.start, run.codes[-1].end), None, None)
                if not cell.headers
                else None
            )
        return None

    def _guess(self, context: Context) -> Verdict:
        if cue := cues.first_cue(cues.GUESSES, context):
            return self._by_cue(cue, context)
        named = labels.subject(context)
        if named and named[1] in ("device", "armour"):
            return Verdict("bonus", "guess", f"It may be a rating of the {named[0]}, or a roll by itself.")
        return Verdict("level", "guess", UNKNOWN)

    def _doubted(self, verdict: Verdict, run: Run, context: Context) -> Verdict:
        """Some forms are doubtful whatever their kind."""
        if verdict.kind == "amount":
            return verdict
        if run.in_sum:
            return replace(verdict, doubt=SUM)
        if run.doubt:
            return replace(verdict, doubt=run.doubt)
        if (
            "per" in context.after
            or "for e" in context.after
            or "for v" in context.after
            or "/" in context.after[:9]
        ):
            if (
                not context.ends_line
                and cues.fits(cues.RATE_AFTER, context)
                and not re.match(r"[^.]{0,30}\bper:? ?#(?! ?[a-z]{1,6}(?:ers?|res?|its)\b)", context.after)
            ):
                if not (verdict.kind == "level" and cues.fits(cues.REPEATED, context)):
                    return replace(verdict, doubt=RATE)
        if (
            verdict.role is None
            and context.before.endswith(("ery", "each", "per", "full", "additional", "extra"))
            and cues.fits(cues.RATE_BEFORE, context)
        ):
            return Verdict("bonus", "rate", RATE, 1)
        if (
            verdict.kind == "level"
            and context.opens_line
            and context.ends_line
            and context.after.startswith("#")
            and context.before[-1:] != ":"
        ):
            return replace(verdict, doubt=verdict.doubt or "It is in a table whose columns cannot be told.")
        return verdict
