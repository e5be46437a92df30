"""The turns of phrase that say what a code is for. To teach the reader one, add a line to a table.

A cue's patterns see cleaned text (see `context`): `before` must end where the code starts, and `after`
must start where it ends. A `before` that ends with " ..." lets fillers such as "an extra" come next.
In each table the first cue that fits decides.
"""
# ruff: noqa: E501  (one cue to a line)

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from swodes.reading.context import Context
from swodes.reading.findings import Kind

# A gain or loss is a bonus whose direction the words give. A subject is whatever the sentence last named.
Meaning = Kind | Literal["gain", "loss", "subject", "name"]


_FILLERS = re.compile(
    r"(?: (?:an?|the|another|extra|additional|further|only|just|up to|at least|at most|(?:no )?more than|as much as|cumulative|full|about|m..imum of))+\Z"
)


@dataclass(frozen=True, eq=False, repr=False)
class Cue:
    name: str
    meaning: Meaning
    before: str = ""
    after: str = ""
    doubt: str | None = None
    small: bool = False  # only for up to 3D, which is as far as tables and head counts go

    def fits(self, context: Context) -> bool:
        if self.after and not self._opening.match(context.after):
            return False
        if not self.before:
            return True
        closing, reach, takes_fillers = self._closing
        before = _without_fillers(context.before) if takes_fillers else context.before
        return closing.search(before, len(before) - reach) is not None

    @cached_property
    def _opening(self) -> re.Pattern[str]:
        return re.compile(self.after)

    @cached_property
    def _closing(self) -> tuple[re.Pattern[str], int, bool]:
        """The pattern, how far back it looks, and whether fillers may follow it."""
        source = self.before.removesuffix(" ...")
        reach = 100 if "[^." in source else 50 if "{" in source else 30
        return re.compile(f"(?:{source})\\Z"), reach, source != self.before


@lru_cache(maxsize=1)
def _without_fillers(before: str) -> str:
    fillers = _FILLERS.search(before, len(before) - 40)
    return before[: fillers.start()] if fillers else before


# fmt: off
_WORD = r"(?:[a-z'/-]+ )"
_THEIR = r"(?:the|his|her|its|their|all|any|each)"
_TIME = r"(?:sec(?:ond)?|min(?:ute)?|hour|hr|day|week|month|year|round|rd|turn|night|runde|stunde|tage)[sn]?"
_MEASURE = r"(?:kilo|centi)?met(?:er|re)s?|km|m|feet|foot|ft|miles?|kilo(?:gram)?s?|kg|tons?|lit(?:er|re)s?|degrees|parsecs?"
_COUNTED = (
    r"credits?|cr|units|spaces|squares|percent|%|times|doses?|charges|shots|uses|hundred|thousand|dozen|people|(?:wo|crew|tribes|guards|hench|work)?men|"
    r"children|beings|individuals|creatures|animals|[a-z]*troopers|guards|thugs|pirates|soldiers|droids|ships|fighters|"
    r"passengers|patrons|others|items|crates|rooms|targets|victims|survivors|workers|characters|natives|hunters|raiders|"
    r"reinforcements|officers|agents|locals|civilians|bystanders|mercenaries|scouts|eggs|of them|"
    r"of (?:the|these|those|its|his|her|their) (?!dice|shields|skills|sensors|points|attributes|stats|rolls|bonuses|modifiers|[a-z]*(?:ties|ss)\b)[a-z]+s"
)
_UNIT_WORDS = r"(?:(?:standard|local|more|additional|extra|full|combat|game|metric|imperial|rebel|tie|bounty|long|light|other) )*"
_HARM = rf"(?:(?!(?:to|the|an?|and|or|for|from|off|against|vs|versus|when|resist\w*|less|more|extra|additional|bonus|in|on|if|by|with|is|no|but)\b){_WORD}){{0,3}}\(?(?:damage|dmg|stun|schaden|ioni[sz]ation)\b"
_PLAIN_WORD = rf"(?:(?!(?:and|with|but|no|or|without|the|an?|plus)\b){_WORD})?"
_SHARED = r"(?:allocat|distribut|divid|split|spread|assign|spen[dt]|plac|shar)\w*"
_ROLL = r"\broll(?:s|ed|ing)?(?: an?)? ?\(?"
_LOWERS = r"reduc|decreas|lower|drop|falls|fell|penali[sz]|cut|weaken|degrad|diminish|down\b"
_RAISES = r"increas|rais|improv|boost|rise|rose|enhanc|augment|modif|up\b|exceed|adjust|upgrad|advanc"
_PLACE = (
    r"bay|dock|deck|room|sector|cell|hangar|platform|apartment|suite|model|series|figure|fig\.|map|appendix|section|cellblock|unit|"
    r"gate|pad|berth|corridor|squad|episode|chapter|area|zone|tower|warehouse|cabin|locker|vault|lab|tunnel|shaft|outpost|station|"
    r"page|grid|handout|apt\.?|seat|scene|no\.|mark|mk\.?"
)
_PICTURE = (
    r"holo\w*|imag\w+|maps?|model\w*|print\w*|displays?|chess|projections?|graphics?|views?|render\w*|pictures?|screens?|videos?|"
    r"vids?|films?|movies?|glasses|art|artwork|representations?|diagrams?|schematics?|layouts?|photo\w*|recordings?|simulations?|"
    r"terrain|miniatures?|grid|plane|puzzles?|maze|environments?|animations?|shapes?|portraits?|blueprints?|drawings?|"
    r"space(?! transp)|versions?|replicas?|charts?|starmaps?|games?|sprites?|software|tokens?|tiles?"
)

