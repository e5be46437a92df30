"""The pages of a fight, Force powers, and what is done aboard a vehicle."""

from swodes.web.routes.fight import playing, powers, preparing, ships

routes = [*playing.routes, *preparing.routes, *powers.routes, *ships.routes]
