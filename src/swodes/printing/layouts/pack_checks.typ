#import "style.typ": *

#show: paged.with(data.title, 10pt, [Chances are for the party as it stands, in a #if data.stressed [stressed] else [calm] scene. A dash: they cannot roll that skill.])

#grid(
  columns: (auto, 1fr), column-gutter: 18pt, align: (horizon, right + horizon),
  brand("The evening's checks"), display(size: 15pt, data.title),
)
#v(6pt)
#table(
  columns: (1.3fr, 1fr, ..(auto,) * data.party.len()),
  stroke: (x, y) => (bottom: if y == 0 { edge } else { hair }),
  align: (x, y) => horizon + if x < 2 { left } else { center },
  fill: (x, y) => if y == 0 { shade },
  inset: (x: 5pt, y: 6pt),
  table.header(..("Where", "Check", ..data.party).map(caps)),
  ..data.checks.enumerate().map(((row, (place, name, ..chances))) => (
    if row == 0 or data.checks.at(row - 1).first() != place { emph(place) }, strong(name), ..chances,
  )).flatten(),
)