# A plural noun, and not a verb or a thing that dice are added to.
_THINGS = (
    r"(?:# )?(?:(?!(?:to|on|in|of|for|at|as|is|by|if|and|or|vs|per|the|when|with|against|from|s?he|it|they|but|which|that)\b)[a-z-]+ ){0,2}"
    r"(?!(?:has|was|his|its|this|plus|minus|does|thus|versus|means|gives|makes|pips|becomes|rolls|checks|skills|shields|sensors)\b)"
    r"[a-z-]+[^\Ws]s\b(?! ?:| (?:you|him|her|them|it|an?|the)\b)"
)
_SHARE = "Dice to share out have no single number in SWODES. A die is about 3.5 levels."

NAMES = (
    Cue("place or model", "name", before=rf"\b(?:{_PLACE})"),
    Cue("date or ordinal", "name", after=r"(?:ago|edition|battalion|regiment|company|division|century)\b"),
    Cue("make of droid", "name", after=r"(?:\w+ )?(?:droid|unit|series)\b(?! (?:rep|prog|eng))"),
)
PICTURES = (
    Cue("picture", "name", after=rf"(?:-|and # )?(?:(?:tactical|star|colou?r|full|flat) )?(?:{_PICTURE})\b"),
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
    Cue("penalty", "loss", after=rf"{_PLAIN_WORD}(?:penalty|penalties|reduction|malus|disadvantage|handicap|loss)\b(?!:)"),
    Cue("bonus", "gain", after=rf"{_PLAIN_WORD}(?:bonus|modifier|advantage|edge|increase|boost|improvement|difference)\b(?!:| skill dice| dice)"),
    Cue("difference", "gain", after=rf"(?:or more )?(?:higher|better|greater|harder|easier|stronger|tougher|(?:more|extra|additional|added) difficult|above (?!average)|over {_THEIR}\b|more than)"),
    Cue("difference", "loss", after=rf"(?:or more )?(?:lower|worse|weaker|less than|fewer|below (?:{_THEIR}|normal))\b"),
)
TO_STRENGTH = Cue("added to Strength", "gain", after=rf"(?:\+|plus) ?(?:{_THEIR} )?(?:str|strength)\b(?! of| ?\(?#|:)")
DICE_ADDED = Cue("dice added", "gain", r"\b(?:subtract|add)s? (?:dice|the following)[^.]{0,80}", doubt="It looks like a change to another roll.")

DAMAGE = Cue("damage", "level", after=rf"\(?(?:(?:points? |dice |worth )?(?:of|in) )?{_HARM}")

JOINS = (
    Cue("joins a difficulty", "gain", after=rf"to {_THEIR} {_WORD}{{0,2}}difficult"),
    Cue("joins a roll", "gain", after=rf"(?:to|on) {_THEIR} (?:[a-z'/-]+,? ){{0,4}}(?:rolls?|checks?|actions?|attempts?|skills?|attacks?)\b"),
)

