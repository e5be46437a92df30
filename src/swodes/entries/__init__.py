"""A book's entries: its characters, vehicles, species, items and Force powers.

`find` cuts the shown text into entries, each a title and fields. `read` makes game values of an entry.
`contents` holds one book's entries, and `cast` and `catalogue` each take the kinds that they list.
"""
