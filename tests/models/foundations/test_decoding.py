import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch
from transformers import TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

from truedeck.models import foundations as f

WORDS = ("a", "b", "c", f.END)


class Random:
    """A different fixed distribution after every prefix."""

    def __init__(self, seed):
        self.seed = seed

    def next_word(self, prefix):
        random = np.random.default_rng([self.seed, *(WORDS.index(word) + 1 for word in prefix)])
        return f.Distribution(WORDS, random.dirichlet([2, 2, 2, 0.5]))


def every_continuation(model, limit):
    paths = {
        path[: path.index(f.END) + 1] if f.END in path else path for path in product(WORDS, repeat=limit)
    }
    return {path: math.prod(model.next_word(path[:i])[word] for i, word in enumerate(path)) for path in paths}


@pytest.mark.parametrize("seed", range(8))
def test_a_wide_beam_is_exhaustive_search_and_a_beam_of_one_is_greedy(seed):
    model = Random(seed)
    chances = every_continuation(model, 3)
    wide = f.beam_search(model, "", width=len(chances), limit=3)
    assert [each.words for each in wide.finalists] == sorted(chances, key=chances.get, reverse=True)
    assert wide.best.probability == pytest.approx(max(chances.values()))
    assert f.beam_search(model, "", width=1, limit=3).best == f.greedy_search(model, "", limit=3)


def test_a_beam_finds_what_greedy_misses_and_records_its_tree():
    model = f.NGrams(["x a p", "x a q", "x a r", "x b s", "x b s"])
    assert f.greedy_search(model, "x").words == ("a", "p", f.END)
    beam = f.beam_search(model, "x", width=2)
    assert (beam.best.words, beam.best.probability) == (("b", "s", f.END), pytest.approx(0.4))
    assert [(" ".join(each.words), each.kept) for each in beam.levels[1]] == [
        ("b s", True),
        ("a p", True),
        ("a q", False),
    ]


@pytest.mark.parametrize(
    ("temperature", "k", "p"), list(product([0.3, 1.0, 2.5], [1, 4, 50], [0.2, 0.9, 1.0]))
)
def test_the_pool_matches_transformers(temperature, k, p):
    logits = torch.tensor(np.random.default_rng(0).normal(size=(1, 12)) * 2)
    words = tuple("abcdefghijkl")
    ours = f.pool(f.Distribution(words, logits.softmax(-1)[0].numpy()), temperature=temperature, k=k, p=p)
    for warp in (TemperatureLogitsWarper(temperature), TopKLogitsWarper(k), TopPLogitsWarper(p)):
        logits = warp(None, logits)
    assert np.allclose([ours[word] for word in words], logits.softmax(-1)[0])
    assert ours.size == logits.isfinite().sum()


def test_a_sum_that_just_reaches_p_is_enough():
    assert f.pool(f.Distribution(WORDS, np.array([0.7, 0.2, 0.06, 0.04])), p=0.9).size == 2


def test_samples_follow_the_pool():
    model = f.NGrams(["x a"] * 6 + ["x b"] * 3 + ["x c"])
    drawn = Counter(f.sample(model, "x", k=2, seed=seed).words for seed in range(600))
    assert set(drawn) == {("a", f.END), ("b", f.END)}
    assert drawn["a", f.END] / 600 == pytest.approx(2 / 3, abs=0.06)


@pytest.mark.parametrize("setting", [{"temperature": 0}, {"k": 0}, {"p": 0}, {"p": 1.5}])
def test_impossible_settings_are_named(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} must be"):
        f.pool(Random(0).next_word(()), **setting)


@pytest.mark.parametrize("decode", [f.greedy_search, f.beam_search, f.sample])
def test_a_context_that_was_never_counted_is_named(decode):
    with pytest.raises(ValueError, match="probability 0 after 'b a'"):
        decode(f.NGrams("a b c", 3), "b a")
