"""Routes for the party and the cast."""

from swodes.web.routes.members import cast, character_builder

routes = [*character_builder.routes, *cast.routes]
