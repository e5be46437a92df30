#import "style.typ": *
#import "card_parts.typ": *

#show: paged.with("Cast cards", 9pt, [#caps("Swodes") #h(4pt) Roll a d10 (0–9) + level. A skill that is not listed rolls at its statistic.])

#let track-height = 15pt

#let face(card, portrait) = {
  title(card.name, 11.5pt)
  block(width: 100%, inset: (x: margin, y: 5pt), spacing: 0pt, {
    block(below: 5pt, beside-portrait(portrait, 44pt, {
      if card.description != "" { emph(card.description) }
      scores(card.scores, score => if score.clusters().len() > 5 { 8pt } else if score.contains("/") { 10pt } else { 12.5pt })
    }))
    set par(spacing: 0.5em)
    details(card)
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
  columns(2, gutter: gap, for (index, card) in data.cards.enumerate() {
    let body = face(card, portraits.at(index, default: none))
    let need = measure(width: width, body).height + if card.track.len() > 0 { track-height } else { 0pt }
    if need > column {
      frame(body + track(card))
    } else {
      let height = calc.ceil((need + gap) / unit) * unit - gap
      frame(breakable: false, height: height, body + place(bottom, track(card)))
    }
  })
}
