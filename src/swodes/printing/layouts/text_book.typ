// A text book. Each text is a list of (words, style); the styles' numbers are text_book.py's.
#import "style.typ": data, caps, display, display-fonts, stripes, faint, hair

// Amber marks a doubt, so nothing else in a book has a colour.
#let amber = rgb(255, 226, 170)
#let shade = luma(234)
#let edge = 0.9pt + black
#let grey = luma(85)

#let styled(parts) = for (words, style) in parts {
  let has(flag) = style.bit-and(flag) > 0
  let body = text(words)
  if has(1) { body = strong(body) }
  if has(2) { body = emph(body) }
  if has(4) { body = underline(stroke: (thickness: 0.7pt, dash: "dotted", cap: "round"), offset: 1.8pt, body) }
  if has(8) { body = text(size: 0.7em, fill: grey, body) }
  if has(16) { body = highlight(fill: amber, stroke: 0.4pt + orange, extent: 0.6pt, body) }
  body
}

#set document(title: data.name, date: none)
// Without ligatures or added hyphens, a search finds every word.
#set text(font: "Libertinus Serif", size: 11pt, ligatures: false, hyphenate: false)
#set par(leading: 0.55em, spacing: 1.1em)
#set page(
  paper: data.paper,
  margin: (x: 27mm, top: 23mm, bottom: 25mm),
  footer: context if counter(page).final().first() > 1 {
    set text(fill: grey)
    grid(
      columns: (1fr, auto), column-gutter: 12pt,
      text(size: 8.5pt, style: "italic", data.name.clusters().slice(0, calc.min(80, data.name.clusters().len())).join()),
      display(size: 8.5pt, counter(page).display()),
    )
  },
)

#show heading: it => {
  let level = it.level + data.smaller
  let (size, above) = ((17pt, 26pt), (13.2pt, 20pt), (11.4pt, 16pt)).at(level - 1, default: (11pt, 14pt))
  set text(size: size, weight: "bold")
  set text(font: display-fonts) if level <= 3
  set text(style: "italic") if level > 3
  block(
    width: 100%, above: above, below: 8pt, sticky: true,
    ..if level == 1 { (stroke: (bottom: edge), inset: (bottom: 6pt)) },
    it.body,
  )
}

#let grid-of(columns, rows, is-long) = {
  let cells(row) = row.cells.map(((parts, across, down)) => table.cell(
    colspan: across,
    rowspan: down,
    ..if row.header { (fill: shade) },
    if row.header or row.title { strong(styled(parts)) } else { styled(parts) },
  ))
  let head = rows.position(row => row.header)
  let head = if head != none and head < 2 and rows.len() > head + 1 { head + 1 } else { 0 }
  set text(size: if columns > 12 { 6pt } else if columns > 7 { 8pt } else { 9.5pt })
  set par(leading: 0.45em)
  block(above: 12pt, below: 14pt, stroke: (y: edge), breakable: is-long or columns > 7, table(
    columns: columns,
    inset: (x: if columns > 7 { 2.5pt } else { 6pt }, y: 4.5pt),
    stroke: (_, row) => if row > 0 { (top: hair) },
    ..if head > 0 { (table.header(..rows.slice(0, head).map(cells).flatten()),) },
    ..rows.slice(head).map(cells).flatten(),
  ))
}

#block(width: 100%, below: 8pt, stroke: (bottom: 2pt), inset: (bottom: 10pt, right: 34pt), {
  place(right + bottom, dx: 34pt, dy: 9pt, stripes(18pt, fill: black))
  set par(leading: 0.35em)
  display(size: 23pt, styled(data.title))
})
#if data.converted or data.doubts {
  block(below: 18pt, text(size: 8.5pt, fill: grey, style: "italic", {
    [Converted to SWODES. A dotted line marks each new number.]
    if data.doubts [ Check those in amber against the original.]
  }))
}

#if data.contents > 0 {
  set text(size: 10pt)
  show outline.entry.where(level: 1): set block(above: 0.95em)
  show outline.entry.where(level: 1): set text(weight: if data.contents > 1 { "bold" } else { "regular" })
  set outline.entry(fill: text(fill: faint, weight: "regular", repeat(gap: 0.3em)[.]))
  let entries = outline(title: none, depth: data.contents, indent: 1.1em)
  block(below: 10pt, sticky: true, caps("Contents", size: 9pt))
  context {
    let count = query(heading).filter(it => it.level <= data.contents).len()
    if count > 42 { columns(2, gutter: 20pt, entries) } else { entries }
    if count > 14 { pagebreak(weak: true) } else { v(14pt) }
  }
}

#let set-part(part) = {
  let kind = part.kind
  let below = if part.stat_block != none { 0.5em } else if part.close { 0.7em } else { 1.15em }
  let spaced = block.with(above: 0pt, below: below, sticky: part.leads)
  if kind == "heading" {
    heading(level: part.level, styled(part.text))
  } else if kind == "item" {
    spaced(inset: (left: 1.4em * (part.depth - 1)), grid(
      columns: (1.7em, 1fr), column-gutter: 0.5em, align: (right, left), part.marker, styled(part.text),
    ))
  } else if kind == "table" {
    grid-of(part.columns, part.rows, part.is_long)
  } else if kind == "rule" {
    block(spacing: 13pt, line(length: 100%, stroke: hair))
  } else if kind == "quote" {
    block(spacing: 1.15em, stroke: (left: 2pt + faint), inset: (left: 10pt, y: 2pt), styled(part.text))
  } else if kind == "preformatted" {
    block(spacing: 1.15em, width: 100%, fill: luma(245), inset: 7pt, text(font: "DejaVu Sans Mono", size: 8pt, styled(part.text)))
  } else if kind == "field" {
    block(above: 0pt, below: 0.7em, styled(part.text))
  } else if kind == "picture" {
    spaced(par(text(fill: grey, emph(styled(part.text)))))
  } else {
    spaced(par(styled(part.text)))
  }
}

#let stat-block(parts) = block(
  width: 100%, above: 12pt, below: 14pt, inset: (x: 9pt, y: 8pt), breakable: parts.first().breaks,
  fill: luma(246), stroke: (top: 1.2pt, bottom: hair),
  {
    set text(size: 9.5pt)
    set par(leading: 0.45em)
    show heading: it => block(above: 0pt, below: 6pt, sticky: true, display(size: 11pt, style: "normal", it.body))
    parts.map(set-part).join()
  },
)

#{
  let held = () // the parts of the stat block that is being gathered
  for part in data.blocks {
    if held.len() > 0 and held.last().stat_block != part.stat_block {
      stat-block(held)
      held = ()
    }
    if part.stat_block == none { set-part(part) } else { held.push(part) }
  }
  if held.len() > 0 { stat-block(held) }
}
