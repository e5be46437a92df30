"""Routes for play outside a fight."""

from swodes.web.routes.play import odds, rolling

routes = [*rolling.routes, *odds.routes]
