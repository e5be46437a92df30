"""Internal. A book's structure, and the game's vocabulary."""
