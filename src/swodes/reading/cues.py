"""The turns of phrase that say what a code is for. To teach the reader one, add a line to a table.

A cue's patterns see cleaned text (see `context`): `before` must end where the code starts, and `after`
must start where it ends. A `before` that ends with " ..." lets fillers such as "an extra" come next.
In each table the first cue that fits decides.
"""
# ruff: noqa: E501  (one cue to a line)

import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from swodes.reading.context import Context, pattern
from swodes.reading.findings import Kind

# A gain or loss is a bonus whose direction the words give. A subject is whatever the sentence last named.
Meaning = Kind | Literal["gain", "loss", "subject", "name"]


class Cue(NamedTuple):
    name: str
    meaning: Meaning
    before: str = ""
    after: str = ""
    doubt: str | None = None
    small: bool = False  # only for up to 3D, which is as far as tables and head counts go


# fmt: off
_WORD = r"(?:[a-z'/-]+ )"
_THEIR = r"(?:the|his|her|its|their|all|any|each)"
_TIME = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year|round|rd|turn|night|runde|stunde|tage)[sn]?"
_MEASURE = r"(?:kilo|centi)?met(?:er|re)s?|km|m|feet|foot|ft|miles?|kilo(?:gram)?s?|kg|tons?|lit(?:er|re)s?|degrees"
_COUNTED = (
    r"credits?|cr|units|spaces|squares|percent|%|times|doses?|charges|shots|uses|hundred|thousand|dozen|people|men|women|"
    r"children|beings|individuals|creatures|animals|[a-z]*troopers|guards|thugs|pirates|soldiers|droids|ships|fighters|"
    r"passengers|patrons|others|items|crates|rooms|targets|victims|survivors|workers|characters|natives|hunters|raiders|"
    r"reinforcements|officers|agents|locals|civilians|bystanders|mercenaries|scouts|eggs|of them|of (?:the|these|those) (?!dice|shields|skills|sensors|points)[a-z]+s"
)
_UNIT_WORDS = r"(?:(?:standard|local|more|additional|extra|full|combat|game|metric|imperial|rebel|tie|bounty|long|other) )*"
_HARM = rf"(?:(?!(?:to|the|an?|and|or|for|from|off|against|vs|versus|when|resist\w*|less|more|extra|additional|bonus|in|on|if|by|with|is|no|but)\b){_WORD}){{0,3}}\(?(?:damage|dmg|stun|schaden|ioni[sz]ation)\b"
_PLAIN_WORD = rf"(?:(?!(?:and|with|but|no|or|without|the|an?|plus)\b){_WORD})?"
_SHARED = r"(?:allocat|distribut|divid|split|spread|assign|spen[dt]|plac|shar)\w*"
_ROLL = r"\broll(?:s|ed|ing)?(?: an?)? ?\(?"
_LOWERS = r"reduc|decreas|lower|drop|falls|fell|penali[sz]|cut|weaken|degrad|diminish|down\b"
_RAISES = r"increas|rais|improv|boost|rise|rose|enhanc|augment|modif|up\b|exceed|adjust|upgrad|advanc"
_PLACE = (
    r"bay|dock|deck|room|sector|cell|hangar|platform|apartment|suite|model|series|figure|fig\.|map|appendix|section|cellblock|unit|"
    r"gate|pad|berth|corridor|squad|episode|chapter|area|zone|tower|warehouse|cabin|locker|vault|lab|tunnel|shaft|outpost|station|"
    r"page|grid|handout|scene|no\.|mark|mk\.?"
)
_PICTURE = (
    r"holo\w*|imag\w+|maps?|model\w*|print\w*|displays?|chess|projections?|graphics?|views?|render\w*|pictures?|screens?|videos?|"
    r"vids?|films?|movies?|glasses|art|artwork|representations?|diagrams?|schematics?|layouts?|photo\w*|recordings?|simulations?|"
    r"terrain|miniatures?|grid|plane|puzzles?|maze|environments?|animations?|shapes?|portraits?|blueprints?|drawings?|"
    r"space(?! transp)|versions?|replicas?|charts?|starmaps?"
)

_SHARE = "Dice to share out have no single number in SWODES. A die is about 3.5 levels."

NAMES = (
    Cue("place or model", "name", before=rf"\b(?:{_PLACE})"),
    Cue("make of droid", "name", after=r"(?:\w+ )?(?:droid|unit|series)\b(?! (?:rep|prog|eng))"),
)
PICTURES = (
    Cue("picture", "name", after=rf"(?:(?:tactical|star|colou?r|full|flat) )?(?:{_PICTURE})\b"),
    Cue("picture", "name", before=r"\b(?:shown|rendered|displayed|projected|drawn|mapped|appears?|modell?ed|think\w*) in(?: full)?"),
)

