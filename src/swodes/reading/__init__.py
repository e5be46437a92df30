"""Internal. Text in; findings and stat blocks out. Knows no file format."""
