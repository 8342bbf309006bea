import json

import pytest

from tests.desk import BODY_LINE, SLIDE_LINE


def test_the_outline_makes_a_title_frame_and_dividers(desk):
    desk.write("""
        lecture = Lecture("Course", subtitle="Week one", author="Department")
        lecture.section("Counting", minutes=5)
        @lecture.slide("A")
        def a(s): pass
        lecture.section("Learning")
        lecture.appendix()
        @lecture.slide("B")
        def b(s): pass
        """)
    frames = desk.build().frames
    assert [(f["number"], f["id"], f["section"], f["appendix"]) for f in frames] == [
        (1, "title-frame", "", False),
        (2, "part-i", "Counting", False),
        (3, "a", "Counting", False),
        (4, "part-ii", "Learning", False),
        (5, "part-appendix", "Appendix", True),
        (6, "b", "Appendix", True),
    ]
    assert frames[0]["text"].split("\n") == ["Course", "Week one", "Department"]
    assert all(name in frames[3]["text"] for name in ("Part II", "Counting", "Appendix"))
    assert "I · Counting" in frames[2]["text"]


@pytest.mark.parametrize("indent", ["if True:", "def make():"])
def test_slides_made_in_a_loop_each_see_their_own_turn(desk, indent):
    desk.write(f"""
        {indent}
            for n in range(3):
                @lecture.slide("Turn {{n}} {{twice}}", id=f"turn-{{n}}", args=[2 * n])
                def turn(s, twice):
                    s.values(n=n, twice=twice)
        {"make()" * ("make" in indent)}
        """)
    assert [frame["title"] for frame in desk.build().frames] == ["Turn 0 0", "Turn 1 2", "Turn 2 4"]


def test_a_lecture_in_several_files_with_data_beside_it(desk):
    (desk.folder / "pyproject.toml").touch()
    folder = desk.folder / "lecture" / "पाठ one"
    folder.mkdir(parents=True)
    (folder / "word.txt").write_text("दिल्ली", encoding="utf-8")
    part = "from truedeck import Section\npart = Section('P')\n@part.slide('{w}')\ndef a(s):\n"
    part += "    s.values(w=open('word.txt', encoding='utf-8').read())\n"
    (folder / "first.py").write_text(part.replace("\n", "\r\n"), encoding="utf-8-sig", newline="")
    (folder / "__init__.py").write_text(
        "from truedeck import Lecture\nfrom . import first\nlecture = Lecture('L')\nlecture.add(first.part)\n"
    )
    desk.path = folder
    built = desk.build()
    assert built.folder == desk.folder / "build" / "पाठ one"
    assert built.frame("a")["title"] == "दिल्ली"


def test_steps_keep_what_they_do_not_replace_and_references_count_them(desk):
    desk.write("""
        @lecture.slide("See {later}")
        def first(s):
            s.values(later=s.ref("last"))
            s.figure(row("a", text("b").reveal("more")))
            s.text("Start.")
            s.notes(question="Q1", cue="C")
            s.step("more", title="More")
            s.text("Then.")
            s.notes(question="Q2")
        @lecture.slide("From {step}")
        def last(s):
            s.values(step=s.ref("first--more"))
        """)
    one, two, three = desk.build().frames
    assert [f["id"] for f in (one, two, three)] == ["first", "first--more", "last"]
    assert [f["text"] for f in (one, two, three)] == ["See 3\na\nStart.", "More\na\nb\nThen.", "From 2"]
    assert two["notes"] == {"question": "Q2", "answer": "", "cue": "C"}


def test_lines_of_text_follow_steps(desk):
    desk.slide('s.text("one", until="c")', 's.text("two", reveal="b")', 's.step("b")', 's.step("c")')
    assert [frame["text"].split("\n")[1:] for frame in desk.build().frames] == [
        ["one"],
        ["one", "two"],
        ["two"],
    ]


def test_a_held_drawing_stays_still_across_slides(desk):
    source = """
        for n in (1, 2):
            @lecture.slide("T", id=f"s{{n}}")
            def held(s):
                s.figure(row(token("still"), "x" * n * 9), hold={})
                s.text("A line.\\n\\n" * n)
        """

    def places():
        import pypdfium2

        pages = [
            page.get_textpage()
            for page in pypdfium2.PdfDocument((desk.build().folder / "slides.pdf").read_bytes())
        ]
        return {page.get_charbox(page.search("still").get_next()[0]) for page in pages}

    desk.write(source.format('"source"'))
    assert len(places()) == 1
    desk.write(source.format(None))
    assert len(places()) == 2


