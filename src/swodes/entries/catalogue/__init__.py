"""Finds a book's weapons, armour, gear and Force powers."""
