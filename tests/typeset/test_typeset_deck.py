"""The PDF as a screen reader and the clipboard get it."""

import random
import shutil
import subprocess

import pypdf
import pypdfium2
import pytest
import typst

from tests.desk import pdf_texts

DECK = """
    lecture.section("Part")
    @lecture.slide("Weights")
    def weights(s):
        s.text("Above")
        s.figure(bars([0.33, 0.67], labels=["home", "school"]))
        s.text("Below, $x^2$")
        s.worked("given")
        s.step("same")
        s.step("renamed", title="Renamed")
    @lecture.slide("Own words")
    def own(s):
        s.figure(vector([1, 2]), alt="Two cells")
    """
HINDI = [
    "राघव दिल्ली में स्कूल जाता है।",
    "केवल कुछ विद्यार्थी किताबें पढ़ते हैं, और कैसे?",
    "उन्होंने कहा कि प्रश्नों के उत्तर ढूँढ़ो",
    "The word में means in, and के, of.",
]


def elements(reader, page):
    """The tags of a page in reading order: each with its alt text, and without those inside a figure."""

    def walk(node):
        node = node.get_object()
        if not isinstance(node, dict) or "/S" not in node:
            return
        if node["/S"] != "/Span" and "/Pg" in node and reader.get_page_number(node["/Pg"]) == page:
            yield node["/S"][1:], node.get("/Alt")
        elif node["/S"] == "/Figure" and first_page(node) == page:
            yield "Figure", node["/Alt"]
        if node["/S"] != "/Figure":
            for child in children(node):
                yield from walk(child)

    def children(node):
        kids = node["/K"]
        return kids if isinstance(kids, list) else [kids]

    def first_page(node):
        return (
            reader.get_page_number(node["/Pg"])
            if "/Pg" in node
            else first_page(children(node)[0].get_object())
        )

    return [each for top in children(reader.root_object["/StructTreeRoot"]) for each in walk(top)]


def test_the_pdf_is_tagged_in_reading_order_with_alt_text(desk):
    built = desk.write(DECK, ', language="en-GB"').build()
    reader = pypdf.PdfReader(built.folder / "slides.pdf")
    root = reader.root_object
    assert (reader.metadata.title, root["/Lang"]) == ("Test", "en-GB")
    assert root["/MarkInfo"]["/Marked"].value
    assert root["/ViewerPreferences"]["/DisplayDocTitle"].value
    assert b"<pdfuaid:part>1<" in root["/Metadata"].get_data()

    tags = elements(reader, 1)
    assert [tag for tag, _ in tags] == ["H2", "P", "P", "Figure", "P", "Formula", "P", "P"]
    assert dict(tags)["Figure"] == built.frame("weights")["alt"]
    assert "largest: school, 0.67" in dict(tags)["Figure"]
    assert "x" in dict(tags)["Formula"]
    assert dict(elements(reader, 4))["Figure"] == "Two cells."


def test_a_step_has_a_bookmark_only_with_a_new_title(desk):
    pdf = pypdfium2.PdfDocument((desk.write(DECK).build().folder / "slides.pdf").read_bytes())
    marks = [(mark.level, mark.get_title(), mark.get_dest().get_index()) for mark in pdf.get_toc()]
    assert marks == [(0, "Part", 0), (1, "Weights", 1), (1, "Renamed", 3), (1, "Own words", 4)]


@pytest.fixture
def hindi(desk):
    """A build with a frame for each line: real sentences, then random syllables."""
    draw = random.Random(0)
    signs = ["", "", *"ािीुूृेैोौ", "ें", "ूँ", "ैं", "्र"]

    def word():
        return "".join(
            draw.choice("कखगचजटडढतदनपफबमरलवशसह") + draw.choice(signs) for _ in range(draw.randint(1, 3))
        )

    lines = [*HINDI, *(" ".join(word() for _ in range(8)) for _ in range(40))]
    desk.write(f"""
        for index, line in enumerate({lines!r}):
            @lecture.slide(line, id=f"s{{index}}", args=[line])
            def say(s, line):
                s.text(line)
        """)
    return desk.build().folder, lines


def test_hindi_is_copied_as_written_by_pdfium(hindi):
    folder, lines = hindi
    assert [text.splitlines()[:2] for text in pdf_texts(folder / "slides.pdf")] == [
        [line] * 2 for line in lines
    ]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler's pdftotext")
def test_hindi_is_copied_as_written_by_poppler(hindi):
    folder, lines = hindi
    ran = subprocess.run(["pdftotext", folder / "slides.pdf", "-"], capture_output=True, encoding="utf-8")
    pages = ran.stdout.split("\f")[:-1]
    assert [list(filter(None, page.splitlines()))[:2] for page in pages] == [[line] * 2 for line in lines]


@pytest.mark.xfail(strict=True, reason="Typst repeats a syllable whose sign it has to lower")
def test_a_lowered_sign_is_copied_once(desk):
    assert pdf_texts(desk.slide("pass", title="सद्गुरु").build().folder / "slides.pdf")[0].split()[0] == "सद्गुरु"


def test_what_mends_the_copying_paints_nothing(hindi):
    folder, _ = hindi
    source = (folder / "slides.typ").read_text(encoding="utf-8")
    unmended = source.replace("set text(stroke: 0.1pt)", "it => it")
    assert unmended != source
    plain = typst.compile(unmended.encode(), font_paths=[str(folder / "fonts")], ignore_system_fonts=True)
    mended = (folder / "slides.pdf").read_bytes()
    assert len(pypdf.PdfReader(folder / "slides.pdf", strict=True).pages) == len(pypdfium2.PdfDocument(plain))
    for page in range(len(HINDI)):
        pictures = [pypdfium2.PdfDocument(pdf)[page].render().to_pil().tobytes() for pdf in (plain, mended)]
        assert pictures[0] == pictures[1]
