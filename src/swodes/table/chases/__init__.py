"""Chases: the gap between a quarry and each group that pursues it."""
