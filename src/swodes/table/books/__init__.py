"""The campaign's books: adding and correcting them, and what their pages offer."""
