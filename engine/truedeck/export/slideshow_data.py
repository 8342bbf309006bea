"""A typeset deck as the plain data that the player shows. player/deck.js has the same shapes as types."""

from collections.abc import Callable
from typing import Any

from truedeck.deck.model import Frame, View
from truedeck.export.html import prose_html
from truedeck.layout.geometry import Rect
from truedeck.text.runs import plain
from truedeck.typeset.mathml import mathml
from truedeck.typeset.typeset_deck import TypesetDeck

Data = dict[str, Any]


def slideshow_data(typeset: TypesetDeck) -> Data:
    """Each of its frames needs nothing else but its glyphs, so a deck of some frames can patch a whole one."""
    deck = typeset.deck
    equations = mathml(
        (run.text, paragraph.kind == "equation")
        for view in deck.views
        for prose in view.notes
        for paragraph in prose
        for run in paragraph.runs
        if run.math
    )

    def view_data(view: View) -> Data:
        page = typeset.pages[view]
        return {
            "title": plain(view.screen.title),
            "svg": page.svg,
            "alt": page.alt,
            "words": [[w.text, w.role, *_box(w.rect), w.size, w.angle] for w in page.words if w.text],
            "tips": [[*_box(tips.rect), tips.rows, tips.columns, tips.values] for tips in page.tips],
            "notes": {
                kind: html
                for kind, prose in view.notes._asdict().items()
                if (html := prose_html(prose, equations, deck.theme))
            },
        }

    return {
        "title": deck.title,
        "language": deck.language,
        "width": deck.theme.width,
        "height": deck.theme.height,
        "dark": deck.theme.dark,
        "colors": {tone: deck.theme.color(tone) for tone in ("paper", "ink", "muted", "line", "blue", "red")},
        "minutes": deck.minutes,
        "glyphs": typeset.glyphs,
        "frames": [_frame_data(frame, typeset.number_svg(frame), view_data) for frame in deck.frames],
    }


def _frame_data(frame: Frame, folio: str, view_data: Callable[[View], Data]) -> Data:
    control = frame.control
    return {
        "id": frame.id,
        "number": frame.number,
        "section": frame.part.heading,
        "appendix": frame.part.appendix,
        "minutes": frame.part.minutes or 0,
        "content": {
            "folio": folio,
            "view": view_data(frame.view),
            "control": control
            and {
                "label": control.label,
                "slider": control.slider,
                "choices": [
                    {"label": label, "frame": id} if id else {"label": label, "view": view_data(view)}
                    for label, view, id in control.choices
                ],
            },
        },
    }


def _box(rect: Rect) -> tuple[int, int, int, int]:
    left, top, right, bottom = rect
    return round(left), round(top), round(right - left), round(bottom - top)