# These outrank a sign and a label: "+1D rounds", "can hide 1D hours".
AMOUNTS = (
    Cue("unit", "amount", after=rf"(?:# )?\)? ?{_UNIT_WORDS}(?:{_TIME}|{_MEASURE}|{_COUNTED})(?![\w'/-]| ?:| #)"),
    Cue("points won", "amount", after=r"(?:character|skill|force|dark side) points?\b(?! ?[:#])"),
)

# These outrank a label before the code.
OVERRIDES = (
    Cue("in lieu of skill", "level", after=rf"\(?(?:used )?(?:in lieu|in place|instead) of {_WORD}{{0,3}}(?:skill|gunnery|piloting)"),
    Cue("penalty", "loss", after=rf"{_PLAIN_WORD}(?:penalty|reduction|malus)\b(?!:)"),
    Cue("bonus", "gain", after=rf"{_PLAIN_WORD}(?:bonus|modifier|advantage|increase|boost|difference)\b(?!:| skill dice| dice)"),
    Cue("difference", "gain", after=rf"(?:or more )?(?:higher|better|greater|above (?!average)|over {_THEIR}\b|more than)"),
    Cue("difference", "loss", after=rf"(?:or more )?(?:lower|worse|less than|fewer|below (?:{_THEIR}|normal))\b"),
    Cue("added to Strength", "gain", after=rf"(?:\+|plus) ?(?:{_THEIR} )?(?:str|strength)\b(?! of| ?\(?#)"),
)

DAMAGE = Cue("damage", "level", after=rf"\(?(?:(?:points? |dice |worth )?(?:of|in) )?{_HARM}")

JOINS = (
    Cue("joins a difficulty", "gain", after=rf"to {_THEIR} {_WORD}{{0,2}}difficult"),
    Cue("joins a roll", "gain", after=rf"(?:to|on) {_THEIR} (?:[a-z'/-]+,? ){{0,4}}(?:rolls?|checks?|actions?|attempts?|skills?|attacks?)\b"),
)

