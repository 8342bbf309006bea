"""All the files of a build."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from truedeck.export.options import Options
from truedeck.export.questions import guide_md, questions_md
from truedeck.export.slideshow import slideshow_html
from truedeck.typeset.compiler import font_files
from truedeck.typeset.rehearsal import Rehearsal
from truedeck.typeset.typeset_deck import TypesetDeck


def outputs(
    typeset: TypesetDeck, options: Options | None = None, rehearsal: Rehearsal | None = None
) -> dict[str, bytes]:
    """By their paths in the output folder. The manifest is added when they are written."""
    deck, source = typeset.deck, typeset.source()
    with ThreadPoolExecutor(1) as beside:
        pdf = beside.submit(typeset.pdf, source, rehearsal)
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
        extras = dict(_extras(typeset, options)) if options else {}
        return {"slides.pdf": pdf.result(), **files, **extras}


def _extras(typeset: TypesetDeck, options: Options) -> Iterator[tuple[str, bytes]]:
    """Each writer is imported only by a build that asks for it."""
    if "quiz" in options.extras:
        from truedeck.export.quiz import quiz_frames
        from truedeck.typeset.paper import key_pdf, quiz_pdf

        frames = quiz_frames(typeset.deck, options.quiz_sections)
        yield "quiz.pdf", quiz_pdf(typeset, frames, options.paper)
        yield "quiz-key.pdf", key_pdf(typeset, frames, options.paper)
    if "handout" in options.extras:
        from truedeck.typeset.paper import handout_pdf

        yield "handout.pdf", handout_pdf(typeset, options.paper, options.per_page)
    if "notes" in options.extras:
        from truedeck.typeset.paper import notes_pdf

        yield "notes.pdf", notes_pdf(typeset, options.paper)
    if "pdfpc" in options.extras:
        from truedeck.export.pdfpc import pdfpc_json

        yield "slides.pdfpc", pdfpc_json(typeset.deck).encode(errors="replace")
    if "pptx" in options.extras:
        from truedeck.export.powerpoint import powerpoint

        yield "slides.pptx", powerpoint(typeset)
