// What the sheets of a character and of a vehicle share.
#import "style.typ": *

#let field(label, words, size: 11pt) = block(width: 100%, stroke: (bottom: 0.6pt), inset: (bottom: 3pt), grid(
  columns: (auto, 1fr), column-gutter: 5pt, align: bottom,
  caps(label), text(size: size, tall(words)),
))

#let pitch = if data.paper == "a4" { 11.6pt } else { 10.6pt }
#let ruled(body) = block(width: 100%, spacing: 0pt, stroke: (bottom: hair), inset: (top: (pitch - 8.4pt) / 9pt * 1em, bottom: 2.4em / 9), {
  set text(top-edge: 6em / 9)
  tall(body)
})

#let counter-box(label, body) = grid.cell(stroke: edge, inset: (x: 5pt, y: 4pt), stack(spacing: 5pt, caps(label), body))
#let number(value, size: 15pt) = block(height: 12pt, align(horizon, text(size: size, weight: "bold", value)))
#let lines(entries, least) = {
  for entry in entries { ruled(labelled(..entry)) }
  for _ in range(least - entries.len()) { ruled("") }
}
