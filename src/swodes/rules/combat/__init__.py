"""The arithmetic of a fight. Nothing here rolls a die or remembers a round."""
