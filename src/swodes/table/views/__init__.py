"""What each seat may see, ready for a page."""
