"""Countdowns and tallies: named counts that tick by round or by hand, in the open or in secret."""
