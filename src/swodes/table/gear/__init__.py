"""Belongings, money, loot and the shop."""
