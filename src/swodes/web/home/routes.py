"""The home page and its actions. Only the browser that opened the app's secret link may use them."""

import asyncio
import hmac
import shutil
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlencode

import click
from starlette.background import BackgroundTask
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from swodes.rules.errors import SwodesError
from swodes.rules.limits import MB
from swodes.table.core.storage.descriptions import describe_all
from swodes.web.advice import explain
from swodes.web.error_log import RECENT
from swodes.web.form import Form
from swodes.web.home import keeping
from swodes.web.home.folder import CONVERTED, DEMO, CampaignFolder, named
from swodes.web.home.tables import OpenTables
from swodes.web.rendering import render
from swodes.web.request_context import go_to

MOST_CAMPAIGN = 20_000 * MB

routes: list[Route] = []


@dataclass(frozen=True)
class Home:
    folder: CampaignFolder
    tables: OpenTables
    origin: str
    secret: str
    stop: asyncio.Event

    @property
    def link(self) -> str:
        return f"{self.origin}/home/{self.secret}"

    @property
    def cookie(self) -> str:
        return f"swodes-home-{self.origin.rpartition(':')[2]}"


Handler = Callable[[Home, Form], Awaitable[Response]]


def _route(method: str, path: str) -> Callable[[Handler], Handler]:
    def add(handler: Handler) -> Handler:
        async def answer(request: Request) -> Response:
            home: Home = request.app.state.home
            offered = request.path_params.get("secret") or request.cookies.get(home.cookie, "")
            knows_secret = hmac.compare_digest(offered.encode(errors="replace"), home.secret.encode())
            if not (knows_secret and request.state.entrance.own_computer):
                return _refusal(request, "Start swodes again, and it opens this page for you.", 403)
            try:
                await (form := Form(request)).read_form()
                return await handler(home, form)
            except ClientDisconnect:
                return Response(status_code=400)
            except SwodesError as error:
                return _refusal(request, explain(error), 400)

        routes.append(Route(path, answer, methods=[method]))
        return handler

    return add


def _refusal(request: Request, message: str, status: int) -> Response:
    if request.method == "GET":
        return HTMLResponse(render("home/refused.html", message=message), status)
    return PlainTextResponse(message, status)


@_route("GET", "/home/{secret}")
async def home_link(home: Home, form: Form) -> Response:
    response = RedirectResponse("/", 303)
    response.set_cookie(home.cookie, home.secret, httponly=True, samesite="lax")
    return response


@_route("GET", "/")
async def campaigns(home: Home, form: Form) -> Response:
    folder, backups = home.folder, home.folder.backups()
    originals = await asyncio.to_thread(lambda: folder.originals(describe_all(one.path for one in backups)))
    page = render(
        "home/campaigns.html",
        campaigns=[file for file in folder.campaigns() if file.name != CONVERTED],
        backups=backups,
        originals=originals,
        deleted=folder.deleted(),
        just_deleted=form.text("deleted"),
        running=home.tables.addresses,
        folder=folder.path,
        errors=list(RECENT),
    )
    return HTMLResponse(page)


@_route("POST", "/open")
async def open_campaign(home: Home, form: Form) -> Response:
    return await _open(home, _campaign(home, form))


@_route("POST", "/new")
async def new_campaign(home: Home, form: Form) -> Response:
    return await _open(home, _new_path(home, form.text("name")))


@_route("POST", "/rename")
async def rename(home: Home, form: Form) -> Response:
    path = _campaign(home, form)
    _new_path(home, form.text("new_name"), instead_of=path)  # a name that is refused closes nothing
    async with home.tables.closed(path.stem):
        await asyncio.to_thread(keeping.rename, path, _new_path(home, form.text("new_name"), instead_of=path))
    return go_to("/")


