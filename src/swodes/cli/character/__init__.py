"""`swodes character`: build, advance, check and print."""

import click

from swodes.cli.character import advance, build, printing, show
from swodes.cli.character.common import strip_controls
from swodes.files.character import NotToml
from swodes.rules.errors import SwodesError, add_advice


class _Group(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except SwodesError as error:  # it may hold a name from a player's file
            advice: dict[type[SwodesError], str] = {NotToml: "`swodes cast` lifts characters from a book."}
            raise SwodesError(strip_controls(add_advice(error, advice))) from error


@click.group(
    cls=_Group,
    commands=[
        build.new,
        show.show,
        advance.award,
        advance.raise_,
        show.check,
        printing.sheet,
        printing.cards,
        printing.reference,
    ],
)
def character() -> None:
    """Build, advance, check and print characters.

    A character is one TOML file, which its player may edit.

    \b
    Examples:
      swodes character new mara.toml
      swodes character award mara.toml --skill-points 12
      swodes character raise mara.toml blaster
      swodes character sheet mara.toml -o mara.pdf
    """
