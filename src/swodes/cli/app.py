"""`swodes app`: a home page in the browser, for those who never open a terminal."""

from pathlib import Path

import click

_PORT = 8409


@click.command()
@click.option(
    "--folder",
    type=click.Path(path_type=Path),
    envvar="SWODES_FOLDER",
    show_envvar=True,
    help="Where campaigns are kept. The default is your own data folder.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=_PORT, help="The home page's, if it is free.")
@click.option("--no-browser", is_flag=True, help="Only print the home page's link.")
def app(folder: Path | None, port: int, no_browser: bool) -> None:
    """Open your campaigns from a home page in the browser.

    It keeps them in your own folder, with automatic backups. Starting it again brings up the running one.

    \b
    Examples:
      swodes app
      swodes app --folder campaigns
    """
    from platformdirs import user_data_path

    from swodes.web.home.start import run_app, show_failure

    try:
        folder = (folder or user_data_path("swodes", appauthor=False)).absolute()
        run_app(folder, port, browser=not no_browser, say=click.echo)
    except Exception as error:
        if not no_browser:
            show_failure(error)
        raise
