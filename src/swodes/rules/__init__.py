"""Internal. The game itself. Standard library only, and no I/O."""
