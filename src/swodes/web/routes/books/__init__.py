"""Routes for the campaign's books, and for search."""

from swodes.web.routes.books import library, pages, read, review, search, tables

routes = [*library.routes, *pages.routes, *read.routes, *review.routes, *search.routes, *tables.routes]
