"""Decoding: greedy and beam search, temperature, top-k and top-p."""

import numpy as np

from figures import choices
from truedeck import Control, Section, Slide
from truedeck.draw import (
    bars,
    column,
    flow,
    md,
    via,
)

from .experiments import decoding

part = Section("Decoding", minutes=12, purpose="Turn probabilities into text, by search or by chance.")
MODEL = "the Kneser-Ney trigram model of pets"
PROMPTS = (decoding.SURE, decoding.UNSURE)
SHOWN = 7


@part.divider
def choosing_words(s: Slide) -> None:
    drawn = decoding.samples()
    s.values(different=drawn.different, draws=decoding.DRAWS)
    s.figure(choices.fan(decoding.UNSURE, drawn.sentences[:5]))
    s.text("One model can write many texts. The rule for choosing decides which.")
    s.measured("the first five sentences drawn from the trigram model of pets")
    s.notes(
        question="Did the model change between these five sentences?",
        answer="No. Its probabilities are fixed, and only the random draws differ. They give {different} "
        "different sentences in {draws} tries. Nothing in this part retrains anything.",
        cue="Read the branches aloud, and ask which one went wrong.",
    )


@part.slide("Greedy decoding takes the best word at each step")
def greedy(s: Slide) -> None:
    path, steps = decoding.greedy()
    s.claim(path.probability < decoding.beam().best.probability, "a likelier sentence exists")
    s.values(
        a=path.steps[0], b=path.steps[1], c=path.steps[2], probability=path.probability, first=path.words[0]
    )
    s.figure(choices.greedy_path(decoding.PROMPT, path, steps))
    s.text("The continuation has probability {a:.4f} × {b:.4f} × {c:.4f} = **{probability:.4f}**.")
    s.measured(f"the four likeliest words at each step, under {MODEL}")
    s.notes(
        question="Do the best words add up to the best sentence?",
        answer="Not always, and not here. “{first}” wins the first step, but many foods then share the "
        "probability, and the best of them gets only {b:.2f}. Greedy never goes back.",
        cue="Take the top bar of each chart in turn. Linger on how flat the middle chart is.",
    )


@part.slide("A beam of two finds the likelier sentence")
def beam(s: Slide) -> None:
    search, (path, _) = decoding.beam(width=2), decoding.greedy()
    s.claim(search.best.probability > path.probability, "the beam beats greedy")
    s.claim(len(search.best.words) == len(path.words), "at equal length")
    s.values(best=search.best.words[:-1], beam=search.best.probability, greedy=path.probability)
    s.figure(choices.beam_tree(search))
    s.text("[{best}](cross) starts behind and ends ahead: {beam:.4f}, against greedy's {greedy:.4f}.")
    s.measured(
        "bold numbers are products so far; dashed words are dropped; the grammar was written to show this"
    )
    s.notes(
        question="Is beam search sure to find the likeliest sentence?",
        answer="No. It keeps two candidates at each step, and a sentence whose first word ranks third is lost "
        "for good. Here one spare candidate is enough to get from {greedy:.4f} to {beam:.4f}.",
        cue="Go level by level. In each, rank the bold numbers and keep two. Then trace the teal path.",
    )


@part.slide(
    "Temperature trades safety for variety",
    control=Control("Temperature", decoding.TEMPERATURES, printed=[0.5, 2.0], slider=True),
)
def temperature(s: Slide, t: float) -> None:
    pool, drawn = decoding.pool(temperature=t), decoding.samples(temperature=t)
    every = [decoding.samples(temperature=each) for each in decoding.TEMPERATURES]
    s.claim(np.all(np.diff([each.different for each in every]) >= 0), "heat adds variety")
    s.claim(np.all(np.diff([each.share_valid for each in every]) <= 0), "heat adds mistakes")
    s.values(
        t=t, valid=drawn.share_valid, different=drawn.different, draws=decoding.DRAWS, prompt=decoding.PROMPT
    )
    s.values(word=pool.words[0], before=pool.original[0], after=pool.probabilities[0])
    before, after = (
        bars(chances, pool.words, top=3, tone=tone, limit=1, upright=True)
        for chances, tone in ((pool.original, "muted"), (pool.probabilities, "prediction"))
    )
    sentences = choices.drawn_sentences(drawn.sentences[:4], drawn.valid[:4])
    s.figure(column(flow(before, via(md("logits ÷ {t}")), after), sentences, gap="snug"))
    s.text("At $T = {t}$, {different} of {draws} sentences differ, and {valid:.1%} fit the grammar.")
    s.measured("the word after “{prompt}”; then the first four sentences drawn from “the”, cut at 8 words")
    if t <= 1:
        s.notes(
            question="Can a low temperature change which word is likeliest?",
            answer="No. Dividing every logit by the same positive number keeps their order. “{word}” goes from "
            "{before:.2f} to {after:.2f}, and as the temperature nears 0, sampling turns into greedy decoding.",
            cue="Compare the two bars of “{word}”, read the sentences, then move the slider both ways.",
        )
    else:
        s.notes(
            question="Does a high temperature give the model new ideas?",
            answer="No, it gives more chances to words that the model thinks unlikely. “{word}” drops from "
            "{before:.2f} to {after:.2f}, the long tail swells, and only {valid:.1%} of sentences fit the grammar.",
            cue="Point at the bar for all the other words, then read a crossed sentence aloud.",
        )


@part.slide(
    "Top-k keeps a fixed number of words", control=Control("k", decoding.KS, printed=[5], slider=True)
)
def top_k(s: Slide, k: int) -> None:
    sure, unsure = pools = [decoding.pool(prompt, k=k) for prompt in PROMPTS]
    s.claim(sure.size == unsure.size == k, "both pools have k words")
    s.values(k=k, sure=sure.cumulative[k - 1], unsure=unsure.cumulative[k - 1])
    s.figure(choices.cut_pools(PROMPTS, pools, SHOWN), hold="pool")
    s.text("With $k = {k}$, the left pool holds {sure:.0%} of the probability, and the right {unsure:.0%}.")
    s.measured(f"the likeliest words under {MODEL}, rounded; one is drawn from those kept")
    s.notes(
        question="Is there one k that suits both of these prompts?",
        answer="No. After “drinks”, only two words make sense, so a larger k admits nonsense. After “the”, many "
        "do, and k = {k} keeps just {unsure:.0%} of the probability.",
        cue="Read the kept words on each side. Slide k down to 2 for the left, then up for the right.",
    )


@part.slide(
    "Top-p lets the model's confidence size the pool",
    control=Control("p", decoding.PS, printed=[0.9], slider=True),
)
def top_p(s: Slide, p: float) -> None:
    sure, unsure = pools = [decoding.pool(prompt, p=p) for prompt in PROMPTS]
    s.claim(sure.size < unsure.size, "the surer prompt has the smaller pool")
    s.values(p=p, few=sure.size, many=unsure.size, held=sure.cumulative[sure.size - 1])
    s.figure(choices.cut_pools(PROMPTS, pools, SHOWN), hold="pool")
    s.text("Keep the fewest words that reach $p = {p}$: {few} on the left, {many} on the right.")
    s.measured(f"the likeliest words under {MODEL}, rounded; one is drawn from those kept")
    s.notes(
        question="Does top-p keep the words whose probability exceeds p?",
        answer="No, p is a running total. Add words from the likeliest down until they reach {p}. On the "
        "left the total is then {held:.2f}, and the kept words are rescaled to add up to 1.",
        cue="Go down the left totals until one passes p. Then show how much further the right must go.",
    )
