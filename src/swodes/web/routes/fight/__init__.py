"""The pages of a fight, and Force powers."""

from swodes.web.routes.fight import playing, powers, preparing

routes = [*playing.routes, *preparing.routes, *powers.routes]
