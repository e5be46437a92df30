"""Books as the table reads them: their workers, readings and search index. It knows nothing of a campaign."""
