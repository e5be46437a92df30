"""Who is at the table, and which characters each player runs."""
