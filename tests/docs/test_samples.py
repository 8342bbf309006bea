"""Every Python sample of the docs runs. A page's samples make one program, and its lecture is built."""

import re
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def samples(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [token.content for token in tokens if token.type == "fence" and token.info == "python"]


@pytest.mark.parametrize("page", [page for page in PAGES if samples(page)], ids=lambda page: page.name)
def test_the_samples_run(page, desk):
    (desk.folder / "book.txt").write_text(
        "the old king rules the whole land. the young queen rules the whole land. " * 40
    )
    shutil.copy(ROOT / "docs/pictures/frame.png", desk.folder / "photo.png")
    fallback = '\nfrom truedeck import Lecture\nlecture = globals().get("lecture") or Lecture("Samples")\n'
    desk.path.write_text("\n\n".join(samples(page)) + fallback, encoding="utf-8")
    built = desk.build()
    assert len(built.frames) > sum(sample.count("@lecture.slide") for sample in samples(page))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    html = MarkdownIt().enable("table").render(page.read_text(encoding="utf-8"))
    targets = re.findall(r'(?:href|src)="(?!https?:|#)([^"#]+)', html)
    assert [target for target in targets if not (page.parent / target).exists()] == []
