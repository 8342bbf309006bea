"""slides.pdfpc: the notes and the timer of the pdfpc presenter console."""

import json

from truedeck.deck.model import Deck
from truedeck.export.plain_notes import plain_notes


def pdfpc_json(deck: Deck) -> str:
    """pdfpc saves this file again when it quits. With its order and spacing, that is not taken for an edit."""
    record: dict[str, object] = {"pdfpcFormat": 2}
    if minutes := round(deck.minutes):
        record["duration"] = minutes
    main_route = sum(not frame.part.appendix for frame in deck.frames)
    if 0 < main_route < len(deck.frames):
        record["endSlide"] = main_route - 1
    record["disableMarkdown"] = True
    record["noteFontSize"] = 20
    record["pages"] = [
        {"idx": index, "label": str(index + 1), "overlay": 0, "note": note}
        for index, frame in enumerate(deck.frames)
        if (note := plain_notes(frame.view.notes))
    ]
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))
