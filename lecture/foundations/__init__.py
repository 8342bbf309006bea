"""From Words to Attention. Each part has a file of its own; the models run in `experiments`."""

from truedeck import Lecture, Slide
from truedeck.draw import flow, pad, ribbons, token, vector

from . import choosing, counts, embeddings, experiments, guide, prediction, recap, translation

experiments.train_all()

lecture = Lecture("From Words to Attention", subtitle="How text became numbers, before transformers")
lecture.add(counts.part, embeddings.part, prediction.part, translation.part, choosing.part, recap.part)
lecture.guide(guide.write)


@lecture.cover
def title_frame(s: Slide) -> None:
    run, step = experiments.sequences.aligner().short, 1
    assert run.attention
    s.values(word=run.output[step], size=len(run.context))
    context = vector(run.attention.contexts[step])
    written = flow(context, token(run.output[step], tone="prediction", style="strong"), down=True)
    s.figure(pad(ribbons(run.encoder.tokens, run.attention.weights[step], written.anchored("[0]"))))
    s.measured(
        "a small translator chooses where to look; all of this lecture's corpora are small or synthetic"
    )
    s.notes(
        question="Where in this picture is the meaning of “cold”?",
        answer="In no single place. The model has only rows of {size} numbers, learned from examples, and from "
        "them it writes {word}, Hindi for cold. By the end we will have built every piece of this picture.",
        cue="Point at the words, the widest ribbon, the row of numbers and the Hindi word.",
    )
