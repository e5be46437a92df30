"""The pages of a fight."""

from swodes.web.routes.fight import playing, preparing

routes = [*playing.routes, *preparing.routes]
