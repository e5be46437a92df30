"""Reads an entry's fields as game values. There is one module for each kind of entry, and for each list."""