# For a code with no label of its own.
PHRASES = (
    Cue("multiplied", "amount", after=r"(?:# ?)?\)? ?(?:x|times|multiplied by) ?#"),
    Cue("multiplied", "amount", before=r"# ?x"),
    Cue("skill dice", "budget", after=r"(?:of |in |worth of )?(?:bonus |extra |beginning |starting )?(?:skill|attribute|build) dice|attribute (?:range|total)", doubt=_SHARE),
    Cue("skill dice", "budget", after=r"(?:for|on|among|between|amongst|of) (?:(?:the|his|her|its|their|your|beginning|starting|four|six|other) )*(?:skills|attributes|speciali[sz]ations)\b|in attributes", doubt=_SHARE),
    Cue("shared out", "budget", before=rf"\b{_SHARED}(?: {_THEIR}| these| those| remaining| more than| a total of)* ...", doubt=_SHARE),
    Cue("shared out", "budget", after=rf"(?:\(no more\) )?(?:(?:may|can|must|to) be |to |for )?{_SHARED}\b", doubt=_SHARE),
    Cue("lowered by", "loss", before=rf"\b(?:{_LOWERS})(?:(?! (?:{_RAISES}))[^.;:]){{0,90}}\bby ..."),
    Cue("raised by", "gain", before=rf"\b(?:{_RAISES})[^.;:]{{0,90}}\bby ..."),
    Cue("penalty of", "loss", before=rf"\b(?:penalty|penalties|reduction|loss)(?: (?:to|on|for) {_WORD}{{1,4}}| )(?:of|is|are|becomes) ..."),
    Cue("bonus of", "gain", before=rf"\b(?:bonus|bonuses|modifier|increase|difference)(?: (?:to|on|for) {_WORD}{{1,4}}| )(?:of|is|are|becomes) ..."),
    Cue("loses", "loss", before=r"\b(?:los(?:e|es|ing|t)|subtract\w*|deduct\w*|minus|remov\w+|negat\w+|sacrific\w+|forfeits?|takes? away|ignor\w+) ..."),
    Cue("random number", "amount", r"\badds?", r"to (?:the )?(?:number|time|cost|price|duration|distance)\b"),
    Cue("adds", "gain", before=r"\b(?:add(?:s|ed|ing)?|plus|gain(?:s|ed|ing)?|absorbs?|regains?|restores?|recovers?) ..."),
    Cue("more damage", "gain", r"\b(?:extra|additional|further)", DAMAGE.after, "It may be added to other damage, or rolled by itself."),
    Cue("extra", "gain", before=r"\b(?:extra|additional|further)"),
    Cue("more", "gain", after=r"(?:of )?(?:more|extra|additional)\b|(?:is|are) added\b"),
    Cue("less", "loss", after=rf"(?:less|off|from {_THEIR}|(?:is|are) (?:subtracted|lost))\b"),
    DAMAGE,
    Cue("protection", "gain", after=r"(?:worth )?(?:of |in )?(?:[a-z-]+ )?(?:cover|protection|armou?r(?! rep)|concealment)\b|(?:to |vs\.? |versus |against )?(?:physical|energy|phys)\b(?! (?:blast|bolt|beam|weapon)\b)"),
    Cue("table roll", "amount", after=r"\)?(?:and |, ?)?(?:then )?(?:on|consult\w*|check\w*|refer\w*|see|us\w+|compar\w+|look\w*|find|read) (?:[\w'-]+,? ){0,5}(?:table|chart|list|diagram|results?|below|following)\b"),
    Cue("random result", "amount", _ROLL, r"(?:# )?\)?,? ?(?:to (?:randomly|determine|see|find|decide|select|choose|pick|get|generate|check)\b(?! (?:the )?damage)|for (?:the )?(?:number|difficulty|direction|location|duration|time|random)|(?:and|then) (?:adds? #|subtracts? #|multipl|divide)|or (?:pick|choose|select)|ignoring)"),
    Cue("random result", "amount", _ROLL, r"(?:# )?(?:(?:for )?(?:every|each|once|twice)\b|[.:;,] ?(?:on an? |on #|if (?:the (?:roll|result|die)|it|you|an? #)|#|that|this is (?:the|how)|the (?:result|total|number)|an? (?:roll|result|#))|:$|on an? #)", small=True),
    Cue("table roll", "amount", r"\A(?:roll|die roll)", r"$", small=True),
    Cue("table roll", "amount", before=r"\broll ?\(|\(roll|\b(?:die|dice) roll ?[:(]?|(?:first|second) die \(|\b(?:random\w*|determine)\b[^.;]{0,70}\broll(?:s|ing)?", small=True),
    Cue("head count", "amount", r"\bthere (?:are|will be)|\b(?:encounters?|meets?|contains?|groups? of|packs? of|squads? of|herds? of|joined by|accompanied by)", rf"(?:# )?{_WORD}{{0,2}}[a-z]+s\b", small=True),
    Cue("random number", "amount", before=r"\b(?:difficulty|difficulty number|duration|time|time taken|delay|number appearing|quantity|distance)(?: of| is| ?:| =| ?\()|\b(?:cost|price|credits):"),
    *JOINS,
    Cue("rolled", "level", r"\b(?:roll(?:s|ed|ing)?|fires?|uses?|has|have)(?: only| just| with| at)?", r"(?:to (?:hit|resist|attack|dodge|parry|avoid|soak|spot|notice|shoot|lift|break|escape|detect|determine damage)|against|vs|versus|when|for (?:damage|initiative))\b"),
    Cue("in a skill", "level", after=rf"(?:or (?:more|better|higher|greater) )?(?:in everything|(?:in|for(?= all| each| every| any)) (?:(?:{_THEIR}|this|that|these|every|an?|both|most|one) )+{_WORD}{{0,3}}(?:skills?|attributes?|abilit\w+|stats?|others?|speciali\w+))\b"),
    Cue("joins a roll", "gain", r"\b(?:giv\w+|grant\w*|provid\w+|receiv\w+|gets?|confers?|offers?|worth)(?: [a-z']+){0,2} ...", r"(?:to|on|against|vs) (?!#)"),
    Cue("harm done", "level", before=r"\b(?:do|does|doing|did|deal\w*|inflict\w*|caus\w+|(?:hits?|attacks?|strikes?|bites?|explodes?|damage|resists?|fires?|shoots?)(?: it| them)? (?:for|at|with)) ..."),
    Cue("limit", "subject", before=r"\b(?:max(?:imum)?|min(?:imum)?|limit(?:ed)?|cap(?:ped)?)\.?(?: damage)?(?: of| is| to| at| ?:)?|\b(?:at least|at most|(?:more|less|higher|lower|greater|better) than|up to|above|below|exceeds?|exceeding|beyond|under|over)"),
    Cue("limit", "subject", after=r"(?:or (?:more|less|better|higher|greater|lower|above|below)|max(?:imum)?|min(?:imum)?|limit)\b"),
    Cue("set to", "subject", before=rf"\b(?:{_LOWERS}|{_RAISES}|back|rang|var[yi]|restor|bring|go|set|equal|chang|doubl|halv)[^.;:]{{0,80}}\b(?:to|from)(?: only| just| an?)?"),
    Cue("weapon's ranges", "level", before=r"#/#/#(?: ?m)?[,;]"),
    Cue("weapon's ranges", "level", after=r"[,;] ?(?:ranges?|ammo|blast|#[#/ ]+#)"),
    Cue("weapon's scale", "level", after=r"[,(]? ?\(?(?:character|speeder|walker|starfighter|capital)[ -]scale"),
)

