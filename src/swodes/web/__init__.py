"""Internal. The pages and routes of the table. No game rules."""
