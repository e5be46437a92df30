#import "style.typ": *
#import "sheet_parts.typ": *

#show: paged.with(data.name, 9pt, [
  A pilot adds *maneuverability* to every piloting roll, and a gunner adds *fire control*.
  The vehicle resists damage with its *hull* plus its *shields*.
])

#let rating((label, now, whole)) = counter-box(label, width: 100%, grid(
  columns: 2, column-gutter: 4pt, align: horizon, number(now), whole,
))

#let fields = (("Type", data.type), ("Scale", data.scale), ("Skill", data.skill)).map(pair => field(..pair, size: 9pt))
#masthead("Vehicle sheet", fields, (1.3fr, 0.9fr, 1.3fr), grid(
  columns: (1fr, 1fr, 1.3fr, auto), column-gutter: 4pt,
  ..data.ratings.map(rating),
  counter-box("Damage", ticks(data.boxes)),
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
