"""Internal. One module a format: give out text with its places, take back edits."""
