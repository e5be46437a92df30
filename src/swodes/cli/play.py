"""`swodes play`: open a campaign at the table."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from swodes.web.open_table import Table

_PORT = 8410
_SUFFIX = ".swodes"


@click.command()
@click.argument("campaign", required=False, type=click.Path(path_type=Path, dir_okay=False))
@click.option("--lan", is_flag=True, help="Let phones on this network join. It is not encrypted.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=_PORT, show_default=True, help="0 is any free one."
)
@click.option("--no-browser", is_flag=True, help="Only print the GM's link.")
@click.option("--demo", is_flag=True, help="With the bundled adventure and a ready party.")
@click.option(
    "--public-url",
    metavar="https://HOST",
    help="Play online, behind a TLS proxy or tunnel that leads to --port.",
)
@click.option("--gm-anywhere", is_flag=True, help="Let the GM's link work from other devices too.")
def play(
    campaign: Path | None,
    lan: bool,
    port: int,
    no_browser: bool,
    demo: bool,
    public_url: str | None,
    gm_anywhere: bool,
) -> None:
    """Prepare and run a game in the browser.

    CAMPAIGN is the file that holds everything, and is made if it is new. The default is campaign.swodes in
    this folder, or demo.swodes with --demo. Automatic backups go to the folder Backups beside it.

    \b
    Examples:
      swodes play --demo
      swodes play friday --lan
      swodes play friday --public-url https://table.example.org
    """
    import asyncio

    from swodes.rules.errors import SwodesError
    from swodes.table.books.moving import library_beside
    from swodes.table.features import open_campaign
    from swodes.table.seats.identity import settle_identity
    from swodes.web.addresses import parse_public_url
    from swodes.web.app import serving
    from swodes.web.listener import Listener, PortUnavailable, listen
    from swodes.web.network import Network
    from swodes.web.open_table import Table
    from swodes.web.serving import open_browser, run_until_stopped

    public = "" if public_url is None else parse_public_url(public_url)
    path = campaign or Path("demo" if demo else "campaign")
    if not path.suffix and not path.is_file():
        path = path.with_suffix(_SUFFIX)
    was_there = path.exists()

    async def serve(stop: asyncio.Event) -> None:
        async with serving(table, lan=lan):
            click.echo(f"{'Opened' if was_there else 'Made'} {path}. Every action is saved there at once.")
            _print_links(table)
            click.echo("Press Ctrl-C to stop.")
            if not no_browser:
                open_browser(table.gm_link)
            await stop.wait()

    try:
        with contextlib.ExitStack() as stack:
            # An open campaign is the better reason to give, but a busy port must not leave a new file behind.
            opened = stack.enter_context(contextlib.closing(open_campaign(path))) if was_there else None
            listener = Listener(stack.enter_context(listen(port)))
            opened = opened or stack.enter_context(contextlib.closing(open_campaign(path)))
            settle_identity(opened)
            if demo:
                from swodes.table.demo import stock_demo

                stock_demo(opened)
            network = Network(listener, public_url=public, gm_anywhere=gm_anywhere)
            table = Table(opened, network, library=library_beside(opened))
            run_until_stopped(serve)
    except PortUnavailable as error:
        raise SwodesError(f"{error} Choose another with --port.") from error
    if fault := opened.store.fault():
        raise SwodesError(fault)
    if table.backups.error:
        click.echo(table.backups.error, err=True)
    click.echo("The table is closed.")


def _print_links(table: "Table") -> None:
    addresses = table.addresses
    click.echo(f"GM's link (keep it to yourself): {table.gm_link}")
    for link in table.gm_links_elsewhere:
        click.echo(f"GM's link from anywhere: {link}")
    if addresses.public:
        click.echo(f"Point the proxy or tunnel for {addresses.public} at 127.0.0.1:{addresses.port}.")
        click.echo(f"Players' invitation (for them alone): {table.join_links[0]}")
    if addresses.lan:
        link = table.join_links[bool(addresses.public)]
        click.echo(f"Players' link (unencrypted, for a home network): {link}")
    elif addresses.lan is not None:
        click.echo("This computer is on no network, so phones cannot join.")
    elif not addresses.public:
        click.echo("Only this computer can reach the table. Add --lan, or let phones in on Players.")