@_route("POST", "/delete")
async def delete(home: Home, form: Form) -> Response:
    async with home.tables.closed(form.fields.get("name", "")):
        deleted = await asyncio.to_thread(keeping.delete, home.folder, _campaign(home, form))
    return go_to(f"/?{urlencode({'deleted': deleted.stem}, errors='replace')}")


@_route("POST", "/bring-back")
async def bring_back(home: Home, form: Form) -> Response:
    """If a backup was restored in the campaign's place, the two change places again."""
    deleted = named(home.folder.deleted(), form.fields.get("name", ""))
    if restored := keeping.restored_in_place_of(home.folder, deleted):
        async with home.tables.closed(restored.stem):
            await asyncio.to_thread(keeping.take_place, home.folder, deleted, restored)
    else:
        keeping.bring_back(home.folder, deleted)
    return go_to("/")


@_route("POST", "/demo")
async def demo(home: Home, form: Form) -> Response:
    return go_to((await home.tables.open(home.folder.path_for(DEMO), demo=True)).gm_link)


@_route("POST", "/convert")
async def convert(home: Home, form: Form) -> Response:
    """Books are converted in a campaign of their own, so that Review works and corrections are kept."""
    return go_to(f"{(await home.tables.open(home.folder.path_for(CONVERTED))).gm_link}?convert=1")


@_route("POST", "/restore")
async def restore(home: Home, form: Form) -> Response:
    backup = named(home.folder.backups(), form.fields.get("name", ""))
    with home.folder.draft() as draft:
        await asyncio.to_thread(shutil.copyfile, backup, draft)
        return await _open_backup(home, draft, backup.name, in_place=form.flag("in_place"))


@_route("POST", "/upload")
async def upload(home: Home, form: Form) -> Response:
    """The body is a campaign file."""
    with home.folder.draft() as draft:
        with draft.open("wb") as file:
            async for chunk in form.body(MOST_CAMPAIGN):
                file.write(chunk)
        return await _open_backup(home, draft, form.text("name") or "Backup", in_place=form.flag("in_place"))


@_route("POST", "/close")
async def close(home: Home, form: Form) -> Response:
    await home.tables.close(form.fields.get("name", ""))
    return go_to("/")


@_route("POST", "/folder")
async def show_folder(home: Home, form: Form) -> Response:
    if await asyncio.to_thread(click.launch, str(home.folder.path)):
        raise SwodesError(f"The folder could not be shown. It is {home.folder.path}.")
    return Response(status_code=204)


@_route("POST", "/quit")
async def quit_app(home: Home, form: Form) -> Response:
    async def stop() -> None:
        home.stop.set()

    await home.tables.close(*home.tables.addresses)
    return Response(status_code=204, background=BackgroundTask(stop))


async def _open(home: Home, path: Path) -> Response:
    return go_to((await home.tables.open(path)).gm_link)


def _campaign(home: Home, form: Form) -> Path:
    return named(home.folder.campaigns(), form.fields.get("name", ""))


def _new_path(home: Home, name: str, *, instead_of: Path | None = None) -> Path:
    path = home.folder.new_path(name, instead_of=instead_of)
    if path != instead_of and path.stem.casefold() in (DEMO.casefold(), CONVERTED.casefold()):
        raise SwodesError("swodes uses that name itself. Give another.")
    return path


async def _open_backup(home: Home, draft: Path, name: str, *, in_place: bool) -> Response:
    """Opens a backup beside its campaign, or in its place if that is asked for or the campaign is damaged."""
    backup = await asyncio.to_thread(keeping.check_backup, draft, name)
    path = home.folder.originals([backup]).get(backup.path)
    if path and (in_place or await asyncio.to_thread(keeping.is_damaged, path)):
        async with home.tables.closed(path.stem):
            await asyncio.to_thread(keeping.take_place, home.folder, draft, path)
    else:
        stem = backup.name if in_place else PurePosixPath(name).stem
        path = await asyncio.to_thread(home.folder.keep, draft, stem)
    return await _open(home, path)
