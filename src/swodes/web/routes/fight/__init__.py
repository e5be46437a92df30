"""The pages of a fight, chases, Force powers, and what is done aboard a vehicle."""

from swodes.web.routes.fight import chases, playing, powers, preparing, ships

routes = [*playing.routes, *preparing.routes, *powers.routes, *ships.routes, *chases.routes]
