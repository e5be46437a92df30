"""Commands outside a fight. Each changes records through an `Action`."""
