"""The campaign file, and records to and from its JSON."""
