"""Routes for the campaign as a whole, and for its seats."""

from swodes.web.routes.campaign import campaign_admin, joining, players, updates

routes = [*joining.routes, *updates.routes, *players.routes, *campaign_admin.routes]
