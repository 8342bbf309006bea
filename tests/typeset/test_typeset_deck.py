"""The PDF as a screen reader and the clipboard get it."""

import pypdf
import pypdfium2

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
