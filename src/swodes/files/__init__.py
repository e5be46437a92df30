"""Internal. Character and house-rule files, and safe writing."""
