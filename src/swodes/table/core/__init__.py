"""What every feature stands on: the campaign, its events, undo, storage and the one pending roll."""
