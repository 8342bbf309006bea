import numpy as np
import pytest
import torch
from gensim.models import KeyedVectors
from scipy.spatial import distance
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from truedeck.models import foundations as f

VECTORS = f.WordVectors(tuple("abcdefghijkl"), np.random.default_rng(0).normal(size=(12, 5)))


def test_comparison_matches_scipy():
    a, b = VECTORS["a"], VECTORS["b"]
    for factor in (0.5, 1, 7):
        ours = f.compare(a, factor * b)
        assert ours.cosine == pytest.approx(1 - distance.cosine(a, b))
        assert ours.distance == pytest.approx(distance.euclidean(a, factor * b))
    assert f.compare([1, 0], [1, 1]).degrees == pytest.approx(45)


def test_a_vector_of_zeros_is_refused():
    with pytest.raises(ValueError, match="no direction"):
        f.compare([0, 0], [1, 1])


def test_a_lookup_matches_torch_both_ways():
    lookup = VECTORS.lookup("d")
    reference = torch.nn.Embedding.from_pretrained(torch.tensor(VECTORS.table))(torch.tensor(3)).numpy()
    assert np.array_equal(lookup.product, reference)
    assert np.array_equal(lookup.vector, reference)


def test_neighbours_and_analogies_match_gensim():
    reference = KeyedVectors(5, dtype=np.float64)
    reference.add_vectors(list(VECTORS.words), VECTORS.table)
    for ours, theirs in [
        (VECTORS.neighbours("A"), reference.most_similar("a", topn=5)),
        (VECTORS.analogy("a", "b", "c").ranked, reference.most_similar(["a", "c"], ["b"], topn=5)),
    ]:
        assert list(ours) == [(word, pytest.approx(cosine, abs=1e-6)) for word, cosine in theirs]


def test_rounding_noise_does_not_break_a_tie():
    vectors = f.WordVectors(("x", "a", "b"), np.array([[1, 0], [1, 1], [1 + 1e-13, 1]]))
    assert [each.word for each in vectors.neighbours("x")] == ["a", "b"]


def test_the_map_matches_scikit_learn_and_has_fixed_signs():
    ours, reference = VECTORS.map(), PCA(2)
    points = reference.fit_transform(normalize(VECTORS.table))
    assert np.allclose(ours.points, points * -np.sign(points[0]))
    assert ours.variance_kept == pytest.approx(reference.explained_variance_ratio_.sum())
    assert np.allclose(f.WordVectors(VECTORS.words, -VECTORS.table[:, ::-1]).map().points, ours.points)
