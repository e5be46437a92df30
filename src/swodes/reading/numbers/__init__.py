"""Reads the SWODES numbers of a book. Each is a finding as a dice code is, with nothing to convert."""
