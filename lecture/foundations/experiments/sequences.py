"""Sequence to sequence: the GRU encoder-decoder, teacher forcing, the bottleneck and attention."""

from dataclasses import dataclass

import numpy as np

from truedeck import computed, models
from truedeck.models import Array, Words, foundations

from . import corpora

SEEDS = (0, 1, 2)
FEEDING_SEEDS = (0, 1, 2, 3, 4)
FEEDINGS: tuple[foundations.Feeding, ...] = ("teacher forcing", "scheduled sampling", "free running")
SHORT = "priya buys cold milk"
LONG = "priya buys cold milk and kabir sells hot tea"
CLAUSES = (1, 2, 3)
SOURCE_LENGTHS = tuple(5 * clauses - 1 for clauses in CLAUSES)
DIGITS = "3 1 4 5 9 2 6 8"
REVERSAL_LENGTHS = tuple(range(2, 17))
AFTER_ERROR = 4


@dataclass(frozen=True)
class Translator:
    short: foundations.Translation  # of `SHORT`; `corpora.translated(SHORT)` is the right answer
    long: foundations.Translation  # of `LONG`; training had neither sentence
    tokens_right: Array  # for each number of clauses, on sentences that training did not have
    sentences_right: Array
    losses: Array
    trained_on: int
    parameters: int


@computed
def translator(attention: bool, seed: int) -> Translator:
    """English to Hindi, with 32 numbers of state, trained by teacher forcing.

    For the unrolled model, draw `translator(False, 0).short`: `.encoder.states`, `.context`,
    `.decoder.tokens`, `.decoder.states` and `.output`. Its `.long` goes wrong in the second clause.
    For attention's weights, draw `aligner()`.
    """
    return _translator(CLAUSES, attention=attention, all_words=False, seed=seed)


@computed
def aligner() -> Translator:
    """The translator with attention, on 1 or 2 clauses and twice the vocabulary.

    In `.short` and `.long`, `.attention.scores`, `.weights` and `.contexts` have a row for each word of
    `.output`. Row 3 writes the verb, which Hindi puts after its object. Nothing told it where to look.
    With fewer words, its own state carries some of them, and the weights are harder to read.
    """
    return _translator(CLAUSES[:2], attention=True, all_words=True, seed=0)


def _translator(sizes: tuple[int, ...], *, attention: bool, all_words: bool, seed: int) -> Translator:
    # Only 144 single clauses can be made from half of the words, so few of those are held out.
    tests = [corpora.translations(n, 100 if n > 1 else 20, 10 + n, all_words=all_words) for n in sizes]
    kept_out = {SHORT, LONG, *(english for test in tests for english, _ in test)}
    drawn = [pair for n in sizes for pair in corpora.translations(n, 600, n, all_words=all_words)]
    pairs = [pair for pair in drawn if pair[0] not in kept_out]
    model = foundations.train_seq2seq(pairs, attention=attention, steps=240, seed=seed)
    right = [np.array(foundations.right_tokens(model, test)) for test in tests]
    return Translator(
        model.translate(SHORT),
        model.translate(LONG),
        np.array([each.mean() for each in right]),
        np.array([each.all(axis=1).mean() for each in right]),
        model.losses,
        len(pairs),
        models.count_parameters(model),
    )


@dataclass(frozen=True)
class Reverser:
    example: foundations.Translation  # of `DIGITS`
    tokens_right: Array  # for each of `REVERSAL_LENGTHS`, on 200 fresh sequences
    sentences_right: Array
    parameters: int


@computed
def reverser(attention: bool, seed: int) -> Reverser:
    """The same two models, writing random digits backwards: nothing can be guessed."""
    model = foundations.train_gru_reversal(attention=attention, steps=240, seed=seed)
    tokens, sentences = foundations.reversal_accuracy(model, REVERSAL_LENGTHS)
    example = model.translate(DIGITS, limit=len(DIGITS.split()))
    return Reverser(example, tokens, sentences, models.count_parameters(model))


@dataclass(frozen=True)
class ByLength:
    lengths: tuple[int, ...]  # of the source
    tokens_right: Array  # (seeds, lengths) the share of tokens that are right and in the right place
    sentences_right: Array  # (seeds, lengths)


