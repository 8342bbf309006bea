"""A laid-out screen, typeset once for every output."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from truedeck.layout.geometry import Rect, union
from truedeck.layout.scene import Fault, Label, Scene, Tips
from truedeck.text.runs import plain, quoted
from truedeck.typeset import svg
from truedeck.typeset.labels import Labels
from truedeck.typeset.markup import is_one_line, label_code

_READING_ORDER = ("title", "section", "text", "figure", "legend", "outline", "footer")
_FIGURE_MARGIN = 12


class Words(NamedTuple):
    """A label as plain text, for search, selection and checks."""

    text: str
    rect: Rect
    size: float
    role: str
    angle: float = 0
    computed: bool = False
    """Whether it came from the number formatter."""


@dataclass
class Page:
    """It has no frame number, so it outlives the insertion of a slide before it."""

    svg: str = ""
    """The elements of the whole frame, without the paper or the glyphs' definitions."""
    glyphs: dict[str, str] = field(default_factory=dict)
    typst: str = ""
    """Statements for slides.typ, with `level` defined as that of its heading."""
    figure: str = ""
    """The elements of the figure and its legend alone."""
    figure_view: Rect | None = None
    alt: str = ""
    words: list[Words] = field(default_factory=list)
    tips: list[Tips] = field(default_factory=list)
    parts: list[tuple[str, Rect]] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    system_fonts: bool = False

    @property
    def text(self) -> str:
        return "\n".join(words.text for words in self.words)


def draw_pictures(scenes: Sequence[Scene], labels: Labels) -> list[list[str]]:
    """The SVG of each scene's images. Comes before the checks, because a plot brings its own labels."""
    if not any(scene.images for scene in scenes):
        return [[] for _ in scenes]
    from truedeck.typeset.pictures import picture_svg

    return [[picture_svg(image, scene, labels) for image in scene.images] for scene in scenes]


def set_page(scenes: Sequence[Scene], pictures: Sequence[Sequence[str]], labels: Labels, sheet: Rect) -> Page:
    page, placed, marks, statements, drawn = Page(), [], "", [], {}
    # A figure is read between the text above it and the text below it.
    middle = next((scene.bounds.center[1] for scene in scenes if scene.role == "figure"), sheet.bottom)

    def turn(pair: tuple[Scene, Sequence[str]]) -> tuple[float, ...]:
        scene = pair[0]
        takeaway = scene.role == "text" and scene.bounds.top > middle
        return _READING_ORDER.index("legend") + 0.5 if takeaway else _READING_ORDER.index(
            scene.role
        ), scene.bounds.top

    for scene, images in sorted(zip(scenes, pictures, strict=True), key=turn):
        shapes, layers = svg.geometry(scene.marks), []
        for image, document in zip(scene.images, images, strict=True):
            layers.append(_nested(document, image.rect, image.dimmed))
            left, top, width, height = image.rect.left, image.rect.top, image.rect.width, image.rect.height
            alone = svg.document(layers[-1], image.rect)
            placed.append(f"picture({left:.1f}, {top:.1f}, {width:.1f}, {height:.1f}, {quoted(alone)})")
        marks += shapes
        layers.insert(0, shapes)
        for label in scene.labels:
            outline = labels.outline(label.setting)
            layers.append(svg.lettering(label, outline))
            page.glyphs |= outline.glyphs
            page.system_fonts |= label.setting in labels.from_system_fonts
            words, computed = plain(label.setting.content), label.setting.face.endswith("number")
            page.words.append(Words(words, label.rect, label.size, scene.role, label.angle, computed))
        code = [label_statement(label, scene.role == "title") for label in scene.labels]
        if scene.role == "figure":
            page.alt = _description(scene)
            code = [f"drawing({quoted(page.alt)}, {{", *code, "})"]
        statements += code
        drawn[scene.role] = (scene.bounds, "".join(layers))
        page.svg += drawn[scene.role][1]
        page.tips += scene.tips
        page.parts += scene.parts

    shapes_layer = (
        [f"geometry({quoted(svg.document(marks, sheet).replace(chr(34), chr(39)))})"] if marks else []
    )
    page.typst = "\n".join([*shapes_layer, *placed, *statements])
    if "figure" in drawn:
        bounds, page.figure = drawn["figure"]
        if "legend" in drawn:
            room, legend = drawn["legend"]
            across, down = bounds.left - room.left, bounds.bottom + 16 - room.top
            page.figure += f'<g transform="translate({across:.1f} {down:.1f})">{legend}</g>'
            bounds = union((bounds, room.moved(across, down)))
        page.figure_view = bounds.grown(_FIGURE_MARGIN, _FIGURE_MARGIN)
    return page


def label_statement(label: Label, heading: bool = False) -> str:
    one_line = is_one_line(label.setting)
    body = label_code(label.setting._replace(align="left") if one_line else label.setting, not label.dimmed)
    spot, style = f"{label.rect.left:.1f}, {label.rect.top:.1f}", f'{label.size:g}, "{label.color}"'
    if heading and label.setting.content:
        body = f"heading(level: level, text(size: {label.size:g}pt, {body}))"
    if label.angle:
        return f"turned({spot}, {label.angle:g}, {style}, {body})"
    width = label.setting.width * label.size if label.setting.width else label.rect.width + 0.02
    return f"at({spot}, {style}, {body}{'' if one_line else f', width: {width:.3f}pt'})"


def _nested(document: str, rect: Rect, dimmed: bool) -> str:
    """An SVG document as an element that fills `rect`."""
    start = document.index("<svg")
    end = document.index(">", start)
    root = re.sub(r"""\s(?:width|height|x|y)=("[^"]*"|'[^']*')""", "", document[start:end])
    place = f' x="{rect.left:.1f}" y="{rect.top:.1f}" width="{rect.width:.1f}" height="{rect.height:.1f}"'
    element = f"<svg{place}{root[4:]}{document[end:]}"
    return f'<g opacity="0.25">{element}</g>' if dimmed else element


def _description(scene: Scene) -> str:
    loose = [
        plain(label.setting.content)
        for at, label in enumerate(scene.labels)
        if at not in scene.described_labels
    ]
    sentences = list(dict.fromkeys(scene.descriptions))
    if loose:
        sentences.append(f"{'Labels' if sentences else 'A diagram with the labels'}: {', '.join(loose)}")
    return ". ".join(sentence.rstrip(".") for sentence in sentences or ["A diagram"]) + "."
