import math
from collections import Counter

import numpy as np
import pytest
import torch
from gensim.models import Word2Vec
from gensim.models.fasttext_inner import compute_ngrams
from torch.nn.functional import binary_cross_entropy_with_logits

from truedeck.models import foundations as f
from truedeck.models.foundations.word2vec import negative_sampling_loss

GROUPS = {
    "rabbit horse goat": "wild @ runs away",
    "bread cheese soup": "warm @ tastes good",
    "village market forest": "distant @ lies north",
}
SENTENCES = [
    text.split()
    for words, pattern in GROUPS.items()
    for text in f.from_grammar({"word": words.replace(" ", "|")}, pattern.replace("@", "{word}"), 100)
]
MEMBERS = " ".join(GROUPS).split()


def test_windows_stop_at_the_ends_of_the_sentence():
    windows = f.windows_of("the cat sat on the mat", 2)
    assert [len(each.context) for each in windows] == [2, 3, 4, 4, 3, 2]
    assert windows[1].pairs == (("cat", "the"), ("cat", "sat"), ("cat", "on"))


@pytest.mark.parametrize("method", ["cbow", "skip-gram"])
def test_word2vec_finds_the_neighbours_that_gensim_finds(method):
    ours = f.train_word2vec(SENTENCES, method, window=2, width=16)
    settings = {"vector_size": 16, "window": 2, "min_count": 1, "sample": 0, "epochs": 30, "workers": 1}
    reference = Word2Vec(SENTENCES, sg=method == "skip-gram", **settings).wv
    for word in MEMBERS:
        assert {near for near, _ in ours.neighbours(word, 2)} == {
            n for n, _ in reference.most_similar(word, topn=2)
        }


def test_training_starts_from_k_plus_one_coin_tosses_even_with_lone_words():
    model = f.train_word2vec([*SENTENCES, *[["alone"]] * 300], "cbow", window=2, negatives=3)
    assert model.losses[0] == pytest.approx(4 * math.log(2))
    assert model.losses[-1] < model.losses[0] / 2


def test_rare_words_can_be_left_out():
    assert f.train_word2vec("a b a b c a", window=1, min_count=2).words == ("a", "b")
    with pytest.raises(ValueError, match="No word of the corpus occurs 9 times"):
        f.train_word2vec("a b a b c a", min_count=9)


def test_one_update_matches_autograd_even_if_a_negative_repeats():
    random = np.random.default_rng(0)
    inputs, outputs = (f.WordVectors(tuple("abcde"), random.normal(size=(5, 4))) for _ in range(2))
    update = f.negative_sampling_update(inputs, outputs, "a", "b", ["c", "e", "c"], rate=0.2)
    centre, table = (torch.tensor(each, requires_grad=True) for each in (inputs["a"], outputs.table))
    rows, labels = [1, 2, 4, 2], torch.tensor([1.0, 0, 0, 0]).double()
    loss = binary_cross_entropy_with_logits(table[rows] @ centre, labels, reduction="sum")
    loss.backward()
    assert update.before.loss == pytest.approx(loss.item())
    assert np.allclose(update.after.centre, (centre - 0.2 * centre.grad).detach())
    assert np.allclose(update.after.others, (table - 0.2 * table.grad)[rows].detach())
    trained_on = negative_sampling_loss(centre[None], table[rows][None], torch.ones(1, 1))
    assert trained_on.item() == pytest.approx(loss.item())


def counted_by_hand(window):
    cells = Counter()
    for sentence in SENTENCES:
        for i, first in enumerate(sentence):
            for j, second in enumerate(sentence):
                if 0 < abs(i - j) <= window:
                    cells[first, second] += 1 / abs(i - j)
    return cells


def test_cooccurrence_matches_a_plain_count():
    ours, cells = f.cooccurrence(SENTENCES, 2), counted_by_hand(2)
    assert np.allclose(ours.matrix(ours.words), [[cells[a, b] for b in ours.words] for a in ours.words])


def test_glove_lowers_the_loss_of_its_paper():
    model = f.train_glove(SENTENCES, window=2, width=4, cap=50, steps=40)
    terms = []
    for (first, second), count in counted_by_hand(2).items():
        i, j = model.words.index(first), model.words.index(second)
        fitted = model.word_factor[i] @ model.context_factor[j] + model.word_bias[i] + model.context_bias[j]
        assert model.fitted([first], [second])[0, 0] == pytest.approx(fitted)
        terms.append(min(1, count / 50) ** 0.75 * (fitted - math.log(count)) ** 2)
    # The last loss was taken just before the last, and smallest, step.
    assert np.mean(terms) == pytest.approx(model.losses[-1], rel=0.1)
    assert np.mean(terms) < model.losses[0] / 20


@pytest.mark.parametrize("word", ["where", "a", "दिल्ली", "banana"])
def test_character_ngrams_match_gensim(word):
    assert list(f.character_ngrams(word, 3, 6)) == compute_ngrams(word, 3, 6)


def test_fasttext_places_a_typo_and_refuses_what_it_cannot_spell():
    model = f.train_fasttext(SENTENCES, window=2, width=16)
    assert {near for near, _ in model.neighbours("vilage", 3)} == {"village", "market", "forest"}
    spelling = model.spell("vilage")
    assert not spelling.seen
    assert set(spelling.known) == set(compute_ngrams("vilage", 3, 5)) & set(compute_ngrams("village", 3, 5))
    assert np.allclose(spelling.vector, np.mean([model.ngrams[piece] for piece in spelling.known], axis=0))
    with pytest.raises(ValueError, match="none of its character n-grams"):
        model["qqq"]


def test_a_bag_is_the_mean_of_its_embeddings_and_learns_the_labels():
    model = f.train_bag_classifier(SENTENCES, [sentence[0] for sentence in SENTENCES], steps=40)
    documents = ["goat runs", "soup", "village lies north"]
    trace = model.trace(documents)
    assert trace.offsets.tolist() == [0, 2, 3]
    assert np.allclose(trace.means, [model.vectors().only(each).table.mean(axis=0) for each in documents])
    assert trace.predictions == ("wild", "warm", "distant")


def test_only_the_contextual_vector_depends_on_the_sentence():
    model = f.train_masked_words(SENTENCES, steps=40)
    first, second = model.trace("wild goat runs away"), model.trace("warm goat tastes good")
    assert np.array_equal(first.static[1], second.static[1])
    assert f.compare(first["goat"], second["goat"]).cosine < 0.9
    assert model.losses[-5:].mean() < model.losses[0] / 2
