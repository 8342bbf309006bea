"""One fixed context: the encoder's states are pooled into a vector that conditions a causal decoder."""

import numpy as np

from figures import conditioning, held_source, sentence_pair
from truedeck import Section, Slide, models
from truedeck.draw import axis, curves, flow, row, series, tokens, via
from truedeck.models import corpus

from . import experiments
from .experiments import RUNNING

part = Section(
    "One fixed context",
    minutes=13,
    purpose="Pool the source into one vector, feed it to a decoder in three ways, and measure what that costs",
)

PREFIX = (corpus.HINDI_START, *RUNNING.hindi[:2])
ORIGINS = {0: 0, 1: 5, 2: 4, 3: 3, 4: 1, 5: 1}
"""The English position behind each Hindi position. All the featured sentences share this word order."""


def name_the_words(s: Slide) -> None:
    """Fields for the two markers, the source's length and the first three target words."""
    first, second, third, *_ = RUNNING.hindi
    s.values(start=corpus.HINDI_START, stop=corpus.HINDI_END, n=len(RUNNING.english))
    s.values(first=first, second=second, third=third)


def third_step(s: Slide, design: models.Design = "add") -> models.FixedContextTrace:
    """The forward pass that has read `PREFIX`, with its fields and its footer."""
    step = experiments.fixed_translation(design).steps[2]
    name_the_words(s)
    s.values(d=len(step.c), p=step.prediction.probabilities[-1].max(), design=design)
    s.claim(
        (*step.decoder.tokens, step.prediction.chosen[-1]) == (*PREFIX, RUNNING.hindi[2]),
        "it translates well",
    )
    s.measured("width-{d} fixed-context translator (“{design}”), on a sentence left out of its training set")
    return step


@part.divider
def one_fixed_context(s: Slide) -> None:
    s.figure(sentence_pair.through_one_vector(RUNNING.english, RUNNING.hindi))
    s.text("A sentence goes in, a new one comes out, and one vector lies between.")
    s.schematic("the lines show where information can flow")
    s.notes(
        question="Could our word tagger translate, if its labels were Hindi words?",
        answer="No. A tagger returns exactly one label for each input position, in the input's order. "
        "A translation has its own length and order, so it must be generated.",
        cue="Follow the English words into $c$, then from $c$ out to the Hindi.",
    )


@part.slide("Translation reorders; it does not swap word for word")
def word_order(s: Slide) -> None:
    s.values(
        city=RUNNING.english[5], shahar=RUNNING.hindi[1], verb=RUNNING.english[1], lone=RUNNING.english[2]
    )
    s.claim(
        RUNNING.tags[5] == "PLACE" and len(RUNNING.hindi) == len(ORIGINS), "the sentence ends in its city"
    )
    s.figure(sentence_pair.word_order(RUNNING.english, RUNNING.hindi, ORIGINS))
    s.text("The second Hindi word needs the last English one: read everything, then write.")
    s.schematic("the arrows join meanings; they are not attention weights. Whole words stand in for tokens")
    s.notes(
        question="Both sentences are equally long. Do their words pair off?",
        answer="No. “{city}” moves from last to second, “{verb}” takes two Hindi words, and “{lone}” takes none. "
        "The equal lengths are an accident, and a real tokenizer would split these words differently.",
        cue="Trace “{city}” to {shahar}, then the two arrows from “{verb}”, then stop on “{lone}”.",
    )


@part.slide("Two special IDs start and stop the target")
def markers(s: Slide) -> None:
    name_the_words(s)
    words = (corpus.HINDI_START, *RUNNING.hindi, corpus.HINDI_END)
    vocabulary = experiments.fixed_translation().steps[0].decoder.vocabulary
    ids = [vocabulary.index(word) for word in words]
    s.values(id=ids[0], plain=corpus.HINDI_START.strip("[]"))
    s.figure(sentence_pair.markers(words, ids))
    s.text("[**{start}**](decoder) is an ID with its own learned row. It is not the Hindi word {plain}.")
    s.schematic("the IDs are those of our toy vocabulary")
    s.notes(
        question="Does the translation begin with the Hindi word {plain}?",
        answer="No. {start} is only our label for ID {id}, whose table row gives the decoder a first input. "
        "The ordinary word would have another ID. {stop} is an ID too: choosing it ends generation. "
        "Neither marker appears in the translation.",
        cue="Go down from {start} to its ID and row, along the brace, then down from {stop}.",
    )


