import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from truedeck.models import foundations as f

DOCUMENTS = ["The cat sat on the mat.", "the dog, the cat", "", "the mitochondria power the cell"]


def test_one_hot_vectors_are_all_at_right_angles():
    vectors = f.one_hot("cat dog run cat")
    assert vectors.words == ("cat", "dog", "run")
    assert vectors["dog"].tolist() == [0, 1, 0]
    assert np.array_equal(vectors.cosines(), np.eye(3))


def test_counts_match_scikit_learn():
    bag, reference = f.bag_of_words(DOCUMENTS), CountVectorizer()
    counts = reference.fit_transform(DOCUMENTS).toarray()
    assert set(bag.words) == set(reference.vocabulary_)
    assert np.array_equal(bag.counts, counts[:, [reference.vocabulary_[word] for word in bag.words]])


def test_tf_idf_matches_scikit_learn_less_its_one():
    ours, reference = f.tf_idf(DOCUMENTS), TfidfVectorizer(norm=None, smooth_idf=False)
    weights = reference.fit_transform(DOCUMENTS).toarray()
    columns = [reference.vocabulary_[word] for word in ours.words]
    assert np.allclose(ours.idf, reference.idf_[columns] - 1)
    assert np.allclose(ours.weights, weights[:, columns] - ours.counts)
