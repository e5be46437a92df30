"""From runs on pages to text in reading order, with its tables, headings and paragraphs."""
