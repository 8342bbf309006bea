from pathlib import Path

import pytest

import truedeck
from tests.browser import browser, visit  # noqa: F401


@pytest.fixture(scope="session")
def variant(tmp_path_factory):
    """Builds lecture.py with one piece of it replaced, and gives its slides.html."""

    def build(old="", new=""):
        source = Path(__file__).with_name("lecture.py").read_text(encoding="utf-8")
        assert old in source
        path = tmp_path_factory.mktemp("मेरा course") / "talk.py"
        path.write_text(source.replace(old, new), encoding="utf-8")
        return truedeck.build(path).folder / "slides.html"

    return build


@pytest.fixture(scope="session")
def slides(variant):
    return variant()
