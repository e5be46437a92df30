"""One search over a campaign's books, members, items, powers and notes."""
