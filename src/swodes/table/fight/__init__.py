"""A fight at the table: it records what the rules work out, and leaves each decision to the GM."""