def test_a_control_computes_every_value_and_prints_the_chosen(desk):
    desk.write("""
        @lecture.slide("T = {t}", control=Control("T", [0.5, 1, 2], printed=[1, 2]))
        def heat(s, t):
            s.values(t=t)
        """)
    frames = desk.build().frames
    assert [(frame["id"], frame["title"]) for frame in frames] == [("heat", "T = 1"), ("heat--3", "T = 2")]
    assert [choice["title"] for choice in frames[0]["control"]["choices"]] == ["T = 0.5", "T = 1", "T = 2"]


def test_the_footer_gives_the_source_and_owns_up_to_rounding(desk):
    text = desk.slide('s.measured("a model")', "s.figure(bars([1/3] * 3))").build().frame(1)["text"]
    assert text.endswith("Measured: a model. Numbers are rounded.")
    text = desk.slide('s.worked("given")', "s.figure(bars([1/4] * 4))").build().frame(1)["text"]
    assert text.endswith("Worked example: given.")
    text = desk.slide('s.worked("rounded thirds")', "s.figure(bars([1/3] * 3))").build().frame(1)["text"]
    assert text.endswith("Worked example: rounded thirds.")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[][0]", "IndexError: list index out of range"),
        ('s.text("$sqrt(x$ and $nosuch$")', "bad maths"),
        (r's.text(r"$\alpha$")', "looks like LaTeX"),
        ('s.text("{x}")', "names no value"),
        ('s.text("[a](mauve)")', "names no tone"),
        ('s.text("[a](#nowhere)")', "names no frame"),
        ('s.ref("onne")', "did you mean 'one'"),
        ('s.claim(1 > 2, "one beats two")', "“one beats two” is false"),
        ('s.claim(np.ones(2) > 0, "all")', "needs one true or false"),
        ('s.values(x=float("nan"))', "NaN"),
        ("s.figure(vector([np.nan]))", "NaN"),
        ('s.figure(bars([1, 2], ["a"]))', "do not match"),
        ('s.figure(text("a").reveal("never"))', "no step is named 'never'"),
        (r's.text("$\frac{a}{b}$")', 'write the string as r"'),
        (r's.figure(math("a \times b"))', 'write the string as r"'),
        ('s.values(m=0.5); s.claim(False, "{m:.2f} is large")', "“0.50 is large”"),
        ("raise SystemExit(0)", "SystemExit"),
    ],
)
def test_an_error_gives_the_line_the_slide_and_the_cause(desk, line, cause):
    [problem] = desk.slide(line).problems()
    assert cause in problem.message
    assert (problem.place, problem.slide) == ((str(desk.path), BODY_LINE), "one")
    assert not desk.out.exists()


@pytest.mark.parametrize(
    ("id", "cause"),
    [
        ("a", "already used"),
        ("A", "only in case"),
        ("../up", "cannot name"),
        ("x y", "cannot name"),
        ("12", "cannot name"),
        ("nul", "cannot name"),
    ],
)
def test_bad_ids(desk, id, cause):
    desk.write(f'lecture.slide("T", id="a")(lambda s: None)\nlecture.slide("T", id={id!r})(lambda s: None)')
    [problem] = desk.problems()
    assert cause in problem.message
    assert problem.place.line == SLIDE_LINE + 1


def test_random_numbers_outside_computed_are_the_same_in_every_build(desk):
    desk.write("""
        import random, torch
        TOP = [torch.rand(1).item(), np.random.rand(), random.random()]
        @lecture.slide("T", control=Control("k", [1, 2], printed="all"))
        def a(s, k):
            s.values(top=TOP, own=[torch.rand(1).item(), np.random.rand(), random.random()])
        """)
    assert desk.run("build", "talk.py", "--out", "fresh").returncode == 0
    first, second = (frame["values"] for frame in desk.build().frames)
    assert (
        first
        == second
        == json.loads((desk.folder / "fresh/manifest.json").read_bytes())["frames"][0]["values"]
    )
    assert len({*first["top"], *first["own"]}) == 6


def test_a_returned_figure_and_a_missing_parameter_are_explained(desk):
    assert "pass it to s.figure" in desk.slide("return vector([1])").problems()[0].message
    [problem] = desk.write('lecture.slide("T", id="a", control=Control("k", [1]))(lambda s: None)').problems()
    assert (problem.place.line, "the control's value" in problem.message) == (SLIDE_LINE, True)


def test_the_guide_is_generated(desk):
    desk.write("""
        lecture.section("One", minutes=5, purpose="a | b")
        lecture.section("Two", minutes=10)
        lecture.slide("T", id="t")(lambda s: None)
        @lecture.guide
        def guide(g):
            g.values(t=g.ref("t"))
            g.text("## Route\\n\\nSkip frame {t}.")
            g.outline()
        """)
    guide = (desk.build().folder / "GUIDE.md").read_text(encoding="utf-8")
    assert "## Route\n\nSkip frame [3](slides.html#t)." in guide
    assert "| 0–5 | 1 | I · One | a \\| b |\n| 5–15 | 2–3 | II · Two |  |" in guide
