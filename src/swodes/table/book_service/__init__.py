"""The campaign's books, read by worker processes."""