@part.slide("The encoder leaves one state for each source word")
def pooled_source(s: Slide) -> None:
    step = third_step(s)
    s.step("states")
    s.figure(held_source.pooled_source(step), hold="source")
    s.text("[$E$](encoder) has {n} rows of {d} features. How should the decoder get at them?")
    s.notes(
        question="Must the encoder hide later English words, as a decoder would?",
        answer="No. The whole source is given before translation starts, so each of the {n} states may draw on "
        "all {n} words. Only the target is unknown, and only the target needs a mask.",
        cue="Start at the words, cross the mesh, and read one row of $E$ as cells and as numbers.",
    )

    s.step("pool", title="Pooling squeezes the states into one vector")
    s.claim(np.allclose(step.encoder.output.mean(0), step.c), "c is the mean of E")
    s.text("[$c$](cross) has {d} features, whether the source has {n} words or sixty.")
    s.notes(
        question="Does averaging the states throw away all word order?",
        answer="Not necessarily. Positions and attention shaped each state before the mean was taken, so order "
        "can leave a trace in $c$. What is lost is separate access: {n} rows have become one.",
        cue="Show that the {n} shares are equal, then follow the ribbons into $c$.",
    )

    s.step("decoder", title="A causal decoder writes from that one vector")
    s.text(
        "From [$c$](cross) and the [prefix](decoder), the decoder gives [**{third}**](prediction) a probability of {p:.2f}."
    )
    s.notes(
        question="Is this a translator without attention?",
        answer="No. The encoder uses full self-attention and the decoder uses causal self-attention. What is "
        "missing is an operation that lets a target position read the separate source states.",
        cue="Ask what changed. Then follow both arrows into the decoder, and the one out to {third}.",
    )


@part.slide("The context stays fixed while the prefix grows")
def same_context(s: Slide) -> None:
    third_step(s)
    steps = experiments.fixed_translation().steps[:3]
    s.claim(all(np.allclose(step.c, steps[0].c) for step in steps), "c is the same at every step")
    s.figure(conditioning.same_context(steps))
    s.text("The decoder has [$c$](cross) at every step. Its own state still changes with the prefix.")
    s.notes(
        question="With the same context, why not the same word every time?",
        answer="Because the prefix differs. The model computes $p(y_t | y_(<t), c)$, so each new token gives "
        "the last position another embedding: the choices are {first}, {second} and {third}. "
        "The context is fixed; the decoder's state is not.",
        cue="Follow $c$ into all three rows. Compare the prefixes, then the embeddings. Ask how $c$ could get in.",
    )


@part.slide("Way 1: add the context to every target embedding")
def add_context(s: Slide) -> None:
    step = third_step(s)
    s.claim(
        np.allclose(step.decoder.embeddings + step.u, step.decoder.conditioned), "all positions get one u"
    )
    s.figure(conditioning.added_context(step))
    s.text("[$W_P$](cross) brings $c$ to the decoder's width, and every position gets the same [$u$](cross).")
    s.notes(
        question="Does each target position get a context vector of its own?",
        answer="No. $u = c W_P$ is computed once for the source and added to all three embeddings, so the target "
        "keeps its length. Here $d_c$ and $d$ are both {d}; the learned $W_P$ would let them differ.",
        cue="Multiply $c$ by $W_P$, sweep along the outlined copies of $u$, then read one column down.",
    )


