"""The tutorial's lecture on convolutions passes every check, and its arithmetic is right."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import truedeck

EXAMPLE = Path(__file__).parents[2] / "docs/examples/convolutions.py"
IMAGE = np.pad(np.ones((5, 3)), [(1, 1), (2, 2)])
SOBEL = np.outer([1, 2, 1], [-1, 0, 1])


def by_hand(i, j):
    return sum(SOBEL[u, v] * IMAGE[i + u, j + v] for u, v in np.ndindex(3, 3))


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    """A copy outside the repository, so that it can import nothing of ours but truedeck."""
    return Path(shutil.copy(EXAMPLE, tmp_path_factory.mktemp("example")))


@pytest.fixture(scope="module")
def built(lecture):
    return truedeck.build(lecture, lecture.parent / "out")


def test_it_passes_every_check(lecture, built):
    assert truedeck.check(lecture) == len(built.frames)


def test_it_has_eight_slides_after_its_title(built):
    assert len({frame["id"].split("--")[0] for frame in built.frames[1:]}) == 8


def test_the_worked_sum_equals_a_sum_by_hand(built):
    frame = built.frame("worked-sum--add")
    assert frame["values"]["products"] == (IMAGE[0:3, 1:4] * SOBEL).tolist()
    assert frame["values"]["total"] == by_hand(0, 1)
    assert f"Here it is {by_hand(0, 1):.0f}" in frame["text"]


def test_every_position_of_the_slider_equals_a_sum_by_hand(built):
    shown = [choice["values"] for choice in built.frame("sliding")["control"]["choices"]]
    assert {(v["i"], v["j"]): v["y"] for v in shown} == {ij: by_hand(*ij) for ij in np.ndindex(5, 5)}
