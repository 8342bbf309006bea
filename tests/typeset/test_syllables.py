"""Hindi as the clipboard gets it from a PDF."""

import random
import shutil
import subprocess

import pypdf
import pypdfium2
import pytest
import typst

from tests.desk import pdf_texts

HINDI = [
    "राघव दिल्ली में स्कूल जाता है।",
    "केवल कुछ विद्यार्थी किताबें पढ़ते हैं, और कैसे?",
    "उन्होंने कहा कि प्रश्नों के उत्तर ढूँढ़ो",
    "The word में means in, and के, of.",
    "सद्गुरु छुट्टू लट् द्रुद्रुम उद्घाटन",
    "वह गया है, प्यार से चाकू रखो",
]
CONSONANTS = "कखगघङचछजझञटठडढणतथदधनपफबभमयरलळवशषसह"
SIGNS = ["", "", *"ािीुूृॄेैोौॅॉः", "ें", "ूँ", "ुं", "ैं", "ाँ", "िं"]


def random_lines(count):
    draw = random.Random(0)

    def sometimes(text, chance):
        return text if draw.random() < chance else ""

    def syllable():
        start = draw.choice(CONSONANTS) + sometimes("़", 0.1)
        return start + sometimes("्" + draw.choice(CONSONANTS + "रररयव"), 0.3) + draw.choice(SIGNS)

    def word():
        body = "".join(syllable() * draw.choice([1] * 9 + [2]) for _ in range(draw.randint(1, 3)))
        return body + sometimes(draw.choice(CONSONANTS) + "्", 0.1) + sometimes(draw.choice(",।?"), 0.15)

    return [" ".join(word() for _ in range(4)) for _ in range(count)]


@pytest.fixture
def hindi(desk):
    """A build with a frame for each line: real sentences, then random syllables."""
    lines = [*HINDI, *random_lines(120)]
    desk.write(f"""
        for index, line in enumerate({lines!r}):
            @lecture.slide(line, id=f"s{{index}}", args=[line])
            def say(s, line):
                s.text(line)
                s.worked("without a long line, pdfium may take a page of short words for vertical writing")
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


def test_a_lowered_sign_is_copied_once_from_a_scaled_frame(desk):
    desk.slide("pass", title="सद्गुरु छुट्टू")
    assert desk.run("build", desk.path, "--with", "handout").returncode == 0
    assert "सद्गुरु छुट्टू" in pdf_texts(desk.out / "handout.pdf")[0].splitlines()


def test_what_mends_the_copying_paints_nothing(hindi):
    folder, _ = hindi
    source = (folder / "slides.typ").read_text(encoding="utf-8")
    unmended = source.replace("set text(stroke: 0.1pt)", "it => it")
    assert unmended != source
    plain = typst.compile(unmended.encode(), font_paths=[str(folder / "fonts")], ignore_system_fonts=True)
    mended = (folder / "slides.pdf").read_bytes()
    assert len(pypdf.PdfReader(folder / "slides.pdf", strict=True).pages) == len(pypdfium2.PdfDocument(plain))
    for page in range(len(HINDI) + 10):
        pictures = [pypdfium2.PdfDocument(pdf)[page].render().to_pil().tobytes() for pdf in (plain, mended)]
        assert pictures[0] == pictures[1]
