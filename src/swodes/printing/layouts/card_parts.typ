// What the cards of the cast and of items share.
#import "style.typ": *

#let gap = 8pt
#let margin = 6pt
#let frame = block.with(width: 100%, spacing: gap, stroke: edge, radius: corners(9pt), clip: true)

#let title(name, size) = block(
  width: 100%, fill: shade, stroke: (bottom: edge), inset: (left: margin, right: 28pt, y: 5pt), spacing: 0pt, sticky: true,
  {
    place(right + horizon, dx: 23pt, stripes(10pt))
    display(size: size, tall(name))
  },
)

// The big numbers. `size-of` gives the size of type for each.
#let scores(pairs, size-of) = if pairs.len() > 0 {
  block(spacing: 5pt, breakable: false, grid(
    columns: (1fr,) * pairs.len(), column-gutter: 3pt, fill: shade, inset: (y: 3.3pt), align: center + top,
    ..pairs.map(((label, score)) => stack(spacing: 3.5pt, caps(label, size: 5.5pt), display(size: size-of(score), score))),
  ))
}

// The labelled lines and the notes, with a rule between groups.
#let details(card) = {
  let groups = card.groups.filter(group => group.len() > 0)
  let parts = groups.map(group => group.map(entry => par(hanging-indent: 8pt, labelled(..entry))).join())
  if card.notes != "" { parts.push(text(size: 7.5pt, card.notes.split("\n").map(par).join())) }
  parts.join(block(spacing: 4pt, line(length: 100%, stroke: hair)))
}
