"""Scripts, styles, pictures and the display face."""

from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from swodes.web.rendering import STATIC

_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
_FONTS = STATIC.parents[1] / "printing" / "fonts"  # the pages and the paper share their display face


class _Static(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "max-age=31536000, immutable"
        # Python asks Windows' registry, where a script may be "text/plain"; no browser would then run it.
        if media_type := _MEDIA_TYPES.get(path.rpartition(".")[2]):
            response.headers["Content-Type"] = f"{media_type}; charset=utf-8"
        return response


STATIC_FILES = [Mount("/static", _Static(directory=STATIC)), Mount("/fonts", _Static(directory=_FONTS))]