# For a code with no label of its own.
PHRASES = (
    Cue("multiplied", "amount", after=r"(?:# ?)?\)? ?(?:x|times|multiplied by) ?#"),
    Cue("multiplied", "amount", before=r"# ?x"),
    Cue("skill dice", "budget", after=r"(?:of |in |worth of )?(?:his |her |their |your )?(?:bonus |extra |beginning |starting )?(?:skill|attribute|build) dice|attribute (?:range|total)", doubt=_SHARE),
    Cue("skill dice", "budget", after=r"(?:for|on|among|between|amongst|of) (?:(?:the|his|her|its|their|your|beginning|starting|four|six|other) )*(?:skills|attributes|speciali[sz]ations)\b|in attributes|in skills(?:$|[.,;)])", doubt=_SHARE),
    Cue("shared out", "budget", before=rf"\b{_SHARED}(?: {_THEIR}| these| those| remaining| a total of)* ...", doubt=_SHARE),
    Cue("shared out", "budget", after=rf"(?:\(no more\) )?(?:(?:may|can|must|to) be |to |for )?{_SHARED}\b", doubt=_SHARE),
    Cue("shared out", "budget", r"\b(?:add|put)(?: no)? (?:more than|up to)", r"(?:to|in|into|on) (?:any one|any single|a single|one) skill", _SHARE),
    Cue("shared out", "budget", r"\b(?:puts?|putting|invests?) ...", r"into\b", _SHARE),
    Cue("random number", "amount", before=r"\b(?:the (?:[a-z]+ )?(?:number|time|duration|price|cost|distance)(?<!difficulty number)(?<!target number)|multipl(?:y|ying|ie[sd])(?: [a-z]+){0,4}) by|\b(?:lasts?|lasting)(?: for)?|\broll of # on|\bnumber of [a-z]+ equal to"),
    Cue("lowered by", "loss", before=rf"\b(?:{_LOWERS})(?:(?! (?:{_RAISES}))[^.;:]){{0,90}}\bby ..."),
    Cue("raised by", "gain", before=rf"\b(?:{_RAISES})[^.;:]{{0,90}}\bby ..."),
    Cue("penalty of", "loss", before=rf"\b(?:penalty|penalties|reduction|loss)(?: (?:to|on|for) {_WORD}{{1,4}}| )(?:of|is|are|becomes) ..."),
    Cue("bonus of", "gain", before=rf"\b(?:bonus|bonuses|modifier|increase|difference|edge|advantage)(?: (?:to|on|for) {_WORD}{{1,4}}| )(?:of|is|are|becomes) ..."),
    Cue("loses", "loss", before=r"\b(?:los(?:e|es|ing|t)|subtract\w*|deduct\w*|minus|remov\w+|negat\w+|sacrific\w+|forfeits?|takes? away|ignor\w+|cancel\w*|offsets?|eliminates?|knocks? (?:off|out)|giv\w+ up) ..."),
    Cue("random number", "amount", r"\badds?", r"to (?:the )?(?:number|time|cost|price|duration|distance)\b"),
    Cue("adds", "gain", before=r"\b(?:add(?:s|ed|ing)?|plus|gain(?:s|ed|ing)?|absorbs?|soaks?|contributes?|regains?|restores?|recovers?) ..."),
    Cue("more damage", "gain", r"\b(?:extra|additional|further)", DAMAGE.after, "It may be added to other damage, or rolled by itself."),
    Cue("extra", "gain", before=r"\b(?:extra|additional|further)"),
    Cue("more", "gain", after=r"(?:of )?(?:more|extra|additional)\b|(?:is |are )?added\b"),
    Cue("harm done", "level", r"\b(?:do|does|inflicts?|takes?|taking|suffers?)", r"from (?:the|an?|each) (?![a-z' ]*(?:rolls?|skill|damage|total|difficulty|code)\b)"),
    Cue("less", "loss", after=rf"(?:less|off|down(?! to)|from {_THEIR}|(?:is |are )?(?:subtracted|lost))\b"),
    DAMAGE,
    Cue("protection", "gain", after=r"(?:worth )?(?:of |in )?(?:[a-z-]+ )?(?:cover|protection|armou?r(?! rep)|concealment)\b|(?:to |vs\.? |versus |against )?(?:physical|energy|phys)\b(?! (?:blast|bolt|beam|weapon)\b)"),
    Cue("rolled", "level", r"\b(?:would|only) rolls?", r"each time|both times"),
    Cue("random difficulty", "amount", r"\ban?", r"difficulty\b", "It may be a random difficulty, or dice added to one."),
    Cue("table roll", "amount", after=r"\)?(?:and |, ?)?(?:then )?(?:on|consult\w*|check\w*|refer\w*|see|us\w+|compar\w+|look\w*|find|read) (?:[\w'-]+,? ){0,5}(?:table|chart|list|diagram|results?|below|following)\b"),
    Cue("random result", "amount", _ROLL, r"(?:# )?\)?,? ?(?:to (?:randomly|determine|see|find|decide|select|choose|pick|get|generate|check)\b(?! (?:the )?damage)|for (?:the )?(?:number|difficulty|direction|location|duration|time|random)|(?:and|then) (?:adds? #|subtracts? #|multipl|divide)|or (?:pick|choose|select)|ignoring)"),
    Cue("random result", "amount", _ROLL, r"(?:# )?(?:, with an? #|(?:and|then) notes?\b|(?:for )?(?:every|each|once|twice)\b(?! (?:shot|attack|action|hit))|[.:;,] ?(?:on an? |on #|if (?:the (?:roll|result|die)|it|you|an? #)|#|that|this is (?:the|how)|the (?:result|total|number)|an? (?:roll|result|#))|:$|on an? #)", small=True),
    Cue("table roll", "amount", r"\A(?:roll|die roll)", r"$", small=True),
    Cue("table roll", "amount", before=r"\broll ?\(|\(roll|\b(?:die|dice) roll ?[:(]?|(?:first|second) die \(|\b(?:random\w*|determine)\b[^.;]{0,70}\broll(?:s|ing)?", small=True),
    Cue("head count", "amount", r"\bthere (?:are|will be)|\b(?:encounters?|meets?|contains?|holds?|finds?|summons?|sends?|attracts?|(?:group|pack|squad|herd|swarm|flock|gang|band|patrol)s? of|(?:joined|accompanied|guarded|attacked|ambushed|escorted) by|consists? of|runs? into)", _THINGS, small=True),
    Cue("random number", "amount", before=r"\b(?:difficulty|difficulty number|duration|time|time taken|delay|appearing|quantity|distance)(?: of| is| ?:| =| ?\()|[,(] ?difficulty|\b(?:cost|price|credits|number|encountered|crew|passengers|ammo):"),
    Cue("random difficulty", "amount", _ROLL, r"for (?:an? )?(?:very )?(?:easy|moderate|difficult|heroic)\b"),
    *JOINS,
    Cue("rolled", "level", r"\b(?:roll(?:s|ed|ing)?|fires?|uses?|has|have)(?: only| just| with| at)?", r"(?:to (?:hit|resist|attack|dodge|parry|avoid|soak|spot|notice|shoot|lift|break|escape|detect|determine damage)|against|vs|versus|when|for (?:damage|initiative|(?:each|every|the|his|her) (?:\w+ )?(?:shot|attack|action)))\b"),
    Cue("opposed", "level", before=r"\b(?:rolls?|check|strength|stamina|willpower|perception)\b[a-z' ]{0,30} (?:against|versus|vs\.?)(?: (?:the|its|an?)(?: [a-z']+){0,2})?"),
    Cue("in a skill", "level", after=rf"(?:or (?:more|better|higher|greater) )?(?:across the board|in (?:everything|most things)|in any ?thing|(?:in|for(?= all| each| every| any)) (?:(?:{_THEIR}|this|that|these|every|an?|both|most|one|of) )+{_WORD}{{0,3}}(?:skills?|attributes?|abilit\w+|stats?|others?|speciali\w+))\b"),
    Cue("joins a roll", "gain", r"\b(?:giv\w+|grant\w*|provid\w+|receiv\w+|gets?|confers?|offers?|worth)(?: [a-z']+){0,2} ...", r"(?:to|on|against|vs) (?!#)"),
    Cue("harm done", "level", before=r"\b(?:do|does|doing|did|deal\w*|deliver\w*|inflict\w*|caus\w+|(?:hits?|attacks?|strikes?|bites?|explodes?|damage|resists?|fires?|shoots?)(?: it| them)? (?:for|at|with)) ..."),
    Cue("limit", "subject", before=r"\b(?:max(?:imum)?|min(?:imum)?|limit(?:ed)?|cap(?:ped)?)\.?(?: damage)?(?: of| is| to| at| ?:)?|\b(?:at least|at most|(?:more|less|higher|lower|greater|better) than|up to|above|below|exceeds?|exceeding|beyond|under|over)"),
    Cue("limit", "subject", after=r"(?:or (?:more|less|better|higher|greater|lower|above|below)|max(?:imum)?|min(?:imum)?|limit)\b"),
    Cue("set to", "subject", before=rf"\b(?:{_LOWERS}|{_RAISES}|back|rang|var[yi]|restor|bring|go|set|equal|chang|doubl|halv)[^.;:]{{0,80}}\b(?:to|from)(?: only| just| an?)?"),
    Cue("weapon's ranges", "level", before=r"#/#/#(?: ?m)?[,;]"),
    Cue("weapon's ranges", "level", after=r"[,;] ?(?:ranges?|ammo|blast|#[#/ ]+#)"),
    Cue("weapon's scale", "level", after=r"[,(]? ?\(?(?:character|speeder|walker|starfighter|capital)[ -]scale(?! shield)"),
)

