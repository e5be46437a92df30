"""Routes for the campaign as a whole, and for its seats."""

from swodes.web.routes.campaign import campaign_admin, joining

routes = [*joining.routes, *campaign_admin.routes]
