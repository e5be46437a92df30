"""What the core must know of books."""

from swodes.library.records import Book
from swodes.table.books.records import BookSummary, Catalogue, DraftsChanged, LastResult, Leftovers, Pin
from swodes.table.core.feature import Feature

BOOKS = Feature(
    records=(Book, BookSummary, Catalogue, Pin, LastResult, Leftovers, DraftsChanged),
    merged=(Book,),
    need_no_files=(BookSummary,),
)
