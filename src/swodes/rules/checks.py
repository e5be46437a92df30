"""Which level on a sheet serves for a skill or statistic. What joins that level is in `terms`."""

from dataclasses import dataclass

from swodes.rules import skills
from swodes.rules.character import Character, Skill
from swodes.rules.errors import SwodesError, quoted


@dataclass(frozen=True)
class Check:
    name: str  # the skill or statistic asked for, lower case
    label: str  # says where the level is from: "Blaster", or "Dodge (Dexterity)"
    level: int
    statistic: str | None


def titled(name: str) -> str:
    return name[:1].upper() + name[1:]


def usual(name: str, level: int = 0) -> Skill | None:
    """The skill as its name alone describes it; None for a custom skill."""
    bare, advanced = skills.split_advanced(name)
    parent, colon, _ = bare.partition(": ")
    known = skills.usual_skill(parent)
    statistic = skills.STATISTIC_OF.get(known or "")
    if colon and known:
        return Skill(name, level, statistic, "specialisation", parent)
    if known in skills.FORCE_SKILLS:
        return Skill(name, level, kind="force")
    if not colon and (advanced or known in skills.ADVANCED_SKILLS):
        return Skill(name, level, kind="advanced")
    return Skill(name, level, statistic) if known else None


def find_skill(character: Character, name: str) -> Skill | None:
    """The character's own skill of that name, however either is spelt. A speciality alone will do."""
    tidied, wanted = skills.tidy(name), skills.canonical(name)
    found = [skill for skill in character.skills if skill.name == tidied]
    found = found or [skill for skill in character.skills if wanted in skills.covered(skill.name)]
    if not found and usual(name) is None and skills.usual_statistic(name) is None:
        found = [skill for skill in character.skills if skill.name.partition(": ")[2] == tidied != ""]
        if len(found) > 1:
            raise SwodesError(
                f"{quoted(name)} could be {' or '.join(skill.name for skill in found)}. Say which."
            )
    return max(found, key=lambda skill: skill.level, default=None)


def fitting_skills(character: Character, name: str) -> tuple[str, ...]:
    """Returns what a character may roll when a book or the GM asks for a skill. She rolls the best of them.

    A short name, such as `piloting`, gives those of her skills that fit it, or their statistic if she has
    none of them. Any other name gives itself.
    """
    usual_names = skills.fitting(name)
    if not usual_names:
        return (name,)
    learned = [skill for skill in (name, *usual_names) if _has_learned(character, skill)]
    learned += [
        skill.name
        for skill in character.skills
        if usual(skill.name) is None and ":" not in skill.name and skills.ends_with(skill.name, name)
    ]
    statistics = [skills.STATISTIC_OF[skill] for skill in usual_names if skill in skills.STATISTIC_OF]
    return tuple(dict.fromkeys(learned or statistics)) or (name,)


def _has_learned(character: Character, name: str) -> bool:
    return any(skills.canonical(name) in skills.covered(skill.name) for skill in character.skills)


def prerequisites(skill: Skill) -> tuple[str, ...]:
    """The skills to whose rolls an advanced skill is added."""
    if skill.kind != "advanced":
        return ()
    return skill.prerequisites or skills.ADVANCED_SKILLS.get(skills.canonical(skill.name), ())


def check(character: Character, name: str, *, fallback: str | None = None) -> Check:
    """Returns the bare level of a roll. An unknown skill rolls the statistic `fallback`, or is refused."""
    own = find_skill(character, name)
    if own is None and (statistic := skills.usual_statistic(name)):
        return Check(statistic, titled(statistic), _statistic(character, statistic), statistic)
    wanted = own.name if own else skills.canonical(name)
    parent, colon, _ = wanted.partition(": ")
    if own:
        above = find_skill(character, parent) if colon else None
        if above and above.level > own.level:  # the skill has overtaken its specialisation
            return Check(wanted, f"{titled(wanted)} ({above.name})", above.level, own.statistic)
        return Check(wanted, titled(wanted), own.level, own.statistic)
    if colon:
        return check(character, parent, fallback=fallback)
    known = usual(wanted)
    statistic = known.statistic if known else fallback
    if statistic:
        label = f"{titled(wanted)} ({titled(statistic)})" if wanted else titled(statistic)
        return Check(wanted or statistic, label, _statistic(character, statistic), statistic)
    if known:
        raise SwodesError(
            f"{character.name} has not learned {wanted}, and it has no statistic to roll instead."
        )
    hint = skills.suggestion(name, (skill.name for skill in character.skills))
    raise SwodesError(
        f"{character.name} has no skill {quoted(name)}.{hint or ' Name a skill or a statistic.'}"
    )


def _statistic(character: Character, statistic: str) -> int:
    if statistic not in character.statistics:
        raise SwodesError(f"{character.name} has no {titled(statistic)}. Add it, or roll a level instead.")
    return character.statistics[statistic]
