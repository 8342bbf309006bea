"""From Words to Attention. Each part has a file of its own; the models run in `experiments`."""

from truedeck import Lecture

from . import choosing, counts, embeddings, experiments, prediction, translation

experiments.train_all()

lecture = Lecture("From Words to Attention", subtitle="How text became numbers, before transformers")
lecture.add(counts.part, embeddings.part, prediction.part, translation.part, choosing.part)