# A code too large for a table or a small bonus needs less to make it a level.
LARGE = (
    Cue("rolled", "level", before=_ROLL),
    Cue("harm taken", "subject", before=r"\b(?:takes?|taking|suffers?|suffering|sustains?)"),
    Cue("skill at", "subject", before=r"\b(?:is|are|now|only|starts?|second|third) at|[a-z]'s"),
)

# Guesses, each with its reason, for a code that nothing else explains.
GUESSES = (
    Cue("rolled", "amount", _ROLL, r"(?:# )?(?:[.):,]|$|getting|and\b)", "It may be a random number, or a skill or damage roll.", small=True),
    Cue("random difficulty", "amount", before=r"\b(?:easy|moderate|difficult|heroic)[ #:(]*", doubt="It looks like a random difficulty, so it stays as printed."),
    Cue("change", "gain", before=r"\banother|\bby", doubt="It looks like a change to another roll, but nothing says so."),
    Cue("given", "gain", r"\b(?:giv\w+|grant\w*|provid\w+|receiv\w+|gets?|confers?)(?: [a-z']+)? ...", doubt="It may be added to a roll, or rolled by itself.", small=True),
    Cue("rolled", "level", _ROLL, doubt="It may be a skill or damage roll, or a random number.", small=True),
    Cue("counted", "amount", after=r"(?:[a-z-]+ )?(?!(?:has|was|his|its|this|plus|minus|less|does|thus|unless|versus|across|gives|means|makes|pips|becomes)\b)[a-z-]{2,}s\b(?! ?[:#])", doubt="It looks like a random number of things, so it stays as printed.", small=True),
    Cue("joins something", "gain", after=r"(?:to|on) [a-z]", doubt="It looks like a bonus, but it has no sign.", small=True),
)

CHANGED = Cue("changed", "gain", before=rf"\b(?:increase|reduce|decrease|lower|raise)s? {_THEIR}(?: (?!to |from )[a-z']+){{1,3}}", doubt="It may be the change, or the level that results.")
RATE_BEFORE = Cue("rate", "gain", before=r"\b(?:for very|per|every|each)(?: full| additional| extra)?")
RATE_AFTER = Cue("rate", "gain", after=rf"{_WORD}{{0,4}}(?:for (?:every|each|very)\b|per\b(?!:| #(?! (?:of|in|[a-z]+s)\b)))|(?:damage ?)?/ ?(?:#? ?met|level)")
REPEATED = Cue("repeated", "level", after=rf"{_WORD}{{0,4}}(?:for (?:every|each)|per) (?:(?:#|[a-z]+) )?(?:{_TIME}|hit|shot|attack|bite)\b")
# fmt: on


_FILLERS = re.compile(
    r"(?: (?:an?|the|another|extra|additional|further|only|up to|at least|cumulative|full|about|m..imum of))+\Z"
)


def fits(cue: Cue, context: Context) -> bool:
    if cue.after and not pattern(cue.after).match(context.after):
        return False
    if not cue.before:
        return True
    before = _without_fillers(context.before) if cue.before.endswith(" ...") else context.before
    return bool(_closing(cue.before).search(before, max(0, len(before) - 100)))


def first_cue(cues: tuple[Cue, ...], context: Context, *, small: bool = False) -> Cue | None:
    for cue in cues:
        if (small or not cue.small) and fits(cue, context):
            return cue
    return None


@lru_cache(maxsize=1)
def _without_fillers(before: str) -> str:
    fillers = _FILLERS.search(before, max(0, len(before) - 40))
    return before[: fillers.start()] if fillers else before


@cache
def _closing(source: str) -> re.Pattern[str]:
    return re.compile(f"(?:{source.removesuffix(' ...')})\\Z")
