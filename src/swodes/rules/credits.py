"""A character's money. Each change gives a new character, whose ledger explains the balance."""

from dataclasses import replace

from swodes.rules.character import MOST_CREDITS, Character, CreditEntry
from swodes.rules.errors import SwodesError


def add_credits(character: Character, amount: int, reason: str) -> Character:
    """Add credits, or with a negative amount pay them. Paying more than the balance is refused."""
    balance, ledger = character.credits + amount, character.credit_ledger
    if amount < 0 and balance < 0:
        raise SwodesError(f"{character.name} has {credits_text(character.credits)}: {-balance:,} short.")
    if max(abs(balance), abs(amount)) > MOST_CREDITS:
        raise SwodesError(f"That is past the limit of {credits_text(MOST_CREDITS)}.")
    if gap := unexplained_credits(character):
        ledger += (CreditEntry(gap, "Balance edited by hand" if ledger else "Opening balance"),)
    return replace(character, credits=balance, credit_ledger=(*ledger, CreditEntry(amount, reason)))


def unexplained_credits(character: Character) -> int:
    """The part of the balance that the ledger does not explain, as after an edit by hand."""
    return character.credits - sum(entry.credits for entry in character.credit_ledger)


def credits_text(amount: int) -> str:
    return f"{amount:,} credit{'' if abs(amount) == 1 else 's'}"
