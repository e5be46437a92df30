#import "style.typ": *
#import "sheet_parts.typ": *

#show: paged.with(data.name, 9pt, [
  A pilot adds *maneuverability* to every piloting roll, and a gunner adds *fire control*.
  The vehicle resists damage with its *hull* plus its *shields*.
])

#grid(
  columns: (auto, 1fr), column-gutter: 18pt, align: horizon,
  brand("Vehicle sheet"),
  grid(
    columns: (1.3fr, 0.8fr, 1.3fr), column-gutter: 8pt, row-gutter: 7pt, align: bottom,
    grid.cell(colspan: 3, field("Name", strong(data.name), size: if data.name.len() > 30 { 12pt } else { 20pt })),
    field("Type", data.type, size: 9pt), field("Scale", data.scale, size: 9pt), field("Skill", data.skill, size: 9pt),
  ),
)

#let rating((label, now, whole)) = counter-box(label, grid(
  columns: 2, column-gutter: 4pt, align: horizon, number(now), whole,
))

#block(above: 9pt, below: 0pt, grid(
  columns: (1fr, 1fr, 1fr, auto), column-gutter: 4pt,
  ..data.ratings.map(rating),
  counter-box("Damage", block(height: 12pt, align(horizon, text(size: 8pt,
    data.boxes.map(((name, ticked)) => [#tick(ticked: ticked) #name]).join(h(5pt)),
  )))),
))

#let section(title, entries, least) = {
  tab(title)
  lines(entries, calc.max(least, entries.len()))
}
#let side-by-side(left, right) = grid(columns: (1fr, 1fr), column-gutter: 12pt, inset: (top: 8pt), left, right)

#tab("Weapons")
#block(spacing: 0pt, table(
  columns: (1.3fr, 1fr, 0.5fr, 2.4fr), stroke: (bottom: hair, rest: none),
  inset: (left: 0pt, right: 6pt, top: pitch - 8.4pt, bottom: 2.6pt),
  table.header(..("Name", "Skill", "Damage", "Fire control, range and notes").map(name => caps(name, size: 5.5pt))),
  ..data.weapons.map(((name, ..rest)) => (strong(name), ..rest)).flatten(),
  ..(tall(""),) * 4 * calc.max(0, 4 - data.weapons.len()),
))

#side-by-side(section("Damage and losses", data.damage, 6), section("Sensors", data.sensors, 6))
#side-by-side(section("Details", data.details, 20), section("Hold", data.hold, 20))
#section("Notes", data.notes, 10)
