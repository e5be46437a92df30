"""The end of an adventure: awards, the Force Points that were spent, and the healing of the wounded."""