# A code too large for a table or a small bonus needs less to make it a level.
LARGE = (
    Cue("rolled", "level", before=_ROLL),
    Cue("harm taken", "subject", before=r"\b(?:takes?|taking|suffers?|suffering|sustains?)"),
    Cue("harm done", "level", r"\b(?:an?|the)", r"(?:[a-z]+ )?(?:blast|bolt|shot|hit|jolt|shock|burst|beam)\b"),
    Cue("weapon", "level", before=r"\b(?:stun|shock|energy|electri\w+) [a-z]+ \("),
    Cue("skill at", "subject", before=r"\b(?:is|are|now|only|starts?|second|third) at|[a-z]'s"),
    Cue("harm done", "level", before=r"\b(?:crash|collision|impact|current|blast|fall|toxin|virulence|potency|intensity)(?: at this speed)? (?:at|of|is|for)|\bwithstands?|\bgood for"),
    Cue("has", "subject", before=r"\b(?:has|have|had|having|(?<!start )(?<!starts )(?<!begin )(?<!begins )with|reach(?:es)?|becomes?)(?: only| just)?", after=r"(?!to |of |in (?:total|all))"),
)

COUNTED = Cue("counted", "amount", after=_THINGS, doubt="It looks like a random number of things, so it stays as printed.", small=True)

