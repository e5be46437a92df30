#import "style.typ": *

#show: paged.with("GM reference", if data.paper == "a4" { 10pt } else { 9.6pt }, [
  Difficulty numbers never change. Random amounts, such as 2D minutes, stay as printed.
])

#let entries(pairs) = {
  set par(hanging-indent: 8pt, spacing: if data.paper == "a4" { 0.75em } else { 0.7em })
  v(2pt)
  for pair in pairs { par(labelled(..pair)) }
}
#let figures(heads, ..cells) = table(
  stroke: none, align: center + horizon, inset: (x: 1pt, y: if data.paper == "a4" { 4.7pt } else { 4.1pt }),
  fill: (x, y) => if y >= heads and calc.even(y - heads) { shade },
  ..cells,
)
#let led(rows) = rows.map(((first, ..rest)) => (strong(first), ..rest)).flatten()
#let small = caps.with(size: 5.5pt)

#grid(
  columns: (auto, 1fr), column-gutter: 18pt, align: horizon,
  brand("GM reference"),
  grid(
    columns: (1fr,) * data.difficulties.len(), column-gutter: 3pt, align: center,
    ..data.difficulties.map(((name, number)) => block(
      width: 100%, stroke: edge, radius: corners(6pt), inset: (y: 4.7pt),
      stack(spacing: 5pt, caps(name, size: 5.5pt), display(size: 15pt, number)),
    )),
  ),
)

#grid(
  columns: (1fr, 1fr), column-gutter: 14pt, inset: (top: 4pt),
  {
    tab("Rolls")
    entries(data.rolls)
    tab("Fights")
    entries(data.fights)
    tab("Damage minus resistance")
    figures(
      1, columns: (auto, 1.25fr, 1fr), align: left + horizon, inset: 3pt,
      ..("Margin", "Person", "Vehicle").map(small), ..led(data.damage),
    )
    entries((
      ("Wounds add up", "Wounded, wounded twice, incapacitated, then mortally wounded. "
        + "As many stuns as Strength dice knock a person out."),
      ("Mortally wounded", "Dies when 2D, rolled each round, is below the rounds elapsed. "
        + "Moderate first aid stabilises."),
      ("First aid", "Heals one step: Very Easy if stunned, Easy if wounded, Moderate if incapacitated, "
        + "Difficult if mortally wounded."),
    ))
    tab("Skill points")
    entries(data.points)
  },
  {
    tab("Conversion", aside: "a penalty is its bonus with a minus sign")
    figures(
      2, columns: (1fr,) * 7,
      table.vline(x: 1, stroke: hair), table.vline(x: 4, stroke: hair),
      [], table.cell(colspan: 3, small("Level")), table.cell(colspan: 3, small("Bonus")),
      ..("Code", ..("+0", "+1", "+2") * 2).map(small), ..led(data.chart),
    )
    entries((
      ("Level", "Skills, statistics, damage, hull."),
      ("Bonus", "What joins a roll: armour, shields, fire control."),
    ))
    tab("Chance of success", aside: [per cent: unstressed, *stressed*])
    figures(
      1, columns: (1.3fr, ..(1fr,) * 2 * data.difficulties.len()),
      ..range(data.difficulties.len()).map(band => table.vline(x: 1 + 2 * band, stroke: hair)),
      small("Level"), ..data.difficulties.map(((_, number)) => table.cell(colspan: 2, small("vs " + number))),
      ..data.odds.map(row => row.enumerate().map(((x, cell)) => {
        if x == 0 { strong(cell) } else { text(size: 8.5pt, if calc.even(x) { strong(cell) } else { cell }) }
      })).flatten(),
    )
    tab("Opposed rolls", aside: "per cent, stressed")
    figures(
      1, columns: (2.4fr, ..(1fr,) * (data.opposed.first().len() - 1)),
      ..data.opposed.first().map(small), ..led(data.opposed.slice(1)),
    )
  },
)
