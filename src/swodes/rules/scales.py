"""The base game's scales, smallest first, and the dice of each."""

SCALE_DICE = {"character": 0, "speeder": 2, "walker": 4, "starfighter": 6, "capital": 12, "death star": 24}