# Guesses, each with its reason, for a code that nothing else explains.
GUESSES = (
    Cue("rolled", "amount", _ROLL, r"(?:# )?(?:[.):,]|$|getting|and\b)", "It may be a random number, or a skill or damage roll.", small=True),
    Cue("random difficulty", "amount", before=r"\b(?:easy|moderate|difficult|heroic)(?: tasks? and)?[ #:(|]*", doubt="It looks like a random difficulty, so it stays as printed."),
    COUNTED,
    Cue("dropped", "loss", before=r"\b(?:drops?|falls?|down|less|costs? (?:him|her|them|you))", doubt="It may be the change, or the level that results.", small=True),
    Cue("change", "gain", before=r"\b(?:another|by|worth|up|imposes?)", doubt="It looks like a change to another roll, but nothing says so."),
    Cue("given", "gain", r"\b(?:giv\w+|grant\w*|provid\w+|receiv\w+|gets?|confers?|yields?|offers?)(?: [a-z']+)? ...", doubt="It may be added to a roll, or rolled by itself.", small=True),
    Cue("rolled", "level", _ROLL, doubt="It may be a skill or damage roll, or a random number.", small=True),
    Cue("joins something", "gain", after=r"(?:to|on) [a-z]", doubt="It looks like a bonus, but it has no sign.", small=True),
    Cue("harm taken", "level", r"\b(?:takes?|taking|suffers?)", r"$|[.,;]|e(?:ach|very) ", "It may be damage, or a penalty."),
    Cue("near a bonus", "gain", after=r"[a-z' ]{0,30}(?:penalt|bonus|modifier)", doubt="It looks like a bonus, but it has no sign.", small=True),
    Cue("counted", "amount", r"\bnumber(?:s|ing)?", doubt=COUNTED.doubt, small=True),
    Cue("counted", "amount", after=r"are\b|strong\b", doubt=COUNTED.doubt, small=True),
)

CHANGED = Cue("changed", "gain", before=rf"\b(?:increase|reduce|decrease|lower|raise)s? {_THEIR}(?: (?!to |from )[a-z']+){{1,3}}", doubt="It may be the change, or the level that results.")
RATE_BEFORE = Cue("rate", "gain", before=r"\b(?:for very|per|every|each)(?: full| additional| extra)?")
RATE_AFTER = Cue("rate", "gain", after=rf"{_WORD}{{0,4}}(?:for (?:every|each|very)\b|per\b(?!:| ?=| #(?! (?:of|in|[a-z]+s)\b)))|(?:damage ?)?/ ?(?:#? ?met|level)")
REPEATED = Cue("repeated", "level", after=rf"{_WORD}{{0,4}}(?:for (?:every|each)|per) (?:(?:#|[a-z]+) )?(?:{_TIME}|hit|shot|attack|bite)\b")
# fmt: on


def first_cue(cues: tuple[Cue, ...], context: Context, *, small: bool = False) -> Cue | None:
    for cue in cues:
        if (small or not cue.small) and cue.fits(context):
            return cue
    return None
