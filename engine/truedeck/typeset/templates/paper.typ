{# Follows the definitions of slides.typ. Its text styles stay inside functions, so that frames keep theirs. #}
#let (ink, muted, rule, accent) = ({% for color in colors %}rgb("{{ color }}"), {% endfor %})
#let small(body) = text(size: 8pt, fill: muted, body)
#let prose(body) = {
  set text(size: 10pt, fill: ink)
  set par(leading: 0.18em, spacing: 0.55em)
  body
  parbreak()
}
#set page(paper: {{ paper | quoted }}, flipped: {{ landscape | lower }}, fill: none,
  margin: (x: {{ side }}pt, top: 40pt, bottom: 54pt), footer-descent: 14pt,
  footer: small(grid(columns: (1fr, auto), column-gutter: 24pt, {{ running | quoted }},
    context [Page #counter(page).display("1") of #counter(page).final().first()])))

#let framed(width, body) = {
  let factor = width / {{ width }}pt
  block(width: width, height: {{ height }}pt * factor, breakable: false, fill: tones.paper, {
    place(scale(factor * 100%, origin: top + left, block(width: {{ width }}pt, height: {{ height }}pt, body)))
    place(pdf.artifact(rect(width: 100%, height: 100%, stroke: 0.6pt + rule)))
  })
}
#let divided(body) = block(width: 100%, stroke: (top: 0.5pt + rule), inset: (top: 10pt), above: 12pt, sticky: true, body)
#let hanging(side, body, sticky: false) = block(width: 100%, above: 6pt, sticky: sticky, inset: (left: 58pt), {
  place(dx: -58pt, block(width: 52pt, par(side)))
  body
})
#let tag(name) = box(inset: (top: 2.3pt), text(size: 7.5pt, weight: 620, fill: accent, name))
#let numeral(count) = text(size: 15pt, fill: ink, bold-number(count))
#let masthead(kind, name) = block(below: 14pt, {
  heading(level: 1, text(size: 19pt, fill: ink, title(name)))
  parbreak()
  text(size: 11pt, fill: muted, kind)
})
#let part(name) = block(above: 20pt, sticky: true, heading(level: 2, text(size: 12pt, fill: ink, bold(name))))

// Handout: the frames of one page, as pairs of a caption and a frame.
#let sheet(across, ..cells) = page(layout(room => {
  let gap = 18pt
  let (wide, high) = ((room.width - (across - 1) * gap) / across, room.height / 2)
  let width = calc.min(wide, (high - 28pt) * {{ width }} / {{ height }})
  let spare = high - width * {{ height }} / {{ width }} - 16pt
  block(width: room.width, height: room.height, for (index, (caption, body)) in cells.pos().enumerate() {
    let left = (room.width - across * width - (across - 1) * gap) / 2 + calc.rem(index, across) * (width + gap)
    place(dx: left, dy: calc.quo(index, across) * high + spare / 2, block(width: width, {
      framed(width, body)
      block(above: 5pt, par(small(caption)))
    }))
  })
}))

// Teacher's notes: a long note runs on, but a frame is never parted from the start of its notes.
#let noted(count, body, ..notes) = {
  block(sticky: notes.pos() != (), breakable: false, above: 12pt,
    divided(hanging(numeral(count), framed({{ noted_width }}pt, body))))
  for (index, (kind, note)) in notes.pos().enumerate() {
    hanging(tag(kind), prose(note), sticky: index + 1 < notes.pos().len())
  }
}

// Quiz and key.
#let ruled(count) = pdf.artifact(stack(..range(count).map(_ => block(width: 100%, height: 21pt, stroke: (bottom: 0.5pt + rule)))))
#let blank(name) = block(width: 100%, stroke: (bottom: 0.5pt + muted), inset: (top: 8pt, bottom: 3pt), par(small(name)))
#let signature = block(width: 100%, { place(right, block(width: 30%, blank("Date"))); block(width: 66%, blank("Name")) })
#let shown(alt, width, svg) = block(above: 8pt, image(bytes(svg), format: "svg", alt: alt, width: width * 1pt))
#let numbered(count, body, ..more) = block(above: 16pt, inset: (left: 26pt), width: 100%, ..more, {
  place(dx: -26pt, par(text(size: 10pt, fill: accent, bold-number(count))))
  body
})
#let asked(count, question, drawn) = numbered(count, breakable: false, {
  prose(bold(question))
  drawn
  block(above: 2pt, ruled(3))
})
#let answered(count, question, answer, source) = numbered(count, {
  block(sticky: true, below: 4pt, prose(bold(question)))
  block(sticky: true, prose(answer))
  block(above: 3pt, par(small(source)))
})
{{ body }}
