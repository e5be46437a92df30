// What every layout shares. Night blue prints as black and gold as a light grey, and neither carries a meaning.
#let data = json(bytes(sys.inputs.data))
#let portraits = json(bytes(sys.inputs.portraits))

#let night = rgb("#0a1128")
#let gold = rgb("#ffc247")
#let faint = luma(150)
#let shade = rgb("#e9edf4")
#let hair = 0.35pt + faint
#let edge = 0.9pt + night
#let corners(size) = (top-right: size, bottom-left: size, rest: size / 4)

// Oxanium has Latin letters only.
#let display-fonts = ("Oxanium", "Libertinus Serif")
#let display = text.with(font: display-fonts, weight: "bold")
#let caps(words, size: 6pt, ..style) = display(size: size, tracking: 0.08em, ..style, upper(words))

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
  let cut = (paint: night, thickness: size / 28, join: "round")
  box(width: size, height: size, {
    place(polygon(fill: gold, stroke: cut, ..at((0.5, 0), (1, 0.38), (1, 0.64), (0.5, 1), (0, 0.64), (0, 0.38))))
    place(polygon(fill: night, stroke: cut, ..at((0.5, 0), (0.78, 0.62), (0.5, 0.77), (0.22, 0.62))))
    for (start, end) in (((0.78, 0.62), (1, 0.64)), ((0.22, 0.62), (0, 0.64)), ((0.5, 0.77), (0.5, 1))) {
      let (start, end) = at(start, end)
      place(line(start: start, end: end, stroke: cut))
    }
    place(center + horizon, display("9", size: size * 0.34, fill: white))
  })
}

#let brand(subject) = grid(
  columns: 2, column-gutter: 7pt, align: horizon,
  die(36pt),
  stack(spacing: 5pt, caps("Swodes", size: 18pt), caps(subject, size: 6.5pt)),
)

// Three slanted stripes, which end a heading.
#let stripes(height, fill: gold) = box(width: height * 1.75, height: height, for step in range(3) {
  let (slant, width) = (height * 2 / 3, height * (0.3 - 0.08 * step))
  place(dx: height * 0.46 * step, polygon(
    fill: fill, (0pt, 0pt), (width, 0pt), (width + slant, height), (slant, height),
  ))
})

// A dark tab with a slanted end, on a rule.
#let tab(title, aside: none) = block(width: 100%, stroke: (bottom: edge), sticky: true, above: 8pt, below: 3pt, {
  grid(
    columns: (auto, 3.5pt, auto, 1fr), align: horizon,
    grid.cell(fill: night, inset: (left: 5pt, right: 2pt), caps(title, size: 7.5pt, fill: white)),
    place(dx: -0.8pt, polygon(fill: night, (0pt, 0pt), (1pt, 0pt), (9pt, 12pt), (0pt, 12pt))),
    stripes(12pt),
    align(right, text(size: 7.5pt, style: "italic", aside)),
  )
})

// The body with a portrait at its right, or alone at its full width if there is none.
#let beside-portrait(portrait, height, body) = if portrait == none { body } else {
  grid(
    columns: (1fr, auto), column-gutter: 6pt, body,
    block(radius: corners(7pt), stroke: edge, clip: true, image(bytes(portrait), format: "svg", height: height)),
  )
}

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
