"""Office files: XML parts in a zip file, patched so that all else stays as it was."""
