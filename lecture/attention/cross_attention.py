"""Cross-attention: the decoder keeps every source state, and looks up what each prediction needs."""

import numpy as np

from figures import held_source, lookups, sentence_pair
from figures.generation import generation_step
from truedeck import Control, Section, Slide, models

from . import experiments
from .experiments import RUNNING, trained
from .fixed_context import ORIGINS, PREFIX, name_the_words

part = Section(
    "Cross-attention",
    minutes=14,
    purpose="Keep every source state, tell keys from values, and trace a whole translation query by query",
)

BY_HAND = np.array([0.72, 0.04, 0.03, 0.09, 0.04, 0.08])
STEPS = range(1, len(RUNNING.hindi) + 2)


def step_at(s: Slide, t: int) -> models.TranslatorTrace:
    """Step t of the translation, with its fields and its footer."""
    run = experiments.translation()
    step = run.steps[t - 1]
    weights = step.decoder.block.cross_attention.head.weights[-1]
    name_the_words(s)
    s.values(t=t, last=step.decoder.tokens[-1], word=run.tokens[t - 1], d=step.encoder.output.shape[1])
    s.values(read=RUNNING.english[weights.argmax()], weight=weights.max())
    s.values(p=step.prediction.probabilities[-1].max(), size=len(step.prediction.labels))
    s.claim(run.tokens[:-1] == RUNNING.hindi, "the translation is right")
    s.measured("width-{d} cross-attention translator, on a sentence left out of its training set")
    return step


@part.divider
def cross_attention(s: Slide) -> None:
    s.figure(sentence_pair.through_every_state(RUNNING.english, RUNNING.hindi))
    s.text("The same input and output, but every prediction gets a message of its own.")
    s.schematic("the lines show permission, not weight")
    s.notes(
        question="Would a wider context vector give each prediction its own summary?",
        answer="No. A wider vector holds more, but it is still made once, before any Hindi is written. "
        "To suit each prediction, the summary must be made when that prediction is due.",
        cue="Point at the row that has replaced the single $c$, then at all the lines into one message.",
    )


@part.slide("Keep all the source states instead of pooling them")
def kept_source(s: Slide) -> None:
    s.figure(held_source.kept_source(step_at(s, 3)), hold="source")
    s.values(earlier=s.ref("pooled-source--decoder"))
    s.text("The drawing of frame {earlier}, with one change: the decoder can reach [each row of $E$](cross).")
    s.notes(
        question="Does cross-attention replace the decoder's self-attention?",
        answer="No, it is an extra sublayer. Self-attention still reads the Hindi prefix; cross-attention then "
        "reads the {n} English states. The cells differ from those of frame {earlier} because this translator "
        "was trained separately.",
        cue="Ask what changed. Count the teal paths, then read the decoder's three parts in order.",
    )


@part.slide("By hand: to write {first}, read mostly “{name}”")
def lookup_by_hand(s: Slide) -> None:
    step, scores = step_at(s, 1), np.log(BY_HAND)
    s.values(name=RUNNING.english[0], chosen=BY_HAND[0], rest=BY_HAND[1:].sum())
    s.claim(np.allclose(models.softmax(scores), BY_HAND), "softmax of the logarithms returns the weights")
    s.figure(held_source.lookup_by_hand(step, scores, PREFIX), hold="source")
    s.text("A lookup is a weighted mixture. We chose these weights; the model must compute its own.")
    s.worked(
        "the weights are chosen by hand, and the scores are their logarithms. The states are the model's"
    )
    s.notes(
        question="Does a lookup pick one source word and drop the others?",
        answer="No. “{name}” gets {chosen:.2f}, and the remaining {rest:.2f} still enters the mixture. Pooling was "
        "the special case of equal weights. These scores are the weights' logarithms, so softmax returns "
        "exactly the weights that we chose.",
        cue="Ask which word matters for {first}. Go from its score to its weight, then along the widest ribbon.",
    )


