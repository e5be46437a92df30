// What the sheets of a character and of a vehicle share.
#import "style.typ": *

#let field(label, words, size: 11pt) = block(width: 100%, stroke: (bottom: 0.6pt), inset: (bottom: 3pt), grid(
  columns: (auto, 1fr), column-gutter: 5pt, align: bottom,
  caps(label), text(size: size, tall(words)),
))

// The top of a sheet: the name over the `fields`, and then the `counters`.
#let masthead(subject, fields, columns, counters) = {
  let long = data.name.clusters().len() > if portraits.len() > 0 { 22 } else { 30 }
  block(below: 0pt, beside-portrait(portraits.at(0, default: none), 76pt, {
    grid(
      columns: (auto, 1fr), column-gutter: 16pt, align: horizon,
      brand(subject),
      grid(
        columns: columns, column-gutter: 8pt, row-gutter: 7pt, align: bottom,
        grid.cell(colspan: 3, field("Name", display(tall(data.name)), size: if long { 11pt } else { 19pt })),
        ..fields,
      ),
    )
    block(above: 9pt, counters)
  }))
}

#let pitch = if data.paper == "a4" { 11.6pt } else { 10.6pt }
#let ruled(body) = block(width: 100%, spacing: 0pt, stroke: (bottom: hair), inset: (top: (pitch - 8.4pt) / 9pt * 1em, bottom: 2.4em / 9), {
  set text(top-edge: 6em / 9)
  tall(body)
})

#let counter-box(label, body, width: auto) = block(
  width: width, stroke: edge, radius: corners(6pt), inset: (x: 5pt, y: 4pt),
  stack(spacing: 5pt, caps(label), body),
)
#let ticks(boxes) = box(height: 12pt, align(horizon, text(size: 8pt,
  boxes.map(((name, ticked)) => [#tick(ticked: ticked) #name]).join(h(5pt)),
)))
#let number(value, size: 15pt) = block(height: 12pt, align(horizon, display(size: size, value)))
#let lines(entries, least) = {
  for entry in entries { ruled(labelled(..entry)) }
  for _ in range(least - entries.len()) { ruled("") }
}
