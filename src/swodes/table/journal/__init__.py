"""Notes, bookmarks, handouts and the record of each evening."""
