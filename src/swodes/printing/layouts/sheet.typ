#import "style.typ": *
#import "sheet_parts.typ": *

#show: paged.with(data.title, 9pt, {
  [*Roll* a d10 (0–9) + level. A skill with no number rolls at its statistic.
    *Stressed:* on a first 9 roll again and add, on a first 0 subtract; go on while 9s come.]
  linebreak()
  [*Difficulty:* ]
  data.difficulties.map(pair => pair.join(" ")).join(" · ")
})

#let badge(level) = box(width: 32pt, height: 23pt, {
  place(polygon(fill: if level == "" { white } else { gold }, stroke: 1.2pt + night, (0%, 50%), (20%, 0%), (80%, 0%), (100%, 50%), (80%, 100%), (20%, 100%)))
  place(center + horizon, display(size: if level.clusters().len() > 3 { 8pt } else { 15pt }, level))
})

#let panel(panel) = {
  // A heading is three lines tall, as sheet.py expects.
  block(width: 100%, height: 3 * pitch, spacing: 0pt, sticky: true, {
    place(horizon, dy: 3pt, block(
      width: if panel.level == none { 100% } else { 100% - 16pt }, height: 15pt, fill: night, radius: corners(5pt), inset: (left: 6pt),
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
      display(size: 9pt, row.level),
    ))
  }
}

#let fields = (field("Species", data.species), field("Type", data.type), field("Move", data.move))
#let wounds = ("Stunned −4", "Wounded −4", "Twice −7", if portraits.len() > 0 { "Incap." } else { "Incapacitated" }, "Mortal")
#masthead("Character sheet", fields, (1fr, 1.5fr, 0.7fr), grid(
  columns: (auto, auto, auto, 1fr, auto), column-gutter: 4pt,
  counter-box("Skill points", number(data.points.at(0))),
  counter-box("Force Points", grid(
    columns: 2, align: horizon,
    box(width: 16pt, number(data.points.at(1), size: if data.points.at(1).len() > 1 { 12pt } else { 15pt })),
    text(size: 7.5pt)[#tick(ticked: data.sensitive) sensitive],
  )),
  counter-box("Dark Side", number(data.points.at(2))),
  counter-box("Credits", width: 100%, layout(room => {
    let fits(size) = measure(display(size: size, data.credits)).width <= room.width
    number(data.credits, size: (15pt, 12pt, 9pt, 7pt).find(size => size == 7pt or fits(size)))
  })),
  counter-box("Wounds", ticks(wounds.map(name => (name, false)))),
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
  ..(("Armour and gear", data.gear), (if data.has_powers { "Powers, abilities and notes" } else { "Abilities and notes" }, data.notes)).map(((title, entries)) => {
    tab(title)
    layout(size => {
      let used = measure(width: size.width, lines(entries, 0)).height
      lines(entries, entries.len() + calc.max(0, calc.floor((spare - used) / pitch)))
    })
  }),
)

#let story = if data.story.len() > 0 {
  tab("Story")
  for paragraph in data.story { par(labelled(..paragraph)) }
}

// The type shrinks if that keeps the sheet to one page. Lines to write on fill what is left of it.
#block(spacing: 0pt, height: 0pt, [#metadata(none) <foot>])
#context {
  let room = page.height - 16mm - locate(<foot>).position().y
  let height(size, body) = measure(width: page.width - 24mm, text(size: size, body)).height
  let fits(size) = height(size, block(spacing: 0pt, belongings(0pt)) + story) + 4pt <= room
  let size = (9pt, 8pt, 7.5pt, 7pt, 6.5pt).find(fits)
  set text(size: if size == none { 9pt } else { size })
  let below = if story == none { 0pt } else { height(9pt, story) + 12pt }
  block(spacing: 0pt, belongings(if size == 9pt { room - below - 27pt } else { 0pt }))
  story
}
