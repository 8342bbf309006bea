"""All the files of a build."""

from concurrent.futures import ThreadPoolExecutor

from truedeck.export.questions import guide_md, questions_md
from truedeck.export.slideshow import slideshow_html
from truedeck.typeset.compiler import font_files
from truedeck.typeset.typeset_deck import TypesetDeck


def outputs(typeset: TypesetDeck) -> dict[str, bytes]:
    """By their paths in the output folder. The manifest is added when they are written."""
    deck, source = typeset.deck, typeset.source()
    with ThreadPoolExecutor(1) as beside:
        pdf = beside.submit(typeset.pdf, source)
        texts = {
            "slides.html": slideshow_html(typeset),
            "slides.typ": source,
            "QUESTIONS.md": questions_md(deck),
        }
        if deck.guide:
            texts["GUIDE.md"] = guide_md(deck)
        texts |= {
            f"figures/{frame.id}.svg": svg for frame in deck.frames if (svg := typeset.figure_svg(frame))
        }
        files = {name: text.encode(errors="replace") for name, text in texts.items()}
        files |= {f"fonts/{file.name}": file.read_bytes() for file in font_files(deck.theme)}
        return {"slides.pdf": pdf.result(), **files}
