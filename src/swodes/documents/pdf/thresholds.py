"""Every measure by which a PDF is read and redrawn.

Distances are in ems, the size of the type, unless a comment gives another unit. A drop is the distance
from one baseline to the next. A change here can change the reading order, but never a finding's id.
"""

# Gathering glyphs into runs (extract/text.py, extract/glyphs.py)
RUN_GAP = 0.6  # a wider gap starts a new run
SPACE_GAP = 0.16  # a wider gap is a space, though none is printed
KERNING_SPACE = 0.06  # a narrower printed space only kerns
SMALLEST_TYPE = 0.5  # points; smaller text is not read
LIGATURE_OVERLAP = 0.25  # how far left of the last glyph the next may start
BASELINE_SHIFT = 0.15  # a glyph that is raised or lowered more is off the line
SMALLEST_IN_RUN = 0.6  # times the run's size
LARGEST_IN_RUN = 1.6
MISSTATED_SIZE = 6  # a glyph this tall shows that its font states a wrong size
SIZE_FROM_HEIGHT = 1.3  # such a font's size, in heights of its glyph
SLOPE_LENGTH = 2  # a shorter scanned run has no slope of its own
SLOPE_LETTERS = 15  # a longer one votes on how crooked its page lies
TRACKED_GLYPHS = 4  # the fewest in a word that is set wide
TRACKED_LETTER_SHARE = 0.6
TRACKED_SPACE = 0.14  # how much wider than its letters' gaps a real space is
OCR_SPACE_GAP = 0.15  # of a letter's width, between an OCR word and its space
OCR_SPACE_WIDTH = 0.03  # and between their widths
NOTE_MARK_RISE = 0.2  # a figure whose ink starts higher is a note mark
SHADOW_OFFSET = 0.18  # the same text printed nearer than this is read once
DROP_SHADOW_OFFSET = 0.35  # and nearer than this, its number is printed as often (extract/shadows.py)
SKEW = 6  # degrees by which a scan may lie crooked and still count as straight
WORD_CLEARANCE = 0.15  # kept free beside a redrawn word
DESCENT = 0.22  # of a line's box
ASCENT = 0.82

# Pictures and panels (extract/art.py)
NARROWEST_CELL = 10  # points; a shaded cell of a table
TALLEST_CELL = 80
MOST_PANELS = 40  # any more are a drawing
NARROWEST_PANEL = 60  # points
LOWEST_PANEL = 24
CELL_LEVEL = 2  # points by which the edges of cells in one row differ
CELL_GAP = 3  # points between them
FULL_PAGE_SHARE = 0.7  # of the page; anything larger is its background
OPAQUE_SHARE = 0.9  # of a picture that hides the text under it
LOWEST_COVER = 4  # points; a lower shape hides no letter
MOST_COVER_SEGMENTS = 12  # enough for a box with round corners
COVER_CHECK_PIXELS = 1200  # the longer side of the picture that shows whether text is hidden

# Pages that need OCR (extract/pages.py)
STAMP_LETTERS = 100  # a page-sized picture with fewer may be a scan with a buyer's stamp
GARBLED_GLYPHS = 4  # more glyphs of no known text than this make a page garbled
GARBLED_SHARE = 0.1  # if they are also this share of it

# Sharing the pages among processes (reader.py, write/writer.py)
BATCH_PAGES = 8
PAGES_TO_A_HELPER = 20  # fewer are read before a helper has started
SCANS_TO_A_HELPER = 4  # when numbers are drawn on them
HELPERS_BYTES = 200_000_000  # each helper holds a copy of the file; all the copies stay within this

# Running heads and page numbers (layout/headers_footers.py)
HEAD_MARGIN = 0.14  # of the page's height
HEAD_ROWS = 3
HEAD_DROP = 1.7  # the least from a head to the body
LEAFLET_HEAD_REPEATS = 2
LEAFLET_PAGES = 6  # a shorter file needs fewer repeats
HEAD_REPEATS = 3
NUMBERED_HEADING_SIZE = 1.15  # times the body's; a larger line keeps its number
HEADING_WORD_GAP = 1.2  # the most between its words
HEAD_HEIGHT_STEP = 6  # points to which its height is rounded

