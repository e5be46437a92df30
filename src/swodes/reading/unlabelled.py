"""A code with no label of its own: its headers, its list, and its sentence."""

import re
from dataclasses import replace

from swodes.reading import cues, labels
from swodes.reading.headers import by_headers
from swodes.reading.loose_tables import heads_roll_table, loose_header
from swodes.reading.site import PROSE, Site
from swodes.reading.verdict import SIGN, Verdict
from swodes.reading.vocabulary import LEVEL_ROLES, Label
from swodes.rules.scales import SCALE_DICE

NO_COLUMNS = "It is in a table whose columns cannot be told."

_SCALE_NAME = re.compile(rf"\b({'|'.join(SCALE_DICE)})(?:[ -]scale)?[ :|(=-]*\Z")
_NOT_A_SKILL = re.compile(r"# #\Z|\b(?:move|speed|time|duration|cost|range|number|size|crew|roll|rate)\W*\Z")
_SAME_LIST = re.compile(
    r"(?:\([^()]*\))?(?:[,;/(]|,? ?(?:and|or)|\.\.\.|instead of|rather than) ?(?:and|or)?"
)
_SAME_SENTENCE = re.compile(r"[^.:]*(?:[,;]|\band|\bor|\bbut)(?: only)?")
_ELLIPSIS = re.compile(r"[a-z ]{0,24}(?:[,;]|,? and|,? or) (?:an?|the) [a-z' -]+")
_CIRCUMSTANCE = re.compile(r"(?:in|with|without|when|while|if|against|vs|versus|due|after|wearing)\b|\]")
_DESCRIBES = re.compile(
    r"\b(?:the|his|her|its|their|with|two|three|four|twin|of|has|have|carry|uses?|fires?)\Z|[#(]\Z"
)
_BARE_GAP = re.compile(r"[\s#/—|-]*")
_LINKED = re.compile(r"\b(?:is|be|of|at|to|has|have|with|as|only|now|becomes|between|exactly|rolls?)\Z")
_LARGEST_BONUS = 4  # dice, where nothing but the wording says that it is one


def without_label(site: Site) -> Verdict | None:
    context, sides = site.context, site.first.sides
    headed = by_headers(site.cell.headers, site.on_vehicle) if site.cell else None
    if headed and not context.before.strip("#/ ") and (not context.after or headed.role == "device"):
        return headed
    if site.ends_item and (verdict := in_skill_list(site)):
        return verdict
    if verdict := _other_case(site):
        return verdict
    cue = cues.first_cue(cues.PHRASES, context, small=site.is_small)
    if cue and cue.name == "multiplied" and (field := labels.field_label(context)) and field.role == "device":
        return labels.by_role(field, cue="field")
    weak = cue is None or cue.meaning == "subject"
    if sides and not headed and (weak or (cue and cue.meaning == "budget")):
        return Verdict("amount", "six-sided dice")
    if (weak or (cue and cue.name == "harm done")) and (after := labels.label_after(context)):
        return _by_label_after(site, after)
    if cue and not (weak and headed):
        verdict = by_cue(cue, site)
        if cue.name == "joins a roll" and site.dice > _LARGEST_BONUS:
            return Verdict("level", cue.name, "So many dice may be a whole roll, or a bonus to one.")
        if sides and verdict.kind != "amount":
            return replace(verdict, doubt="Written with D6, it may be a random number instead.")
        return verdict
    if site.label:
        return labels.by_role(site.label)
    if headed and not context.after and context.before.endswith(" for"):
        return None  # a wrapped cell: "for 1D", and "rounds" on the line below
    return headed or in_skill_list(site) or _by_position(site) or _by_sentence(site)


def _other_case(site: Site) -> Verdict | None:
    """The same level in other circumstances: "Dexterity 3D (2D in armour)"."""
    last, context = site.last and site.last.verdict, site.context
    if last and last.kind == "level" and site.gap(4) in ("(", "[") and _CIRCUMSTANCE.match(context.after):
        return replace(last, cue="as the one before", label="")
    return None


def by_cue(cue: cues.Cue, site: Site) -> Verdict:
    if cue.meaning == "gain" or cue.meaning == "loss":
        return Verdict("bonus", cue.name, cue.doubt, 1 if cue.meaning == "gain" else -1)
    if cue.meaning == "subject" or cue.meaning == "name":
        named = labels.subject(site.context)
        if named and (named.is_device) and named.name != "scale":
            doubt = "It may limit a bonus, or the roll that the bonus joins." if cue.name == "limit" else None
            return Verdict("bonus", f"{cue.name}: {named.name}", doubt, -1 if named.name == "penalty" else 0)
        return Verdict("level", cue.name)
    return Verdict(cue.meaning, cue.name, cue.doubt)


