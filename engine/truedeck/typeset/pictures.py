"""Draws the source of a plot or an image at the size that layout gave it."""

from truedeck.draw.plots import Curves, Scatter
from truedeck.layout.scene import Image, Scene
from truedeck.problems import LectureError
from truedeck.typeset.embedding import embeddable
from truedeck.typeset.labels import Labels


def picture_svg(image: Image, scene: Scene, labels: Labels) -> str:
    """A whole SVG document for `image.rect`. Labels and marks that it adds to `scene` are set and checked."""
    if isinstance(image.source, Curves | Scatter):
        return _plot(image.source, image, scene, labels)
    raise LectureError(f"a {type(image.source).__name__} cannot be drawn")


def _plot(plot: Curves | Scatter, image: Image, scene: Scene, labels: Labels) -> str:
    import matplotlib.style

    from truedeck.typeset.plotting.chart import Chart
    from truedeck.typeset.plotting.curves import draw_curves
    from truedeck.typeset.plotting.scatter import draw_scatter

    # A matplotlibrc, or a style that the lecture chose for its own figures, must not reach these.
    with matplotlib.style.context("default"):
        chart = Chart(image, scene, labels)
        if isinstance(plot, Curves):
            draw_curves(plot, chart)
        else:
            draw_scatter(plot, chart)
        return embeddable(chart.svg())
