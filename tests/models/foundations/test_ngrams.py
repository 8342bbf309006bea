import math

import numpy as np
import pytest
from nltk import lm
from nltk.util import ngrams
from scipy.special import softmax

from truedeck.models import foundations as f

TEXTS = f.from_grammar({"it": "{the|a} {big|red|} {cat|dog|hen}"}, "{it} {sees|likes} {it}", 40)
TRAINING, TEST = [text.split() for text in TEXTS[:30]], [text.split() for text in TEXTS[30:]]


def padded(sentence, n):
    return ["<s>"] * (n - 1) + sentence + ["</s>"]


def reference(smoothing, n):
    """NLTK's model of the n-grams that predict a word or the end."""
    grams = [
        [gram for k in range(1, n + 1) for gram in ngrams(padded(sentence, n), k) if gram[-1] != "<s>"]
        for sentence in TRAINING
    ]
    model = {"none": lm.MLE(n), "add-one": lm.Laplace(n), "kneser-ney": lm.KneserNeyInterpolated(n, 0.75)}
    model[smoothing].fit(grams, [word for sentence in TRAINING for word in padded(sentence, 2)])
    return model[smoothing]


@pytest.mark.parametrize("n", [2, 3, 4])
@pytest.mark.parametrize("smoothing", ["none", "add-one", "kneser-ney"])
def test_probabilities_match_nltk(smoothing, n):
    ours, theirs = f.NGrams(TRAINING, n, smoothing), reference(smoothing, n)
    for prefix in [
        [],
        ["the"],
        ["a", "big"],
        ["the", "cat", "sees"],
        ["sees", "sees", "red"],
        ["hen", "hen"],
    ]:
        step = ours.next_word(prefix)
        expected = np.array([theirs.score(word, step.context) for word in ours.words])
        if smoothing == "add-one":  # NLTK also adds one to <s> and <UNK>, which never come next
            expected /= expected.sum()
        assert np.allclose(step.probabilities, expected)
        assert step.probabilities.sum() == pytest.approx(1 if smoothing != "none" or step.counts.any() else 0)


def test_perplexity_matches_nltk():
    grams = [gram for sentence in TEST for gram in ngrams(padded(sentence, 3), 3)]
    ours = f.perplexity(f.NGrams(TRAINING, 3, "kneser-ney"), TEST)
    assert ours.value == pytest.approx(reference("kneser-ney", 3).perplexity(grams))


def test_ten_equal_choices_have_perplexity_ten():
    assert f.perplexity(f.Uniform(tuple("0123456789")), "4 2", ends=False).value == pytest.approx(10)


def test_one_unseen_pair_makes_perplexity_infinite():
    score = f.perplexity(f.NGrams("a b. a c"), "a a b")
    assert (score.zeros, score.value) == (1, math.inf)


def test_a_unigram_model_ignores_its_prefix():
    assert f.NGrams("a a b", 1).next_word("b a")["a"] == 0.5


def test_the_neural_model_is_an_mlp_of_joined_embeddings_and_learns():
    model = f.train_neural_ngrams(TRAINING, steps=60)
    weights = {name: value.numpy() for name, value in model.state_dict().items()}
    joined = np.concatenate([model.vectors()["<s>"], model.vectors()["the"]])
    hidden = np.maximum(weights["mix.weight"] @ joined + weights["mix.bias"], 0)
    expected = softmax(weights["predict.weight"] @ hidden + weights["predict.bias"])
    assert np.allclose(model.next_word("the").probabilities, expected)
    assert f.perplexity(model, TEST).value < f.perplexity(f.NGrams(TRAINING, 3, "add-one"), TEST).value
