#import "style.typ": *

#show: paged.with("Item cards", 8.5pt, [#caps("Swodes") #h(4pt) Weapons, armour, gear and Force powers])

#let gap = 8pt
#let margin = 6pt

#let face(card) = {
  block(width: 100%, fill: black, inset: (x: margin, y: 5pt), spacing: 0pt, sticky: true,
    text(size: 10.5pt, weight: "bold", fill: white, tall(card.name)))
  block(width: 100%, inset: (x: margin, y: 5pt), spacing: 0pt, {
    emph(card.description)
    if card.scores.len() > 0 {
      block(spacing: 5pt, breakable: false, grid(
        columns: (1fr,) * card.scores.len(), column-gutter: 3pt, fill: shade, inset: (y: 3.5pt), align: center + top,
        ..card.scores.map(((label, score)) => stack(
          spacing: 3.5pt, caps(label, size: 5.5pt), text(size: 10.5pt, weight: "bold", score),
        )),
      ))
    }
    set par(spacing: 0.75em)
    let parts = card.groups.filter(group => group.len() > 0).map(
      group => group.map(entry => par(hanging-indent: 8pt, labelled(..entry))).join())
    if card.notes != "" { parts.push(text(size: 7.5pt, card.notes.split("\n").map(par).join())) }
    parts.join(block(spacing: 4pt, line(length: 100%, stroke: hair)))
  })
}

#context {
  // A power's text is long, so it gets wider columns than a list of gear does.
  let count = if data.cards.filter(card => card.notes.len() > 900).len() * 3 > data.cards.len() { 2 } else { 3 }
  let width = (page.width - 24mm - gap * (count - 1)) / count
  let column = page.height - 27mm - 0.1pt
  // Heights go in equal steps, so that the cards line up for cutting.
  let unit = (column + gap) / 18
  let frame = block.with(width: 100%, spacing: gap, stroke: edge)
  columns(count, gutter: gap, for card in data.cards {
    let body = face(card)
    let need = measure(width: width, body).height
    if need > column { frame(body) } else {
      frame(breakable: false, height: calc.ceil((need + gap) / unit) * unit - gap, body)
    }
  })
}
