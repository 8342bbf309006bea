"""Draws the source of a plot or an image at the size that layout gave it."""

from truedeck.layout.scene import Image, Scene
from truedeck.problems import LectureError
from truedeck.typeset.labels import Labels


def picture_svg(image: Image, scene: Scene, labels: Labels) -> str:
    """A whole SVG document for `image.rect`. Labels and marks that it adds to `scene` are set and checked."""
    raise LectureError(f"a {type(image.source).__name__} cannot be drawn")
