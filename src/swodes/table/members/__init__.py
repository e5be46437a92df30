"""The party and the cast, and the editing of their sheets."""