@part.slide("The model's own lookup starts from the encoder's outputs")
def first_lookup(s: Slide) -> None:
    step = step_at(s, 1)
    own, cross = step.decoder.block.self_attention, step.decoder.block.cross_attention
    s.values(alone=own.head.weights[0, 0], score=cross.head.scores[0].max(), hand=s.ref("lookup-by-hand"))

    s.step("states")
    s.figure(held_source.first_lookup(step), hold="source")
    s.text(
        "[$E$](encoder) is computed once, before any Hindi exists. We will fill the dashed places in turn."
    )
    s.notes(
        question="Must the encoder run again for each Hindi word?",
        answer="No. Its input is the English sentence alone, which never changes during generation. "
        "The {n} states are computed once and cached for all the steps.",
        cue="Circle $E$, then point at {start}, the only token that the target has so far.",
    )

    s.step("embed", title="The target begins with {start} and its position")
    s.text(
        "The table row of {start} plus $p_1$ gives the input [$e_1$](decoder). It knows nothing of the source."
    )
    s.notes(
        question="Is {first} the decoder's first input?",
        answer="No. {first} is what we want it to predict. The only input is {start}, whose table row is added "
        "to $p_1$. This vector is the same whatever English sentence we translate.",
        cue="Go up from {start} to its table row, across to $p_1$, and down to their sum.",
    )

    s.step("self", title="Self-attention updates the start embedding first")
    s.text(
        "With one position to read, the weight is {alone:.0f}. The message is projected and added to [$e_1$](decoder)."
    )
    s.notes(
        question="With a single token, does self-attention change nothing?",
        answer="It still changes the embedding. The only weight is {alone:.0f}, so $m_1$ is that position's own value "
        "vector, and its projection is added to $e_1$. No token is predicted yet, and no English has been read.",
        cue="Follow the fork up and down into the plus node, then compare the input with the current $e_1$.",
    )

    s.step("query", title="The updated embedding forms a new query")
    s.text(
        '[$q_1 = e_1 W_Q^"cross"$](cross) is made on the target side, by a matrix of this sublayer\'s own.'
    )
    s.notes(
        question="Does cross-attention reuse the query from self-attention?",
        answer="No. It projects the embedding that self-attention has just updated, and with another $W_Q$. "
        "The letters name the same roles in both sublayers, but the parameters are separate. "
        "The query comes from {start}, never from {first}.",
        cue="Start at the current $e_1$, and go up through the projection to $q_1$.",
    )

    s.step("match", title="The source supplies the keys and the values")
    s.text(
        "Scores are $q_1 dot k_j slash sqrt({d})$. Softmax over the {n} keys gives [**{read}**](encoder) {weight:.2f}."
    )
    s.notes(
        question="Are these the keys from the encoder's own self-attention?",
        answer="No. Cross-attention projects the encoder's final outputs with its own $W_K$ and $W_V$, which it can "
        "do before any query exists. “{read}” scores {score:.2f} and gets {weight:.2f}. Unlike those of frame {hand}, "
        "these weights come from the trained model.",
        cue="Go from $E$ to $K$ and over to $V$. Take $q_1$ up the keys, then read scores and weights.",
    )

    s.step("mix", title="The weights mix the values into a message")
    s.text("[$c_1 = sum_j alpha_j v_j$](cross) is the source message: what $m_i$ is to self-attention.")
    s.notes(
        question="Is the message a probability distribution over Hindi words?",
        answer="No. $c_1$ has {d} features, which may be negative and need not add up to anything. It is a "
        "mixture of {n} value vectors. The distribution over {size} Hindi tokens comes later, from the head.",
        cue="Pair each weight with its value, then follow the ribbons into $c_1$.",
    )

    s.step("add", title="The message is projected and added to the target")
    s.claim(np.allclose(cross.input + cross.messages @ cross.W_O, cross.output), "the update is added to e")
    s.text("[$e_1$](decoder) forks: one branch asked the question, and the other is kept for the plus node.")
    s.notes(
        question="What does this addition change: the source, the table, or neither?",
        answer="Neither. It changes only the contextual embedding at {start}, from $e_1$ to $e'_1$. The English "
        "states stay as they were, and a table row moves only in training. Note that $c_1$ is projected "
        "before it is added.",
        cue="Show both arrows that leave the current $e_1$. Bring $c_1$ round through $W_O$ to the plus node.",
    )

    s.step("predict", title="Only now does the head predict {first}")
    s.text(
        "After the MLP, the head chooses [**{word}**](prediction). It is appended as position 2 and gets its own $e_2$."
    )
    s.notes(
        question="Does the updated start embedding become the next input?",
        answer="No. It passes through the MLP (in a larger model, also normalisation and more blocks) "
        "to the head, which gives {word} {p:.2f}. "
        "The chosen token is appended, and position 2 starts afresh from that token's table row. "
        "The attention weight, {weight:.2f}, is a different quantity.",
        cue="Run along the bottom from {start} to {word}, then point back to where position 2 will go.",
    )


