"""Internal. The two jobs on a file: convert it, and lift its cast."""
