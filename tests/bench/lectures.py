"""The shipped lectures, built in a copy of the course."""

import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from tests.bench import decks
from tests.bench.table import Row
from tests.bench.timing import TRUEDECK, Cost, repeated, run

ROOT = Path(__file__).parents[2]
# The pretrained lecture downloads its models.
SHIPPED = sorted(
    each.parent.name for each in ROOT.glob("lecture/*/__init__.py") if each.parent.name != "pretrained"
)
# A slide's title or, where those are generated, the lecture's.
_TITLES = (r'(\.slide\(\s*)"[^"]*"', r'(Lecture\(\s*)"[^"]*"')
_EXTRAS = {
    **{f"--with {name}": 2 for name in ("handout", "notes", "quiz", "pdfpc")},
    "--with pptx": 10,
    "--audience students": 2,
}
_GOALS = {
    "attention": {"cold": 30, "edit": 2, "memory": 1000, "size": 3},
    "foundations": {"cold": 45, "edit": 2},
}
_turns = count()


def measure(scratch: Path, names: Sequence[str], repeats: int) -> Iterator[Row]:
    for name in names:
        course, goals = _copy(scratch, name), _GOALS.get(name, {})
        cold = _build(course, name)
        edited = repeated(repeats, lambda _, course=course, name=name: _build(course, name, edit=True))
        yield Row(f"{name}: cold build", cold.seconds, "s", at_most=goals.get("cold"))
        yield Row(f"{name}: cold build, peak memory", cold.megabytes, "MB", at_most=goals.get("memory"))
        yield Row(f"{name}: wording edit", edited.seconds, "s", at_most=goals.get("edit"))
        yield Row(f"{name}: wording edit, peak memory", edited.megabytes, "MB")
        size = (course / "build" / name / "slides.html").stat().st_size / 1e6
        yield Row(f"{name}: slideshow", size, "MB", at_most=goals.get("size"))


def measure_extras(scratch: Path, name: str) -> Iterator[Row]:
    """Each is a build after a wording edit, less the same build without it."""
    course = _copy(scratch, name)
    _build(course, name)
    plain = repeated(3, lambda _: _build(course, name, edit=True))
    for option, goal in _EXTRAS.items():
        seconds = _build(course, name, *option.split(), edit=True).seconds
        if "students" in option:
            yield Row(f"{name}: `{option}`, a whole second build", seconds, "s", at_most=goal)
        else:
            yield Row(f"{name}: `{option}` adds", seconds - plain.seconds, "s", at_most=goal)


def _copy(scratch: Path, name: str) -> Path:
    """Each lecture has its own, so that none finds another's results in the cache."""
    course = scratch / name
    if not course.exists():
        for folder in ("lecture", "figures"):
            shutil.copytree(ROOT / folder, course / folder, ignore=shutil.ignore_patterns("__pycache__"))
        (course / "pyproject.toml").touch()
    return course


def _build(course: Path, name: str, *options: str, edit: bool = False) -> Cost:
    lecture = course / "lecture" / name
    if edit:
        file, pattern = next(
            (file, pattern)
            for pattern in _TITLES
            for file in sorted(lecture.glob("*.py"))
            if re.search(pattern, file.read_text(encoding="utf-8"))
        )
        decks.replace(file, pattern, rf'\1"Wording {next(_turns)}"')
    return run(course, [TRUEDECK, "build", lecture, *options])
