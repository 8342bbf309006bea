"""Cross-attention."""

from figures.generation import generation_step
from truedeck import Control, Section, Slide

from . import experiments

part = Section("Cross-attention", minutes=14)


@part.slide(
    "Step {t}: read the Hindi prefix, then look up the English",
    control=Control("Step", range(1, 8), printed="all"),
)
def generate(s: Slide, t: int) -> None:
    run = experiments.translation()
    s.values(t=t, word=run.tokens[t - 1])
    s.figure(generation_step(run.steps[t - 1], run.steps[-1].decoder.tokens))
    s.text("The head chooses [**{word}**](prediction).")
    s.measured("width-8 translator, on a sentence left out of its training set")