# Lines and paragraphs (layout/lines.py, layout/transcript.py)
ROW_SPREAD = 0.5  # between baselines in one row
ROW_SLACK = 0.5  # points more
RAISED_MARK_RATIO = 1.2  # text this much larger sets the row's baseline
JUSTIFIED_GLYPH_STEP = 3  # from one word of a loose line to the next, in the order drawn
JUSTIFIED_GAP = 2.5  # the widest stretched space
JUSTIFIED_GAP_SPREAD = 0.15
JUSTIFIED_WORDS = 4
STRETCHED_SLACK = 0.7  # between the spaces of a line that fills its column, and from its end to the edge
STRETCHED_GAP = 4  # the widest of those spaces
LINE_DROP = 1.6  # the most from one line to the next in ordinary text
PARAGRAPH_RATIO = 1.3  # times the usual drop
LOOSEST_DROP = 2.0  # the most that counts as usual
SHORT_LETTERS_SIZE = 0.8  # times the body's; a smaller line of a scan may only lack tall letters
SCANNED_INDENT = 0.8
SMALLEST_INDENT = 0.5
DEEPEST_INDENT = 5  # any deeper is centred
COLUMN_OVERHANG = 0.4  # how far a number may grow past its column
SPACE_WIDTH = 0.3
SPARE_ROOM = 1.2  # a line with this much more room than the next word needs was ended on purpose
PARAGRAPH_SPACING = 1  # points; a drop this much larger than the one next to it parts paragraphs
WRAPPED_DROP = 0.8  # from one line of a cell to the next
TOUCHING_OVERLAP = 0.5  # runs between these two distances are one word
TOUCHING_GAP = 0.12

# Drop capitals and raised marks (layout/off_baseline.py)
DROP_CAP_RATIO = 1.8  # times the size of the lines beside it
DROP_CAP_GAP = 1.2  # the most between it and those lines
DROP_CAP_DESCENT = 0.3  # of its own size; how far below its foot a line may still be set beside it
LONGEST_MARK = 5  # characters
MARK_GAP = 0.35  # the most from a raised mark to the text that it touches

# Gutters and columns (layout/gutters.py, layout/columns.py)
NARROWEST_GUTTER = 0.6
BULLET_GAP = 4  # narrowest gutters; a smaller gap after a bullet is none
BULLET_LEAD = 1  # the least before the bullet or number of a list's item
DEEPEST_CUTS = 30  # cuts within cuts; only a map's scattered labels need more
GUTTERS_TRIED = 12
TALL_COLUMN_ROWS = 6
SECTION_RATIO = 1.3  # times a paragraph's drop; a larger drop may end a set of columns
HEADING_ROWS = 3
SURE_TABLE_ROWS = 4  # with this many split by a gutter, it is no chance of justified text
FLUSH_SPREAD = 0.2  # between the ends of justified lines
SHORT_TABLE_GUTTER = 0.9  # the narrowest in a table of fewer rows
TABLE_BREAK_RATIO = 1.2  # times a paragraph's drop; a larger drop may end a table
TABLE_TITLE_RATIO = 1.25  # times the drop before; a lone run this far down is a title

# Columns or a table? (layout/column_or_table.py)
NARROWEST_COLUMN = 7  # from its left edge to the next column's
VALUE_SHARE = 0.6  # of the cells in a column of values
TAB_GAP = 1.8
PROSE_ROWS = 6
PROSE_WIDTH = 11
PAGE_COLUMN_ROWS = 15
MOST_COLUMNS = 4
EQUAL_WIDTH_SHARE = 0.9  # of the widest column
FIRST_COLUMN_SHARE = 0.6  # of the rows, in which it has text
WRAPPED_SHARE = 0.15  # of a column's lines, that start in lower case
LONGEST_LINE_SHARE = 0.75  # of a column's width
LAST_COLUMN_LEAST = 0.4
LAST_COLUMN_MOST = 1.05
FULL_LINE_SHARE = 0.7  # of a column's width
FULL_LINE_WIDTH = 13  # a longer line is full in any column
LABELLED_SHARE = 0.3  # of the lines in a column of stat blocks
FULL_LINES_SHARE = 0.4  # of the lines in a column of prose
LAST_COLUMN_RATIO = 1.3  # times the widest of the others
LEVEL_SPREAD = 0.6  # between baselines that count as level
ROWS_TO_A_SWITCH = 6  # columns are drawn in turns of at least this many rows
GRID_ROWS = 3  # with this many full rows of short cells, it is a table however it was drawn
GRID_CELL_WORDS = 4
GRID_VALUE_SHARE = 0.2  # of those cells
OUT_OF_STEP_ROWS = 3
IN_STEP_SHARE = 0.7  # of a table's baselines, that both sides share

# Tables (layout/tables.py)
CENTRED_CELL_DROP = 0.9  # from a short cell to a line of its tall neighbour
WRAPPED_DROP_SHARE = 0.92  # of the drop between rows; lines that lie closer are one row
HEADER_LEAD = 0.2  # how far a header may start before its column
CUT_REACH = 1.5  # from a cut to the space at which a run is split

# Sidebars and forms (layout/sidebars.py)
FORM_FIELDS = 5  # a page with more filled fields than this is a form
HEADING_SIZE = 1.12  # times the body's
PANEL_SLACK = 2  # points by which text may stick out of its panel
PANEL_TEXT_SHARE = 0.9  # a panel with more of the page's text is only its frame
COLUMN_STARTS = 3  # lines that start at one place suggest a column
PANEL_INSET = 20  # points; a column's edge further inside is crossed by the panel
PANEL_END_INSET = 10
WRAP_BELOW = 4  # how near a panel the text that runs round it comes
WRAP_ABOVE = 3

