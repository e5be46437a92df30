"""Routes for the pages that a game is played from, and for rolls outside a fight."""

from swodes.web.routes.play import odds, rolling, scene, screen

routes = [*scene.routes, *rolling.routes, *odds.routes, *screen.routes]
