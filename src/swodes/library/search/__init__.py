"""The full-text index, and how typed words match a book's text."""
