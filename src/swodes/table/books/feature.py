"""What the core must know of books."""

from swodes.library.records import Book
from swodes.table.books.records import BookSummary, Catalogue, LastResult, Leftovers, Pin
from swodes.table.core.feature import Feature

BOOKS = Feature(
    records=(Book, BookSummary, Catalogue, Pin, LastResult, Leftovers),
    merged=(Book,),
    need_no_files=(BookSummary,),
)
