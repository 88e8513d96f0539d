// Draws the lines and grids of report/paper.py.
#let pieces = json(bytes(sys.inputs.pieces))
#let soft = rgb("59636e")
#let rule = rgb("c5ccd4")

#set document(title: pieces.first().spans.map(span => span.text).join())
#set page(paper: "a4", margin: (x: 20mm, y: 18mm), footer: context align(right, text(8pt, soft, counter(page).display())))
#set text(10.5pt, ligatures: false, hyphenate: false)
#set par(spacing: 0.85em, leading: 0.55em)
#show heading.where(level: 1): set text(16pt)
#show heading.where(level: 2): set text(11.5pt)
#show heading.where(level: 2): set block(above: 1.25em, below: 0.6em)
// A word that is longer than a line may break anywhere.
#show regex("[!-~]{32,}"): word => word.text.clusters().map(box).join()

#let draw-span(span) = {
  if span.style == "bold" { strong(span.text) }
  else if span.style == "quiet" { text(0.9em, soft, span.text) }
  else if span.style == "mark" { link(label("note-" + str(span.note)), super(typographic: false, size: 0.72em, text(soft, span.text))) }
  else { span.text }
}

#let draw-line(line) = {
  set text(dir: if line.right_to_left { rtl } else { ltr })
  let body = [#line.spans.map(draw-span).join()]
  let style = line.style
  if style == "title" { heading(level: 1, body) }
  else if style == "dateline" { block(above: 0.7em, text(9.5pt, soft, body)) }
  else if style == "input" { block(spacing: 0.55em, inset: (left: 16pt), text(9pt, list(body))) }
  else if style == "appendix" { heading(level: 1, body) }
  else if style == "heading" { heading(level: 2, body) }
  else if style == "answer" { block(fill: rgb("eef1f5"), inset: 9pt, width: 100%, text(12pt, strong(body))) }
  else if style == "item" { block(above: 0.65em, list(body)) }
  else if style == "note" { [#block(spacing: 0.65em, text(9.5pt, enum(start: line.note, body)))#label("note-" + str(line.note))] }
  else if style == "claim" { block(above: 1.1em, below: 0.6em, width: 100%, sticky: true, body) }
  else if style == "detail" { block(spacing: 0.6em, inset: (x: 12pt), width: 100%, text(9.5pt, body)) }
  else if style == "quote" { pad(x: 12pt, block(stroke: (left: 1.5pt + rule), inset: (left: 7pt, y: 1pt), width: 100%, text(9.5pt, body))) }
  else if style == "plot" { block(breakable: false, raw(block: true, line.spans.first().text)) }
  else { block(width: 100%, body) }
}

#let draw-grid(grid) = {
  set text(if grid.small { 7pt } else { 9.5pt })
  show regex("[!-~]{14,}"): word => if grid.small { word.text.clusters().map(box).join() } else { word }
  let draw-row((number, row)) = row.enumerate().map(((column, line)) => {
    if grid.bars != none and column == row.len() - 1 {
      layout(cell => {
        let length = calc.max(1pt, grid.bars.at(number) * (cell.width - 38pt))
        stack(dir: ltr, spacing: 3pt, rect(width: length, height: 0.7em, fill: rgb("1d5fbf")), line.spans.map(draw-span).join())
      })
    } else { draw-line(line) }
  })
  table(
    fill: (column, _) => if column == grid.chosen { rgb("eef1f5") },
    columns: grid.widths.map(width => width * 1fr),
    inset: if grid.small { 2.5pt } else { 4.5pt },
    stroke: (_, y) => (bottom: if y == 0 { 0.8pt } else { 0.4pt + rule }),
    table.header(..grid.rows.first().map(draw-line)),
    ..grid.rows.slice(1).enumerate().map(draw-row).flatten(),
  )
}

#for piece in pieces {
  if "rows" in piece { draw-grid(piece) } else {
    if piece.style == "appendix" { pagebreak(weak: true) }
    draw-line(piece)
  }
}
