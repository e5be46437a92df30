#import "style.typ": *

#show: paged.with(if data.name == "" { "Character sheet" } else { data.name }, 9pt, {
  [*Roll* a d10 (0–9) + level. A skill with no number rolls at its statistic.
    *Stressed:* on a first 9 roll again and add, on a first 0 subtract; go on while 9s come.]
  linebreak()
  [*Difficulty:* ]
  data.difficulties.map(pair => pair.join(" ")).join(" · ")
})

#let field(label, words, size: 11pt) = block(width: 100%, stroke: (bottom: 0.6pt), inset: (bottom: 3pt), grid(
  columns: (auto, 1fr), column-gutter: 5pt, align: bottom,
  caps(label), text(size: size, tall(words)),
))

#let badge(level) = box(width: 32pt, height: 23pt, {
  place(polygon(fill: white, stroke: 1.2pt, (0%, 50%), (20%, 0%), (80%, 0%), (100%, 50%), (80%, 100%), (20%, 100%)))
  place(center + horizon, text(size: if level.clusters().len() > 3 { 9pt } else { 15pt }, weight: "bold", level))
})

#let pitch = if data.paper == "a4" { 11.6pt } else { 10.6pt }
#let ruled(body) = block(width: 100%, spacing: 0pt, stroke: (bottom: hair), inset: (top: pitch - 8.4pt, bottom: 2.4pt), {
  set text(top-edge: 6pt)
  tall(body)
})

#let panel(panel) = {
  // A heading is three lines tall, as sheet.py expects.
  block(width: 100%, height: 3 * pitch, spacing: 0pt, sticky: true, {
    place(horizon, dy: 3pt, block(
      width: if panel.level == none { 100% } else { 100% - 16pt }, height: 15pt, fill: black, inset: (left: 6pt),
      align(horizon, caps(panel.title, size: 9pt, fill: white)),
    ))
    if panel.level != none { place(right + horizon, dy: 3pt, badge(panel.level)) }
  })
  for row in panel.rows {
    let raised = row.level != ""
    set text(top-edge: 6pt, weight: if raised { "bold" } else { "regular" }, fill: if raised { black } else { luma(60) })
    block(width: 100%, spacing: 0pt, breakable: false, stroke: (bottom: hair), fill: if raised { shade }, grid(
      columns: (1fr, 32pt), inset: (top: pitch - 8.4pt, bottom: 2.4pt), align: (left, center + bottom),
      pad(left: if row.indented { 12pt } else { 3pt }, text(
        size: 8.5pt, style: if row.indented { "italic" } else { "normal" }, tall(row.name),
      )),
      text(size: 9.5pt, row.level),
    ))
  }
}

#let counter-box(label, body) = grid.cell(stroke: edge, inset: (x: 5pt, y: 4pt), stack(spacing: 5pt, caps(label), body))
#let number(value) = block(width: 100%, height: 12pt, align(horizon, text(size: 15pt, weight: "bold", value)))
#let lines(entries, least) = {
  for entry in entries { ruled(labelled(..entry)) }
  for _ in range(least - entries.len()) { ruled("") }
}

#grid(
  columns: (auto, 1fr), column-gutter: 18pt, align: horizon,
  brand("Character sheet"),
  grid(
    columns: (1fr, 1.5fr, 0.7fr), column-gutter: 8pt, row-gutter: 7pt, align: bottom,
    grid.cell(colspan: 3, field("Name", strong(data.name), size: if data.name.len() > 40 { 12pt } else { 20pt })),
    field("Species", data.species), field("Type", data.type), field("Move", data.move),
  ),
)

#block(above: 9pt, below: 0pt, grid(
  columns: (1fr, 1fr, 1.15fr, auto), column-gutter: 5pt,
  counter-box("Skill points", number(data.points.at(0))),
  counter-box("Force Points", grid(
    columns: (1fr, auto), align: horizon,
    number(data.points.at(1)), text(size: 7.5pt)[#tick(ticked: data.sensitive) sensitive],
  )),
  counter-box("Dark Side Points", number(data.points.at(2))),
  counter-box("Wounds", block(height: 12pt, align(horizon, text(size: 8pt,
    ("Stunned −4", "Wounded −4", "Twice −7", "Incapacitated", "Mortal").map(name => [#tick() #name]).join(h(5pt)),
  )))),
))

#block(spacing: 0pt, grid(
  columns: (1fr,) * 3, column-gutter: 12pt,
  ..data.columns.map(panels => panels.map(panel).join()),
))

#tab("Weapons")
#block(spacing: 0pt, table(
  columns: (1.2fr, 1.2fr, 1.1fr, 1.7fr), stroke: (bottom: hair, rest: none),
  inset: (left: 0pt, right: 6pt, top: pitch - 8.4pt, bottom: 2.6pt),
  table.header(..("Name", "Attack", "Damage", "Range and notes").map(name => caps(name, size: 5.5pt))),
  ..data.weapons.map(((name, ..rest)) => (strong(name), ..rest)).flatten(),
  ..(tall(""),) * 4 * calc.max(0, 4 - data.weapons.len()),
))

#let belongings(spare) = grid(
  columns: (1fr, 1fr), column-gutter: 12pt, inset: (top: 8pt),
  ..(("Armour and gear", data.gear), ("Abilities and notes", data.notes)).map(((title, entries)) => {
    tab(title)
    layout(size => {
      let used = measure(width: size.width, lines(entries, 0)).height
      lines(entries, entries.len() + calc.max(0, calc.floor((spare - used) / pitch)))
    })
  }),
)

// Lines to write on fill what is left of the page.
#block(spacing: 0pt, height: 0pt, [#metadata(none) <foot>])
#context block(spacing: 0pt, belongings(page.height - 16mm - locate(<foot>).position().y - 27pt))
