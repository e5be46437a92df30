"""Internal. Sheets and cards."""
