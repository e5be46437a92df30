"""Routes for the campaign's books, and for search."""

from swodes.web.routes.books import pages, read, review, search

routes = [*pages.routes, *read.routes, *review.routes, *search.routes]
