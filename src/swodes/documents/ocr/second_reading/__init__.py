"""Checking a scan's layer of text by reading its ink again.

`wanted` picks the words, `line_reader` reads them, and `choice` settles between the readings. `stray_ink`
finds print that the layer lacks, and `page_reader` does all this for one page, within a budget.
`pages` shares the pages among the cores.
"""
