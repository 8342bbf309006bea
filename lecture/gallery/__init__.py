"""Every ready-made figure, beside the code that draws it."""

from collections.abc import Callable

from truedeck import Lecture, Slide
from truedeck.draw import Shape

from . import examples

lecture = Lecture("The drawing kit", subtitle="Each figure beside the code that draws it")

for example in examples.ALL:

    @lecture.slide(example.__doc__ or "", id=example.__name__.replace("_", "-"), args=[example])
    def show(s: Slide, example: Callable[[], Shape]) -> None:
        s.figure(example())
        s.worked("the inputs are given or drawn at random")