# A form's captions (layout/captions.py)
CAPTION_DROP = 2  # the most from a field's foot to its caption's baseline
CAPTION_OVERHANG = 0.5  # how far a caption may stick out beside its field
LABEL_GAP = 3  # the most from a label to the field after it

# Headings (layout/blocks.py)
SCANNED_HEADING_SIZE = 1.4  # times the body's, since OCR's sizes are rough
BROKEN_HEADING_DROP = 1.4  # the most within a heading whose line was ended on purpose
SMALL_HEADINGS_SHARE = 0.7  # if more of them start with a small letter, that is the book's style
LONGEST_HEADING = 120  # characters
LONGEST_BOLD_HEADING = 60  # for one that is no larger than the body
MOST_BOOKMARKS = 20_000

# Drawing the numbers (write/)
PATCH_OVERLAP = 1  # runs between these two distances are covered by one patch
PATCH_GAP = 2
FIRST_LINE_BIAS = 1.5  # a split code goes to its second line only if that has this much more room
LABEL_REACH = 12  # characters from a renamed label to the number that is set with it
INK_ASCENT = 0.78
COVER_EDGE = 0.09  # how far a cover reaches past the ink
SMALL_COVER_POINTS = 0.9  # small type gets this many points
SMALL_COVER_EDGE = 0.16  # but no more than this
ORIGINAL_BESIDE = 0.56  # the size of an original beside its number
ORIGINAL_ABOVE = 0.46  # and above it
NUMBER_BELOW = 0.88  # the size of a number that has its original above it
NARROWEST_LETTERS = 0.7  # they are made narrower down to this, and then smaller too
SNUG_LETTERS = 0.8  # no narrower for the sake of keeping an original beside its number
ORIGINAL_RISE = 0.72  # of an original above its number
ORIGINAL_LIFT = 0.22  # and of one beside it
FRAME_PADDING = 0.16  # of an original's own size, between it and its frame
FRAME_LINE = 0.06
INK_BESIDE = (0.8, 0.72, 0.64)  # the sizes tried for a scan's original beside its number
INK_ABOVE = 0.54  # and its size above the number
NUMBER_BELOW_INK = 0.8
HIGHEST_CEILING = 1.02  # the two reach no higher, since the line above may be out of sight
LOWEST_CEILING = 0.9  # and sink no further, for the sake of the line below

# A word's ink and type on a scan (write/word_ink.py, write/paper.py, write/scans.py, write/scan_styles.py)
CAPITAL_HEIGHT = 0.68
SMALL_LETTER_HEIGHT = 0.47
SERIF_HAIRLINE = 0.63  # of the upright strokes' thickness
UNSURE_HAIRLINE = 0.07  # a passage that is nearer to that may be of either family
PASSAGE_WORDS = 5  # the codes around one, which tell its family
BOLD_STEM = 0.125  # where all the codes of a family are of one weight
BOLD_RATIO = 1.35  # times the lighter codes' weight, where they are of two
LIGHTEST_BOLD = 0.095
PALEST_INK = 0.5  # of the page's strongest; blur alone makes no ink paler
TOP_INK = 0.12  # of the ink in the middle of a line, that its top row has
BASELINE_INK = 0.42  # and its baseline
LOWEST_INK = 0.33  # ink outside these two heights makes no sense
TALLEST_INK = 1.15
INK_RISE = 0.86  # the furthest that a word's own ink reaches above its baseline
INK_FALL = 0.27  # and below it
INK_HALO = 0.13  # how far the blur of a scan reaches from solid ink
INK_CLEARANCE = 0.09  # left uncovered around other ink
LETTER_GAP = 0.17  # the most between the letters of a word
STOP_GAP = 0.4  # and before its stop, which stands well off a narrow 1
SPACE_ON_SCAN = 0.2  # kept free between a number and the ink beside it
WIDE_LETTER = 0.7
LINE_SLACK = 0.2  # ink that is further above or below OCR's line is cut out again
FURTHEST_LINE = 0.65  # and any further off than this is another line's
CELL_SPACE = 0.8  # the least between two cells of a table
USUAL_LETTER = 0.55  # the width of a code's figures and letters
NARROW_MARK = 0.33  # a wider mark is no stop or bracket
STOP_HEIGHT = 0.24
TAIL_LENGTH = 0.1  # of a bracket, below the baseline
SAME_SIZE = 0.1  # the share by which the measured sizes of one type differ
SAME_STEM = 0.18  # and its strokes
MOST_SPREAD = 0.05  # by which a letter's strokes are thickened
LEAST_SPREAD = 0.03  # viewers draw any thinner outline too heavy
SIDE_BEARINGS = 0.06  # by which a word's ink is narrower than its type
NARROWEST_ON_SCAN = 0.8  # times a font's own width
WIDEST_ON_SCAN = 1.2
