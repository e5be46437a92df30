"""Who can reach a table: this computer, phones on its network, or the internet."""

import asyncio
import contextlib
from collections.abc import Callable

from starlette.types import ASGIApp

from swodes.rules.errors import SwodesError
from swodes.web.addresses import LOOPBACK, Addresses, lan_addresses, own_interfaces
from swodes.web.listener import Listener, PortUnavailable, listen, listen_preferring
from swodes.web.tunnel import find_cloudflared, run_tunnel


class Network:
    def __init__(self, listener: Listener, *, public_url: str = "", gm_anywhere: bool = False) -> None:
        """With `public_url`, the listener is the proxy's, and the GM's browser gets the next port."""
        self._own = [listener]
        if public_url:
            self._own.append(Listener(listen_preferring(listener.port + 1)))
        self.addresses = Addresses(
            listener.port, self._own[-1].port, None, bool(public_url), public_url, gm_anywhere
        )
        self.on_change: Callable[[], None] = lambda: None
        self.tunnel_error = ""
        self._tunnel: asyncio.Task[None] | None = None
        self._lan: dict[str, Listener] = {}
        self._switching = asyncio.Lock()

    @property
    def tunnelled(self) -> bool:
        return bool(self._tunnel and not self._tunnel.done())

    async def start(self, app: ASGIApp) -> None:
        self._app = app
        for listener in self._own:
            await listener.start(app)

    async def stop(self) -> None:
        await self.go_offline()
        await asyncio.gather(*(listener.stop() for listener in (*self._own, *self._lan.values())))

    async def allow_lan(self, allowed: bool) -> None:
        async with self._switching:
            await self._listen_on(lan_addresses(own_interfaces()) if allowed else None)

    async def follow_lan(self) -> None:
        """Listen on the addresses that this computer has now, since a laptop changes networks."""
        async with self._switching:
            if self.addresses.lan is not None:
                with contextlib.suppress(PortUnavailable):
                    await self._listen_on(lan_addresses(await asyncio.to_thread(own_interfaces)))

    def allow_gm_anywhere(self, allowed: bool) -> None:
        self.addresses.gm_anywhere = allowed
        self.on_change()

    def go_online(self) -> None:
        """Start a quick tunnel. The address or the error comes later."""
        if self.addresses.online:
            return
        if not (program := find_cloudflared()):
            raise SwodesError("cloudflared is not installed. Players says how to get it.")
        self._tunnel = asyncio.create_task(self._run_tunnel(program))
        self.addresses.online, self.tunnel_error = True, ""
        self.on_change()

    async def go_offline(self) -> None:
        if self._tunnel:
            self._tunnel.cancel()
            await asyncio.wait([self._tunnel])
            self._tunnel, self.tunnel_error = None, ""
            self._tunnel_closed()

    async def _run_tunnel(self, program: str) -> None:
        def ready(address: str) -> None:
            self.addresses.public = address
            self.on_change()

        listener = Listener(listen(0))
        try:
            await listener.start(self._app)
            await run_tunnel(program, f"http://{LOOPBACK}:{listener.port}", ready)
        except SwodesError as error:
            self.tunnel_error = str(error)
        finally:
            await listener.stop()
            self._tunnel_closed()

    def _tunnel_closed(self) -> None:
        self.addresses.online, self.addresses.public = False, ""
        self.on_change()

    async def _listen_on(self, wanted: tuple[str, ...] | None) -> None:
        refusal = None
        for address in self._lan.keys() - set(wanted or ()):
            await self._lan.pop(address).stop()
        for address in set(wanted or ()) - self._lan.keys():
            try:
                self._lan[address] = Listener(listen(self.addresses.port, address))
                await self._lan[address].start(self._app)
            except PortUnavailable as error:  # an adapter that is down may still have an address
                refusal = error
        if refusal and not self._lan:
            raise refusal
        lan = wanted and tuple(address for address in wanted if address in self._lan)
        if lan != self.addresses.lan:
            self.addresses.lan = lan
            self.on_change()
