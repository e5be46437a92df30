"""The pages of a fight."""

from swodes.web.fight import playing, preparing

routes = [*playing.routes, *preparing.routes]
