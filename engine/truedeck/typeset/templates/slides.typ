// Written by truedeck. Compile it here with: typst compile --font-path fonts slides.typ
#set document(title: {{ title | quoted }}, author: ({% if author %}{{ author | quoted }},{% endif %}), date: none)
#set page(width: {{ width }}pt, height: {{ height }}pt, margin: 0pt, fill: rgb("{{ tones.paper }}"))
#set text(lang: {{ language | quoted }}{% if region %}, region: {{ region | quoted }}{% endif %})
{% include "text.typ" %}
#show heading: it => it.body
#show heading: set text(size: 1em, weight: "regular")
#show figure: it => it.body
{% if indic %}// Chrome copies the space after an Indic word only if it has a stroke, which a space does not show.
#show regex("[\u{0900}-\u{0dff}][\u{0900}-\u{0dff}\u{200c}\u{200d}]*\p{P}* "): it => { show " ": set text(stroke: 0.1pt); it }
{% endif -%}
#let printed = ({% for id in printed %}{{ id | quoted }}: true, {% else %}:{% endfor %})
#let frame(id, body) = if id in printed { link(label(id), body) } else { body }
#let anchor(id) = place[#metadata(none)#label(id)]
#let geometry(svg) = place(pdf.artifact(image(bytes(svg), format: "svg", width: {{ width }}pt, height: {{ height }}pt)))
#let picture(x, y, width, height, data) = place(dx: x * 1pt, dy: y * 1pt,
  pdf.artifact(image(bytes(data), format: "svg", width: width * 1pt, height: height * 1pt)))
#let at(x, y, size, color, body, width: 100000pt) = place(dx: x * 1pt, dy: y * 1pt,
  block(width: width, text(size: size * 1pt, fill: rgb(color), body)))
#let turned(x, y, angle, size, color, body) = place(dx: x * 1pt, dy: y * 1pt, rotate(angle * 1deg,
  origin: left + horizon, block(width: 100000pt, text(size: size * 1pt, fill: rgb(color), body))))
// Readers pass over a figure with no content, so a blank image stands for one without labels.
#let drawing(alt, body) = place(if body == none {
  image(bytes("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {{ width }} {{ height }}'/>"), format: "svg", alt: alt, width: {{ width }}pt)
} else { figure(alt: alt, block(width: {{ width }}pt, height: {{ height }}pt, align(left, body))) })
{{ pages }}