def _by_label_after(site: Site, label: Label) -> Verdict:
    if site.is_small and label.role == "weapon" and (counted := _counts_weapons(site)):
        return counted
    verdict = labels.by_role(label, on_vehicle=label.name == "shields")
    after = site.context.after
    if label.name in ("sensors", "shields") and not (
        after.startswith(("of shields", "shields")) or "skill" in after[:24]
    ):
        verdict = replace(verdict, doubt=f"It may be the {label.name} skill, or a ship's own {label.name}.")
    if verdict.kind == "level" and site.is_small and after.startswith(("of ", "worth ")):
        verdict = replace(verdict, doubt=f"It may be a {label.name} level, or a change to one.")
    if verdict.kind == "bonus" and after.startswith(("of ", "worth ", "in ")):
        return replace(verdict, direction=1)
    return replace(verdict, role="general") if label.role in ("statistic", "skill") else verdict


def _counts_weapons(site: Site) -> Verdict | None:
    """ "1D thermal detonators" is how many, and "their 3D blasters" is how hard they hit."""
    context = site.context
    if _DESCRIBES.search(context.before[-16:]) or not cues.COUNTED.fits(context):
        return None
    return by_cue(cues.COUNTED, site)


def in_skill_list(site: Site) -> Verdict | None:
    """A specialisation, or a skill that the vocabulary lacks."""
    context = site.context
    if not context.before or context.before.endswith("(") or _NOT_A_SKILL.search(context.before[-14:]):
        return None
    skill = labels.specialised_skill(context)
    if skill and not PROSE.search(context.before.rpartition(":")[2][-50:]):
        return Verdict("level", f"specialisation: {skill}", role="skill")
    if site.follows_skill() or (
        labels.in_skill_field(context) and not PROSE.search(labels.item_before(context))
    ):
        return Verdict("level", "skill list", role="skill")
    return None


def in_loose_table(site: Site) -> Verdict | None:
    """A code beside other bare numbers, in a table that has lost its lines."""
    context = site.context
    if site.has_colon or (site.cell and site.cell.headers):
        return None
    if context.opens_line and len(site.run.codes) == 1 and heads_roll_table(site.text, site.first):
        return Verdict("amount", "head of a table")
    if site.cell:
        return None
    return _by_column(site) if context.after[:1] == "#" or context.before[-1:] == "#" else None


def _by_column(site: Site) -> Verdict | None:
    column = loose_header(site.text, site.run.start)
    if column is None:
        return None
    verdict = labels.by_role(column.label, on_vehicle=True, cue="column")
    return verdict if column.sure else replace(verdict, doubt=NO_COLUMNS)


def _by_position(site: Site) -> Verdict | None:
    """What stands just before it, or the field that it is in."""
    code, context = site.first.code, site.context
    if site.run.is_ladder:
        return Verdict("level", "ladder of codes")
    scale = _SCALE_NAME.search(context.before[-30:])
    if scale and code and code.total_pips == 3 * SCALE_DICE[scale[1]]:
        return Verdict("bonus", "scale", role="device")
    if not site.cell and (verdict := _by_column(site)):
        return verdict
    field = labels.field_label(context)
    if field and field.role in ("damage", "body", "device", "armour", "statistic", "weapon"):
        if site.last and site.last.verdict.cue == cues.DICE_ADDED.name:
            return site.last.verdict
        return labels.by_role(field, cue="field")
    gap = site.gap(120)
    if site.last and gap is not None and site.last.verdict.kind in ("level", "bonus"):
        last = site.last.verdict
        if _SAME_LIST.fullmatch(gap) and last.cue != SIGN:
            return replace(last, cue="as the one before")
        if _BARE_GAP.fullmatch(gap) and not site.cell:
            return replace(last, cue="as the one before", doubt=NO_COLUMNS)
    return None


def _by_sentence(site: Site) -> Verdict | None:
    context = site.context
    if (
        site.last
        and site.last.verdict.cue in ("damage", "harm done")
        and _SAME_SENTENCE.fullmatch(site.gap() or ".")
    ):
        return Verdict("level", "damage")
    if not site.is_small and not site.is_large and (cue := cues.first_cue(cues.LARGE, context)):
        return by_cue(cue, site)
    if verdict := _in_parallel(site):
        return verdict
    named = labels.subject(context)
    if not named:
        return None
    if named.role == "weapon":
        in_brackets = "(" in context.before[-30:].rpartition(")")[2]
        return labels.by_role(named, cue="weapon") if in_brackets or site.has_colon else None
    if named.role not in LEVEL_ROLES or not _LINKED.search(context.before) or site.is_large:
        return None
    unsure = cues.first_cue(cues.GUESSES, context, small=site.is_small)
    return None if unsure else Verdict("level", f"sentence: {named.name}")


def _in_parallel(site: Site) -> Verdict | None:
    """A clause that leaves out what the one before said: "a door has a Strength of 2D, a hatch 4D"."""
    last = site.last and site.last.verdict
    if not last or last.doubt or last.kind != "level" or site.is_large:
        return None
    gap = site.gap() or ""
    parallel = (site.ends_item and _ELLIPSIS.fullmatch(gap)) or (
        not site.is_small and site.continues_clause()
    )
    if parallel and not cues.first_cue(cues.GUESSES, site.context, small=True):
        return Verdict("level", "as the one before")
    return None
