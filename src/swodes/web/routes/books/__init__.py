"""Routes for the campaign's books."""

from swodes.web.routes.books import pages

routes = [*pages.routes]
