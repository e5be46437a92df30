#import "style.typ": *

#show: paged.with("Cast cards", 9pt, [#caps("Swodes") #h(4pt) Roll a d10 (0–9) + level. A skill that is not listed rolls at its statistic.])

#let gap = 8pt
#let margin = 6pt
#let track-height = 15pt

#let face(card) = {
  block(width: 100%, fill: black, inset: (x: margin, y: 5.5pt), spacing: 0pt, sticky: true,
    text(size: 12pt, weight: "bold", fill: white, tall(card.name)))
  block(width: 100%, inset: (x: margin, y: 5pt), spacing: 0pt, {
    if card.description != "" { emph(card.description) }
    block(spacing: 5pt, breakable: false, grid(
      columns: (1fr,) * card.scores.len(), column-gutter: 3pt, fill: shade, inset: (y: 3.5pt), align: center,
      ..card.scores.map(((label, score)) => stack(
        spacing: 3.5pt, caps(label, size: 5.5pt),
        text(size: if score.clusters().len() > 5 { 9pt } else { 13pt }, weight: "bold", score),
      )),
    ))
    set par(hanging-indent: 8pt, spacing: 0.5em)
    let groups = card.groups.filter(group => group.len() > 0)
    let parts = groups.map(group => group.map(entry => par(labelled(..entry))).join())
    if card.notes != "" { parts.push(text(size: 7.5pt, card.notes.split("\n").map(par).join())) }
    parts.join(block(spacing: 4pt, line(length: 100%, stroke: hair)))
  })
}

#let track(card) = if card.track.len() > 0 {
  block(width: 100%, height: track-height, spacing: 0pt, inset: (x: margin), stroke: (top: hair),
    align(horizon, text(size: 7.5pt, card.track.map(name => [#tick() #name]).join(h(1fr)))))
}

#context {
  let width = (page.width - 24mm - gap) / 2
  let column = page.height - 27mm - 0.1pt
  // Heights go in twelfths of a column, so that the cards line up for cutting.
  let unit = (column + gap) / 12
  let frame = block.with(width: 100%, spacing: gap, stroke: edge)
  columns(2, gutter: gap, for card in data.cards {
    let body = face(card)
    let need = measure(width: width, body).height + if card.track.len() > 0 { track-height } else { 0pt }
    if need > column {
      frame(body + track(card))
    } else {
      let height = calc.ceil((need + gap) / unit) * unit - gap
      frame(breakable: false, height: height, body + place(bottom, track(card)))
    }
  })
}