@part.slide("Then add the position, coordinate by coordinate")
def add_position(s: Slide) -> None:
    step = third_step(s)
    word, place, total = step.decoder.embeddings[-1], step.decoder.positions[-1], step.decoder.input[-1]
    # The class adds the marked column aloud, so take one in which rounding does not show.
    slip = np.abs(word.round(2) + step.u.round(2) + place.round(2) - total.round(2))
    k = int(np.where(np.isclose(slip, 0), np.abs(word * step.u * place), -1).argmax())
    s.values(k=k + 1, e=word[k], u=step.u[k], place=place[k], total=total[k])
    s.claim(np.allclose(word + step.u + place, total), "the input is the sum of three terms")
    s.figure(conditioning.added_position(step, k))
    s.text("Three vectors of width {d} make one of width {d}. Only [$u$](cross) is shared by all positions.")
    s.measured("width-{d} fixed-context translator (“{design}”). Each number is rounded by itself")
    s.notes(
        question="Is $p_3$ just the number 3, added to each feature?",
        answer="No. It is a learned vector with {d} different coordinates. In coordinate {k}, the word gives "
        "{e:.2f}, the context {u:.2f} and the position {place:.2f}, which make {total:.2f}. Nothing is appended.",
        cue="Name the three rows, add the outlined column aloud, then let the class add another.",
    )


@part.slide("Inside the decoder, Hindi attends to Hindi")
def target_attention(s: Slide) -> None:
    step = third_step(s)
    s.values(weights=step.decoder.block.self_attention.head.weights[-1])
    s.figure(conditioning.target_to_target(step))
    s.text(
        "Each position reads itself and those before it. [**{third}**](prediction) is not there to be read."
    )
    s.notes(
        question="Can {second} attend to {third} in order to predict it?",
        answer="No. {third} has not been generated, so it has no key and no value. The query at {second} "
        "spreads its weight over the three supplied positions: {weights:.2f}.",
        cue="Count the ribbons into each query, point at the dashed slot, then at the outlined row.",
    )


@part.slide("The query at {second} retrieves a message and adds it")
def target_query(s: Slide) -> None:
    step = third_step(s)
    weights = step.decoder.block.self_attention.head.weights[-1]
    s.values(read=PREFIX[int(weights.argmax())], weight=weights.max())
    s.figure(conditioning.target_query(step))
    s.text(
        "$Q$, $K$ and $V$ all come from the target. The source is already inside them, through [$u$](cross)."
    )
    s.notes(
        question="Which English word supplies a key in this picture?",
        answer="None. All three keys are projections of target embeddings, and {read} gets the most weight, "
        "{weight:.2f}. The message is $m_3$ because position 3 receives it. English arrives only through the "
        "$u$ that was added earlier.",
        cue="Go up from $e_3$ to $q_3$, across to $m_3$, down to the plus node, and through the MLP.",
    )


@part.slide("The last updated embedding predicts the next word")
def decoder_path(s: Slide) -> None:
    step = third_step(s)
    s.values(size=len(step.prediction.labels))
    s.figure(conditioning.decoder_path(step))
    s.text(
        "Read $e_3$ at {second}, score the vocabulary, apply softmax, and choose [**{third}**](prediction)."
    )
    s.notes(
        question="Three embeddings come out. Are they averaged for the prediction?",
        answer="No. Only the last one, at {second}, is read; it has already attended to the other two. The head "
        "turns its {d} features into {size} logits, and softmax gives {third} a probability of {p:.2f}.",
        cue="Follow three rows in and three out, take the outlined row down, then logits and probabilities.",
    )


@part.slide("Way 2: concatenate features, then project back")
def concatenate_context(s: Slide) -> None:
    step = third_step(s, "concatenate")
    own = step.decoder.embeddings @ step.projection[: len(step.c)]
    s.claim(
        np.allclose(own + step.u, step.decoder.conditioned), "fusion is a target term plus a context term"
    )
    s.values(wide=step.joined.shape[1])
    s.figure(conditioning.concatenated_context(step))
    s.text(
        '$[e_t parallel c] W_F = e_t W_F^"top" + c W_F^"bottom"$: a close relative of adding [$u$](cross).'
    )
    s.notes(
        question="Does concatenating the context add a token to the target?",
        answer="No, it adds features. The three rows widen from {d} to $d + d_c$ = {wide}, and $W_F$ returns them "
        "to {d} before the positions are added. Its lower half turns $c$ into one shared vector, much as $W_P$ did.",
        cue="Count rows, then columns. Match each half of a row to its half of $W_F$. End on the positions.",
    )


