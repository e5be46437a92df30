"""Rolls from a sheet, calls for rolls, the scene and the odds."""
