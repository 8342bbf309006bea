"""slides.html."""

import json

from truedeck.export.slideshow_data import slideshow_data
from truedeck.typeset.typeset_deck import TypesetDeck

__all__ = ["slideshow_data", "slideshow_html"]

_PLAYER = """
const stage = document.querySelector("#stage");
let deck, id;
function show(wanted) {
  const frame = deck.frames.find((f) => f.id === wanted) ?? deck.frames[0], moved = id !== frame.id;
  id = frame.id;
  stage.firstChild.innerHTML = `<svg viewBox="0 0 ${deck.width} ${deck.height}"><defs>${Object.values(deck.glyphs).join("")}
  </defs>${frame.content.view.svg}${frame.content.folio}</svg>`;
  if (moved) document.dispatchEvent(new CustomEvent("truedeck:frame", { detail: { id } }));
}
window.truedeck = { stage, current: () => id, load(data) { deck = data; show(id ?? location.hash.slice(1)); },
  patch(data) { Object.assign(deck.glyphs, data.glyphs);
    deck.frames = deck.frames.map((old) => data.frames.find((f) => f.id === old.id) ?? old); show(id); } };
onhashchange = () => show(location.hash.slice(1));
onkeydown = ({ key }) => { const at = deck.frames.findIndex((f) => f.id === id);
  location.hash = deck.frames[at + (key === "ArrowRight") - (key === "ArrowLeft")]?.id ?? id; };
"""


def slideshow_html(typeset: TypesetDeck) -> str:
    data = json.dumps(slideshow_data(typeset)).replace("<", "\\u003c")
    stage = '<div id="stage" style="position:relative"><div></div></div>'
    return f"<!doctype html><html><body>{stage}<script>{_PLAYER}truedeck.load({data})</script></body></html>"
