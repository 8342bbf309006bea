"""From a lecture's source to its typeset deck."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from truedeck import compute
from truedeck.compute.seeding import seeded_slide
from truedeck.deck.lecture import Lecture
from truedeck.deck.model import Deck
from truedeck.deck.resolve import resolve
from truedeck.press import Press, look_of
from truedeck.problems import LectureError, Place, Problem, explain
from truedeck.project import Project
from truedeck.typeset.typeset_deck import TypesetDeck


@contextmanager
def opened(
    project: Project, report: Callable[[compute.Event], None] | None = None
) -> Iterator[tuple[Lecture, compute.Session]]:
    """The lecture as its source declares it. Its slides can run for as long as it is open."""
    with (
        compute.session(project.cache_dir, [project.folder, project.root], report) as session,
        project.entered(),
    ):
        try:
            module = project.load()
        except (Exception, SystemExit) as error:
            raise LectureError(*explain(error, fallback=Place(str(project.entry), 1))) from None
        lecture = getattr(module, "lecture", None)
        if not isinstance(lecture, Lecture):
            message = 'it exposes no lecture; add lecture = Lecture("Your title")'
            raise LectureError(Problem(message, Place(str(project.entry), 1)))
        yield lecture, session


def typeset_lecture(
    lecture: Lecture,
    session: compute.Session,
    press: Press,
    *,
    only: Sequence[str] = (),
    strict: bool = False,
) -> tuple[TypesetDeck, list[Problem]]:
    """As much of the deck as can be set, and every problem. `strict` adds those of `truedeck check`."""
    problems: list[Problem] = []
    try:
        deck = resolve(lecture, problems, seeded_slide)
    except LectureError as error:
        raise LectureError(*explain(error, fallback=lecture.place)) from None
    whole = deck
    if only:
        deck = _chosen(deck, only, problems)
        others = {frame.view.slide for frame in whole.frames} - {frame.view.slide for frame in deck.frames}
        needed = whole.slides_with(deck.frames)
        whole = replace(deck, frames=[frame for frame in whole.frames if frame.view.slide in needed])
        # A slide that did not run matters even so: the frames after it would get wrong numbers.
        problems = [each for each in problems if each.slide not in others]
    try:
        look = look_of(deck.theme)  # Reads the theme's files, which makes them inputs of the build.
        with session.unobserved():
            typeset = replace(press.typeset(whole, problems, session.store, strict, look), deck=deck)
    except LectureError as error:
        raise LectureError(*problems, *explain(error, fallback=lecture.place)) from None
    if strict:
        from truedeck.checks.honesty import honesty_problems

        sources = sorted(path for path in session.inputs().paths() if path.suffix == ".py" and path.is_file())
        problems += dict.fromkeys(honesty_problems(typeset.pages, sources))
    return typeset, sorted(problems, key=lambda each: each.place or Place("", 0))


def _is_named(name: str, only: Sequence[str]) -> bool:
    return name.casefold() in {
        spelling.casefold() for each in only for spelling in (each, each.replace("_", "-"))
    }


def _chosen(deck: Deck, only: Sequence[str], problems: list[Problem]) -> Deck:
    """`only` holds ids of slides or frames, names of sections, frame numbers and ranges such as 12-17."""
    frames = set()
    for choice in only:
        first, _, last = choice.partition("-")
        numbers = range(int(first), int(last or first) + 1) if (first + last).isdecimal() and first else ()
        found = {
            frame
            for frame in deck.frames
            if frame.number in numbers
            or any(
                _is_named(name, [choice]) for name in (frame.id, frame.view.slide, frame.part.name) if name
            )
        }
        if not found and not any(each.slide == choice for each in problems):
            sections = ", ".join(
                dict.fromkeys(repr(frame.part.name) for frame in deck.frames if frame.part.name)
            )
            problems.append(
                Problem(
                    f"'{choice}' is no slide id, frame number or section (sections: {sections or 'none'})"
                )
            )
        frames |= found
    return replace(deck, frames=[frame for frame in deck.frames if frame in frames], guide=())
