// What every layout shares. Black lines and light greys only, so that any printer will do.
#let data = json(bytes(sys.inputs.data))

#let faint = luma(150)
#let shade = luma(234)
#let hair = 0.35pt + faint
#let edge = 0.9pt + black

#let caps(words, size: 6pt, ..style) = text(
  font: "DejaVu Sans Mono", weight: "bold", size: size, tracking: 0.08em, ..style, upper(words),
)

#let paged(title, size, footer, body) = {
  set document(title: title, date: none)
  set text(font: "Libertinus Serif", size: size, ligatures: false)
  set par(leading: 0.45em, spacing: 0.6em)
  set page(
    paper: data.paper,
    margin: (x: 12mm, top: 11mm, bottom: 16mm),
    footer-descent: 6pt,
    footer: context {
      set text(size: 7.5pt)
      let pages = counter(page).final().first()
      grid(
        columns: (1fr, auto),
        footer,
        if pages > 1 { pad(left: 8pt, caps(counter(page).display() + "/" + str(pages))) },
      )
    },
  )
  body
}

// A ten-sided die, seen face on.
#let die(size) = {
  let at(..points) = points.pos().map(((x, y)) => (x * size, y * size))
  let cut = (paint: white, thickness: size / 28, join: "round")
  box(width: size, height: size, {
    place(polygon(fill: black, ..at((0.5, 0), (1, 0.38), (1, 0.64), (0.5, 1), (0, 0.64), (0, 0.38))))
    place(polygon(stroke: cut, ..at((0.5, 0), (0.78, 0.62), (0.5, 0.77), (0.22, 0.62))))
    for (start, end) in (((0.78, 0.62), (1, 0.64)), ((0.22, 0.62), (0, 0.64)), ((0.5, 0.77), (0.5, 1))) {
      let (start, end) = at(start, end)
      place(line(start: start, end: end, stroke: cut))
    }
    place(center + horizon, caps("9", size: size * 0.3, fill: white))
  })
}

#let brand(subject) = grid(
  columns: 2, column-gutter: 7pt, align: horizon,
  die(36pt),
  stack(spacing: 5pt, caps("Swodes", size: 19pt), caps(subject, size: 6.5pt)),
)

// A black tab with a slanted end, on a rule.
#let tab(title, aside: none) = block(width: 100%, stroke: (bottom: edge), sticky: true, above: 8pt, below: 3pt, {
  grid(
    columns: (auto, auto, 1fr), align: horizon,
    grid.cell(fill: black, inset: (left: 5pt, right: 2pt), caps(title, size: 7pt, fill: white)),
    move(dx: -0.8pt, polygon(fill: black, (0pt, 0pt), (1pt, 0pt), (9pt, 12pt), (0pt, 12pt))),
    align(right, text(size: 7.5pt, style: "italic", aside)),
  )
})

#let tick(ticked: false) = box(
  width: 6.5pt, height: 6.5pt, baseline: 0.8pt, stroke: 0.6pt, inset: 1.3pt,
  if ticked { rect(width: 100%, height: 100%, fill: black) },
)

// An empty line keeps its height.
#let tall(words) = if words == "" { hide("0") } else { words }

#let labelled(label, words) = {
  if label != "" { strong(label + if words != "" { ": " }) }
  words
}
