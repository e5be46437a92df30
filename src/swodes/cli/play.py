"""`swodes play`: open a campaign at the table."""

import contextlib
from pathlib import Path

import click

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
def play(campaign: Path | None, lan: bool, port: int, no_browser: bool, demo: bool) -> None:
    """Prepare and run a game in the browser.

    CAMPAIGN is the file that holds everything, and is made if it is new. The default is campaign.swodes in
    this folder, or demo.swodes with --demo.

    \b
    Examples:
      swodes play --demo
      swodes play friday --lan
    """
    from swodes.table.campaign import Campaign
    from swodes.web.addresses import Addresses, lan_addresses, own_interfaces
    from swodes.web.app import make_table
    from swodes.web.serving import listen, serve

    path = campaign or Path("demo" if demo else "campaign")
    if not path.suffix and not path.is_file():
        path = path.with_suffix(_SUFFIX)
    was_there = path.exists()
    with contextlib.ExitStack() as stack:
        # An open campaign is the better reason to give, but a busy port must not leave a new file behind.
        opened = stack.enter_context(contextlib.closing(Campaign(path))) if was_there else None
        listener = stack.enter_context(listen(port, lan=lan))
        opened = opened or stack.enter_context(contextlib.closing(Campaign(path)))
        if demo:
            from swodes.table.demo import stock_demo

            stock_demo(opened)
        addresses = Addresses(listener.getsockname()[1], lan_addresses(own_interfaces()) if lan else None)
        table = make_table(opened, addresses)
        click.echo(f"{'Opened' if was_there else 'Made'} {path}. Every action is saved there at once.")
        click.echo(f"GM's link (keep it to yourself): {table.gm_link}")
        if addresses.lan:
            click.echo(f"Players' link (unencrypted, for a home network): {addresses.join_links[0]}")
        elif lan:
            click.echo("This computer is on no network, so phones cannot join.")
        else:
            click.echo("Only this computer can reach the table. Add --lan to let phones join.")
        click.echo("Press Ctrl-C to stop.")
        serve(table, listener, browser=not no_browser)
    click.echo("The table is closed.")
