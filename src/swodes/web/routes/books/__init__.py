"""Routes for the campaign's books, and for search."""

from swodes.web.routes.books import convert, downloads, library, pages, read, review, search, tables, write

# /books/new must be tried before /books/{book}.
routes = [
    *write.routes,
    *library.routes,
    *pages.routes,
    *convert.routes,
    *downloads.routes,
    *read.routes,
    *review.routes,
    *search.routes,
    *tables.routes,
]