@part.slide("Keys set the weights; values are what gets mixed")
def keys_and_values(s: Slide) -> None:
    s.figure(lookups.two_routes(step_at(s, 2)))
    s.text("The query at {last} and the keys reach [$c_2$](cross) only through the outlined weights.")
    s.notes(
        question="If we changed only the values, would the weights move?",
        answer="No. The weights come from the query and the keys, so “{read}” would keep its {weight:.2f}. The message "
        "would change, because it is made of values. With other keys, the same values would be "
        "mixed in other proportions.",
        cue="Cover the right panel and derive the weights. Then cover the left one and mix the values.",
    )


@part.slide("A new query reads the same keys and values differently")
def changing_queries(s: Slide) -> None:
    steps = [step_at(s, t) for t in (1, 2, 4)]
    heads = [step.decoder.block.cross_attention.head for step in steps]
    one, two, four = (RUNNING.english[head.weights[-1].argmax()] for head in heads)
    s.values(one=one, two=two, four=four)
    s.claim(len({one, two, four}) == len(steps), "each query favours another word")
    s.claim(all(np.allclose((h.k, h.v), (heads[0].k, heads[0].v)) for h in heads), "K and V do not change")
    s.figure(lookups.changing_queries(steps))
    s.text(
        "Steps 1, 2 and 4 favour **{one}**, **{two}** and **{four}**, so each gets its own [$c_t$](cross)."
    )
    s.notes(
        question="The weights have moved. Did the source's keys change?",
        answer="No. For a given layer and head, $K$ and $V$ are projected once and cached. Only the query is new, "
        "and that is enough to move the largest weight from “{one}” to “{two}” to “{four}”.",
        cue="Hold a hand on $K$ and $V$. Read each row from its query, over the dark cell, to its message.",
    )


@part.slide("Two heads make two lookups, from the same two inputs")
def two_lookups(s: Slide) -> None:
    step = experiments.two_heads()
    cross = step.decoder.block.cross_attention
    one, two = (head.weights[-1] for head in cross.heads)
    s.values(last=step.decoder.tokens[-1], d=cross.messages.shape[1], half=cross.heads[0].v.shape[1])
    s.values(one=RUNNING.english[one.argmax()], two=RUNNING.english[two.argmax()], a=one.max(), b=two.max())
    s.figure(lookups.two_lookups(step))
    s.text(
        "$Q$ comes from [$D$, the current target embeddings](decoder); $K$ and $V$ come from [$E$](encoder)."
    )
    s.measured("width-{d} translator with two heads, at the step where they differ most")
    s.notes(
        question="Does one head read the English and the other the Hindi?",
        answer="No. Both ask from $D$, the current target embeddings, and both read $E$, each with its own projections. "
        "At {last}, head 1 gives “{one}” {a:.2f} and head 2 gives “{two}” {b:.2f}. Their messages of {half} features "
        "are joined into {d}, then projected.",
        cue="Trace $D$ into both heads, then $E$. Compare the two rows, and follow the join through $W_O$.",
    )


