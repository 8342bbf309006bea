"""What the preview shows first must be what the whole build shows after it."""

import json
import random

import pytest

from truedeck.export.slideshow import slideshow_data
from truedeck.pipeline import opened, typeset_lecture
from truedeck.press import Press
from truedeck.preview.abridging import Abridger
from truedeck.preview.glance import Glance, LastFit
from truedeck.problems import Place
from truedeck.project import Project

SLIDE = """
@lecture.slide("Slide {n}")
def slide_{n}(s):
    s.values(drawn=drawn, factor=FACTOR)
    s.figure(bars([{n}, FACTOR], ["a", "b"]))
    s.text("It drew {{drawn}} at {{factor}}.")
"""
SOURCE = "FACTOR = 2\ndrawn = 0\n" + "".join(SLIDE.format(n=n) for n in range(6))


class Saves:
    """A warm preview of one frame, without its processes."""

    def __init__(self, desk, frame):
        self.project, self.frame = Project.at(desk.path), frame
        self.press, self.fit = Press(), LastFit()
        self.whole()

    def whole(self):
        """Set by a press that has seen nothing."""
        with opened(self.project) as (lecture, session):
            typeset, problems = typeset_lecture(lecture, session, Press())
            self.glance = Glance(typeset.deck, self.press, self.fit, self.project)
        assert not problems
        self.glance.prepare()
        frames = json.loads(json.dumps(slideshow_data(typeset)))["frames"]
        return [frame["view"] for frame in frames if frame["id"] == self.frame]

    def first(self):
        looks = []
        self.glance.take(self.project, (self.frame,), lambda event: None, looks.append)
        return [frame["view"] for look in looks for frame in json.loads(look.data)["frames"]]


def test_after_random_edits_the_first_look_equals_the_whole_build(desk):
    choose, source = random.Random(0), SOURCE
    desk.write(source)
    saves = Saves(desk, "slide-3")
    for turn in range(40):
        n = choose.randrange(6)
        decorator, figure = f'@lecture.slide("Slide {n}', f"    s.figure(bars([{n}, "
        old, new = choose.choice(
            [
                ('"Slide 3', f'"Slide 3 {turn % 10}'),
                ("FACTOR = ", "FACTOR = 1 + "),
                (figure, f"{figure}1 + "),
                (figure, f"    # a comment\n\n{figure}"),
                (decorator, f"drawn += {turn}\n{decorator}"),
                (f"def slide_{n}(s", f"def slide_{n}(s, _{turn}=(drawn := drawn + 1)"),
            ]
        )
        source = source.replace(old, new, 1)
        desk.write(source)
        first = saves.first()
        assert first
        assert first == saves.whole()


def abridged(old, new, wanted="slide-3"):
    lines = old.splitlines()
    places = {f"slide-{n}": Place("a.py", lines.index(f"def slide_{n}(s):")) for n in range(6)}
    return Abridger({"a.py": old.encode()}, places).abridged({wanted}, "a.py", new.encode()).decode()


def kept(source):
    return [n for n in range(6) if f"def slide_{n}" in source]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_untouched_slides_are_left_out_and_lines_keep_their_numbers(newline):
    old = (SOURCE + "print()\n").replace("\n", newline)
    new = old.replace("bars([3,", f"bars({newline}[4,")
    short = abridged(old, new)
    assert kept(short) == [3]
    assert all(line in ("", whole) for line, whole in zip(short.split("\n"), new.splitlines(), strict=True))


def test_a_line_added_to_another_slide_stays_in_that_slide():
    new = SOURCE.replace('\n@lecture.slide("Slide 5', '    s.text("More")\n\n@lecture.slide("Slide 5')
    assert 4 in kept(abridged(SOURCE, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [('"Slide 0"', "next(titles)"), ('"Slide 0"', '"A", args=[*stream]'), ("drawn = 0", "drawn = slide_0")],
)
def test_a_slide_whose_definition_matters_to_others_is_kept(old, new):
    source = SOURCE.replace(old, new) + "print()\n"
    assert kept(abridged(source, source.replace("bars([3,", "bars([4,"))) == [0, 3]