@part.slide("Way 3: prepend the context as an extra slot")
def prepend_context(s: Slide) -> None:
    step = third_step(s, "prepend")
    one, two = step.decoder.block.self_attention.heads
    s.values(one=one.weights[-1, 0], two=two.weights[-1, 0])
    s.figure(conditioning.prepended_context(step))
    s.text(
        "[$u$](cross) takes $p_1$, so the words shift to $p_2$, $p_3$, $p_4$ and read it by self-attention."
    )
    s.measured("width-{d} fixed-context translator (“{design}”), with two heads. Weights are rounded")
    s.notes(
        question="Could we put the context after the prefix instead?",
        answer="No. The causal mask would hide it from every position that predicts. In front, all may read it: "
        "the two heads at {second} give it {one:.2f} and {two:.2f}. Its slot has no target and no loss, and "
        "the words keep the names $e_1$, $e_2$, $e_3$.",
        cue="Point at the new slot, the shifted positions, “no loss”, then the mask's first column.",
    )


@part.slide("We have built an encoder-decoder")
def pooled_encoder_decoder(s: Slide) -> None:
    name_the_words(s)
    s.figure(sentence_pair.pooled_portrait(RUNNING.english, PREFIX, RUNNING.hindi[2]))
    s.text("Added, concatenated or prepended, the source reaches the decoder as [one fixed vector](cross).")
    s.schematic(
        "ticks show permission, not weight. Pooling is a teaching baseline, not the family's definition"
    )
    s.notes(
        question="Does the encoder need labels of its own to learn a useful context?",
        answer="No. The encoder, the projection and the decoder are trained together on one loss, that of the "
        "next target token. Its gradient reaches the encoder through $c$. None of the three ways needs a "
        "cross-attention sublayer.",
        cue="Name the blue stack, the teal link and the purple stack. Then trace back from {third}.",
    )


@part.slide("One vector comes under pressure as the input grows", id="bottleneck")
def bottleneck(s: Slide) -> None:
    result = experiments.bottleneck()
    fixed, attention = result.fixed.tokens.mean(0), result.attention.tokens.mean(0)
    s.values(short=result.lengths[0], long=result.lengths[-1], steps=result.steps, width=result.width)
    s.values(easy=fixed[0], hard=fixed[-1], kept=attention[-1], seeds=len(result.seeds))
    s.values(fewer=result.fixed.parameters, more=result.attention.parameters)
    s.claim(
        fixed[-1] < fixed[0] and fixed[-1] < attention[-1], "only the fixed vector falls behind with length"
    )
    lines = {
        "all states kept": series(result.attention.tokens, "cross"),
        "one fixed vector": series(result.fixed.tokens, "muted", dashed=True),
    }
    right = axis("Digits right", percent=True, limits=(0, 1.05), marks={"chance": 1 / 10})
    task = flow(tokens([2, 8, 5]), via("reverse"), tokens([5, 8, 2], tone="decoder"), down=True)
    s.figure(row(task, curves(result.lengths, lines, x="Digits in the source", y=right)))
    s.text(
        "At length {long}: {hard:.0%} against {kept:.0%}. That is pressure under an equal budget, not impossibility."
    )
    s.measured(
        "width {width}, {steps} steps each, source numbered from its end, true prefix given; mean and range of {seeds} seeds"
    )
    s.notes(
        question="Does this prove that one vector cannot hold a long input?",
        answer="No. It shows what {steps} steps at width {width} reach: {easy:.0%} at length {short}, {hard:.0%} at "
        "{long}. More width or training may do better. Keeping all states, by cross-attention, costs more "
        "parameters ({more:,} against {fewer:,}), and numbering from the end makes its lookup easy. "
        "Our Hindi corpus is too easy to show this gap.",
        cue="Explain the task. Start where the lines meet, follow the dashed one down, then read the footer.",
    )
