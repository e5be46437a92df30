"""From findings to the converted file: the numbers are drawn over the codes, in one layer."""