def bottleneck(attention: bool) -> ByLength:
    """Translation against length. Draw `tokens_right`: whole sentences vary too much between seeds.

    One vector gets most tokens of one clause, and under half of two; attention gets nearly all of three.
    Both have the same short training: it shows what each learns in that time, not what 32 numbers can hold.
    """
    return _by_length(SOURCE_LENGTHS, [translator(attention, seed) for seed in SEEDS])


def reversal_bottleneck(attention: bool) -> ByLength:
    """Reversal against length, a finer curve. Attention puts off the fall, but does not remove it.

    Digits repeat and a GRU's states carry no position, so it is hard to know where to look.
    """
    return _by_length(REVERSAL_LENGTHS, [reverser(attention, seed) for seed in SEEDS])


def _by_length(lengths: tuple[int, ...], runs: list[Translator] | list[Reverser]) -> ByLength:
    tokens, sentences = [run.tokens_right for run in runs], [run.sentences_right for run in runs]
    return ByLength(lengths, np.array(tokens), np.array(sentences))


@dataclass(frozen=True)
class Slip:
    target: Words
    alone: foundations.Translation
    misled: foundations.Translation  # `.output[1]` is the wrong letter, which we put there


@dataclass(frozen=True)
class Fed:
    losses: Array  # (seeds, steps) teacher forcing makes the task easier, so a lower loss proves little
    checkpoints: Array  # (checks,) training steps
    tokens_right: Array  # (seeds, checks) on held-out runs, decoding alone: the fair comparison
    undisturbed: Array  # (seeds, AFTER_ERROR) the share right of letters 3 to 6, in runs that long
    after_error: Array  # (seeds, AFTER_ERROR) the same, when letter 2 was made wrong
    slips: tuple[Slip, ...]  # each held-out run of 6 letters or more, on seed 0
    trained_on: int
    parameters: int


@computed
def feeding(how: foundations.Feeding) -> Fed:
    """Runs of the alphabet ("5 from c" is "c d e f g"), without attention, for each of `FEEDINGS`.

    Teacher forcing learns sooner than free running, and one wrong letter spoils most of those after it.
    Scheduled sampling does not cure that here: once it feeds the model its own letters, they are nearly
    all right. Free running, which lived on its own errors, recovers a little more often.
    """
    pairs = corpora.letter_runs()
    held_out, training = pairs[:25], pairs[25:]
    runs = [
        foundations.train_seq2seq(training, feeding=how, steps=120, watch=held_out, seed=s)
        for s in FEEDING_SEEDS
    ]
    long = [(source, target) for source, target in held_out if len(target.split()) >= 2 + AFTER_ERROR]
    errors = [{1: _far_from(target.split()[1])} for _, target in long]

    def later_letters(forced: list[dict[int, str]]) -> Array:
        right = [
            [row[2 : 2 + AFTER_ERROR] for row in foundations.right_tokens(run, long, forced)] for run in runs
        ]
        return np.array(np.mean(right, axis=1))

    slips = tuple(
        Slip(tuple(target.split()), runs[0].translate(source), runs[0].translate(source, force=error))
        for (source, target), error in zip(long, errors, strict=True)
    )
    return Fed(
        np.array([run.losses for run in runs]),
        runs[0].progress[:, 0],
        np.array([run.progress[:, 1] for run in runs]),
        later_letters([]),
        later_letters(errors),
        slips,
        len(training),
        models.count_parameters(runs[0]),
    )


def _far_from(letter: str) -> str:
    return corpora.ALPHABET[(corpora.ALPHABET.index(letter) + 13) % 26]


def compounding() -> Slip:
    """One early error under teacher forcing, chosen to show it at its worst; `after_error` has the average.

    It is the first held-out run that the model gets right alone, and wholly wrong after the error.
    """
    for slip in feeding("teacher forcing").slips:
        right_alone = slip.alone.output == (*slip.target, foundations.END)
        later = zip(slip.misled.output[2:], slip.target[2:], strict=False)
        if right_alone and len(slip.misled.output) > len(slip.target) and all(a != b for a, b in later):
            return slip
    raise ValueError("No held-out run goes wholly wrong after one error. Show `after_error` instead.")
