"""slides.html."""

from truedeck.typeset.typeset_deck import TypesetDeck


def slideshow_html(typeset: TypesetDeck) -> str:
    return "<!doctype html>" + "".join(typeset.frame_svg(frame) for frame in typeset.deck.frames)