# The title, takeaway, question, answer and cue of each step.
GENERATION = {
    1: (
        "one Hindi position, all the English ones",
        "{start} can read only itself, then puts {weight:.2f} on **{read}**. The head chooses [**{word}**](prediction).",
        "Do the purple and teal weights share one softmax?",
        "No. They belong to separate sublayers, and each row adds up to 1 by itself. The single Hindi position "
        "gets {own:.2f}, while the {n} English positions share another whole, of which “{read}” takes {weight:.2f}.",
        "Add up the purple row, then the teal row. Follow the bottom line to {word}.",
    ),
    2: (
        "the chosen word becomes an input",
        "{last} is now an input. Its query puts {weight:.2f} on **{read}**, giving [**{word}**](prediction).",
        "May the second Hindi position read English position {place}?",
        "Yes. The causal mask covers only the target, and the whole source is known. So the query at {last} "
        "is free to give {weight:.2f} to “{read}”, wherever that word stands.",
        "Point at the new token, the empty purple slots, then the widest teal ribbon.",
    ),
    3: (
        "read the prefix first, then the source",
        "The second query comes from the updated $e_3$. It puts {weight:.2f} on **{read}**, giving [**{word}**](prediction).",
        "Can both queries be computed at once from the same vector?",
        "No. The cross-attention query is made from the embedding after the self-attention update. So what "
        "{last} has gathered from the prefix can influence where it looks in the English.",
        "Trace the purple dashed arrow, the first plus node, and only then the teal dashed arrow.",
    ),
    4: (
        "the last position asks for the next word",
        "The query at {last} puts {weight:.2f} of its weight on **{read}**, and the head chooses [**{word}**](prediction).",
        "Which token makes the query that leads to {word}?",
        "{last} does, at position {t}. {word} is the result, and has no position yet. That is why both messages, "
        "$m_4$ and $c_4$, carry the index of the position that receives them.",
        "Start at the bold token, go through both plus nodes, and end on the amber bar.",
    ),
    5: (
        "two messages, two output projections",
        "The lookup puts {weight:.2f} on **{read}**, and after both updates the head chooses [**{word}**](prediction).",
        "Is one output projection used for both updates?",
        "No. Each sublayer has its own $W_O$, as it has its own $W_Q$, $W_K$ and $W_V$. One projects the Hindi "
        "message $m_5$ and the other the English message $c_5$, and each result is added at its own node.",
        "Compare the labels on the two downward arrows, then the two vectors above them.",
    ),
    6: (
        "weights need not point at a translation",
        "The largest weight, {weight:.2f}, is on **{read}**, yet the head chooses [**{word}**](prediction).",
        "So is {word} the translation of “{read}”?",
        "No. {word} is an auxiliary that completes the verb, and has no English word to itself. Softmax must put "
        "its weight somewhere, and the prefix also reaches the head, along the residual path.",
        "Point at the widest teal ribbon, then at {word}. Run back along the bottom line to {last}.",
    ),
    7: (
        "the stop token wins the softmax",
        "The head chooses [**{word}**](prediction) with probability {p:.2f}. Generation ends, and nothing is appended.",
        "Does the decoder stop because the English words have run out?",
        "No. Nothing is used up: all {n} keys and values are still there. It stops because {word} wins the "
        "vocabulary softmax, with {p:.2f}, just as any other token might.",
        "Show the full prefix and the unchanged source, then the amber bar.",
    ),
}


@part.slide("Step {t}: {point}", control=Control("Step", STEPS, printed="all"))
def generate(s: Slide, t: int) -> None:
    step = step_at(s, t)
    block = step.decoder.block
    peak = int(block.cross_attention.head.weights[-1].argmax())
    s.values(own=block.self_attention.head.weights[-1, -1], place=peak + 1)
    s.claim(t != 2 or peak + 1 > t, "step 2 reads a later source position")
    s.claim(t != 6 or peak != ORIGINS[t - 1], "step 6 does not favour the word that it translates")
    point, takeaway, question, answer, cue = GENERATION[t]
    s.values(point=point)
    s.figure(generation_step(step, experiments.translation().steps[-1].decoder.tokens))
    s.text(takeaway)
    s.notes(question=question, answer=answer, cue=cue)


@part.slide(
    "The seven lookups form one target-by-source matrix", control=Control("Query row", STEPS, printed=[6])
)
def all_lookups(s: Slide, t: int) -> None:
    step_at(s, t)
    s.values(rows=len(STEPS), peak=trained.CROSS_ATTENTION[1].peak)
    s.figure(lookups.all_rows(experiments.translation(), t))
    s.text("Each row shows where a query read. That need not be a word-for-word alignment.")
    s.notes(
        question="Does row {t} tell us what {last} means in English?",
        answer="No. The row belongs to the query at {last}, which is busy predicting {word}; it puts {weight:.2f} on "
        "“{read}”. All {rows} rows add up to 1, even where no English word fits. Weights show what was mixed, "
        "and do not fully explain the choice. The peaks are alike because our training penalised weights "
        "above {peak}.",
        cue="Name both axes. Read the outlined row from {last}, over its darkest cell, to {word}.",
    )


@part.slide("The encoder-decoder uses three attention operations")
def encoder_decoder(s: Slide) -> None:
    name_the_words(s)
    s.figure(sentence_pair.attending_portrait(RUNNING.english, PREFIX, RUNNING.hindi[2]))
    s.text(
        "[Encode the source](encoder) once; [extend the target](decoder) token by token, [looking back](cross) each time."
    )
    s.schematic("ticks show permission, not weight")
    s.notes(
        question="Which of the three operations needs a causal mask?",
        answer="Only the decoder's self-attention, because later target tokens are not known yet. The encoder's "
        "self-attention and cross-attention both read the source, and all {n} of its words are given.",
        cue="Go from blue over the teal path to purple, naming the source of $Q$, $K$ and $V$ in each.",
    )
