#import "style.typ": *
#import "card_parts.typ": *

#show: paged.with("Item cards", 8.5pt, [#caps("Swodes") #h(4pt) Weapons, armour, gear and Force powers])

#let face(card) = {
  title(card.name, 9.5pt)
  block(width: 100%, inset: (x: margin, y: 5pt), spacing: 0pt, {
    emph(card.description)
    scores(card.scores, score => if score.clusters().len() > 7 { 8pt } else { 10pt })
    set par(spacing: 0.75em)
    details(card)
  })
}

#context {
  // A power's text is long, so it gets wider columns than a list of gear does.
  let count = if data.cards.filter(card => card.notes.len() > 900).len() * 3 > data.cards.len() { 2 } else { 3 }
  let width = (page.width - 24mm - gap * (count - 1)) / count
  let column = page.height - 27mm - 0.1pt
  // Heights go in equal steps, so that the cards line up for cutting.
  let unit = (column + gap) / 18
  columns(count, gutter: gap, for card in data.cards {
    let body = face(card)
    let need = measure(width: width, body).height
    if need > column { frame(body) } else {
      frame(breakable: false, height: calc.ceil((need + gap) / unit) * unit - gap, body)
    }
  })
}
