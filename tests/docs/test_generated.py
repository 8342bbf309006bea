"""The pages and pictures that are made from the code. `make docs` rewrites them."""

import inspect
import re
import textwrap
from pathlib import Path
from typing import get_args

import click
import numpy as np
import pytest
from PIL import Image

import truedeck
from lecture.gallery import examples
from tests.desk import pdf_picture
from truedeck import draw
from truedeck.cli import main
from truedeck.draw import images, pins, shapes

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
IDS = [example.__name__.replace("_", "-") for example in examples.ALL]


@pytest.fixture
def regenerate(request):
    return request.config.getoption("--regenerate")


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    return truedeck.build(ROOT / "lecture/gallery", tmp_path_factory.mktemp("gallery"))


def signature(name, function):
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return f"{name}{inspect.Signature(parameters)}"


def entry(name, item, level):
    fields_only = inspect.isclass(item) and name in (
        "Built",
        "Guide",
        "LectureError",
        "Pin",
        "Shape",
        "Slide",
    )
    blocks = [f"{'#' * level} `{name if fields_only else signature(name, item)}`", inspect.getdoc(item)]
    if inspect.isclass(item):
        methods = inspect.getmembers(item, inspect.isfunction)
        own = [(method, function) for method, function in methods if method[0] != "_" and function.__doc__]
        blocks.append(
            "\n".join(f"- `.{signature(*each)}`: {' '.join(inspect.getdoc(each[1]).split())}" for each in own)
        )
    return "\n\n".join(filter(None, blocks))


def choices():
    kinds = {
        "`side`, `leave`, `enter`, `label_side`": shapes.Side,
        "`align`": shapes.Align,
        "`gap`, `padding`": shapes.Gap,
        "`style`": shapes.BoxStyle,
        "`route`": pins.Route,
        "`size` of text": get_args(shapes.Size)[0],
        "`size` of an image": images.ImageSize,
    }
    rows = [
        f"| {name} | {', '.join(f'`{each}`' for each in get_args(kind))} |" for name, kind in kinds.items()
    ]
    return "\n".join(
        ["| Argument | Its values |", "|---|---|", *rows, "| `tone` | See [tones](drawing.md#tones) |"]
    )


def api_page():
    blocks = [
        "# API reference",
        "The models have their own pages: [ours](models.md) and [yours](own-models.md).",
    ]
    for module in (truedeck, draw):
        blocks.append(f"## `{module.__name__}`")
        blocks += [choices()] if module is draw else []
        items = [(name, getattr(module, name)) for name in module.__all__]
        blocks += [
            entry(name, item, 3) for name, item in items if inspect.isclass(item) or inspect.isfunction(item)
        ]
    return blocks


def commands_page():
    blocks = ["# Commands", " ".join(main.help.split("\n\n")[1].split())]
    for name, command in sorted(main.commands.items()):
        context = click.Context(
            command, info_name=f"truedeck {name}", terminal_width=100, **main.context_settings
        )
        blocks += [f"## `truedeck {name}`", f"```text\n{command.get_help(context)}\n```"]
    return blocks


def gallery_page():
    blocks = [
        "# Gallery",
        "Each ready-made figure beside the code that draws it. The source, with its imports and data, is "
        "[`lecture/gallery/examples.py`](../lecture/gallery/examples.py).",
    ]
    for id, example in zip(IDS, examples.ALL, strict=True):
        used = sorted(
            set(re.findall(r"(?<![.\w])(\w+)\(", textwrap.dedent(inspect.getsource(example))))
            & set(draw.__all__)
        )
        title = example.__doc__.partition("\n")[0].rstrip(".")
        blocks += [f"## {title}", ", ".join(f"`{name}`" for name in used), f"![{title}](pictures/{id}.png)"]
    return blocks


@pytest.mark.parametrize(
    ("name", "page"), [("api", api_page), ("commands", commands_page), ("gallery", gallery_page)]
)
def test_a_reference_page_is_current(name, page, regenerate):
    text, path = "\n\n".join(page()) + "\n", DOCS / f"{name}.md"
    if regenerate:
        path.write_text(text, encoding="utf-8")
    assert path.read_text(encoding="utf-8") == text, "run `make docs`"


def assert_golden(built, id, name, regenerate):
    picture, path = (
        pdf_picture(built.folder / "slides.pdf", built.frame(id)["number"] - 1),
        DOCS / f"pictures/{name}.png",
    )
    if regenerate:
        picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(path, optimize=True)
    difference = np.abs(np.asarray(picture, int) - np.asarray(Image.open(path).convert("RGB"), int)).max(2)
    assert (difference > 32).sum() < 20, "if the change is meant, run `make docs` and look at the picture"


@pytest.mark.parametrize("id", IDS)
def test_the_gallery_matches_its_pictures(gallery, id, regenerate):
    assert_golden(gallery, id, id, regenerate)


def test_the_readme_shows_a_frame_as_it_is_built(tmp_path, regenerate):
    assert_golden(truedeck.build(ROOT / "lecture/attention", tmp_path), "generate--4", "frame", regenerate)


def test_the_tutorial_shows_a_frame_as_it_is_built(tmp_path, regenerate):
    assert_golden(truedeck.build(DOCS / "examples/convolutions.py", tmp_path), 6, "convolutions", regenerate)


def test_the_gallery_shows_every_figure_of_the_kit():
    source = Path(examples.__file__).read_text(encoding="utf-8")
    functions = [name for name in draw.__all__ if inspect.isfunction(getattr(draw, name))]
    assert [name for name in functions if not re.search(rf"\b{name}\(", source)] == []
