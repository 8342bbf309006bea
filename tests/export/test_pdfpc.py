"""slides.pdfpc, read back."""

import json
import re
from html import unescape

import pypdf
from markdown_it import MarkdownIt

from tests.handed_out import LECTURE


def shown(note):
    return unescape(re.sub(r"</?(p|strong|br)\b[^>]*>", "", MarkdownIt().render(note))).strip()


def test_notes_timer_and_end_are_those_of_the_manifest(desk):
    built = desk.write(LECTURE).build(extras=["pdfpc"])
    record = json.loads((built.folder / "slides.pdfpc").read_bytes())
    assert (record["pdfpcFormat"], record["duration"]) == (2, 20)
    assert [frame["appendix"] for frame in built.frames[record["endSlide"] :]] == [False, True, True]
    labels = pypdf.PdfReader(built.folder / "slides.pdf").page_labels
    assert all(labels[page["idx"]] == page["label"] for page in record["pages"])
    assert {page["idx"] + 1: shown(page["note"]) for page in record["pages"]} == {
        frame["number"]: "\n".join(f"{kind.title()}. {note}" for kind, note in frame["notes"].items() if note)
        for frame in built.frames
        if any(frame["notes"].values())
    }


def test_tokens_are_not_markup(desk):
    words = "<s> *a* _b_ [c](d) `e` &amp; \\ ##ing"
    desk.slide(f"s.values(words={words!r})", 's.notes(answer="{words}", cue="1. one\\n2. two")')
    [page] = json.loads((desk.build(extras=["pdfpc"]).folder / "slides.pdfpc").read_bytes())["pages"]
    assert shown(page["note"]) == f"Answer. {words}\nCue.\n1. one\n2. two"
